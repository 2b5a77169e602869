"""Bounds on a rule's ratio, from bounds on its costs at a grid of season lengths."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gmpy2 import mpq

from exactski.model.game import Game
from exactski.model.policy import ONE, ZERO
from exactski.oracle.clocks import Length
from exactski.oracle.finding import best_cost
from exactski.oracle.limits import Bounds


@dataclass(frozen=True)
class Band:
    """A season of `lengths[i]` costs from `least[i]` to `most[i]`, and a longer one never costs less.

    Seasons shorter than `shortest` can raise the lower bound, but the upper one does not cover them.
    """

    game: Game
    step: int
    lengths: Sequence[Length]
    least: Sequence[mpq]
    most: Sequence[mpq]
    shortest: Length = 1

    def worst(self) -> Bounds:
        """Over all seasons up to the last length."""
        low = max(cost / best_cost(self.game, length) for cost, length in zip(self.least, self.lengths, strict=True))
        high, previous = low, self.shortest - self.step
        for cost, length in zip(self.most, self.lengths, strict=True):
            if length >= self.shortest:
                high, previous = max(high, cost / best_cost(self.game, previous + self.step)), length
        return Bounds(low, high)

    def at(self, length: Length) -> Bounds:
        """A season outside the lengths is taken to cost what the nearest one does."""
        length = max(length, self.shortest)
        above = min(bisect_left(self.lengths, length), len(self.lengths) - 1)
        below = above if self.lengths[above] <= length else above - 1
        best = best_cost(self.game, length)
        return Bounds(self.least[below] / best, self.most[above] / best)


class Bought(NamedTuple):
    """The chance of having bought in a season of one length lies from `low` to `high`.

    `likely` is an upper bound that need hold only at the worst season, and so may be closer.
    """

    low: mpq
    likely: mpq
    high: mpq


def band_of(
    game: Game, step: int, price: mpq, lengths: Sequence[Length], chances: Iterable[Bought], shortest: Length
) -> Band:
    """A season costs the price times the chance of having bought, plus the rent of those who have not."""
    least, most = [], []
    least_rent, most_rent, renting = ZERO, ZERO, ONE
    previous: Length = 0
    for length, bought in zip(lengths, chances, strict=True):
        least_rent += (1 - bought.high) * (length - previous)
        most_rent += renting * (length - previous - step) + (1 - bought.low) * step
        least.append(least_rent + price * bought.low)
        most.append(most_rent + price * bought.likely)
        previous, renting = length, 1 - bought.low
    return Band(game, step, lengths, least, most, shortest)


def spaced_days(growth: mpq, last: int) -> list[int]:
    """From 1 to `last`, each a day or a share `growth` longer than the one before."""
    lengths = [1]
    while lengths[-1] < last:
        lengths.append(min(last, lengths[-1] + max(1, int(growth * lengths[-1]))))
    return lengths


def spaced_times(growth: mpq, first: mpq, B: mpq, last: Length) -> list[float]:
    """From `first` to `last` or just beyond, through B, each a share `growth` longer. Before them, a sparse few."""
    factor, times = float(1 + growth), [float(B)]
    while mpq(times[-1]) > first:
        times.append(times[-1] / factor)
    times += [times[-1] / 4**power for power in range(1, 50)]
    times.reverse()
    while mpq(times[-1]) < last:
        times.append(times[-1] * factor)
    return times
