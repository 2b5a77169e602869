"""Compares what was measured with the objective's optimum, or with a claimed bound, and writes the report."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactski.exact.lazy_results import Entries
from exactski.exact.write import fraction
from exactski.model.game import MAX_POWER_BITS, Game
from exactski.model.policy import ZERO
from exactski.oracle.cells import MOST_ROUNDING
from exactski.oracle.clocks import NEVER, Length
from exactski.oracle.finding import Finding, Later, Mistake, Subject, best_cost
from exactski.oracle.limits import Limit
from exactski.oracle.objectives import OBJECTIVES, Objective, Standing
from exactski.oracle.report import Report, figure
from exactski.oracle.setting import Setting
from exactski.support.errors import InputError


class Verdict(NamedTuple):
    """None is undecided."""

    standing: Standing
    optimal: bool | None
    passed: bool | None
    tolerance: mpq


def judge(subject: Subject, objective_name: str, at_most: Limit | None) -> tuple[Report, Finding]:
    setting, objective = subject.setting, OBJECTIVES[objective_name]
    standing, optimal, passed, tolerance = _settle(subject, objective, at_most)
    rounded = False
    # A bound is judged on the table as typed.
    ours = (
        at_most is None
        and passed is False
        and any(_settle(each, objective, None).passed for each in subject.unrounded())
    )
    if ours and not standing.optimum.admits(standing.finding.ratio, MOST_ROUNDING):
        doubt = "an optimal rule rounds to this table, but as typed it is over 1% worse; give more decimal places"
        standing, optimal, passed = standing._replace(finding=replace(standing.finding, doubt=doubt)), None, None
    elif ours:
        optimal, passed, rounded = True, True, True
        setting.assume("its decimals stand for an optimal rule that rounds to them; the figures are as typed")
    finding = standing.finding

    def mistake() -> Mistake | None:
        if optimal is not False or finding.mistake is None or standing.optimum.bits > MAX_POWER_BITS:
            return None
        return finding.mistake(standing.optimum.exact() * (1 + tolerance))

    def hint() -> str | None:
        if passed is None:
            return finding.doubt
        return objective.advise(setting, standing) if optimal is False else None

    report = Report(
        passed=bool(passed),
        decided=passed is not None,
        optimal=bool(optimal),
        objective=objective_name,
        at_most=None if at_most is None else fraction(at_most.low),
        ratio=figure(finding.ratio),
        lower=figure(standing.worst.low),
        upper=figure(standing.worst.high),
        witness=finding.witness,
        ratios=Entries(RatioReader(setting.clock.read_length, finding.ratio_at, finding.longest), finding.lengths),
        rounded=rounded,
        scope=finding.scope,
        complete=finding.complete,
        statistical=finding.confidence is not None,
        tolerance=fraction(tolerance),
        margin=fraction(finding.margin),
        confidence=None if finding.confidence is None else fraction(finding.confidence),
        assumptions=setting.assumptions(),
        _worst_input=finding.worst_input,
        _optimum=standing.optimum,
        _mistake=Later(mistake),
        _hint=Later(hint),
    )
    return report, finding


def _settle(subject: Subject, objective: Objective, at_most: Limit | None) -> Verdict:
    """Takes closer and closer standings until one decides, or there are no more."""
    for standing in objective.measure(subject):
        # Only now is the tolerance known, since the rule's answers set it.
        finding, tolerance = standing.finding, _tolerance(subject.setting, objective, at_most)
        optimal = False if finding.stray else standing.optimum.decide(finding.bounds, tolerance, finding.margin)
        passed = optimal if at_most is None else at_most.decide(standing.worst, tolerance, finding.margin)
        if at_most and finding.margin and not at_most.admits(standing.optimum.low, tolerance):
            passed = False  # No rule meets a bound below the optimum, though the margin may reach that far.
        if passed is not None:
            break
    return Verdict(standing, optimal, passed, tolerance)


def _tolerance(setting: Setting, objective: Objective, at_most: Limit | None) -> mpq:
    """The optimal chances are powers up to B, so floats miss them by more as B grows. A bound gets no such slack."""
    cells, game = setting.cells, setting.game
    if at_most or cells.chosen is not None or objective is not OBJECTIVES["worst-case"] or not setting.clock.step:
        return cells.tolerance
    return cells.coarsest.compounded(min(game.ceil, game.T))


@dataclass(frozen=True)
class RatioReader:
    """The ratio on a season whose length the user gives."""

    read_length: Callable[[Any], Length]
    ratio_at: Callable[[Length], mpq]
    longest: Length

    def __call__(self, given: Any) -> mpq:
        length = self.read_length(given)
        if length == NEVER > self.longest:
            raise InputError("the rule may still be renting, so its cost on an endless season is unknown; give T")
        if length > self.longest:
            raise InputError(f"a season of {length} is past the {self.longest} examined; raise T or days")
        return self.ratio_at(length)


def with_season(report: Report, game: Game, season: Mapping[Length, mpq]) -> Report:
    """Adds the expected ratio on a known distribution of lengths, and the least that any rule has."""
    hindsight = {length: chance * best_cost(game, length) for length, chance in sorted(season.items())}
    expected = sum(hindsight.values(), ZERO)
    try:
        cost = sum((share * mpq(report.ratios[length]) for length, share in hindsight.items()), ZERO)
    except KeyError as missing:
        raise InputError(missing.args[0]) from None
    # A best rule buys at once, or just after one of the lengths.
    longer = sum(season.values(), ZERO)
    rented, least = ZERO, longer * game.B
    for length in hindsight:
        longer, rented = longer - season[length], rented + season[length] * length
        least = min(least, rented + longer * (game.B + length))
    rents_for_ever = NEVER in season and report.ratios[NEVER] > report.ratios[NEVER // 2]
    ratio = math.inf if rents_for_ever else fraction(cost / expected)
    return replace(report, season_ratio=ratio, best_season_ratio=fraction(least / expected))


def with_tail(report: Report, finding: Finding, gamma: mpq) -> Report:
    if gamma < 1:
        raise InputError("tail is the ratio that should seldom be exceeded, so it must be at least 1")
    if finding.tail is None:
        raise InputError("tail needs the chance of each buy day, from a rule that ignores bad days; pass that shape")
    chance, length = finding.tail(gamma)
    witness = math.inf if length == NEVER else length if isinstance(length, int) else fraction(length)
    return replace(report, tail_chance=fraction(chance), tail_witness=witness)
