"""The least consistency that each robustness allows, for one prediction or the worst one.

As the minimum of a linear programme in its bounds, it is convex and piecewise linear in the robustness.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from gmpy2 import divexact, mpq, mpz

from exactski.model.game import Game
from exactski.referee.design_bounds import Problem, Weights
from exactski.referee.long_season import long_season_corners, long_season_ratios
from exactski.solutions import forms
from exactski.solutions.design.optimum import best_rule, require_attainable, require_short_rule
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
    return _consistencies(game, [robustness], season)[0]


def sampled(game: Game, caps: list[mpq], season: Weights | None = None) -> list[tuple[mpq, mpq]]:
    """Each robustness, in rising order, with its best consistency."""
    return list(zip(caps, _consistencies(game, caps, season), strict=True))


def corners(game: Game, season: Weights | None = None) -> list[tuple[mpq, mpq]]:
    """The (robustness, consistency) at which the frontier bends. It is straight between them, and level after."""
    within(min(game.ceil, game.T), MAX_FRONTIER_PRICE, "B, for every corner of the frontier,", "list robustness values")
    if _is_long(game, season):
        points = _corners_on_long_season(game)
        # The bound is a line through the first corner of this convex curve, so the second corner decides for all.
        if season or all(_no_short_prediction_is_worse(game, *point) for point in points[:2]):
            return _without_straight_points(points)
    return _without_straight_points(_corners_by_tangents(game, season))


def _consistencies(game: Game, caps: list[mpq], season: Weights | None) -> list[mpq]:
    """For rising caps. A robustness of B allows buying at once, which needs no pass over the days."""
    if not _is_long(game, season) or all(cap >= game.B for cap in caps):
        forewarn(len(caps) * _seconds_a_point(game, season), "finding these points of the frontier")
        return [_tangent(game, cap, season).consistency for cap in progress(caps, "frontier", len(caps))]
    return [
        ratio if season or _no_short_prediction_is_worse(game, cap, ratio) else _tangent(game, cap, None).consistency
        for cap, ratio in zip(caps, _on_long_season(game, caps), strict=True)
    ]


def _is_long(game: Game, season: Weights | None) -> bool:
    """Whether the season, or with none the longest prediction, costs a best rule what the longest season does."""
    return not forms.trivial(game) and all(k >= min(game.T, game.floor + game.ceil) for k in season or ())


def _pace(problem: Problem) -> Iterator[mpz]:
    """Buying as much as the robustness allows makes each day's chance B / (B - 1) times that of the day before."""
    top, gap = problem.game.B.numerator, problem.game.B.numerator - problem.game.B.denominator
    weight = gap**problem.early_days
    for _ in progress(range(problem.early_days), "days", problem.early_days):
        yield weight
        weight = divexact(weight, gap) * top


def _on_long_season(game: Game, caps: list[mpq]) -> list[mpq]:
    require_short_rule(game)
    require_attainable(game, caps[0])
    problem = Problem(game)
    return long_season_ratios(problem, _pace(problem), caps)


def _corners_on_long_season(game: Game) -> list[tuple[mpq, mpq]]:
    require_short_rule(game)
    problem, least = Problem(game), forms.value(game)
    points = dict(long_season_corners(problem, _pace(problem)))
    points[least] = _on_long_season(game, [least])[0]
    return list(reversed(points.items()))


def _corners_by_tangents(game: Game, season: Weights | None) -> list[tuple[mpq, mpq]]:
    """Where the tangents at two points cross, the frontier either bends there alone, or has a new tangent."""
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
    return list({point.robustness: point.consistency for point in found}.items())


def _without_straight_points(points: list[tuple[mpq, mpq]]) -> list[tuple[mpq, mpq]]:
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
    if forms.trivial(game) or _no_short_prediction_is_worse(game, robustness, long.consistency):
        return long
    short = [_tangent(game, robustness, {y: mpz(1)}) for y in range(1, game.floor + 1)]
    return max([long, *short], key=lambda point: point.consistency)


def _no_short_prediction_is_worse(game: Game, robustness: mpq, consistency: mpq) -> bool:
    """Whether a bound shows that this consistency can be had on every prediction of at most B days."""
    # Renting through every season of at most B days has ratio 1 on them, and this robustness.
    patient = 1 + game.floor / game.B if game.endless else min(1 + game.floor / game.B, game.T / game.B)
    if robustness >= patient:
        return True
    # A mix of that rule and the optimal worst-case one is robust enough, and has at most this ratio on them.
    value = forms.value(game)
    steepness = game.named("steepness of the short predictions' bound", lambda: (value - 1) / (patient - value))
    return 1 + steepness * (patient - robustness) <= consistency
