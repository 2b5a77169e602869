"""The Python calls for i.i.d. weather, where each day is good with probability p."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.errors import InputError
from exactski.exact.kinds import FileName
from exactski.exact.result import Result
from exactski.exact.write import fraction
from exactski.files.certificates import write_certificate
from exactski.model.game import Game, read_game, require_finite
from exactski.model.iid import cost_by_count, iid_cost
from exactski.model.policy import Policy
from exactski.model.thresholds import Blend
from exactski.solutions import bayes as informed
from exactski.solutions.costs import Response
from exactski.solutions.policies import policy_for

if TYPE_CHECKING:
    from exactski.solutions.prior import PriorSolution

__all__ = ["bayes", "cover", "iid", "prior", "prior_response", "worst_p"]


@dataclass(frozen=True)
class Bayes(Result):
    """One who knows p buys on the first good day if it comes by `last_day`."""

    cost: Fraction
    last_day: int
    policy: Policy = field(compare=False)


@dataclass(frozen=True)
class IidCost(Result):
    cost: Fraction
    optimum: Fraction
    ratio: Fraction


@dataclass(frozen=True)
class WorstP(Result):
    """The ratio is `lower` at `p` (0 stands for the limit) and at most `upper` at every p."""

    p: Fraction
    lower: Fraction
    upper: Fraction


def _game(T: Any, B: Any) -> Game:
    game = read_game(T, B)
    require_finite(game, "i.i.d. weather")
    return game


def _eps(value: Any) -> mpq:
    return read.positive(read.tolerance(value, "eps"), "eps")


def bayes(T: Any, B: Any, p: Any) -> Bayes:
    """Theorem 10's optimum for a known p."""
    game, chance = _game(T, B), read.probability(p, "p")
    last = int(informed.last_buying_day(game, chance))
    return Bayes(fraction(informed.optimal_cost(game, chance)), last, informed.optimal_policy(game, chance))


def iid(T: Any, B: Any, policy: str | Policy, p: Any) -> IidCost:
    """A policy's expected cost at p, and its ratio to the optimum for that p (Lemma 14)."""
    game, chance = _game(T, B), read.positive(read.probability(p, "p"), "p")
    paid, best = (iid_cost(cost_by_count(policy_for(game, policy)), chance), informed.optimal_cost(game, chance))
    return IidCost(fraction(paid), fraction(best), fraction(paid / best))


def prior_response(T: Any, B: Any, prior: Mapping[Any, Any]) -> Response:
    """The best of all algorithms against {p: probability} (Theorem 13)."""
    game, points = _game(T, B), [read.probability(p, "p") for p in prior]
    if len(set(points)) < len(points):
        raise InputError("the prior names one p twice; give each once")
    weights = read.distribution(prior.values(), "the prior")
    ratio, thresholds = informed.best_response(game, dict(zip(points, weights, strict=True)))
    return Response(fraction(ratio), Blend(game, "best response", {thresholds: 1}))


def cover(T: Any, B: Any, eps: Any, delta: Any = 0) -> Iterator[Fraction]:
    """Lemma 16's cover of [delta, 1], in rising order. It has about 8 B² T³ / eps points, so it is lazy."""
    return map(fraction, informed.cover(_game(T, B), _eps(eps), read.probability(delta, "delta")))


def worst_p(T: Any, B: Any, policy: str | Policy, eps: Any = "1e-9", delta: Any = 0) -> WorstP:
    """Certified bounds, at most eps apart, on a policy's largest ratio over all p in [delta, 1]."""
    from exactski.solutions.curve import Curve, cost_polynomial

    game, gap, least = _game(T, B), _eps(eps), read.probability(delta, "delta")
    return WorstP(*map(fraction, Curve(game, cost_polynomial(policy_for(game, policy)), least).peak(gap)))


def prior(
    T: Any,
    B: Any,
    eps: Any = "1e-9",
    delta: Any = 0,
    method: str = "double-oracle",
    certificate: FileName | None = None,
) -> "PriorSolution":
    """The prior-independent ratio to within eps, over all p in [delta, 1], with its policy and worst prior."""
    game, gap, least = _game(T, B), _eps(eps), read.probability(delta, "delta")
    from exactski.solutions.prior import solve_prior

    solution = solve_prior(game, gap, least, method)
    write_certificate(solution, certificate)
    return solution
