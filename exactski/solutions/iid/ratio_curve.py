"""A policy's ratio as a function of p, and certified bounds on its largest value."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq_poly, fmpz_poly
from gmpy2 import mpq

from exactski.exact.lazy_results import Result
from exactski.exact.polynomials import X, negative_point, to_flint, value_at
from exactski.exact.write import fraction, round_down, round_up
from exactski.model.game import Game, hindsight
from exactski.model.iid_cost import (
    MAX_EXACT_COUNTED_DAYS,
    cost_by_count,
    cost_by_count_within,
    require_iid_size,
)
from exactski.model.mix import over_one_denominator
from exactski.model.policy import ONE, ZERO, CountPolicy, Policy, expected_cost
from exactski.model.threshold_policies import ThresholdMix
from exactski.referee.worst import worst_sequence
from exactski.solutions.iid import bayes
from exactski.solutions.iid.bayes import Prior
from exactski.solutions.iid.branch_and_bound import BranchAndBound
from exactski.support.errors import InputError
from exactski.support.progress import progress

MAX_SIMPLE_DENOMINATOR = 300
"""A peak at a p with a denominator up to this is tried for an exact maximum."""
# Deciding a bound by exact polynomial signs takes work of about (pieces of OPT_p) · degree².
_EXACT_WORK = 10**7  # About a second, which is worth it for an exact maximum.
_QUICK_WORK = 20_000  # Up to here, that is quicker than ball arithmetic.
_QUICK_EXACT_DAYS = 30


@dataclass(frozen=True)
class WorstP(Result):
    """The ratio is at least `lower` at `p` (0 stands for the limit), and at most `upper` at every p."""

    p: Fraction
    lower: Fraction
    upper: Fraction


def cost_polynomial(policy: Policy) -> fmpq_poly:
    return _in_p(cost_by_count(policy))


def _in_p(totals: list[mpq]) -> fmpq_poly:
    """The sum of totals[k] p^k (1-p)^(T-k) is p^T times a polynomial in 1/p - 1."""
    whole, common = over_one_denominator(reversed(totals))
    shifted = fmpz_poly(list(map(int, whole)))(fmpz_poly([-1, 1]))
    return fmpq_poly(fmpz_poly([shifted[power] for power in reversed(range(len(totals)))]), int(common))


def places(eps: mpq) -> int:
    """Decimal places enough that rounding to them is far below eps."""
    return int((eps.denominator // eps.numerator).num_digits()) + 2


class RatioCurve:
    """cost(p) / OPT_p(p) on [delta, 1], where p = 0 stands for the limit."""

    def __init__(self, game: Game, cost: fmpq_poly, delta: mpq) -> None:
        if cost[0] and not delta:
            raise InputError("the policy buys though no day is good, so its ratio has no bound; set delta > 0")
        self.game, self.cost, self.delta = game, cost, delta

    def ratio(self, p: mpq) -> mpq:
        cost_over_p = value_at(self.cost, p) / p if p else value_at(self.cost.derivative(), p)
        return cost_over_p / bayes.optimal_cost_over_p(self.game, p)

    def slope(self, p: mpq) -> mpq:
        """The ratio's derivative at p, times OPT_p²."""
        optimum = self._optimum(bayes.last_buying_day(self.game, p))
        return value_at(self.cost.derivative() * optimum - self.cost * optimum.derivative(), p)

    def peak(self, eps: mpq, guesses: Iterable[mpq] = ()) -> tuple[mpq, mpq, mpq]:
        """A point, its ratio, and a bound on the ratio at every p that is less than eps above it."""
        ratio, p = max((self.ratio(p), p) for p in {self.delta, ONE, *guesses})
        pieces, bound = bayes.pieces(self.game, self.delta), round_up(ratio + eps / 2, places(eps))
        work = len(pieces) * max(self.cost.degree(), pieces[-1].k) ** 2
        if (
            (p == self.delta or p.denominator <= MAX_SIMPLE_DENOMINATOR)
            and work <= _EXACT_WORK
            and self.point_above(ratio) is None
        ):
            return p, ratio, ratio
        if work <= _QUICK_WORK and self.point_above(bound) is None:
            return p, ratio, bound
        best, level = BranchAndBound(
            self.game, self.cost, self.delta, eps / 2, p, round_down(ratio, places(eps) + 9)
        ).run()
        ratio, p = max((ratio, p), (self.ratio(best), best))
        return p, ratio, round_up(level + eps / 2, places(eps))

    def point_above(self, bound: mpq) -> mpq | None:
        """None exactly when the ratio is at most `bound` at every p; else a point at or next to an excess."""
        for k, low, high in bayes.pieces(self.game, self.delta):
            if (p := negative_point(to_flint(bound) * self._optimum(k) - self.cost, low, high)) is not None:
                return p
        return None

    def _optimum(self, k: int) -> fmpq_poly:
        return bayes.cost_until(self.game.T, to_flint(self.game.B), k, X)


def worst_p(policy: Policy, eps: mpq, delta: mpq) -> WorstP:
    game = policy.game
    require_iid_size(game)
    if isinstance(policy, CountPolicy) and not isinstance(policy, ThresholdMix):
        # Nobody beats hindsight, so no p is worse than the worst sequence. If all-good days are that, so is p = 1.
        ratio, _ = worst_sequence(policy)
        if expected_cost(policy, "1" * game.T) == ratio * hindsight(game, game.T):
            return WorstP(fraction(ONE), fraction(ratio), fraction(ratio))
    largest_ratio = (game.T + game.B) / min(game.B, ONE)
    totals, factor = cost_by_count_within(policy, eps / 1000 / largest_ratio, MAX_EXACT_COUNTED_DAYS)
    p, lower, upper = RatioCurve(game, _in_p(totals), delta).peak(eps)
    if factor != 1:
        lower, upper = round_down(lower, places(eps)), round_up(upper * factor, places(eps))
    return WorstP(fraction(p), fraction(lower), fraction(upper))


def ratio_bounds(policy: Policy, priors: Sequence[Prior]) -> list[tuple[mpq, mpq]]:
    """Bounds on the expected ratio against each prior over p: equal if the exact cost is short, else very close."""
    totals, factor = cost_by_count_within(policy, mpq(1, 10**20), _QUICK_EXACT_DAYS)
    curve = RatioCurve(policy.game, _in_p(totals), min(map(min, priors)))
    bounds = []
    for prior in progress(priors, "values of p", len(priors)):
        ratio = sum((weight * curve.ratio(p) for p, weight in prior.items()), ZERO)
        bounds.append((ratio, ratio) if factor == 1 else (round_down(ratio, 18), round_up(ratio * factor, 18)))
    return bounds
