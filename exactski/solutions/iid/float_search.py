"""The prior-independent game in floats. It proposes a prior and a mix, and certifies nothing.

Costs are divided by p and held in the Bernstein basis, where every step is an average of positive numbers.
"""

from collections.abc import Iterator
from functools import cache
from operator import truediv

import numpy as np
from numpy.typing import NDArray

from exactski.model.game import Game
from exactski.model.threshold_policies import Thresholds
from exactski.solutions.iid.framework import Bracket, Weights, double_oracle, multiplicative_weights
from exactski.solutions.iid.matrix_game import float_mixes

type Array = NDArray[np.float64]

_UNIFORM_WEIGHT = 1e-30  # Weight on a uniform p, so that states the prior never reaches are still played sensibly.
_ZOOM = np.linspace(0, 1, 17)


class FloatGame:
    def __init__(self, game: Game, delta: float) -> None:
        self.T, self.B, self.delta = game.T, float(game.B), delta
        self.excess = max(float(game.B - 1), 1e-300)
        self.counts = np.arange(game.T + 1.0)
        self.log_binomials = np.append(0, np.cumsum(np.log(self.counts[-2:0:-1] / self.counts[1:-1])))
        even = np.sin(np.linspace(0, np.pi / 2, 100 + 12 * int(game.T**0.5))) ** 2
        near_first_cut = np.geomspace(max(self.excess, 1e-12) / game.T / 4, 1, 60)
        self.grid = np.unique(np.clip(np.concatenate([even, near_first_cut]), delta, 1))
        self.grid_rows = self.rows(self.grid)
        self.row = cache(lambda p: self.rows(np.array([p]))[0])
        self.coefficients = cache(self._coefficients)

    def double_oracle(self) -> Iterator[Bracket[float]]:
        ends = sorted({self.delta, 1.0})
        starts = [self.best_response({p: 1}) for p in ends]
        return double_oracle(
            ends, list(dict.fromkeys(starts)), self.best_response, self.payoff, self.worst, float_mixes
        )

    def weights(self) -> Iterator[Bracket[float]]:
        points = sorted({self._short(p) for p in self.grid[::2]} | {1.0})
        return multiplicative_weights(points, self.best_response, self.payoff, truediv)

    def rows(self, p: Array) -> Array:
        """For each p, the Bernstein basis of degree T-1, divided by OPT_p/p."""
        T, goods = self.T, self.counts[:-1]
        p = np.maximum(p, 1e-300)
        log_bad = np.log(np.maximum(1 - p, 1e-300))
        log_bad = np.where(p < 0.5, np.log1p(-np.minimum(p, 0.5)), log_bad)
        basis = np.exp(self.log_binomials + np.outer(np.log(p), goods) + np.outer(log_bad, T - 1 - goods))
        k = np.clip(np.floor(T - self.excess / np.maximum(p, self.excess / T)), 0, T - 1)
        optimum = -self.B * np.expm1(k * log_bad) / p + np.exp(k * log_bad) * (T - k)
        rows: Array = basis / (basis.sum(axis=1) * optimum)[:, None]
        return rows

    def payoff(self, thresholds: Thresholds, p: float) -> float:
        return float(self.row(p) @ self.coefficients(thresholds))

    def _coefficients(self, thresholds: Thresholds) -> Array:
        """`alive[g]` is the share of histories with g good days that have not bought."""
        alive, cost = np.zeros(self.T + 1), np.zeros(self.T)
        alive[0] = 1
        for day, threshold in enumerate(thresholds, 1):
            share = self.counts[1 : day + 1] / day
            if day > 1:
                cost[1:day] += (cost[: day - 1] - cost[1:day]) * (self.counts[1:day] / (day - 1))
            cost[:day] += alive[:day]
            cost[threshold - 1 : day] += self.excess * alive[threshold - 1 : day]
            renting = alive[: threshold - 1] * share[: threshold - 1]
            alive[1 : day + 1] *= 1 - share
            alive[1:threshold] += renting
        return cost

    def best_response(self, prior: Weights[float]) -> Thresholds:
        """Backward induction. `mass[g]` weighs a good day after g good days; `later[g]` the cost to go."""
        mass = sum((weight * self.row(p) for p, weight in prior.items()), np.full(self.T, _UNIFORM_WEIGHT))
        later = np.zeros(self.T + 1)
        thresholds = []
        for day in range(self.T, 0, -1):
            share = self.counts[:day] / day
            # later[g] is scaled by C(day, g), and mass[g] by C(day - 1, g).
            renting = later[1:] * (share + 1 / day)
            buys = self.excess * mass < renting
            first = int(buys.argmax())
            thresholds.append(first + 1 if buys[first] else day + 1)
            later = later[:-1] * (1 - share) + mass + np.minimum(self.excess * mass, renting)
            if day > 1:
                step = self.counts[: day - 1] / (day - 1)
                mass = mass[:-1] * (1 - step) + mass[1:] * (step + 1 / (day - 1))
        return tuple(reversed(thresholds))

    def worst(self, mix: Weights[float]) -> tuple[float, list[float]]:
        """The largest ratio, and the places of the highest peaks."""
        cost = np.sum([weight * self.coefficients(thresholds) for thresholds, weight in mix.items()], axis=0)
        ratios = self.grid_rows @ cost
        padded = np.concatenate([[0], ratios, [0]])
        tops = np.flatnonzero((ratios >= padded[:-2]) & (ratios > padded[2:]))
        tops = tops[np.argsort(-ratios[tops])[:4]]
        low, high = self.grid[np.maximum(tops - 1, 0)], self.grid[np.minimum(tops + 1, len(ratios) - 1)]
        each = np.arange(len(tops))
        for _ in range(6):
            points = low[:, None] + np.outer(high - low, _ZOOM)
            values = (self.rows(points.ravel()) @ cost).reshape(points.shape)
            best = values.argmax(axis=1)
            low, high = (points[each, np.maximum(best - 1, 0)], points[each, np.minimum(best + 1, len(_ZOOM) - 1)])
        return float(values.max()), [self._short(p) for p in points[each, best]]

    def _short(self, p: float) -> float:
        """Few digits keep the exact stage quick, and cost little: a peak is flat."""
        return max(float(f"{p:.8g}"), self.delta)
