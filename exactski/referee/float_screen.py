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
5. So a number of bad days at which no good day's chance changes is never a move, and the arrays leave it out. That
   changes no value at the others: lowering each move of a sequence to the nearest one that is kept costs the same.
"""

from collections.abc import Iterator, Sequence
from itertools import batched, groupby

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

_TOTALS_AT_ONCE = 12  # Enough to share the cost of calling numpy. More would only take memory.
_FORBIDDEN = -4.0  # Added to a move with too many bad days, this puts it far below every true value.

type Floats = NDArray[np.float64]
type Limits = Sequence[tuple[int, int]]
"""For each total of good days: the most good days that a sequence may have, and the most bad ones."""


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
            runs = [(exact, len(list(run))) for exact, run in groupby(row)]
            lengths = np.array([length for _, length in runs])
            chance = np.array([float(exact) for exact, _ in runs]).repeat(lengths)
            self.cost[good, : len(row)] = chance * price + (1 - chance) * rent
            self.renting[good, : len(row)] = 1 - chance
            self.surely_buys[good, : len(row)] = np.array([exact == 1 for exact, _ in runs]).repeat(lengths)
            self.changes[good, lengths.cumsum()] = True
        self.changes[:, 0] = True

    def moves(self, limits: Limits) -> Iterator[list[list[int]]]:
        """For each total, and each of its good days, the numbers of bad days before it that are left to try."""
        # The last total may allow far more good days than its neighbours, so it goes alone.
        for batch in [*batched(limits[:-1], _TOTALS_AT_ONCE, strict=False), limits[-1:]]:
            bads, kept = self._kept(batch)
            for total, (most_good, _) in enumerate(batch):
                moves: list[list[int]] = [[] for _ in range(most_good)]
                goods, columns = kept[:most_good, total].nonzero()
                for good, bad in zip(goods.tolist(), bads[columns].tolist(), strict=True):
                    moves[good].append(bad)
                yield moves

    def _kept(self, limits: Limits) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """The numbers of bad days that may be moves, and whether each is kept, indexed by [good day, total, move]."""
        most_good, most_bad = np.array(limits).T[:, :, None]
        rows = most_good.max()
        bads = np.flatnonzero(self.changes[:rows, : most_bad.max() + 1].any(axis=0))
        cost, renting, changes, surely_buys = (
            table[:rows, bads] for table in (self.cost, self.renting, self.changes, self.surely_buys)
        )
        penalty = np.where(bads <= most_bad, 0, _FORBIDDEN)
        # Backwards: two stacks of costs to go, one for each good day, indexed by the total and the bad days so far.
        # In `now` the good day comes at once. In `best` the adversary may put more bad days first.
        now: list[Floats] = []
        best: list[Floats] = [np.zeros(penalty.shape)]
        for good in reversed(range(rows)):
            # A total that has had all its good days pays nothing more.
            now.append((cost[good] + renting[good] * best[-1]) * (good < most_good) + penalty)
            best.append(np.maximum.accumulate(now[-1][:, ::-1], axis=1)[:, ::-1])
        # Forwards: `arrives` marks the numbers of bad days with which the kept moves reach this good day.
        kept, arrives = np.zeros((rows, *penalty.shape), dtype=bool), bads == 0
        for good in range(rows):
            # A move can be made from any arrival with no more bad days, so it need only match the least of those.
            to_beat = np.minimum.accumulate(np.where(arrives, best.pop(), np.inf), axis=1)
            kept[good] = (now.pop() >= to_beat - 2 * self.error) & (arrives | changes[good])
            arrives = kept[good] & ~surely_buys[good]
        return bads, kept
