"""Theorem 5's framework: a robust algorithm from a cover, a best response and a utility."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Any, Literal, NamedTuple, get_args

from gmpy2 import mpq

from exactski.exact.lazy_results import Result
from exactski.exact.write import decimal, fraction
from exactski.solutions.iid.matrix_game import exact_mixes
from exactski.support.errors import GapNotReached, InputError
from exactski.support.progress import progress

Search = Literal["double-oracle", "weights"]
METHODS = get_args(Search)
MAX_ROUNDS = 100_000

"""The searches run in rationals to decide, or in floats to propose."""
type Weights[Value] = Mapping[Any, Value]
"""On the caller's own points or algorithms."""


@dataclass(frozen=True)
class Equilibrium(Result):
    """Bounds on the value of your own game, in which an adversary picks a point of the cover.

    Attributes:
        prior, lower: A distribution over the cover, and the least expected loss that any algorithm has on it.
        algorithms, upper: A distribution over algorithms, and its largest loss at any point of the cover.
        gap, rounds: `upper` minus `lower`, and the number of rounds that it took to get there.
    """

    lower: Fraction
    upper: Fraction
    gap: Fraction
    algorithms: Mapping[Any, Fraction]
    prior: Mapping[Any, Fraction]
    rounds: int


class Bracket[Value: (mpq, float)](NamedTuple):
    """Bounds on the game's value so far: `prior` forces `lower` on every algorithm, and `mix` achieves `upper`."""

    lower: Value
    prior: Weights[Value]
    upper: Value
    mix: Weights[Value]


def tightest[Value: (mpq, float)](first: Bracket[Value], second: Bracket[Value]) -> Bracket[Value]:
    below = first if first.lower > second.lower else second
    above = first if first.upper < second.upper else second
    return Bracket(below.lower, below.prior, above.upper, above.mix)


def solve_on_cover(
    points: list[Any],
    best_response: Callable[[Weights[mpq]], Hashable],
    payoff: Callable[[Any, Any], mpq],
    gap: mpq,
    method: Search,
) -> Equilibrium:
    def worst(mix: Weights[mpq]) -> tuple[mpq, list[Any]]:
        values = [expected(mix, {algorithm: payoff(algorithm, point) for algorithm in mix}) for point in points]
        return max(values), [points[values.index(max(values))]]

    if method == "weights":
        search = multiplicative_weights(points, best_response, payoff, mpq)
    else:
        search = double_oracle(
            points[:1], [best_response({points[0]: mpq(1)})], best_response, payoff, worst, exact_mixes
        )
    for rounds, (lower, prior, upper, mix) in enumerate(progress(islice(search, MAX_ROUNDS), "rounds"), 1):
        if lower > upper:
            raise InputError("best_response returned an algorithm that another one beats; it must be optimal")
        if upper - lower <= gap:
            bounds = fraction(lower), fraction(upper), fraction(upper - lower)
            return Equilibrium(*bounds, fractions(mix), fractions(prior), rounds)
    raise GapNotReached(f"the gap is still {decimal(upper - lower, 3)} after {rounds:,} rounds; raise eps")


def double_oracle[Value: (mpq, float)](
    points: list[Any],
    algorithms: list[Any],
    best_response: Callable[[Weights[Value]], Hashable],
    payoff: Callable[[Any, Any], Value],
    worst: Callable[[Weights[Value]], tuple[Value, list[Any]]],
    solve: Callable[[list[list[Value]]], tuple[list[Value], list[Value]]],
) -> Iterator[Bracket[Value]]:
    """Solves the game on the strategies found so far, then adds each side's best response, until none is new."""
    best = None
    while True:
        rows, columns = solve([[payoff(algorithm, point) for point in points] for algorithm in algorithms])
        mix = support(dict(zip(algorithms, rows, strict=True)))
        prior = support(dict(zip(points, columns, strict=True)))
        response, (upper, peaks) = best_response(prior), worst(mix)
        found = Bracket(expected(prior, {point: payoff(response, point) for point in prior}), prior, upper, mix)
        best = tightest(found, best or found)
        yield best
        size = len(points) + len(algorithms)
        points, algorithms = list(dict.fromkeys(points + peaks)), list(dict.fromkeys([*algorithms, response]))
        if len(points) + len(algorithms) == size:
            return


def multiplicative_weights[Value: (mpq, float)](
    points: Sequence[Any],
    best_response: Callable[[Weights[Value]], Hashable],
    payoff: Callable[[Any, Any], Value],
    divide: Callable[[int, int], Value],
) -> Iterator[Bracket[Value]]:
    """The paper's method: the adversary learns, and the algorithm is the average of the best responses.

    The learning rate is AdaHedge's, which needs no bound on the payoffs. Floats only choose the priors.
    """
    totals = dict.fromkeys(points, divide(0, 1))
    responses: Counter[Hashable] = Counter()
    best, regret, spread = None, 1e-6, math.log(len(points) + 1)
    while True:
        rate, top = spread / regret, max(totals.values())
        shares = {point: round(2**30 * math.exp(rate * float(total - top))) for point, total in totals.items()}
        whole = sum(shares.values())
        prior = {point: divide(share, whole) for point, share in shares.items() if share}
        response = best_response(prior)
        payoffs = {point: payoff(response, point) for point in points}
        lower = expected(prior, payoffs)
        played = [(float(weight), float(payoffs[point])) for point, weight in prior.items()]
        high = max(value for _, value in played)
        blended = high + math.log(sum(weight * math.exp(rate * (value - high)) for weight, value in played)) / rate
        regret += max(0.0, blended - float(lower))
        totals = {point: total + payoffs[point] for point, total in totals.items()}
        responses[response] += 1
        rounds = responses.total()
        mix = {algorithm: divide(count, rounds) for algorithm, count in responses.items()}
        found = Bracket(lower, prior, max(totals.values()) / rounds, mix)
        best = tightest(found, best or found)
        yield best


def expected[Value: (mpq, float)](weights: Weights[Value], values: Mapping[Any, Value]) -> Value:
    terms: list[Value] = [weight * values[key] for key, weight in weights.items()]
    return sum(terms[1:], terms[0])


def support[Value: (mpq, float)](weights: Weights[Value]) -> Weights[Value]:
    return {key: weight for key, weight in weights.items() if weight}


def fractions(weights: Weights[mpq]) -> dict[Any, Fraction]:
    return {key: fraction(weight) for key, weight in weights.items()}
