"""What a rule can be judged against. Each objective says what to measure, and names the best that can be done."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

from gmpy2 import mpq

from exactski.exact.write import decimal, fraction
from exactski.model.game import require_finite
from exactski.model.mix import Length
from exactski.model.policy import ZERO, Policy
from exactski.oracle.clocks import game_value
from exactski.oracle.limits import Limit, Ratio, RatioBounds, exactly, shown
from exactski.oracle.measurement import AuditedRule, Measurement, RatioCurve
from exactski.oracle.precision import DOUBLE, NumberReader
from exactski.oracle.setting import Setting
from exactski.oracle.weather_rules import buys_for_nothing, measured_on_weather
from exactski.referee.subgames import READINGS, Reading, position_after
from exactski.referee.worst import Position
from exactski.solutions.subgame import subgame_gaps
from exactski.support.errors import InputError
lazy from exactski.solutions.iid import ratio_curve
lazy from exactski.solutions.iid.prior import solve_prior

ObjectiveName = Literal["worst-case", "deterministic", "conditional", "reordered", "committed", "prior-independent"]


class AgainstOptimum(NamedTuple):
    """A measurement, and the optimum that it is compared with. A claimed bound applies to `worst` instead.

    They differ only for subgames: the one furthest from its optimum need not have the largest ratio.
    """

    measurement: Measurement
    optimum: Limit
    worst: RatioBounds


class Objective(NamedTuple):
    """`measure` gives ever tighter comparisons. `advise` may name a likely cause when a rule is not optimal.

    A first mistake and a stray draw are departures from the best randomised rule, so they count only if `randomised`.
    """

    measure: Callable[[AuditedRule], Iterator[AgainstOptimum]]
    advise: Callable[[Setting, AgainstOptimum], str | None] = lambda setting, comparison: None
    randomised: bool = True


def _worst_case(rule: AuditedRule) -> Iterator[AgainstOptimum]:
    optimum = rule.setting.clock.optimum(rule.setting.game)
    for measurement in rule.measurements():
        yield AgainstOptimum(measurement, optimum, measurement.bounds)


def _deterministic(rule: AuditedRule) -> Iterator[AgainstOptimum]:
    optimum = rule.setting.clock.deterministic_optimum(rule.setting.game)
    for measurement in rule.measurements():
        refuse_below_deterministic(measurement.ratio, optimum, rule.setting.numbers)
        yield AgainstOptimum(measurement, optimum, measurement.bounds)


def refuse_below_deterministic(ratio: Ratio, optimum: Limit, numbers: NumberReader) -> None:
    if isinstance(ratio, mpq) and ratio < optimum.low * (1 - numbers.coarsest.tolerance):
        raise InputError(
            f"the ratio is below {shown(optimum.low)}, which no deterministic rule's is; "
            'the rule tosses coins, so leave out objective="deterministic"'
        )


def suggest_deterministic(best: mpq) -> str:
    return f'the best deterministic ratio is {shown(best)}; to judge against that, pass objective="deterministic"'


def _off_by_a_day(setting: Setting, comparison: AgainstOptimum) -> str | None:
    if comparison.measurement.cost_bounds:
        return None
    for days, word in ((-1, "earlier"), (1, "later")):
        ratio = comparison.measurement.curve.worst_if_delayed(days)
        if ratio is not None and comparison.optimum.admits(ratio, setting.numbers.tolerance):
            return f"it would be optimal if it bought one day {word}; check how days are counted"
    return None


def _advise_worst_case(setting: Setting, comparison: AgainstOptimum) -> str | None:
    measurement, best = comparison.measurement, setting.clock.deterministic_optimum(setting.game).low
    if advice := _off_by_a_day(setting, comparison):
        return advice
    if (measurement.deterministic or measurement.ratio == best) and not comparison.optimum.admits(best):
        return suggest_deterministic(best)
    return measurement.stray_draw


def _on_weather(
    name: str, measure: Callable[[Setting, Policy], AgainstOptimum], rule: AuditedRule
) -> Iterator[AgainstOptimum]:
    require_finite(rule.setting.game, f"the {name} objective")
    if (policy := rule.policy()) is None:
        raise InputError("this objective needs the rule's chance on every day, buying before the rent")
    if measurement := buys_for_nothing(policy):
        yield AgainstOptimum(measurement, game_value(policy.game), measurement.bounds)
    else:
        yield measure(rule.setting, policy)


def _in_subgames(reading: Reading, setting: Setting, policy: Policy) -> AgainstOptimum:
    rows = [row for row in subgame_gaps(policy, reading) if row.reached]
    furthest = max(rows, key=lambda row: (row.achieved / row.value, -len(row.history)))
    worst = max(row.achieved for row in rows)
    measurement = measured_on_weather(
        policy, position_after(policy, furthest.history, reading), furthest.achieved, furthest.witness
    )
    scope = (
        f"all {len(rows):,} subgames it can reach, where its largest ratio is {shown(worst)}; "
        f"the figures are for history '{furthest.history}'"
    )
    return AgainstOptimum(replace(measurement, scope=scope), exactly(furthest.value), RatioBounds(worst, worst))


def _over_p(setting: Setting, policy: Policy) -> AgainstOptimum:
    curve = ratio_curve.RatioCurve(policy.game, ratio_curve.cost_polynomial(policy), ZERO)
    # The optimum is seldom rational, so even exact code is judged within a tolerance.
    setting.numbers.notice(DOUBLE)
    eps = min(setting.numbers.tolerance or DOUBLE.tolerance, DOUBLE.tolerance) / 16
    best, (p, ratio, bound) = solve_prior(policy.game, eps), curve.peak(eps)
    measurement = replace(
        measured_on_weather(policy, Position(policy.game.T), ratio, ""),
        bounds=RatioBounds(ratio, bound),
        witness=fraction(p),
        worst_input=f"p = {shown(p)}" if p else "p tending to 0",
        scope=f"every p in (0, 1]; the true ratio and optimum are at most {decimal(eps)} above those shown",
        doubt="the ratio is within the search's precision of the limit; raise the tolerance",
        curve=_NoLengths(policy.game.T),
    )
    return AgainstOptimum(measurement, Limit(mpq(best.lower), mpq(best.upper)), measurement.bounds)


@dataclass
class _NoLengths(RatioCurve):
    longest: Length

    def at(self, length: Length) -> mpq:
        raise InputError("the prior-independent objective has no ratio by season length; use the worst-case one")


OBJECTIVES: dict[str, Objective] = {
    "worst-case": Objective(_worst_case, _advise_worst_case),
    "deterministic": Objective(_deterministic, _off_by_a_day, randomised=False),
    **{reading: Objective(partial(_on_weather, reading, partial(_in_subgames, reading))) for reading in READINGS},
    "prior-independent": Objective(partial(_on_weather, "prior-independent", _over_p)),
}
