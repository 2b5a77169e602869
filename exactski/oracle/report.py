"""What an audit found, and how it reads."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from html import escape
from itertools import islice
from typing import Any

from gmpy2 import mpq

from exactski.exact.lazy_results import Result, _table
from exactski.exact.write import decimal, fraction
from exactski.model.policy import Policy
from exactski.oracle.limits import Limit, Ratio, shown, simply
from exactski.oracle.measurement import AnyWitness, Later, Mistake, Witness
from exactski.oracle.statistics import FALSE_ALARMS

type Figure = Fraction | float
"""The only float is math.inf."""

_PRINTED_BITS = 1_000_000  # A longer optimum takes too long to compute just for a printed report.
_PRINTED_LENGTHS = 12
_LABEL_WIDTH = 15


def figure(ratio: Ratio) -> Figure:
    return ratio if isinstance(ratio, float) else fraction(ratio)


def written(ratio: Figure | Ratio) -> str:
    return "unbounded" if isinstance(ratio, float) else shown(mpq(ratio))


@dataclass(frozen=True, kw_only=True)
class BaseReport(Result, ABC):
    """What the reports of all audits share."""

    scope: str
    complete: bool
    statistical: bool
    tolerance: Fraction
    margin: Fraction
    confidence: Fraction | None
    assumptions: tuple[str, ...]

    @abstractmethod
    def _rows(self) -> dict[str, object]:
        """The lines to print, by label. Empty ones are left out."""

    def _lines(self) -> dict[str, list[str]]:
        rows = self._rows() | {"examined": self.scope, "sampling": self._odds(), "assumed": "\n".join(self.assumptions)}
        return {label: str(value).splitlines() for label, value in rows.items() if value}

    def __str__(self) -> str:
        next_line = "\n" + " " * _LABEL_WIDTH
        return "\n".join(label.ljust(_LABEL_WIDTH) + next_line.join(lines) for label, lines in self._lines().items())

    def _repr_html_(self) -> str:
        return _table({label: "<br>".join(map(escape, lines)) for label, lines in self._lines().items()})

    def _odds(self) -> str | None:
        if self.confidence is None:
            return None
        return (
            f"a ratio more than {percent(self.margin)} too high passes with chance at most "
            f"{decimal(mpq(1 - self.confidence))}; a good one fails with chance at most {decimal(FALSE_ALARMS)}"
        )

    def _qualified(self, verdict: str, passed: bool) -> str:
        """The verdict, with whatever keeps it from being exact and complete."""
        if passed and self.margin:
            verdict += f" within {percent(self.margin)}"
        if passed and not self.complete:
            verdict += " on the range examined"
        if self.statistical:
            return f"{verdict} (statistical)"
        return f"{verdict} (relative tolerance {decimal(mpq(self.tolerance))})" if self.tolerance else verdict

    def _estimate(self, ratio: Figure, lower: Figure, upper: Figure) -> str:
        if lower == math.inf:
            return "unbounded"
        if not self.margin:
            return written(ratio) if self.complete else f"at least {written(ratio)}"
        near, low, high = (
            decimal(mpq(x), 6) if isinstance(x, Fraction) else "unbounded" for x in (ratio, lower, upper)
        )
        return f"about {near}, between {low} and {high}"


def percent(share: Fraction) -> str:
    return f"{decimal(mpq(100 * share))}%"


@dataclass(frozen=True, kw_only=True)
class RatioReport(BaseReport):
    """The verdict on a rule's worst ratio, in any problem. `Report` describes the attributes."""

    passed: bool
    decided: bool
    optimal: bool
    objective: str
    at_most: Fraction | None
    ratio: Figure
    lower: Figure
    upper: Figure
    witness: AnyWitness
    _worst_input: str = field(repr=False)
    _optimum: Limit = field(repr=False)
    _hint: Later[str | None] = field(repr=False, compare=False)

    @property
    def optimum(self) -> Fraction:
        return fraction(self._optimum.exact())

    @property
    def gap(self) -> Figure:
        return self.ratio if isinstance(self.ratio, float) else fraction(mpq(self.ratio) - self._optimum.exact())

    @property
    def hint(self) -> str | None:
        return self._hint.value

    def __bool__(self) -> bool:
        return self.passed

    def _ratio_rows(self) -> dict[str, object]:
        optimum = printable(self._optimum)
        gap = self.ratio if isinstance(self.ratio, float) else mpq(self.ratio) - optimum
        return {
            "verdict": f"{self._verdict()}, for the {self.objective} objective",
            "ratio": self._estimate(self.ratio, self.lower, self.upper),
            "optimum": shown(optimum),
            "gap": None if self.margin or not self.complete else written(gap),
            "worst input": self._worst_input,
        }

    def _verdict(self) -> str:
        claim = "optimal" if self.at_most is None else f"at most {simply(mpq(self.at_most))}"
        if not self.decided:
            return f"UNDECIDED whether {claim}"
        return self._qualified(claim if self.passed else f"NOT {claim}", self.passed)


def printable(optimum: Limit) -> mpq:
    return optimum.exact() if optimum.bits <= _PRINTED_BITS else optimum.low


@dataclass(frozen=True, kw_only=True)
class Report(RatioReport):
    """What `audit` found. It is true exactly when `passed` is.

    Attributes:
        passed: The ratio was shown to be at most `at_most`, or with none, the rule was shown to be optimal.
        decided: False if the rule neither passed nor was shown to fail. `hint` then says why.
        optimal: The rule was shown to be optimal for `objective`.
        ratio: Its worst ratio; math.inf if unbounded. For random code, that of the sample.
        lower, upper: What is known of the worst ratio. They are equal unless the rule was known only in part.
        optimum, gap: The best possible ratio, and `ratio` minus that. e/(e-1) is rounded down to 40 places.
        witness: The worst input: a season length, a weather string or a p. In real time, the length just
            after which the ratio is approached.
        ratios: The worst ratio by the number of good days, or the season's length.
        first_mistake, hint: Where a rule that is not optimal goes wrong, and a likely cause.
        policy: The rule as a `Policy`, with costs in rents. None unless its every decision was read exactly.
        rounded: It passed as optimal because an optimal rule rounds to the table, whose own ratio is within 1%.
        season_ratio, best_season_ratio: Given `season`, E[cost] / E[hindsight] on it, and the least possible.
        tail_chance, tail_witness: Given `tail`, the worst chance that the realised ratio exceeds it, and where.
        scope, complete: What was examined, and whether that covers every season.
        statistical, confidence, margin: For random code, a pass means that the ratio is at most `margin` too
            high, at this confidence. A distribution function has a margin too.
        tolerance, assumptions: The relative slack for floats, and each convention and repair that was used.
    """

    witness: Witness
    ratios: Mapping[Any, Fraction] = field(compare=False)
    rounded: bool
    season_ratio: Figure | None = None
    best_season_ratio: Fraction | None = None
    tail_chance: Fraction | None = None
    tail_witness: Witness | None = None
    _mistake: Later[Mistake | None] = field(repr=False, compare=False)
    _policy: Later[Policy | None] = field(repr=False, compare=False)

    @property
    def first_mistake(self) -> Mistake | None:
        return self._mistake.value

    @property
    def policy(self) -> Policy | None:
        return self._policy.value

    def _rows(self) -> dict[str, object]:
        listed = [f"{k}: {decimal(mpq(self.ratios[k]), 5)}" for k in islice(self.ratios, _PRINTED_LENGTHS)]
        if len(self.ratios) > _PRINTED_LENGTHS:
            listed.append("...")
        # A mistake is a step away from the optimum, which is not what a bound asks about.
        shows_mistake = self.at_most is None and self._optimum.bits <= _PRINTED_BITS
        rows = self._ratio_rows() | {
            "first mistake": self.first_mistake if shows_mistake else None,
            "hint": self.hint,
            "by length": listed and "about " + ", ".join(listed),
        }
        if self.season_ratio is not None and self.best_season_ratio is not None:
            rows["on the season"] = (
                f"{written(self.season_ratio)}; the best possible is {written(self.best_season_ratio)}"
            )
        if self.tail_chance is not None:
            rows["tail"] = (
                f"exceeded with chance {written(self.tail_chance)}, on a season of length {self.tail_witness}"
            )
        return rows

    def _verdict(self) -> str:
        return "optimal up to the rounding of its decimals" if self.rounded else super()._verdict()
