"""I.i.d. weather, where each day is good with probability p, and Theorem 5's framework that solves it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache

from gmpy2 import mpq

from exactski.api.policy_argument import PolicyOrFile, read_player
from exactski.exact import read
from exactski.exact.argument_types import FileName, Number
from exactski.exact.write import fraction
from exactski.files.certificates import write_certificate
from exactski.model.game import Game, read_game, require_finite
from exactski.model.iid_cost import cost_by_count, iid_cost
from exactski.model.policy import ONE
from exactski.model.threshold_policies import ThresholdMix
from exactski.solutions.iid import bayes as informed
from exactski.solutions.iid import ratio_curve
from exactski.solutions.iid.bayes import Bayes, IidCost
from exactski.solutions.iid.framework import METHODS, Equilibrium, Search, fractions, solve_on_cover
from exactski.solutions.iid.prior import PriorSolution, solve_prior
from exactski.solutions.iid.ratio_curve import WorstP
from exactski.solutions.refereed_results import Response
from exactski.support.errors import InputError, one_of


def bayes(T: Number, B: Number, p: Number) -> Bayes:
    """The least expected cost when each day is independently good with a known chance p (Theorem 10).

    Args:
        T: The number of days.
        B: The price.
        p: The chance that a day is good.

    Returns:
        A `Bayes`, with the cost and the policy.

    Raises:
        InputError: p is not between 0 and 1, or T is infinite.

    Example:
        >>> exactski.bayes(T=3, B=2, p="1/2").cost
        Fraction(3, 2)
    """
    game, chance = _game(T, B), read.probability(p, "p")
    cost, last_day = informed.optimal_cost(game, chance), informed.last_buying_day(game, chance)
    return Bayes(fraction(cost), last_day, informed.optimal_policy(game, chance))


def iid(T: Number, B: Number, policy: PolicyOrFile, p: Number) -> IidCost:
    """A policy's exact expected cost when each day is independently good with chance p (Lemma 14).

    The result's `ratio` divides that cost by the least expected cost of someone who knows p.

    Args:
        T: The number of days.
        B: The price.
        policy: A built-in name such as "subgame", a policy file, or your own policy.
        p: The chance that a day is good, above 0.

    Raises:
        InputError: p is out of range, or T is past the limit for this kind of policy.

    Example:
        >>> exactski.iid(T=3, B=2, policy="subgame", p=1).ratio
        Fraction(4, 3)
    """
    game, chance = _game(T, B), read.positive(read.probability(p, "p"), "p")
    best = informed.optimal_cost(game, chance)
    paid = iid_cost(cost_by_count(read_player(game, policy)), chance)
    return IidCost(fraction(paid), fraction(best), fraction(paid / best))


def prior_response[Probability: Number](T: Number, B: Number, prior: Mapping[Probability, Number]) -> Response:
    """The best of all algorithms when p, the chance of a good day, is drawn from a known distribution (Theorem 13).

    Args:
        T: The number of days.
        B: The price.
        prior: The probability of each p. The point 0 stands for the limit p → 0.

    Returns:
        A `Response`, with the least expected ratio and a policy that attains it.

    Raises:
        InputError: The probabilities do not sum to 1, or T is past 2,000.

    Example:
        >>> exactski.prior_response(T=3, B=2, prior={"1/4": "1/2", 1: "1/2"}).ratio
        Fraction(13, 12)
    """
    game, points = _game(T, B), [read.probability(p, "p") for p in prior]
    if len(set(points)) < len(points):
        raise InputError("the prior names one p twice; give each once")
    weights = read.distribution(prior.values(), "the prior")
    ratio, thresholds = informed.best_response(game, dict(zip(points, weights, strict=True)))
    return Response(fraction(ratio), ThresholdMix(game, "best response", {thresholds: ONE}))


def cover(T: Number, B: Number, eps: Number, delta: Number = 0) -> Iterator[Fraction]:
    """The paper's finite grid of values of p, the chance of a good day (Lemma 16).

    Args:
        T: The number of days.
        B: The price.
        eps: The accuracy. The lemma bounds the change in a ratio between neighbouring points by a quarter of this.
        delta: The least p to consider.

    Returns:
        The points in rising order. There are about 8 B² T³ / eps of them, so they come one at a time.

    Example:
        >>> next(exactski.cover(T=3, B=2, eps="1/2"))
        Fraction(1, 6912)
    """
    return map(fraction, informed.cover(_game(T, B), _eps(eps), read.probability(delta, "delta")))


def worst_p(T: Number, B: Number, policy: PolicyOrFile, eps: Number = "1e-9", delta: Number = 0) -> WorstP:
    """Certified bounds on a policy's largest `iid` ratio over all p, the chance of a good day.

    Args:
        T: The number of days.
        B: The price.
        policy: A built-in name such as "subgame", a policy file, or your own policy.
        eps: The largest gap between the bounds.
        delta: The least p to consider.

    Raises:
        InputError: T is past the limit for this kind of policy, or the ratio has no bound as p → 0.

    Example:
        >>> exactski.worst_p(T=5, B=3, policy="subgame")
        WorstP(p=Fraction(1, 1), lower=Fraction(27, 19), upper=Fraction(27, 19))
    """
    game, gap, least = _game(T, B), _eps(eps), read.probability(delta, "delta")
    return ratio_curve.worst_p(read_player(game, policy), gap, least)


def prior(
    T: Number,
    B: Number,
    eps: Number = "1e-9",
    delta: Number = 0,
    method: Search = "double-oracle",
    certificate: FileName | None = None,
) -> PriorSolution:
    """The lowest `iid` ratio that one policy can guarantee for every p, the chance of a good day.

    This is the prior-independent ratio. The result has certified bounds on it, a policy that achieves the upper bound,
    and a distribution of p, the prior, against which no algorithm beats the lower bound.

    Args:
        T: The number of days.
        B: The price.
        eps: The largest gap between the bounds.
        delta: The least p to consider. The default, 0, gives the supremum over 0 < p ≤ 1.
        method: How to search: "double-oracle", or "weights" for the paper's multiplicative weights.
        certificate: A file in which to write evidence that `verify` can check.

    Raises:
        InputError: T or eps is past its limit.
        GapNotReached: The bounds could not be brought within eps.

    Example:
        >>> result = exactski.prior(T=3, B=2)
        >>> result.lower, result.upper
        (Fraction(6, 5), Fraction(6, 5))
    """
    solution = solve_prior(_game(T, B), _eps(eps), read.probability(delta, "delta"), method)
    write_certificate(solution, certificate)
    return solution


def _game(T: Number, B: Number) -> Game:
    game = read_game(T, B)
    require_finite(game, "i.i.d. weather")
    return game


def _eps(value: Number) -> mpq:
    return read.positive(read.tolerance(value, "eps"), "eps")


def equilibrium[CoverPoint: Hashable, Algorithm: Hashable](
    cover: Iterable[CoverPoint],
    best_response: Callable[[Mapping[CoverPoint, Fraction]], Algorithm],
    utility: Callable[[Algorithm, CoverPoint], Number],
    eps: Number = 0,
    method: Search = "double-oracle",
) -> Equilibrium:
    """For a problem of your own, finds the random choice of algorithm whose worst expected loss is least (Theorem 5).

    Args:
        cover: The adversary's choices, or points. The upper bound holds for these points alone.
        best_response: A function from {point: probability} to an algorithm with the least expected loss. The lower
            bound is true only if that algorithm really is the best.
        utility: A function from an algorithm and a point to your exact loss, which is the adversary's gain.
        eps: The largest gap between the bounds.
        method: "double-oracle", or "weights" for the paper's multiplicative weights, which need an eps above 0.

    Returns:
        An `Equilibrium`, with each player's random choice, and the bound on the loss that each one proves.

    Raises:
        InputError: The cover is empty, or another algorithm is seen to beat an answer of `best_response`.
        GapNotReached: The bounds did not come within eps.

    Example:
        >>> def best_guess(weights):
        ...     return max(weights, key=weights.get)
        >>> exactski.equilibrium(["heads", "tails"], best_guess, lambda guess, coin: int(guess != coin)).upper
        Fraction(1, 2)
    """
    one_of(method, METHODS, "method")
    points, gap = list(dict.fromkeys(cover)), read.tolerance(eps, "eps")
    if not points:
        raise InputError("the cover is empty; give at least one point")
    if method == "weights" and not gap:
        raise InputError("multiplicative weights only approach the value; give eps > 0")

    @cache
    def payoff(algorithm: Algorithm, point: CoverPoint) -> mpq:
        return read.rational(utility(algorithm, point), "the utility")

    return solve_on_cover(points, lambda prior: best_response(fractions(prior)), payoff, gap, method)
