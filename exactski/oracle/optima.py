"""Judges a rule for a variant of the problem, such as varying rents or tiers, whose best rules are found alongside."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple, get_args

from exactski.exact.write import decimal, fraction
from exactski.oracle.limits import IRRATIONAL_DIGITS, Limit, shown
from exactski.oracle.measurement import Later, WorstRatio
from exactski.oracle.objectives import suggest_deterministic
from exactski.oracle.precision import EXACT, MOST_ROUNDING, NumberReader
from exactski.oracle.report import RatioReport, printable
from exactski.oracle.verdict import Decision, report_fields
from exactski.support.errors import InputError

VariantObjective = Literal["worst-case", "deterministic"]
VARIANT_OBJECTIVES = get_args(VariantObjective)


class Optimum[Rule](NamedTuple):
    """The best ratio of some class of rules, and a rule that attains it."""

    ratio: Limit
    rule: Later[Rule]


@dataclass(frozen=True, kw_only=True, repr=False)
class ReportWithOptima[Rule](RatioReport):
    """What `audit_rents` or `audit_tiers` found. It is true exactly when `passed` is.

    Attributes:
        passed, decided, optimal, ratio, lower, upper, gap, hint: As in `Report`.
        scope, complete, tolerance, assumptions: Likewise.
        witness: The worst input: a sequence of rents, or for tiers a season's length.
        optimum: The best possible ratio for `objective`. If it is known only within bounds, the lower one.
        randomised_optimum, deterministic_optimum: The best ratio of any rule, and of any rule that tosses no coins.
        optimum_bounds: A lower and an upper bound on `optimum`. They are equal if it is known exactly.
        best: A rule that attains `optimum`, in the form that the audit takes. For tiers in real time it may only
            come near.
    """

    _randomised: Limit = field(repr=False)
    _deterministic: Limit = field(repr=False)
    _best: Later[Rule] = field(repr=False, compare=False)

    @property
    def randomised_optimum(self) -> Fraction:
        return fraction(self._randomised.exact())

    @property
    def deterministic_optimum(self) -> Fraction:
        return fraction(self._deterministic.exact())

    @property
    def optimum_bounds(self) -> tuple[Fraction, Fraction]:
        return self.optimum, self.optimum if self._optimum.compute else fraction(self._optimum.high)

    @property
    def best(self) -> Rule:
        return self._best.value

    def __repr__(self) -> str:
        """Short, since pytest shows it when a plain `assert` of the report fails."""
        rows = self._rows()
        return f"<{rows['verdict']}: ratio {rows['ratio']} on {rows['worst input']}; optimum {rows['optimum']}>"

    def _rows(self) -> dict[str, object]:
        rows = self._ratio_rows() | {"optimum": _described(self._optimum)}
        if _is_loose(self._optimum):
            del rows["gap"]
        best = f"{_described(self._randomised)} with coins; {_described(self._deterministic)} without"
        return rows | {"best ratios": best, "hint": self.hint}


def _is_loose(optimum: Limit) -> bool:
    return optimum.compute is None and (optimum.high - optimum.low) * 10 ** (IRRATIONAL_DIGITS - 1) > 1


def _described(optimum: Limit) -> str:
    if _is_loose(optimum):
        return f"between about {decimal(optimum.low)} and {decimal(optimum.high)}"
    return shown(printable(optimum))


def judge_against_optima[Rule](
    worst: WorstRatio,
    randomised: Optimum[Rule],
    deterministic: Optimum[Rule],
    *,
    objective: VariantObjective,
    at_most: Limit | None,
    numbers: NumberReader,
    assumptions: Iterable[str],
    advise: Callable[[], str | None] = lambda: None,
) -> ReportWithOptima[Rule]:
    """`advise` may name a likely cause when the rule is not optimal."""
    optimum = deterministic if objective == "deterministic" else randomised
    if optimum is deterministic and not worst.deterministic:
        raise InputError('the rule tosses coins, so leave out objective="deterministic"')
    optimal = optimum.ratio.decide(worst.bounds, numbers.tolerance, worst.margin)
    if optimal and not worst.complete:
        optimal = None  # On some of the inputs, a poor rule may do as well as the best does on all.
    passed = optimal if at_most is None else at_most.decide(worst.bounds, numbers.tolerance, worst.margin)

    def cause() -> str | None:
        if worst.complete and worst.deterministic and deterministic.ratio.admits(worst.ratio, numbers.tolerance):
            return suggest_deterministic(deterministic.ratio.low)
        may_be_rounded = not worst.deterministic and numbers.coarsest != EXACT
        if may_be_rounded and optimum.ratio.admits(worst.ratio, MOST_ROUNDING):
            return advise() or "it is within 1% of the optimum; if its chances were rounded, give a tolerance"
        return advise()

    return ReportWithOptima(
        **report_fields(worst, optimum.ratio, at_most, Decision(optimal, passed, numbers.tolerance), cause),
        objective=objective,
        assumptions=(*assumptions, *sorted(numbers.repairs)),
        _randomised=randomised.ratio,
        _deterministic=deterministic.ratio,
        _best=optimum.rule,
    )
