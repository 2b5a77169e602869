"""A policy's ratio as a function of p, and certified bounds on its largest value."""

from collections.abc import Iterable, Mapping
from itertools import repeat, takewhile
from typing import Any

from gmpy2 import mpq

from exactski.exact.errors import InputError
from exactski.exact.polynomials import Polynomial, X, negative_point, polynomial, to_flint, value_at
from exactski.exact.progress import progress
from exactski.exact.read import rational
from exactski.exact.write import round_down, round_up
from exactski.model.game import Game
from exactski.model.iid import cost_by_count
from exactski.model.policy import ONE, Policy
from exactski.solutions import bayes

SIMPLE = 300
"""A peak at a p with a denominator up to this is tried for an exact maximum."""


def cost_polynomial(policy: Policy) -> Polynomial:
    # The sum of totals[k] p^k (1-p)^(T-k) is p^T times a polynomial in 1/p - 1.
    totals = cost_by_count(policy)
    shifted = polynomial(totals[::-1])(X - 1)
    return polynomial(shifted[power] for power in reversed(range(len(totals))))


def places(eps: mpq) -> int:
    """Decimal places enough that rounding to them is far below eps."""
    return int((eps.denominator // eps.numerator).num_digits()) + 2


class Curve:
    """cost(p) / OPT_p(p) on [delta, 1], where p = 0 stands for the limit."""

    def __init__(self, game: Game, cost: Polynomial, delta: mpq) -> None:
        if cost[0] and not delta:
            raise InputError("the policy buys though no day is good, so its ratio has no bound; set delta > 0")
        self.game, self.cost, self.delta = game, cost, delta

    def ratio(self, p: mpq) -> mpq:
        cost_over_p = value_at(self.cost, p) / p if p else value_at(self.cost.derivative(), p)
        return cost_over_p / bayes.optimal_cost_over_p(self.game, p)

    def slope(self, p: mpq) -> mpq:
        """The ratio's derivative at p, times OPT_p²."""
        k = int(bayes.last_buying_day(self.game, p))
        optimum = self._under_optimum(k, k)
        return value_at(self.cost.derivative() * optimum - self.cost * optimum.derivative(), p)

    def peak(self, eps: mpq, guesses: Iterable[mpq] = ()) -> tuple[mpq, mpq, mpq]:
        """A point, its ratio, and a bound on the ratio at every p that is at most eps above it."""
        ratio, p = max((self.ratio(p), p) for p in {self.delta, ONE, *guesses})
        if (p == self.delta or p.denominator <= SIMPLE) and self.point_above(ratio) is None:
            return p, ratio, ratio
        while (above := self.point_above(bound := round_up(ratio + eps / 2, places(eps)))) is not None:
            ratio, p = max((ratio, p), self._climb(above, eps))
        return p, ratio, bound

    def _climb(self, p: mpq, eps: mpq) -> tuple[mpq, mpq]:
        """Uphill, in steps that halve until neither neighbour is noticeably lower."""
        best, step = (self.ratio(p), p), min(max(p, self.game.B / self.game.T**2), ONE) / 8
        while True:
            near = (round_down(best[1] + side * step, places(step)) for side in (-1, 1))
            sides = [(self.ratio(q), q) for q in (min(max(q, self.delta), ONE) for q in near)]
            if max(sides)[0] > best[0]:
                best = max(sides)
            elif best[0] - min(sides)[0] < eps / 16:
                return best
            else:
                step /= 2

    def point_above(self, bound: mpq) -> mpq | None:
        """None exactly when the ratio is at most `bound` at every p; else a point at or next to an excess.

        Runs of pieces far below the bound are cleared at once, with a polynomial that lies under OPT_p.
        """
        pieces = bayes.pieces(self.game, self.delta)
        runs = [run for run in (pieces[1:], pieces[:1]) if run]
        for _ in progress(takewhile(bool, repeat(runs)), "bounding the ratio"):
            run = runs.pop()
            slack = to_flint(bound) * self._under_optimum(run[0].k, run[-1].k) - self.cost
            p = negative_point(slack, run[0].low, run[-1].high)
            if p is None:
                continue
            if len(run) == 1 or self.ratio(p) > bound:
                return mpq(p)
            runs += [run[len(run) // 2 :], run[: len(run) // 2]]
        return None

    def _under_optimum(self, first: int, last: int) -> Polynomial:
        """Buying on day j too saves p (1-p)^(j-1) (p (T-j) - B + 1), at most this much for each j > first."""
        T, B = self.game.T, to_flint(self.game.B)
        saving = X * (1 - X) ** first * (X * (T - first) - B + 1)
        return bayes.cost_until(T, B, first, X) - (last - first) * saving


def ratio_against(policy: Policy, prior: Mapping[Any, Any]) -> mpq:
    """The expected ratio when p is drawn from a prior."""
    curve = Curve(policy.game, cost_polynomial(policy), min(rational(p, "p") for p in prior))
    return sum(rational(weight, "a weight") * curve.ratio(rational(p, "p")) for p, weight in prior.items())
