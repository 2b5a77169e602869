"""Judges a policy that sees the weather, under each objective."""

import math
from functools import cache

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.result import Entries
from exactski.exact.write import decimal, fraction
from exactski.model.game import hindsight
from exactski.model.listing import require_listable
from exactski.model.policy import ZERO, CountPolicy, Policy
from exactski.oracle.cells import DOUBLE_TOLERANCE, Cells
from exactski.oracle.report import Mistake, Report
from exactski.referee import listing, programme
from exactski.referee.subgames import position_after
from exactski.referee.worst import Position, answered, worst_completion
from exactski.solutions import forms
from exactski.solutions.hedge import Hedge
from exactski.solutions.subgame import standings


def judge_policy(policy: Policy, objective: str, cells: Cells) -> Report:
    """The tolerance is read from `cells` only after the policy has been asked, since its answers set it."""
    if (wasteful := _buys_with_no_good_day(policy)) is not None:
        return wasteful
    game = policy.game
    if objective == "prior-independent":
        return _judge_over_p(policy, cells)
    if objective == "worst-case":
        position, optimum = Position(game.T), forms.value(game)
        ratio, witness = worst_completion(policy, "", position)
        scope = f"all sequences of {game.T} days"
    else:
        rows = [row for row in standings(policy, objective) if row.reached]
        worst = max(rows, key=lambda row: (row.achieved / row.value, -len(row.history)))
        position = position_after(policy, worst.history, objective)
        optimum, ratio, witness = worst.value, worst.achieved, worst.witness
        scope = f"all {len(rows):,} subgames it can reach; the figures are for history '{worst.history}'"
    allowed = optimum * (1 + cells.tolerance)
    return Report(
        optimal=ratio <= allowed,
        ratio=fraction(ratio),
        optimum=fraction(optimum),
        gap=fraction(ratio - optimum),
        witness=witness,
        first_mistake=None if ratio <= allowed else _first_mistake(policy, position, witness, allowed),
        ratios=_ratios_by_count(policy),
        scope=scope,
    )


def _buys_with_no_good_day(policy: Policy) -> Report | None:
    """The game leaves out the all-bad sequence as 0/0, but a positive cost there has no bound."""
    if isinstance(policy, CountPolicy):
        return None
    require_listable(policy.game.T)
    weather = "0" * policy.game.T
    for day, (chance, _) in enumerate(policy.steps(weather, policy.start), 1):
        if chance:
            return Report(
                optimal=False,
                ratio=math.inf,
                optimum=fraction(forms.value(policy.game)),
                gap=math.inf,
                witness=weather,
                first_mistake=Mistake(day, weather[:day], fraction(chance), fraction(ZERO)),
                ratios=_ratios_by_count(policy),
                scope="the sequence with no good day, where hindsight pays nothing",
            )
    return None


def _first_mistake(policy: Policy, position: Position, witness: str, allowed: mpq) -> Mistake | None:
    game, steps = policy.game, list(policy.steps(witness, policy.start))
    for day in range(game.T - position.left, game.T):
        seen, chance = position._replace(today=witness[day]), steps[day][0]
        position = answered(game, seen, chance)
        if Hedge(game, position).value > allowed:
            better = next(Hedge(game, seen).chances()) if seen.today == "1" else ZERO
            return Mistake(day + 1, witness[: day + 1], fraction(chance), fraction(better))
    return None


def _ratios_by_count(policy: Policy) -> Entries:
    T = policy.game.T

    @cache
    def dearest() -> listing.Extremes:
        if isinstance(policy, CountPolicy):
            return programme.extremes(policy, policy.start, T, T)
        return listing.extremes(policy, policy.start, T)

    def ratio(key: int) -> mpq:
        k = read.integer(key, "the number of good days", 1, T)
        return dearest()[k][0] / hindsight(policy.game, k)

    return Entries(ratio, range(1, T + 1))


def _judge_over_p(policy: Policy, cells: Cells) -> Report:
    from exactski.solutions.curve import Curve, cost_polynomial
    from exactski.solutions.prior import solve_prior

    curve = Curve(policy.game, cost_polynomial(policy), ZERO)
    # The optimum is seldom rational, so even exact code is judged within a tolerance.
    cells.rounding = max(cells.rounding, DOUBLE_TOLERANCE)
    eps = min(cells.tolerance or DOUBLE_TOLERANCE, DOUBLE_TOLERANCE) / 16
    best = solve_prior(policy.game, eps)
    lower, (p, ratio, bound) = read.rational(best.lower, "lower"), curve.peak(eps)
    return Report(
        optimal=bound <= lower * (1 + cells.tolerance),
        ratio=fraction(ratio),
        optimum=best.lower,
        gap=fraction(ratio - lower),
        witness=fraction(p),
        first_mistake=None,
        ratios={},
        scope=f"every p in (0, 1]; the true ratio and optimum are at most {decimal(mpq(eps))} above those shown",
    )
