"""Compares what was measured with the objective's optimum, or with a claimed bound, and writes the report."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactski.exact.lazy_results import Entries
from exactski.exact.write import fraction
from exactski.model.game import MAX_POWER_BITS, Game
from exactski.model.mix import NEVER, Length, mix_of
from exactski.model.policy import ZERO, Policy
from exactski.oracle.clocks import best_cost, shown_length
from exactski.oracle.limits import Limit, Ratio
from exactski.oracle.measurement import AuditedRule, Later, Measurement, Mistake, RatioCurve, WorstRatio
from exactski.oracle.objectives import OBJECTIVES, AgainstOptimum, Objective
from exactski.oracle.precision import MOST_ROUNDING
from exactski.oracle.report import Report, figure
from exactski.oracle.setting import Setting
from exactski.oracle.weather_rules import recorded
from exactski.referee.reduced_game import cheapest_wait
from exactski.support.errors import InputError


class Decision(NamedTuple):
    """Whether the rule is optimal, and whether it passes what was asked. None is undecided."""

    optimal: bool | None
    passed: bool | None
    tolerance: mpq


def report_fields(
    worst: WorstRatio, optimum: Limit, at_most: Limit | None, decision: Decision, advise: Callable[[], str | None]
) -> dict[str, Any]:
    """What every `RatioReport` takes from a decision. `advise` names a likely cause if the rule is not optimal."""

    def hint() -> str | None:
        if decision.passed is None:
            return worst.doubt
        return advise() if decision.optimal is False else None

    return {
        "passed": bool(decision.passed),
        "decided": decision.passed is not None,
        "optimal": bool(decision.optimal),
        "at_most": None if at_most is None else fraction(at_most.low),
        "ratio": figure(worst.ratio),
        "lower": figure(worst.bounds.low),
        "upper": figure(worst.bounds.high),
        "witness": worst.witness,
        "scope": worst.scope,
        "complete": worst.complete,
        "statistical": worst.confidence is not None,
        "tolerance": fraction(decision.tolerance),
        "margin": fraction(worst.margin),
        "confidence": None if worst.confidence is None else fraction(worst.confidence),
        "_worst_input": worst.worst_input,
        "_optimum": optimum,
        "_hint": Later(hint),
    }


def judge(rule: AuditedRule, objective_name: str, at_most: Limit | None) -> tuple[Report, Measurement]:
    setting, objective = rule.setting, OBJECTIVES[objective_name]
    comparison, (optimal, passed, tolerance) = _settle(rule, objective, at_most)
    measurement, rounded = comparison.measurement, False
    # A rounded table is optimal if an optimal rule rounds to it. A claimed bound is judged on the table as typed.
    candidates = rule.unrounded() if at_most is None and passed is False else ()
    rounds_from_optimum = any(_settle(each, objective, None)[1].passed for each in candidates)
    if rounds_from_optimum and not comparison.optimum.admits(measurement.ratio, MOST_ROUNDING):
        doubt = "an optimal rule rounds to this table, but as typed it is over 1% worse; give more decimal places"
        measurement, optimal, passed = replace(measurement, doubt=doubt), None, None
    elif rounds_from_optimum:
        optimal, passed, rounded = True, True, True
        setting.assume("its decimals stand for an optimal rule that rounds to them; the figures are as typed")

    def mistake() -> Mistake | None:
        known_exactly = measurement.cost_bounds is None and comparison.optimum.bits <= MAX_POWER_BITS
        if optimal is False and objective.randomised and known_exactly:
            return measurement.curve.first_mistake(comparison.optimum.exact() * (1 + tolerance))
        return None

    def policy() -> Policy | None:
        played = rule.policy()
        return None if played is None else recorded(played)

    worst, advise = replace(measurement, bounds=comparison.worst), partial(objective.advise, setting, comparison)
    report = Report(
        **report_fields(worst, comparison.optimum, at_most, Decision(optimal, passed, tolerance), advise),
        objective=objective_name,
        ratios=Entries(RatioReader(setting.clock.read_length, measurement.curve), measurement.curve.listed),
        rounded=rounded,
        assumptions=setting.assumptions(),
        _mistake=Later(mistake),
        _policy=Later(policy),
    )
    return report, measurement


def _settle(rule: AuditedRule, objective: Objective, at_most: Limit | None) -> tuple[AgainstOptimum, Decision]:
    """Tightens the bounds on the ratio until they fall on one side of the limit, or can get no tighter."""
    for comparison in objective.measure(rule):
        # Only now is the tolerance known, since the rule's answers set it.
        measurement, tolerance = comparison.measurement, _tolerance(rule.setting, objective, at_most)
        optimal = comparison.optimum.decide(measurement.bounds, tolerance, measurement.margin)
        if objective.randomised and measurement.stray_draw:
            optimal = False
        passed = optimal if at_most is None else at_most.decide(comparison.worst, tolerance, measurement.margin)
        if at_most and measurement.margin and not at_most.admits(comparison.optimum.low, tolerance):
            passed = False  # No rule meets a bound below the optimum, though the margin may reach that far.
        if passed is not None:
            break
    return comparison, Decision(optimal, passed, tolerance)


def _tolerance(setting: Setting, objective: Objective, at_most: Limit | None) -> mpq:
    """The optimal chances are powers up to B, so floats miss them by more as B grows. A bound gets no such slack."""
    numbers, game = setting.numbers, setting.game
    if at_most or numbers.chosen is not None or objective is not OBJECTIVES["worst-case"] or not setting.clock.step:
        return numbers.tolerance
    return numbers.coarsest.compounded(min(game.ceil, game.T))


@dataclass(frozen=True)
class RatioReader:
    """The ratio on a season whose length the user gives."""

    read_length: Callable[[Any], Length]
    curve: RatioCurve

    def __call__(self, given: Any) -> mpq:
        length = self.read_length(given)
        if length == NEVER > self.curve.longest:
            raise InputError("the rule may still be renting, so its cost on an endless season is unknown; give T")
        if length > self.curve.longest:
            raise InputError(f"a season of {length} is past the {self.curve.longest} examined; raise T or days")
        return self.curve.at(length)


def expected_ratio(game: Game, season: Mapping[Length, mpq], ratio_at: Callable[[Length], Ratio]) -> Ratio:
    """E[cost] / E[hindsight] on a distribution of lengths, from the ratio on each."""
    ratios = {length: ratio_at(length) for length in sorted(season)}
    if math.inf in ratios.values():
        return math.inf
    if NEVER in season and ratios[NEVER] != ratio_at(NEVER // 2):  # It rents for ever.
        return math.inf
    cost = sum((chance * best_cost(game, length) * mpq(ratios[length]) for length, chance in season.items()), ZERO)
    return cost / _expected_hindsight(game, season)


def _expected_hindsight(game: Game, season: Mapping[Length, mpq]) -> mpq:
    return sum((chance * best_cost(game, length) for length, chance in season.items()), ZERO)


def with_season(report: Report, game: Game, season: Mapping[Length, mpq]) -> Report:
    """Adds the expected ratio on a known distribution of lengths, and the least that any rule has."""
    try:
        ratio = expected_ratio(game, season, lambda length: mpq(report.ratios[length]))
    except KeyError as missing:
        raise InputError(missing.args[0]) from None
    least = cheapest_wait(game.B, mix_of(season))[0] * sum(season.values(), ZERO)
    best = fraction(least / _expected_hindsight(game, season))
    return replace(report, season_ratio=figure(ratio), best_season_ratio=best)


def with_tail(report: Report, measurement: Measurement, gamma: mpq) -> Report:
    """Adds the worst chance that a single run's ratio exceeds `gamma`."""
    if gamma < 1:
        raise InputError("tail is the ratio that should seldom be exceeded, so it must be at least 1")
    chance, length = measurement.curve.tail_risk(gamma)
    return replace(report, tail_chance=fraction(chance), tail_witness=shown_length(length))
