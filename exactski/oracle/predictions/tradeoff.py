"""What an audit of a rule with predictions found, and how it reads."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactski.exact.argument_types import Number
from exactski.exact.write import fraction
from exactski.oracle.measurement import Later, Witness
from exactski.oracle.predictions.meaning import Prediction
from exactski.oracle.report import BaseReport, Figure, written
from exactski.support.errors import InputError, quoted

type Ratios = Callable[[Any], mpq]


class Scenario(NamedTuple):
    """A prediction, and the season that is played with it. A distribution of seasons is {length: chance}."""

    prediction: Any
    season: Witness | Mapping[Witness, Fraction]


class RatiosByPrediction(NamedTuple):
    """The ratios by season of the rule for each prediction. `ask` runs the user's code, and so is not pickled."""

    examined: Mapping[Prediction, Ratios]
    ask: Callable[[Any], Ratios] | None = None

    def __reduce__(self) -> tuple[type[RatiosByPrediction], tuple[Mapping[Prediction, Ratios]]]:
        return RatiosByPrediction, (self.examined,)


@dataclass(frozen=True, kw_only=True)
class Tradeoff(BaseReport):
    """What `audit_predictions` found. It is true exactly when `passed` is.

    Attributes:
        passed: Every claim was shown to hold, or with none, the rule is `on_frontier`.
        decided, failures: Whether the claims were settled, and a sentence for each that failed or is undecided.
        objective: "deterministic" if the best consistency and the frontier are those of rules that toss no coins.
        consistency: The worst ratio when the prediction is right. On a distribution it is E[cost] / E[hindsight].
        robustness: The worst ratio over all predictions and seasons; math.inf if unbounded.
        consistency_witness, robustness_witness: The (prediction, season) of each.
        consistency_bounds, robustness_bounds: What is known of each, as (lower, upper).
        best_consistency: The least that any rule with this robustness has, on the same predictions. None if it is
            not known, as when B is past `design`'s limit.
        on_frontier: It was shown that no rule is better in one figure and as good in the other.
        predictions: Those examined. Every figure and verdict is for these alone.
        complete: False, since no audit can try every prediction.
        scope, statistical, confidence, margin, tolerance, assumptions: As in `Report`.
    """

    objective: str
    consistency: Figure
    robustness: Figure
    consistency_witness: Scenario
    robustness_witness: Scenario
    consistency_bounds: tuple[Figure, ...]
    robustness_bounds: tuple[Figure, ...]
    predictions: tuple[Any, ...] = field(repr=False)
    claimed: bool
    decided: bool
    failures: tuple[str, ...]
    _when_right: str = field(repr=False)
    _worst_input: str = field(repr=False)
    _all_seasons: bool = field(repr=False)
    _cost_claimed: bool = field(repr=False)
    _needs_robustness: Later[bool | None] = field(repr=False, compare=False)
    _best: Later[Fraction | None] = field(repr=False, compare=False)
    _rules: RatiosByPrediction = field(repr=False, compare=False)

    @property
    def best_consistency(self) -> Fraction | None:
        return self._best.value

    @property
    def on_frontier(self) -> bool:
        return self._frontier() is True

    def _frontier(self) -> bool | None:
        """None if the rule was shown to be neither on it nor off it."""
        best, (lower, upper) = self.best_consistency, self.robustness_bounds
        if best is None or (lower != upper and isinstance(upper, float)):
            return None
        as_consistent = self.consistency_bounds[1] <= best * (1 + self.tolerance + self.margin)
        shown = as_consistent and self._needs_robustness.value
        return shown if shown or (self._all_seasons and not self.margin) else None

    @property
    def passed(self) -> bool:
        return not self.failures if self.claimed else self.on_frontier

    def __bool__(self) -> bool:
        return self.passed

    def ratio(self, prediction: Any, season: Number) -> Fraction:
        """The expected ratio with this prediction, on a season of this length."""
        examined, ask = self._rules
        for each, ratios in examined.items():
            if each.stands_in_for(prediction):
                return fraction(ratios(season))
        if ask is None:
            raise InputError(
                f"a pickled report cannot run the rule again; list {quoted(prediction)} in predictions, "
                "and take it from the report's own"
            )
        return fraction(ask(prediction)(season))

    def _on_these_predictions(self) -> Tradeoff:
        """The verdict names the predictions itself, so only the seasons are left to qualify it and the figures."""
        return replace(self, complete=self._all_seasons)

    def _odds(self) -> str | None:
        odds = super()._odds()
        return odds and f"for each prediction, {odds}"

    def _rows(self) -> dict[str, object]:
        estimate = self._on_these_predictions()._estimate
        consistency = estimate(self.consistency, *self.consistency_bounds)
        robustness = estimate(self.robustness, *self.robustness_bounds)
        best = self.best_consistency and f"a consistency of {written(self.best_consistency)} at this robustness"
        if best and self._needs_robustness.value is False:
            best = f"{best}, and at a lower one"
        if best and self.objective == "deterministic":
            best = f"{best}, for a deterministic rule"
        return {
            "verdict": self._verdict(),
            "failed" if self.decided else "undecided": "\n".join(self.failures),
            "consistency": f"{consistency}, with prediction {self._when_right}",
            "robustness": f"{robustness}, with prediction {self._worst_input}",
            "best possible": best,
        }

    def _verdict(self) -> str:
        if not self.decided:
            return "UNDECIDED whether the claims hold"
        if self.claimed:
            verdict = "the claims hold" if self.passed else "the claims do NOT hold"
        else:
            verdict = {True: "on", False: "NOT on", None: "not shown to be on"}[self._frontier()]
            verdict += " the deterministic frontier" if self.objective == "deterministic" else " the frontier"
        count = len(self.predictions)
        examined = "the one prediction examined" if count == 1 else f"the {count:,} predictions examined"
        if self._cost_claimed:
            examined += ", and the cost bound on some seasons"
        return f"{self._on_these_predictions()._qualified(verdict, self.passed)}, for {examined}"
