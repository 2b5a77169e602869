"""What an audit found."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice

from exactski.exact.result import Result
from exactski.exact.write import brief, decimal


@dataclass(frozen=True)
class Mistake:
    """On the way to the witness, the first decision after which no play is optimal any more.

    `day` counts from 1. `chance` is the policy's chance of buying then, and `better` an optimal one.
    """

    day: int
    history: str | None
    chance: Fraction
    better: Fraction

    def __str__(self) -> str:
        where = f"good day {self.day}" if self.history is None else f"day {self.day}, weather {self.history}"
        return f"on {where}, it buys with chance {brief(self.chance)}; {brief(self.better)} is optimal"


@dataclass(frozen=True, kw_only=True)
class Report(Result):
    """True exactly when `optimal` is.

    `witness` is the worst input: a season length, a weather string or a p. An unbounded ratio is math.inf.
    `ratios[k]` is the worst ratio with k good days. If `complete` is false, longer seasons than `scope`
    names were not examined. A statistical report's numbers describe the sample.
    """

    optimal: bool
    ratio: Fraction | float
    optimum: Fraction
    gap: Fraction | float
    witness: int | float | str | Fraction
    first_mistake: Mistake | None
    ratios: Mapping[int, Fraction] = field(compare=False)
    scope: str
    complete: bool = True
    statistical: bool = False
    objective: str = "worst-case"
    tolerance: Fraction = Fraction(0)
    assumptions: tuple[str, ...] = ()
    hint: str | None = None

    def __bool__(self) -> bool:
        return self.optimal

    def __str__(self) -> str:
        verdict = "optimal" if self.optimal else "NOT optimal"
        if self.statistical:
            verdict = ("consistent with optimal" if self.optimal else verdict) + " (statistical)"
        elif self.optimal and not self.complete:
            verdict += " on the range examined"
        elif self.tolerance:
            verdict += f" (relative tolerance {decimal(self.tolerance)})"
        qualifier = "in the sample, " if self.statistical else "" if self.complete else "at least "
        shown = ", ".join(f"{k}: {decimal(self.ratios[k], 5)}" for k in islice(self.ratios, 12))
        rows = {
            "verdict": f"{verdict}, for the {self.objective} objective",
            "ratio": qualifier + _number(self.ratio),
            "optimum": brief(self.optimum),
            "gap": qualifier + _number(self.gap),
            "worst input": self._witness(),
            "first mistake": self.first_mistake,
            "hint": self.hint,
            "by length": shown and f"≈ {shown}" + ", ..." * (len(self.ratios) > 12),
            "examined": self.scope,
            "assumed": ("\n" + " " * 15).join(self.assumptions),
        }
        return "\n".join(f"{name:<15}{value}" for name, value in rows.items() if value)

    def _witness(self) -> str:
        if isinstance(self.witness, str):
            return f"weather {self.witness}"
        if isinstance(self.witness, Fraction):
            return f"p = {brief(self.witness)}" if self.witness else "p → 0"
        if self.witness == math.inf:
            return "a season that never ends"
        return f"a season of {self.witness} good day{'s' * (self.witness != 1)}"


def _number(value: Fraction | float) -> str:
    return brief(value) if isinstance(value, Fraction) else "unbounded"
