"""A pass in floats that rules out the moves which no worst sequence of rents makes. It yields no number.

A move is a rent that follows a sum paid. For each cost H that hindsight can have, a dynamic programme finds the
dearest sequence whose rents sum to at most H, or to anything if H is the price. A worst sequence is a dearest one
for its own H, and that H has the largest cost / H. Why every worst sequence survives:

1. All values are sums of products of numbers that are at least 0, so rounding errors are relative and only add up.
2. A day takes fewer than 8 roundings of 2^-53 each, and no sequence has more days than there are sums. A product that
   underflows is added to a day's cost, which is at least 1e-90 of the price.
3. An H or a move is dropped only if another is better by more than twice that error. Then the other is truly better.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from exactski.support.progress import progress

type Floats = NDArray[np.float64]
type Move = tuple[int, int]
_AT_ONCE = 2048  # So many values of H share a pass, which holds a float for each of them and each sum.


def surviving_moves(price: int, rents: Sequence[int], chances: Mapping[int, Sequence[mpq]]) -> set[Move]:
    """`chances[paid]` has the chance of buying at each of the rents, for rising sums paid."""
    screen = _Screen(price, rents, chances)
    totals = sorted({paid + rent for paid in chances for rent in rents if 0 < paid + rent < price})
    unlimited = max(price, max(chances) + rents[-1])
    ratios: dict[int, float] = {}
    for limits in progress([*_batches(totals), [unlimited]], "hindsight's costs"):
        for limit, cost in zip(limits, screen.dearest(limits), strict=True):
            ratios[limit] = cost / (min(limit, price) / price)
    least = max(ratios.values()) * screen.near
    suspects = [limit for limit, ratio in ratios.items() if ratio >= least]
    kept: set[Move] = set()
    for limits in _batches(suspects):
        screen.dearest(limits, kept)
    return kept


def _batches(limits: list[int]) -> Iterator[list[int]]:
    return (limits[start : start + _AT_ONCE] for start in range(0, len(limits), _AT_ONCE))


class _Screen:
    """Money is counted in prices."""

    def __init__(self, price: int, rents: Sequence[int], chances: Mapping[int, Sequence[mpq]]) -> None:
        self.near = 1 - 2 * 8 * (len(chances) + 2) * 2.0**-53
        self.moves: dict[int, list[tuple[int, float, float]]] = {}
        for paid, row in reversed(list(chances.items())):
            self.moves[paid] = []
            for rent, chance in zip(rents, row, strict=True):
                renting_on = float(1 - chance)
                self.moves[paid].append((rent, float(chance) + renting_on * (rent / price), renting_on))

    def dearest(self, limits: Sequence[int], kept: set[Move] | None = None) -> Floats:
        """The highest cost for each of the rising limits on the sum. Adds to `kept` the moves that come near one."""
        nothing = np.zeros(len(limits))
        to_come: dict[int, Floats] = {}
        for paid, moves in self.moves.items():
            if paid > limits[-1]:
                continue
            highest, costs = nothing.copy(), []
            for rent, today, renting_on in moves:
                first = bisect_left(limits, paid + rent)
                # A rent of 0 leads back to this sum, not yet in `to_come`. Its chance is 0 or 1, so nothing is lost.
                cost = today + renting_on * to_come.get(paid + rent, nothing)[first:]
                np.maximum(highest[first:], cost, out=highest[first:])
                costs.append((rent, first, cost))
            to_come[paid] = highest
            if kept is not None:
                kept.update((paid, rent) for rent, first, cost in costs if (cost >= highest[first:] * self.near).any())
        return to_come[0]
