"""The worst-case game: its value, costs, worst sequences, best responses and subgames."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from os import PathLike
from typing import Literal, get_args

from gmpy2 import mpq

from exactski.api.policy_argument import (
    PolicyOrFile,
    files_among,
    read_player,
)
from exactski.exact import read
from exactski.exact.argument_types import FileName, Horizon, Number, Weather
from exactski.exact.write import fraction
from exactski.files.certificates import write_certificate
from exactski.files.output import protect_inputs
from exactski.files.policy_files import names_a_file
from exactski.model import game as rules
from exactski.model.game import MAX_MATRIX_DAYS, read_game, read_index, require_finite
from exactski.model.weather import read_history, read_weather
from exactski.referee.subgames import Reading
from exactski.referee.worst import METHODS, Method
from exactski.solutions import equilibrium
from exactski.solutions.equilibrium import Solution
from exactski.solutions.refereed_results import Cost, Response, Worst, cost_on, respond, worst_for
from exactski.solutions.subgame import Subgame, solve_subgame
from exactski.support.errors import InputError, one_of, within

Benchmark = Literal["hindsight", "subgame", "resolving"]
BENCHMARKS = get_args(Benchmark)
MAX_RESPONSE_DAYS = 2000


def solve(T: Horizon, B: Number, certificate: FileName | None = None) -> Solution:
    """The lowest ratio to hindsight that a rule can guarantee, and both players' optimal strategies (Theorem 22).

    Args:
        T: The number of days, or "inf" for the classical problem.
        B: The price of buying, in days of rent.
        certificate: A file in which to write evidence that `verify` can check.

    Returns:
        A `Solution`. Its entries are computed when read, so any T is quick.

    Example:
        >>> exactski.solve(T=5, B=3).ratio
        Fraction(27, 19)
    """
    solution = equilibrium.solve(read_game(T, B))
    write_certificate(solution, certificate)
    return solution


def cost(T: Horizon, B: Number, policy: PolicyOrFile = "worst-case", *, weather: Weather) -> Cost:
    """A policy's expected cost on one sequence.

    Args:
        T: The number of days, or "inf".
        B: The price.
        policy: A built-in name such as "subgame", a policy file, or your own policy.
        weather: 1 for each good day and 0 for each bad one.

    Raises:
        InputError: The weather is not T days long, or the exact cost would be too long to compute.

    Example:
        >>> exactski.cost(T=5, B=3, policy="subgame", weather="01111").cost
        Fraction(27, 7)
    """
    game = read_game(T, B)
    days = read_weather(game, weather)
    return cost_on(read_player(game, policy), days)


def hindsight(T: Horizon, B: Number, weather: Weather) -> Fraction:
    """The least cost for someone who knows the weather in advance. Ratios are measured against it.

    Args:
        T: The number of days, or "inf".
        B: The price.
        weather: 1 for each good day and 0 for each bad one.

    Returns:
        min(k, B), where k days are good.

    Example:
        >>> exactski.hindsight(T=5, B=3, weather="01010")
        Fraction(2, 1)
    """
    game = read_game(T, B)
    return fraction(rules.hindsight(game, read_weather(game, weather).count("1")))


def payoff(T: Horizon, B: Number, l: Number, k: Number) -> Fraction:
    """The ratio of renting on l good days and then buying, when k days are good. The paper writes u(A^l, F^k).

    Args:
        T: The number of days, or "inf".
        B: The price.
        l: The days rented, from 0 to T.
        k: The good days, from 1 to T. With no horizon it may be "inf".

    Returns:
        The rule's cost divided by the hindsight cost.

    Example:
        >>> exactski.payoff(T=5, B=3, l=1, k=2)
        Fraction(2, 1)
    """
    game = read_game(T, B)
    rents = read_index(game, l, "l", 0)
    if read.is_infinite(k) and game.endless:
        return fraction(rules.payoff(game, rents, rents + game.ceil))
    return fraction(rules.payoff(game, rents, read_index(game, k, "k", 1)))


def payoff_matrix(T: Number, B: Number) -> tuple[tuple[Fraction, ...], ...]:
    """`payoff` for every l and k. This is the reduced game, which the paper calls SRP-R.

    Args:
        T: The number of days.
        B: The price.

    Returns:
        A row for each l from 0 to T. The ratio when k days are good is at [l][k - 1].

    Raises:
        InputError: T is past 1,000.

    Example:
        >>> exactski.payoff_matrix(T=2, B="3/2")[0]
        (Fraction(3, 2), Fraction(1, 1))
    """
    game = read_game(T, B)
    require_finite(game, "the whole matrix")
    within(game.T, MAX_MATRIX_DAYS, "T", "`payoff` gives single entries at any T")
    return tuple(tuple(map(fraction, row)) for row in rules.payoff_matrix(game))


def worst(
    T: Horizon,
    B: Number,
    policy: PolicyOrFile = "worst-case",
    against: Benchmark | PathLike[str] = "hindsight",
    method: Method = "auto",
) -> Worst:
    """A policy's largest ratio over all sequences of good and bad days.

    Args:
        T: The number of days, or "inf" for the classical problem, which has no bad days.
        B: The price.
        policy: A built-in name such as "subgame", a policy file, or your own policy.
        against: Whose cost to divide by: "hindsight", or another policy as in Definition 20. That may be "subgame",
            "resolving" or a policy file.
        method: "listing" tries every sequence, "programme" uses dynamic programming, and "auto" picks the quickest.

    Returns:
        A `Worst`, with the ratio and a sequence that attains it.

    Raises:
        InputError: T is past the limit for this kind of policy, or with no horizon the policy may rent for ever.

    Example:
        >>> exactski.worst(T=5, B=3, policy="subgame").ratio
        Fraction(27, 19)
    """
    game = read_game(T, B)
    if not names_a_file(against):
        one_of(against, BENCHMARKS, "benchmark")
    one_of(method, METHODS, "method")
    player = read_player(game, policy)
    benchmark = None if against == "hindsight" else read_player(game, against)
    return worst_for(player, benchmark, method)


def best_response(T: Horizon, B: Number, mix: Mapping[str, Number]) -> Response:
    """The algorithm with the least expected ratio, when the weather is drawn from a distribution that you give.

    Args:
        T: The number of days, or "inf".
        B: The price.
        mix: The probability of each sequence, where 1 is a good day and 0 a bad one.

    Returns:
        A `Response`, with the least expected ratio and a policy that attains it.

    Raises:
        InputError: The probabilities do not sum to 1, or a sequence has no good day.

    Example:
        >>> exactski.best_response(T=3, B=2, mix={"100": "1/2", "111": "1/2"}).ratio
        Fraction(5, 4)
    """
    game = read_game(T, B)
    sequences = [read_weather(game, weather) for weather in mix]
    longest = max(map(len, sequences), default=0)
    within(longest, MAX_RESPONSE_DAYS, "the number of days", "`solve(...).check()` referees the reduced game")
    chances: dict[str, mpq] = defaultdict(mpq)
    for days, chance in zip(sequences, read.distribution(mix.values(), "the mix"), strict=True):
        if "1" not in days:
            raise InputError("a sequence with no good day has no ratio; leave it out of the mix")
        chances[days.ljust(longest, "0")] += chance
    return respond(game, chances, longest)


def subgame(
    T: Number,
    B: Number,
    history: Weather = "",
    policy: PolicyOrFile = "subgame",
    reading: Reading = "conditional",
    certificate: FileName | None = None,
) -> Subgame:
    """Solves the rest of the game after some days have passed, and compares a policy with the best play there.

    Args:
        T: The number of days.
        B: The price.
        history: The weather so far, such as "101".
        policy: A built-in name such as "subgame", a policy file, or your own policy.
        reading: What happened during the history. With "conditional", you rented throughout. With "committed",
            the policy was played up to the last day, and so may have bought. "reordered" is like "committed", but
            with the history's bad days moved to the front.
        certificate: A file in which to write evidence that `verify` can check.

    Returns:
        A `Subgame`. Both players' strategies have been checked to attain its value.

    Raises:
        InputError: The history is longer than T, or T is past the limit for this kind of policy.

    Example:
        >>> exactski.subgame(T=4, B="5/2", history="1").value
        Fraction(28, 19)
    """
    protect_inputs(files_among([policy]), [certificate])
    game = read_game(T, B)
    days = read_history(game, history)
    result = solve_subgame(read_player(game, policy), days, reading)
    write_certificate(result, certificate)
    return result
