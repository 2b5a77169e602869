"""Small games taken apart exhaustively, from the definitions alone, for a script's `verify` and `cross_check`."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache

from exactski.exact import read
from exactski.exact.argument_types import Number
from exactski.exact.write import fraction
from exactski.model.all_sequences import paths
from exactski.model.game import hindsight, read_game
from exactski.model.weather import histories as histories
from exactski.model.weather import sequences as sequences
from exactski.prover.search.refutations import expected_costs
from exactski.referee.best_response import best_response, informed_costs
from exactski.referee.subgames import Reading, worst_in_each
from exactski.referee.worst import Position
from exactski.solutions.hedge import Hedge
from exactski.solutions.named_policies import PolicyLike, policy_for

_POINTS = [Fraction(1, 20), Fraction(1, 3), Fraction(3, 5), Fraction(1)]
PRIORS = [
    *({p: Fraction(1)} for p in _POINTS),
    *({low: Fraction(2, 3), high: Fraction(1, 3)} for low in _POINTS for high in _POINTS if low < high),
    dict.fromkeys(_POINTS[1:], Fraction(1, 3)),
]
"""Eleven priors, on one, two and three values of p."""


def costs(T: int, B: Number, policy: PolicyLike) -> dict[str, Fraction]:
    """The policy's expected cost on every sequence."""
    player = policy_for(read_game(T, B), policy)
    return {path.weather: fraction(path.spent) for path in paths(player, player.start, T)}


def gaps(T: int, B: Number, policy: PolicyLike, reading: Reading) -> list[str]:
    """The histories, shortest first, after which the policy's worst ratio is not what a mix forces on everyone."""
    game = read_game(T, B)

    @cache
    def forced(position: Position) -> Fraction:
        return fraction(best_response(game, Hedge(game, position).completions(), position)[0])

    rows = worst_in_each(policy_for(game, policy), reading)
    return sorted((row.history for row in rows if fraction(row.achieved) != forced(row.position)), key=len)


def algorithms(T: int, B: Number, points: Sequence[Number], on_bad_days: bool = True) -> list[tuple[Fraction, ...]]:
    """For every deterministic algorithm, its expected cost at each of these p. T is at most 3."""
    game, odds = read_game(T, B), [read.probability(p, "p") for p in points]
    found = expected_costs(odds, None, on_bad_days, {"T": read.rational(game.T, "T"), "B": game.B})
    return [tuple(map(fraction, row)) for row in found]


def optimum(T: int, B: Number, p: Number) -> Fraction:
    """OPT_p, by backward induction."""
    return fraction(informed_costs(read_game(T, B), read.probability(p, "p"))[-1])


def utilities(T: int, B: Number, points: Sequence[Number]) -> list[list[Fraction]]:
    """The same costs over OPT_p, for the algorithms that buy on good days only."""
    best = [optimum(T, B, p) for p in points]
    return [[cost / least for cost, least in zip(row, best, strict=True)] for row in algorithms(T, B, points, False)]


def against_prior(T: int, B: Number, prior: Mapping[Fraction, Fraction]) -> tuple[Fraction, set[str]]:
    """The least expected ratio to OPT_p of any algorithm, and the histories at which one that attains it buys.

    This is backward induction over the full tree of histories. Ties go to renting.
    """
    game = read_game(T, B)
    shares = {p: weight / optimum(T, B, p) for p, weight in prior.items()}
    chances = [sum(share * p**k * (1 - p) ** (T - k) for p, share in shares.items()) for k in range(T + 1)]
    by_count = [hindsight(game, k) * read.rational(chance, "a chance") for k, chance in enumerate(chances)]
    weights = {weather: by_count[weather.count("1")] for weather in sequences(T) if "1" in weather}
    total = sum(weights.values())
    ratio, buys = best_response(game, {weather: weight / total for weather, weight in weights.items()})
    return fraction(ratio * total), buys
