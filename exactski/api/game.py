"""The Python calls for the worst-case game. Numbers go in as users write them and come out as Fractions."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import Any

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.errors import InputError, one_of, within
from exactski.exact.kinds import FileName
from exactski.exact.result import Result
from exactski.exact.write import fraction
from exactski.files.certificates import write_certificate
from exactski.model import game as rules
from exactski.model.game import MAX_MATRIX_DAYS, read_game, read_index, require_finite
from exactski.model.policy import CountPolicy, HistoryPolicy, Policy, Schedule
from exactski.model.weather import read_history, read_weather
from exactski.referee import response
from exactski.referee.worst import Position, worst_against, worst_sequence
from exactski.solutions import equilibrium
from exactski.solutions.costs import Cost, cost_on
from exactski.solutions.policies import policy_for
from exactski.solutions.subgame import Subgame, solve_subgame

__all__ = ["best_response", "cost", "hindsight", "payoff", "payoff_matrix", "policy", "solve", "subgame", "worst"]

BENCHMARKS = ("hindsight", "subgame", "resolving")
MAX_RESPONSE_DAYS = 2000


@dataclass(frozen=True)
class Worst(Result):
    ratio: Fraction
    witness: str
    against: str


@dataclass(frozen=True)
class Response(Result):
    """The least expected ratio, and a deterministic policy that attains it."""

    ratio: Fraction
    policy: Policy = field(compare=False)


def solve(T: Any, B: Any, certificate: FileName | None = None) -> equilibrium.Solution:
    """Theorem 22's equilibrium. T="inf" is the classical problem."""
    solution = equilibrium.solve(read_game(T, B))
    write_certificate(solution, certificate)
    return solution


def policy(
    T: Any,
    B: Any,
    name: str | None = None,
    *,
    by_good_day: Callable[[int], Any] | None = None,
    by_count: Callable[[int, int], Any] | None = None,
    by_history: Callable[[tuple[int, ...]], Any] | None = None,
) -> Policy:
    """One of ours by name, or yours from a function that gives the exact chance of buying today.

    `by_good_day(k)` and `by_count(day, goods)` are asked on good days, and count from 1 with today included.
    `by_history(weather)` is asked every day, with the 0s and 1s up to and including today.
    """
    game = read_game(T, B)
    if sum(given is not None for given in (name, by_good_day, by_count, by_history)) != 1:
        raise InputError("pass exactly one of name, by_good_day, by_count and by_history")

    def chance(value: Any) -> mpq:
        return read.probability(int(value) if isinstance(value, bool) else value, "the policy's chance")

    if by_good_day:
        return Schedule(game, "custom", lambda k: chance(by_good_day(k)))
    if by_count:
        return CountPolicy(game, "custom", cache(lambda day, goods: chance(by_count(day, goods))))
    if by_history:
        return HistoryPolicy(game, "custom", lambda history: chance(by_history(tuple(map(int, history)))))
    return policy_for(game, str(name))


def cost(T: Any, B: Any, policy: str | Policy = "worst-case", *, weather: Any) -> Cost:
    """A policy's expected cost on one sequence, such as weather="01111"."""
    game = read_game(T, B)
    days = read_weather(game, weather)
    return cost_on(policy_for(game, policy), days)


def hindsight(T: Any, B: Any, weather: Any) -> Fraction:
    """The cost of one who knows the weather in advance."""
    game = read_game(T, B)
    return fraction(rules.hindsight(game, read_weather(game, weather).count("1")))


def payoff(T: Any, B: Any, l: Any, k: Any) -> Fraction:
    """u(A^l, F^k): the ratio of renting on l good days and then buying, when k days are good."""
    game = read_game(T, B)
    rents = read_index(game, l, "l", 0)
    goods = rents + game.T if game.endless and read.is_infinite(k) else read_index(game, k, "k", 1)
    return fraction(rules.payoff(game, rents, goods))


def payoff_matrix(T: Any, B: Any) -> tuple[tuple[Fraction, ...], ...]:
    """SRP-R, with u(A^l, F^k) at [l][k - 1]."""
    game = read_game(T, B)
    require_finite(game, "the whole matrix")
    within(game.T, MAX_MATRIX_DAYS, "T", "`payoff` gives single entries at any T")
    return tuple(tuple(map(fraction, row)) for row in rules.payoff_matrix(game))


def worst(
    T: Any, B: Any, policy: str | Policy = "worst-case", against: str = "hindsight", method: str = "auto"
) -> Worst:
    """A policy's largest ratio over all sequences, to hindsight or to Definition 20's benchmark."""
    game = read_game(T, B)
    one_of(against, BENCHMARKS, "benchmark")
    if isinstance(policy, Policy):
        require_finite(game, "the worst sequence of your own policy (`audit` needs none)")
    player = policy_for(game, policy)
    if against == "hindsight":
        ratio, witness = worst_sequence(player, method)
    else:
        ratio, witness = worst_against(player, policy_for(game, against), method)
    return Worst(fraction(ratio), witness, against)


def best_response(T: Any, B: Any, mix: Mapping[Any, Any]) -> Response:
    """The best of all algorithms against {weather: probability}."""
    game = read_game(T, B)
    sequences = [read_weather(game, weather) for weather in mix]
    longest = max(map(len, sequences), default=0)
    within(longest, MAX_RESPONSE_DAYS, "the number of days", "`solve(...).check()` referees the reduced game")
    chances: Counter[str] = Counter()
    for days, chance in zip(sequences, read.distribution(mix.values(), "the mix"), strict=True):
        if "1" not in days:
            raise InputError("a sequence with no good day has no ratio; leave it out of the mix")
        chances[days.ljust(longest, "0")] += chance
    ratio, buys = response.best_response(game, chances, Position(longest))
    return Response(fraction(ratio), HistoryPolicy(game, "best response", lambda history: int(history in buys)))


def subgame(
    T: Any,
    B: Any,
    history: Any = "",
    policy: str | Policy = "subgame",
    reading: str = "conditional",
    certificate: FileName | None = None,
) -> Subgame:
    """A subgame's value and optimal strategies, beside what the policy achieves in it."""
    game = read_game(T, B)
    days = read_history(game, history)
    result = solve_subgame(policy_for(game, policy), days, reading)
    write_certificate(result, certificate)
    return result
