"""The results that the referee computes: a policy's cost, its worst sequence, and the best response to a mix."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

from gmpy2 import mpq

from exactski.exact.lazy_results import Result
from exactski.exact.write import fraction
from exactski.model.game import Game, hindsight
from exactski.model.policy import ONE, ZERO, HistoryPolicy, Policy, expected_cost
from exactski.referee.best_response import best_response
from exactski.referee.worst import Method, Position, worst_against, worst_sequence
from exactski.solutions import forms
from exactski.solutions.equilibrium import WorstCase, within_horizon
from exactski.support.errors import within

# Limits on the total length of the chances that `cost` multiplies.
# The chances of `worst-case` cancel as they are multiplied, those of `subgame` less, and those of `resolving` least.
MAX_CHANCE_BITS = {"worst-case": 2 * 10**9, "subgame": 2 * 10**8, "resolving": 2 * 10**7}


@dataclass(frozen=True)
class Cost(Result):
    """The expected `cost`, the `hindsight` cost, and their `ratio`, which is None when no day is good."""

    cost: Fraction
    hindsight: Fraction
    ratio: Fraction | None


@dataclass(frozen=True)
class Worst(Result):
    """The largest `ratio` to the benchmark `against`, and a sequence, the `witness`, that attains it."""

    ratio: Fraction
    witness: str
    against: str


@dataclass(frozen=True)
class Response(Result):
    """The least expected `ratio`, and a deterministic `policy` that attains it."""

    ratio: Fraction
    policy: Policy = field(compare=False)


def cost_on(policy: Policy, weather: str) -> Cost:
    game, goods = policy.game, weather.count("1")
    hedged = 0 if forms.trivial(game) else forms.hedging_days(game)
    if policy.name in MAX_CHANCE_BITS:
        bits = min(hedged, goods) * hedged * game.B.numerator.bit_length()
        within(bits, MAX_CHANCE_BITS[policy.name], "the length of the days' chances in bits", "use a smaller T or B")
    if isinstance(policy, WorstCase) and _costs_by_whole_mix(hedged, goods):
        _, paid = next(policy.mix().outcomes(game.B, [goods]))
    else:
        paid = expected_cost(policy, weather)
    best = hindsight(game, goods)
    return Cost(fraction(paid), fraction(best), fraction(paid / best) if best else None)


def _costs_by_whole_mix(mix_days: int, goods: int) -> bool:
    """Whether to cost Theorem 22's policy by one pass over its mix, in integers, and not day by day in fractions.

    Both are exact. Up to 100 days, the plain way takes about a millisecond. The factor of 30 keeps the whole mix within
    its own limit on length, which is 50 times `MAX_CHANCE_BITS`.
    """
    return 100 < mix_days < 30 * goods


def worst_for(policy: Policy, benchmark: Policy | None = None, method: Method = "auto") -> Worst:
    """With no benchmark, the ratio is to hindsight."""
    policy = within_horizon(policy)
    if benchmark is None:
        ratio, witness = worst_sequence(policy, method)
    else:
        ratio, witness = worst_against(policy, benchmark, method)
    return Worst(fraction(ratio), witness, "hindsight" if benchmark is None else benchmark.name)


def respond(game: Game, mix: Mapping[str, mpq], days: int) -> Response:
    ratio, buys = best_response(game, mix, Position(days))
    return Response(fraction(ratio), HistoryPolicy(game, "best response", partial(_buys_after, buys)))


def _buys_after(histories: set[str], history: str) -> mpq:
    return ONE if history in histories else ZERO
