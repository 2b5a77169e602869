"""The least consistency that each robustness allows, for one prediction or the worst one.

As the minimum of a linear programme in its bounds, it is convex and piecewise linear in the robustness.
"""

from itertools import pairwise
from typing import NamedTuple

from gmpy2 import mpq, mpz

from exactski.model.game import Game
from exactski.referee.design_bounds import Problem, Weights
from exactski.solutions import forms
from exactski.solutions.design.optimum import best_rule
from exactski.support.errors import within
from exactski.support.progress import forewarn, progress

MAX_FRONTIER_PRICE = 1000


class Tangent(NamedTuple):
    """A point of the frontier, and the slope of a line through it that the frontier never goes below."""

    robustness: mpq
    consistency: mpq
    slope: mpq


def best_consistency(game: Game, robustness: mpq | None, season: Weights | None = None) -> mpq:
    """The least ratio on this season, or with none on the worst prediction, of any rule that is this robust."""
    if robustness is None:
        return best_rule(Problem(game, season)).ratio if season else mpq(1)
    return _tangent(game, robustness, season).consistency


def sampled(game: Game, caps: list[mpq], season: Weights | None = None) -> list[tuple[mpq, mpq]]:
    """Each robustness, with its best consistency."""
    forewarn(len(caps) * _seconds_a_point(game, season), "finding these points of the frontier")
    return [(cap, best_consistency(game, cap, season)) for cap in progress(caps, "frontier", len(caps))]


def corners(game: Game, season: Weights | None = None) -> list[tuple[mpq, mpq]]:
    """The (robustness, consistency) at which the frontier bends. It is straight between them, and level after.

    Where the tangents at two points cross, the frontier either bends there alone, or has a new tangent.
    """
    within(min(game.ceil, game.T), MAX_FRONTIER_PRICE, "B, for every corner of the frontier,", "list robustness values")
    forewarn(2 * min(game.floor, game.T) * _seconds_a_point(game, season), "finding every corner of the frontier")
    # More robustness than this buys nothing. B allows buying at once, and 2 renting through any shorter season.
    enough = best_rule(Problem(game, season)).robustness if season else max(game.B, mpq(2))
    found, ahead = [_tangent(game, forms.value(game), season)], [_tangent(game, enough, season)]
    while ahead:
        left, right = found[-1], ahead[-1]
        chord = right.consistency - left.consistency
        span = right.robustness - left.robustness
        if chord in (left.slope * span, right.slope * span):
            found.append(ahead.pop())
        else:
            crossing = left.robustness + (chord - right.slope * span) / (left.slope - right.slope)
            ahead.append(_tangent(game, crossing, season))

    points = list({point.robustness: point.consistency for point in found}.items())
    slopes = [(c2 - c1) / (r2 - r1) for (r1, c1), (r2, c2) in pairwise(points)] + [mpq(0)]
    bends = [point for point, (before, after) in zip(points[1:], pairwise(slopes), strict=True) if before != after]
    return [points[0], *bends]


def _seconds_a_point(game: Game, season: Weights | None) -> float:
    days = min(game.floor, game.T)
    return days / 20_000 + len(season or ()) / 100_000 + days**2 * game.B.numerator.bit_length() / 5e8


def _tangent(game: Game, robustness: mpq, season: Weights | None) -> Tangent:
    if not season:
        return _worst_prediction(game, robustness)
    problem = Problem(game, season, robustness)
    ratio, _, _, multipliers = best_rule(problem)
    assert multipliers is not None
    slope = -mpq(problem.total_hindsight(multipliers.lengths), multipliers.season * problem.total_hindsight(season))
    return Tangent(robustness, ratio, slope)


def _worst_prediction(game: Game, robustness: mpq) -> Tangent:
    """Of the predictions y ≥ B the longest is worst, since cost rises with the season and hindsight does not.

    With no horizon, y = 2⌈B⌉ is as bad as any longer: past it, buying on day ⌈B⌉ beats renting to the end.
    A prediction below B can be worse still, as at B = 3/2, so those are searched unless a bound rules them out.
    """
    long = _tangent(game, robustness, {2 * game.ceil if game.endless else game.T: mpz(1)})
    # Renting through every season of at most B days has ratio 1 on them, and this robustness.
    patient = 1 + game.floor / game.B if game.endless else min(1 + game.floor / game.B, game.T / game.B)
    if forms.trivial(game) or robustness >= patient:
        return long
    # A mix of that rule and the optimal worst-case one is robust enough, and has at most this ratio on them.
    value = forms.value(game)
    if value - (value - 1) * (robustness - value) / (patient - value) <= long.consistency:
        return long
    short = [_tangent(game, robustness, {y: mpz(1)}) for y in range(1, game.floor + 1)]
    return max([long, *short], key=lambda point: point.consistency)
