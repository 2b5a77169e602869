"""Theorem 5's framework: a robust algorithm from a cover, a best response and a utility."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import islice
from typing import Any, Literal, NamedTuple, get_args

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.errors import GapNotReached, InputError, one_of
from exactski.exact.progress import progress
from exactski.exact.result import Result
from exactski.exact.write import decimal, fraction
from exactski.model.policy import ZERO
from exactski.solutions.matrix import Matrix, Mixes, exact_mixes

Search = Literal["double-oracle", "weights"]
METHODS = get_args(Search)
MAX_ROUNDS = 100_000

Weights = Mapping[Any, mpq]


@dataclass(frozen=True)
class Equilibrium(Result):
    """`prior` forces `lower` on every algorithm; the mix `algorithms` achieves `upper` on the whole cover."""

    lower: Fraction
    upper: Fraction
    gap: Fraction
    algorithms: Mapping[Any, Fraction]
    prior: Mapping[Any, Fraction]
    rounds: int


class Bracket(NamedTuple):
    """The best prior and the best mix so far, and what each guarantees."""

    lower: mpq
    prior: Weights
    upper: mpq
    mix: Weights

    def tightened(self, other: "Bracket") -> "Bracket":
        below, above = (self if self.lower > other.lower else other, self if self.upper < other.upper else other)
        return Bracket(below.lower, below.prior, above.upper, above.mix)


def equilibrium(
    cover: Iterable[Hashable],
    best_response: Callable[[Mapping[Any, Fraction]], Hashable],
    utility: Callable[[Any, Any], Any],
    eps: Any = 0,
    method: str = "double-oracle",
) -> Equilibrium:
    """Minimise, over mixes of algorithms, the largest expected utility on the cover, to within eps.

    `utility(algorithm, point)` is the adversary's exact payoff. `best_response({point: weight})` returns a
    hashable algorithm of least expected utility; the lower bound is only as true as that.
    """
    one_of(method, METHODS, "method")
    points, target = list(dict.fromkeys(cover)), read.tolerance(eps, "eps")
    if not points:
        raise InputError("the cover is empty; give at least one point")
    if method == "weights" and not target:
        raise InputError("multiplicative weights only approach the value; give eps > 0")

    @cache
    def payoff(algorithm: Hashable, point: Hashable) -> mpq:
        return read.rational(utility(algorithm, point), "the utility")

    def reply(prior: Weights) -> Hashable:
        return best_response(fractions(prior))

    def worst(mix: Weights) -> tuple[mpq, list[Any]]:
        values = [sum((w * payoff(algorithm, point) for algorithm, w in mix.items()), ZERO) for point in points]
        return max(values), [points[values.index(max(values))]]

    if method == "weights":
        search = multiplicative_weights(points, reply, payoff)
    else:
        search = double_oracle(points[:1], [reply({points[0]: mpq(1)})], reply, payoff, worst, exact_mixes)
    for rounds, (lower, prior, upper, mix) in enumerate(progress(islice(search, MAX_ROUNDS), "rounds"), 1):
        if lower > upper:
            raise InputError("best_response returned an algorithm that another one beats; it must be optimal")
        if upper - lower <= target:
            gap = fraction(upper - lower)
            return Equilibrium(fraction(lower), fraction(upper), gap, fractions(mix), fractions(prior), rounds)
    raise GapNotReached(f"the gap is still {decimal(upper - lower, 3)} after {rounds:,} rounds; raise eps")


def fractions(weights: Weights) -> dict[Any, Fraction]:
    return {key: fraction(weight) for key, weight in weights.items()}


def double_oracle(
    points: list[Any],
    algorithms: list[Any],
    reply: Callable[[Weights], Hashable],
    payoff: Callable[[Any, Any], mpq],
    worst: Callable[[Weights], tuple[mpq, list[Any]]],
    solve: Callable[[Matrix], Mixes],
) -> Iterator[Bracket]:
    """Solves the game on the strategies found so far, then adds each side's best reply, until none is new."""
    best = None
    while True:
        rows, columns = solve([[payoff(algorithm, point) for point in points] for algorithm in algorithms])
        mix = support(dict(zip(algorithms, rows, strict=True)))
        prior = support(dict(zip(points, columns, strict=True)))
        response, (upper, peaks) = reply(prior), worst(mix)
        lower = sum((weight * payoff(response, point) for point, weight in prior.items()), ZERO)
        found = Bracket(lower, prior, upper, mix)
        best = found.tightened(best or found)
        yield best
        size = len(points) + len(algorithms)
        points, algorithms = list(dict.fromkeys(points + peaks)), list(dict.fromkeys([*algorithms, response]))
        if len(points) + len(algorithms) == size:
            return


def multiplicative_weights(
    points: Sequence[Any], reply: Callable[[Weights], Hashable], payoff: Callable[[Any, Any], mpq]
) -> Iterator[Bracket]:
    """The paper's method: the adversary learns, and the algorithm is the average of the best replies.

    The learning rate is AdaHedge's, which needs no bound on the payoffs. Floats only choose the priors.
    """
    totals = [ZERO] * len(points)
    replies: Counter[Hashable] = Counter()
    best, regret, spread = None, 1e-6, math.log(len(points) + 1)
    while True:
        rate, top = spread / regret, max(totals)
        shares = [round(2**30 * math.exp(rate * float(total - top))) for total in totals]
        whole = sum(shares)
        prior = {point: mpq(share, whole) for point, share in zip(points, shares, strict=True) if share}
        response = reply(prior)
        column = [payoff(response, point) for point in points]
        lower = sum((share * value for share, value in zip(shares, column, strict=True)), ZERO) / whole
        played = [(share / whole, float(value)) for share, value in zip(shares, column, strict=True) if share]
        high = max(value for _, value in played)
        blended = high + math.log(sum(share * math.exp(rate * (value - high)) for share, value in played)) / rate
        regret += max(0.0, blended - float(lower))
        totals = [total + value for total, value in zip(totals, column, strict=True)]
        replies[response] += 1
        rounds = replies.total()
        mix = {algorithm: mpq(count, rounds) for algorithm, count in replies.items()}
        found = Bracket(lower, prior, max(totals) / rounds, mix)
        yield (best := found.tightened(best or found))


def support(weights: Weights) -> Weights:
    return {key: weight for key, weight in weights.items() if weight}
