"""Bounds on a rule's ratio, from bounds on its costs at a grid of season lengths."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gmpy2 import mpq

from exactski.model.game import Game
from exactski.model.mix import Length
from exactski.model.policy import ONE, ZERO
from exactski.oracle.clocks import best_cost
from exactski.oracle.limits import RatioBounds


@dataclass(frozen=True)
class CostBounds:
    """A season of `lengths[i]` costs from `least[i]` to `most[i]`, and a longer one never costs less.

    If they were sampled, `most` holds at any one length, and `surely_most` at all of them together.
    Seasons shorter than `shortest` can raise the lower bound, but the upper one does not cover them.
    If `given_up`, a run was stopped before it bought, and nothing is known.
    """

    game: Game
    step: int
    lengths: Sequence[Length]
    least: Sequence[mpq]
    most: Sequence[mpq]
    surely_most: Sequence[mpq]
    shortest: Length = 1
    given_up: bool = False

    def worst(self) -> RatioBounds:
        """Over all seasons up to the last length.

        A season between two lengths costs at most what the longer one does, and at least as much in hindsight as
        one that is just longer than the shorter. So the upper bound covers the seasons off the grid too.
        """
        if self.given_up:
            return RatioBounds(ONE, math.inf)
        low = max(cost / best_cost(self.game, length) for cost, length in zip(self.least, self.lengths, strict=True))
        high, previous = low, self.shortest - self.step
        for cost, length in zip(self.most, self.lengths, strict=True):
            if length >= self.shortest:
                high, previous = max(high, cost / best_cost(self.game, previous + self.step)), length
        return RatioBounds(low, high)

    def at(self, length: Length) -> RatioBounds:
        """A season outside the lengths is taken to cost what the nearest one does."""
        if self.given_up:
            return self.worst()
        length = max(length, self.shortest)
        above = min(bisect_left(self.lengths, length), len(self.lengths) - 1)
        below = above if self.lengths[above] <= length else above - 1
        best = best_cost(self.game, length)
        return RatioBounds(self.least[below] / best, self.most[above] / best)


class ChanceBought(NamedTuple):
    """The chance of having bought in a season of one length lies from `low` to `high`.

    `likely` is an upper bound that need hold only at the worst season, and so may be closer.
    """

    low: mpq
    likely: mpq
    high: mpq


def bound_costs(
    game: Game, step: int, price: mpq, lengths: Sequence[Length], chances: Iterable[ChanceBought], shortest: Length
) -> CostBounds:
    """A season costs the price times the chance of having bought, plus the rent of those who have not.

    Between two lengths, the share that rents lies between the shares at the two ends.
    """
    least, most, surely_most = [], [], []
    least_rent, most_rent, renting = ZERO, ZERO, ONE
    previous: Length = 0
    for length, bought in zip(lengths, chances, strict=True):
        least_rent += (1 - bought.high) * (length - previous)
        most_rent += renting * (length - previous - step) + (1 - bought.low) * step
        least.append(least_rent + price * bought.low)
        most.append(most_rent + price * bought.likely)
        surely_most.append(most_rent + price * bought.high)
        previous, renting = length, 1 - bought.low
    return CostBounds(game, step, lengths, least, most, surely_most, shortest)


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
