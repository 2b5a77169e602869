"""Policies that buy once enough good days have been seen, and random choices among them."""

from collections.abc import Mapping
from functools import cache

from gmpy2 import mpq

from exactski.model.game import Game
from exactski.model.policy import CountPolicy

Thresholds = tuple[int, ...]
"""Buy on a good day d when at least thresholds[d - 1] days so far, today included, were good."""


def threshold_policy(game: Game, thresholds: Thresholds) -> CountPolicy:
    return CountPolicy(game, "thresholds", lambda day, goods: int(goods >= thresholds[day - 1]))


class Blend(CountPolicy):
    """A mix of threshold policies, played as one policy of (day, good days).

    Each chance is the share of the mix that buys there, over all histories that lead there. When days are
    i.i.d. those histories are equally likely, so this costs exactly what the mix costs, at every p.
    """

    def __init__(self, game: Game, name: str, parts: Mapping[Thresholds, mpq]) -> None:
        super().__init__(game, name, cache(self._chance))
        self.parts = dict(parts)
        # For each part and day, how many histories with each count of good days have not yet bought.
        self._renting = {thresholds: [[1]] for thresholds in self.parts}

    def _chance(self, day: int, goods: int) -> mpq:
        arriving = buying = mpq(0)
        for thresholds, weight in self.parts.items():
            row = self._row(thresholds, day - 1)
            mass = weight * (row[goods - 1] if goods <= len(row) else 0)
            arriving += mass
            buying += mass * (goods >= thresholds[day - 1])
        return buying / arriving if arriving else mpq(any(goods >= part[day - 1] for part in self.parts))

    def _row(self, thresholds: Thresholds, days: int) -> list[int]:
        rows = self._renting[thresholds]
        while len(rows) <= days:
            bad, good = rows[-1], [0, *rows[-1][: thresholds[len(rows) - 1] - 1]]
            rows.append([*map(sum, zip(bad, good, strict=False)), *bad[len(good) :], *good[len(bad) :]])
        return rows[days]
