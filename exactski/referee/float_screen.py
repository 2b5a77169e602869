"""The dynamic programme run in floats, only to rule out moves that the exact pass need not try.

A move is a choice of how many bad days, in all, come before the next good one. A sequence is extreme if its expected
cost is the largest, or the least, as asked. The screen yields no number. Why some extreme sequence always survives:

1. Money is divided by B + days, which no cost exceeds. So no value is larger than 1 in size, and one rounding is off
   by at most 2^-53.
2. A good day takes fewer than 16 roundings. It multiplies the later days' error by a probability, which cannot enlarge
   it, and taking a maximum adds none. So every value is within `error` = days · 16 · 2^-53 of the true one.
3. A move is dropped when, from each state that could make it, another is better by more than twice `error`. Then the
   other is truly better.
4. A move is also dropped when the same good day could come one day sooner with exactly the same chance of buying. That
   costs the same, and the bad day can still come afterwards.
"""

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

type Floats = NDArray[np.float64]


class FloatScreen:
    """`chances[good][bad]` is the chance of buying on a good day that follows so many good and bad days."""

    def __init__(self, B: mpq, chances: list[list[mpq]], largest: bool) -> None:
        days = len(chances)
        self.error = days * 16 * 2.0**-53
        # The least cost is found as the largest of the negated ones.
        price, rent = (float(money / (B + days)) * (1 if largest else -1) for money in (B, mpq(1)))
        # Past the last day nothing is paid, and nobody buys.
        self.cost, self.renting = np.zeros((days, days + 1)), np.ones((days, days + 1))
        # These two come from the exact chances: where one differs from the one before it, and where it is 1.
        self.changes = np.zeros((days, days + 1), dtype=bool)
        self.surely_buys = np.zeros((days, days + 1), dtype=bool)
        for good, row in enumerate(chances):
            starts = [bad for bad in range(len(row)) if bad == 0 or row[bad] != row[bad - 1]]
            lengths = np.diff([*starts, len(row)])
            chance = np.repeat([float(row[bad]) for bad in starts], lengths)
            self.cost[good, : len(row)] = chance * price + (1 - chance) * rent
            self.renting[good, : len(row)] = 1 - chance
            self.surely_buys[good, : len(row)] = np.repeat([row[bad] == 1 for bad in starts], lengths)
            self.changes[good, [*starts, len(row)]] = True

    def moves(self, most_good: int, most_bad: int) -> list[list[int]]:
        """For each good day, the numbers of bad days before it that are left to try."""
        width = most_bad + 1
        # Backwards: two stacks of costs to go, one row for each good day, indexed by the bad days so far.
        # In `now` the good day comes at once. In `best` the adversary may put more bad days first.
        now: list[Floats] = []
        best: list[Floats] = [np.zeros(width)]
        for good in reversed(range(most_good)):
            now.append(self.cost[good, :width] + self.renting[good, :width] * best[-1])
            best.append(np.maximum.accumulate(now[-1][::-1])[::-1])
        # Forwards: `arrives` marks the numbers of bad days with which the kept moves reach this good day.
        moves, arrives = [], np.arange(width) == 0
        for good in range(most_good):
            # A move can be made from any arrival with no more bad days, so it need only match the least of those.
            to_beat = np.minimum.accumulate(np.where(arrives, best.pop(), np.inf))
            taken = (now.pop() >= to_beat - 2 * self.error) & (arrives | self.changes[good, :width])
            moves.append(np.flatnonzero(taken).tolist())
            arrives = taken & ~self.surely_buys[good, :width]
        return moves
