"""Policies that buy once enough good days have been seen, and random choices among them."""

from collections.abc import Mapping
from itertools import zip_longest

from gmpy2 import mpq

from exactski.model.game import Game
from exactski.model.policy import ONE, ZERO, CountPolicy, Remembered

type Thresholds = tuple[int, ...]
"""Buy on a good day d when at least thresholds[d - 1] days so far, today included, were good."""


class ThresholdMix(CountPolicy):
    """A mix of threshold policies, played as one policy of (day, good days).

    Each chance is the share of the mix that buys there, over all histories that lead there. When days are
    i.i.d. those histories are equally likely, so this costs exactly what the mix costs, at every p.
    """

    def __init__(self, game: Game, name: str, parts: Mapping[Thresholds, mpq]) -> None:
        super().__init__(game, name, Remembered(self._chance))
        self.parts = dict(parts)
        # For each part and day, how many histories with each count of good days have not yet bought.
        self._renting = {thresholds: {0: [1]} for thresholds in self.parts}

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return ThresholdMix, (self.game, self.name, self.parts)

    def _chance(self, day: int, goods: int) -> mpq:
        arriving = buying = ZERO
        for thresholds, weight in self.parts.items():
            row = self._row(thresholds, day - 1)
            mass = weight * row[goods - 1] if goods <= len(row) else ZERO
            arriving += mass
            if goods >= thresholds[day - 1]:
                buying += mass
        if arriving:
            return buying / arriving
        return ONE if any(goods >= thresholds[day - 1] for thresholds in self.parts) else ZERO

    def _row(self, thresholds: Thresholds, days: int) -> list[int]:
        rows = self._renting[thresholds]
        for day in range(len(rows), days + 1):
            after_bad = rows[day - 1]
            after_good = [0, *after_bad[: thresholds[day - 1] - 1]]
            rows[day] = [bad + good for bad, good in zip_longest(after_bad, after_good, fillvalue=0)]
        return rows[days]
