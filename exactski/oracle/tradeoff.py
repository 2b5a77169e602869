"""What an audit of a rule with predictions found, and how it reads."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactski.exact.errors import InputError
from exactski.exact.kinds import Number
from exactski.exact.write import fraction
from exactski.oracle.finding import Later, Witness
from exactski.oracle.report import BaseReport, Figure, written

Ratios = Callable[[Any], mpq]


class Case(NamedTuple):
    """A prediction, and the season that is played with it."""

    prediction: Any
    season: Witness


class Rules(NamedTuple):
    """The ratios by season of the rule for each prediction. `ask` runs the user's code, and so is not pickled."""

    examined: Mapping[Any, Ratios]
    ask: Callable[[Any], Ratios] | None = None

    def __reduce__(self) -> tuple[type["Rules"], tuple[Mapping[Any, Ratios]]]:
        return Rules, (self.examined,)


@dataclass(frozen=True, kw_only=True)
class Tradeoff(BaseReport):
    """What `audit_predictions` found. It is true exactly when `passed` is.

    Attributes:
        passed: Every claim was shown to hold, or with none, the rule is `on_frontier`.
        decided, failures: Whether the claims were settled, and a sentence for each that failed or is undecided.
        consistency: The worst ratio when the prediction is right.
        robustness: The worst ratio over all predictions and seasons; math.inf if unbounded.
        consistency_witness, robustness_witness: The (prediction, season) of each.
        consistency_bounds, robustness_bounds: What is known of each, as (lower, upper).
        best_consistency: The least that any rule with this robustness has. None if B is past `design`'s limit.
        on_frontier: The consistency was shown to be that least one.
        predictions: Those examined.
        scope, complete, statistical, confidence, margin, tolerance, assumptions: As in `Report`.
    """

    consistency: Fraction
    robustness: Figure
    consistency_witness: Case
    robustness_witness: Case
    consistency_bounds: tuple[Figure, ...]
    robustness_bounds: tuple[Figure, ...]
    predictions: tuple[Any, ...] = field(repr=False)
    claimed: bool
    decided: bool
    failures: tuple[str, ...]
    _worst_input: str = field(repr=False)
    _best: Later[Fraction | None] = field(repr=False, compare=False)
    _rules: Rules = field(repr=False, compare=False)

    @property
    def best_consistency(self) -> Fraction | None:
        return self._best.value

    @property
    def on_frontier(self) -> bool:
        best, (lower, upper) = self.best_consistency, self.robustness_bounds
        if best is None or (lower != upper and isinstance(upper, float)):
            return False
        return self.consistency_bounds[1] <= best * (1 + self.tolerance + self.margin)

    @property
    def passed(self) -> bool:
        return not self.failures if self.claimed else self.on_frontier

    def __bool__(self) -> bool:
        return self.passed

    def ratio(self, prediction: Number, season: Number) -> Fraction:
        """The expected ratio with this prediction, on a season of this length."""
        examined, ask = self._rules
        if prediction in examined:
            return fraction(examined[prediction](season))
        if ask is None:
            raise InputError(f"a pickled report cannot run the rule again; list {prediction} in predictions")
        return fraction(ask(prediction)(season))

    def _rows(self) -> dict[str, object]:
        consistency = self._estimate(self.consistency, *self.consistency_bounds)
        robustness = self._estimate(self.robustness, *self.robustness_bounds)
        best = self.best_consistency
        return {
            "verdict": self._verdict(),
            "failed" if self.decided else "undecided": "\n".join(self.failures),
            "consistency": f"{consistency}, with prediction {self.consistency_witness.prediction}",
            "robustness": f"{robustness}, with prediction {self.robustness_witness.prediction} and {self._worst_input}",
            "best possible": best and f"a consistency of {written(best)} at this robustness",
        }

    def _verdict(self) -> str:
        if not self.decided:
            return "UNDECIDED whether the claims hold"
        if self.claimed:
            return self._qualified("the claims hold" if self.passed else "the claims do NOT hold", self.passed)
        if self.passed:
            return self._qualified("on the frontier", True)
        exact = self.best_consistency and self.complete and not self.margin
        return self._qualified("NOT on the frontier" if exact else "not shown to be on the frontier", False)
