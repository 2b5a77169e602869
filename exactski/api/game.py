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
    """The best competitive ratio, and both players' optimal mixes (Theorem 22).

    Args:
        T: The number of days, or "inf" for the classical problem.
        B: The price of buying, in days of rent.
        certificate: A file to write the certificate to.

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
        policy: A name, a policy file, or your own policy.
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
    """The cost of one who knows the weather in advance.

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
    """u(A^l, F^k): the ratio of renting on l good days and then buying, when k days are good.

    Args:
        T: The number of days, or "inf".
        B: The price.
        l: The days rented, from 0 to T.
        k: The good days, from 1 to T. With no horizon it may be "inf".

    Returns:
        The cost over the hindsight cost.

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
    """The whole reduced game SRP-R.

    Args:
        T: The number of days.
        B: The price.

    Returns:
        The rows, with u(A^l, F^k) at [l][k - 1].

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
    """A policy's largest ratio over all sequences.

    Args:
        T: The number of days, or "inf" for the classical problem, which has no bad days.
        B: The price.
        policy: A name, a policy file, or your own policy.
        against: "hindsight"; or as Definition 20's benchmark, "subgame", "resolving" or a policy file.
        method: "listing" costs every sequence; "programme" is a dynamic programme; "auto" picks the quickest.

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
    """The best of all algorithms against a mix of sequences.

    Args:
        T: The number of days, or "inf".
        B: The price.
        mix: The probability of each sequence.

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
    """A subgame's value and optimal strategies, beside what a policy achieves in it.

    Args:
        T: The number of days.
        B: The price.
        history: The weather so far.
        policy: A name, a policy file, or your own policy.
        reading: What counts as already bought: nothing ("conditional"), what would have been had the bad days
            come first ("reordered"), or what really was ("committed").
        certificate: A file to write the certificate to.

    Returns:
        A `Subgame`. The referee has confirmed its value from both sides.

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
