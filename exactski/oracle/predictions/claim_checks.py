"""Judges a rule that is told a prediction: one rule for each prediction."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactski.exact.write import fraction
from exactski.model.mix import NEVER, Length
from exactski.model.policy import ONE
from exactski.oracle.clocks import shown_length
from exactski.oracle.limits import Limit, Ratio, RatioBounds, exactly, simply
from exactski.oracle.measurement import AuditedRule, Later, Measurement
from exactski.oracle.objectives import refuse_below_deterministic
from exactski.oracle.predictions import best_consistency, default_grid, deterministic_frontier
from exactski.oracle.predictions.cost_claim import CostBound, CostClaim
from exactski.oracle.predictions.meaning import Meaning, Prediction, listed, readings, season_words
from exactski.oracle.predictions.tradeoff import RatiosByPrediction, Scenario, Tradeoff
from exactski.oracle.report import figure, written
from exactski.oracle.setting import Setting
from exactski.oracle.shapes import Code
from exactski.oracle.verdict import RatioReader, expected_ratio
from exactski.support.errors import InputError
from exactski.support.progress import Pace, progress

FRONTIERS = {
    "worst-case": (best_consistency.best_consistency, best_consistency.needs_its_robustness),
    "deterministic": (deterministic_frontier.best_consistency, deterministic_frontier.needs_its_robustness),
}


class Claims(NamedTuple):
    consistency: Limit | None
    robustness: Limit | None
    cost: CostBound | None


class Check(NamedTuple):
    """A claim that `bounds`, on this prediction and input, are within `limit`."""

    claim: str
    limit: Limit
    bounds: RatioBounds
    prediction: Prediction
    season: str


class _WhenRight(NamedTuple):
    """A rule's ratio on what a prediction stands for. `worst` is the worst length, or None for a distribution."""

    bounds: RatioBounds
    estimate: Ratio
    worst: Length | None


class _SharedRule(NamedTuple):
    """One rule, which serves all of `predictions`. `right` has its ratio on what each stands for."""

    predictions: Sequence[Prediction]
    measurement: Measurement
    right: dict[Prediction, _WhenRight]
    refuted: list[Check]
    undecided: list[Check]


def judge_predictions(
    setting: Setting, code: Code, predictions: list[Prediction] | None, claims: Claims, objective: str
) -> Tradeoff:
    """With `predictions` None, it examines the default ones."""
    examined = predictions
    if examined is None:
        grid = default_grid.few if code.sampled or code.shape.on_a_grid else default_grid.many
        examined = default_grid.as_predictions(setting, grid(setting))
    _require_one_right(examined)
    if not examined[0].is_length:
        for reading in readings(setting.clock, examined):
            setting.assume(reading)
    cost = CostClaim(setting, claims.cost, examined) if claims.cost else None
    rules: list[_SharedRule] = []
    refuted = False
    for same, measurements in _distinct_rules(setting, code, examined, chosen_by_caller=predictions is not None):
        rules.append(_measure(setting, measurements, same, claims, cost, refuted))
        refuted = refuted or bool(rules[-1].refuted)
    return _report(setting, rules, claims, objective, partial(code.read_told, setting))


def _require_one_right(predictions: Iterable[Prediction]) -> None:
    if not any(prediction.meaning.lengths for prediction in predictions):
        raise InputError(
            "no prediction stands for a season, so none can be right; add one that does, "
            "or check the robustness alone with audit and at_most"
        )


def _distinct_rules(
    setting: Setting, code: Code, predictions: list[Prediction], chosen_by_caller: bool
) -> Iterator[tuple[list[Prediction], Iterator[Measurement]]]:
    """Each run of predictions that get the same rule, with that rule's measurements."""
    ask = partial(code.read_told, setting)
    pace = Pace("asking the rule about each prediction")
    declined: dict[Prediction, Exception] = {}
    previous: AuditedRule | None = None
    distinct = 0
    same: list[Prediction] = []
    measurements: Iterator[Measurement] = iter(())
    for prediction in progress(predictions, "predictions", len(predictions)):
        pace.forewarn()
        try:
            rule = ask(prediction.value)
            if previous is not None and _same_answers(rule, previous):
                same.append(prediction)
                continue
            found = code.measuring(rule, partial(_started, rule))
        except Exception as error:
            if not chosen_by_caller and default_grid.may_decline(setting, prediction.value, error):
                declined[prediction] = error
                continue
            advice = "" if chosen_by_caller else " To choose which are examined, pass predictions=."
            error.add_note(f"The prediction was {prediction.name}.{advice}")
            raise
        distinct += 1
        code.require_repeatable(rule, partial(ask, prediction.value), math.ceil(rule.repeats / distinct))
        if same:
            yield same, measurements
        previous, same, measurements = rule, [prediction], found
    if same:
        yield same, measurements
    if declined:
        example, cause = next(iter(declined.items()))
        setting.assume(
            f"predictions that the code does not take are left out: {listed(list(declined))} "
            f"({example.name} gives {type(cause).__name__}: {cause})"
        )


def _same_answers(rule: AuditedRule, other: AuditedRule) -> bool:
    try:
        return rule.answers == other.answers
    except TypeError:  # A Decimal cannot be compared with one of gmpy2's numbers.
        return False


def _started(rule: AuditedRule) -> Iterator[Measurement]:
    """Takes the first measurement at once, so that any error in the code shows while its prediction is known."""
    measurements = rule.measurements()
    return chain([next(measurements)], measurements)


def _measure(
    setting: Setting,
    measurements: Iterator[Measurement],
    predictions: list[Prediction],
    claims: Claims,
    cost: CostClaim | None,
    refuted: bool,
) -> _SharedRule:
    """Tightens the bounds until each claim is settled, or with no claims, until they are within the margin."""
    for measurement in measurements:
        right = _when_right(setting, measurement, predictions)
        checks = list(_checks(setting, measurement, predictions, right, claims, cost))
        verdicts = [
            (check.limit.decide(check.bounds, setting.numbers.tolerance, measurement.margin), check) for check in checks
        ]
        failed = [check for verdict, check in verdicts if verdict is False]
        undecided = [check for verdict, check in verdicts if verdict is None]
        if any(claims):
            settled = refuted or bool(failed) or not undecided
        else:
            ratios = (measurement.bounds, *(each.bounds for each in right.values()))
            settled = all(_is_narrow(bounds, measurement.margin) for bounds in ratios)
        if settled:
            break
    return _SharedRule(predictions, measurement, right, failed, undecided)


def _when_right(
    setting: Setting, measurement: Measurement, predictions: list[Prediction]
) -> dict[Prediction, _WhenRight]:
    """For each prediction that stands for a season."""
    curve, jointly = measurement.curve, measurement
    if costs := measurement.cost_bounds:
        # An expectation adds up the bounds at several lengths, so they must all hold together.
        jointly = replace(measurement, cost_bounds=replace(costs, most=costs.surely_most))

    @cache
    def on_length(length: Length) -> _WhenRight:
        if length == NEVER:
            return on_distribution({length: ONE})._replace(worst=length)
        low, high = bounds = measurement.bounds_at(length)
        return _WhenRight(bounds, low if low == high else estimate(length), length)

    @cache
    def estimate(length: Length) -> mpq:
        return curve.at(min(length, curve.longest))

    def on_distribution(season: dict[Length, mpq]) -> _WhenRight:
        expected, bounds_at = partial(expected_ratio, setting.game, season), cache(jointly.bounds_at)
        low, high = expected(lambda length: bounds_at(length).low), expected(lambda length: bounds_at(length).high)
        return _WhenRight(RatioBounds(low, high), low if low == high else expected(estimate), None)

    def on(meaning: Meaning) -> _WhenRight:
        if len(meaning.weights) > 1:
            return on_distribution(meaning.distribution)
        each = list(map(on_length, meaning.lengths))
        return max(each, key=lambda one: one.estimate)._replace(bounds=_highest(one.bounds for one in each))

    return {prediction: on(prediction.meaning) for prediction in predictions if prediction.meaning.lengths}


def _season_when_right(setting: Setting, prediction: Prediction, right: _WhenRight) -> tuple[Any, str]:
    """As a value and in words."""
    if prediction.is_length:
        return prediction.value, "a season of that length"
    if right.worst is not None:
        return shown_length(right.worst), season_words(setting.clock, right.worst)
    total = sum(prediction.meaning.weights)
    chances = {
        shown_length(length): fraction(weight / total) for length, weight in prediction.meaning.distribution.items()
    }
    return chances, prediction.meaning.words(setting.clock)


def _is_narrow(bounds: RatioBounds, margin: mpq) -> bool:
    """Whether the ratio is known to within the margin, either way."""
    return isinstance(bounds.low, float) or exactly(bounds.low).admits(bounds.high, 2 * margin)


def _checks(
    setting: Setting,
    measurement: Measurement,
    predictions: list[Prediction],
    right: dict[Prediction, _WhenRight],
    claims: Claims,
    cost: CostClaim | None,
) -> Iterator[Check]:
    if claims.robustness:
        yield Check("robustness", claims.robustness, measurement.bounds, predictions[0], measurement.worst_input)
    if claims.consistency and right:
        prediction = max(right, key=lambda prediction: right[prediction].bounds)
        bounds = _highest(each.bounds for each in right.values())
        _, season = _season_when_right(setting, prediction, right[prediction])
        yield Check("consistency", claims.consistency, bounds, prediction, season)
    if cost and (with_error := [prediction for prediction in predictions if prediction.predicted]):
        yield from _cost_checks(setting, measurement, with_error, cost)


def _cost_checks(
    setting: Setting, measurement: Measurement, predictions: list[Prediction], cost: CostClaim
) -> Iterator[Check]:
    for length, prediction, limit in cost.limits(predictions, measurement.witness):
        if length == NEVER:
            only_inf = replace(prediction, meaning=Meaning((NEVER,)))
            bounds = _when_right(setting, measurement, [only_inf])[only_inf].bounds
        else:
            bounds = measurement.bounds_at(length)
        yield Check("the cost bound", limit, bounds, prediction, season_words(setting.clock, length))


def _highest(bounds: Iterable[RatioBounds]) -> RatioBounds:
    lows, highs = zip(*bounds, strict=True)
    return RatioBounds(max(lows), max(highs))


def _report(
    setting: Setting, rules: list[_SharedRule], claims: Claims, objective: str, ask: Callable[[Any], AuditedRule]
) -> Tradeoff:
    examined = [prediction for rule in rules for prediction in rule.predictions]
    _require_one_right(examined)
    least_robust = max(rules, key=lambda rule: rule.measurement.ratio)
    right = {prediction: each for rule in rules for prediction, each in rule.right.items()}
    least_consistent = max(right, key=lambda prediction: right[prediction].estimate)
    season, season_in_words = _season_when_right(setting, least_consistent, right[least_consistent])
    consistency = _highest(each.bounds for each in right.values())
    robustness = _highest(rule.measurement.bounds for rule in rules)
    measurements = [rule.measurement for rule in rules]
    refuted = [_failure(check) for rule in rules for check in rule.refuted]
    undecided = [_doubt(check, rule.measurement) for rule in rules for check in rule.undecided]
    confidence = least_robust.measurement.confidence
    meanings = list(dict.fromkeys(prediction.meaning for prediction in right))
    worst = robustness.high if confidence else least_robust.measurement.ratio
    margin = max(measurement.margin for measurement in measurements)
    best, needs_its_robustness = FRONTIERS[objective]
    if objective == "deterministic":
        _refuse_coins(setting, meanings, consistency.high, robustness.high)
    least_robust_prediction = least_robust.predictions[0]
    return Tradeoff(
        objective=objective,
        consistency=figure(right[least_consistent].estimate),
        robustness=figure(least_robust.measurement.ratio),
        consistency_bounds=tuple(map(figure, consistency)),
        robustness_bounds=tuple(map(figure, robustness)),
        consistency_witness=Scenario(least_consistent.value, season),
        robustness_witness=Scenario(least_robust_prediction.value, least_robust.measurement.witness),
        predictions=tuple(prediction.value for prediction in examined),
        claimed=any(claims),
        failures=tuple(_one_of_each(refuted or undecided)),
        decided=bool(refuted) or not undecided,
        scope=f"predictions {listed(examined)}; for each, {least_robust.measurement.scope}",
        complete=False,
        statistical=confidence is not None,
        tolerance=fraction(setting.numbers.tolerance),
        margin=fraction(margin),
        confidence=None if confidence is None else fraction(confidence),
        assumptions=setting.assumptions(),
        _when_right=least_consistent.name + ("" if least_consistent.is_length else f" and {season_in_words}"),
        _worst_input=f"{least_robust_prediction.name} and {least_robust.measurement.worst_input}",
        _all_seasons=all(measurement.complete for measurement in measurements),
        _cost_claimed=claims.cost is not None,
        _best=Later(partial(best, setting, meanings, worst)),
        _needs_robustness=Later(
            partial(needs_its_robustness, setting, meanings, worst, setting.numbers.tolerance + margin)
        ),
        _rules=RatiosByPrediction(
            {prediction: _ratios(setting, rule.measurement) for rule in rules for prediction in rule.predictions},
            lambda prediction: _ratios(setting, next(ask(prediction).measurements())),
        ),
    )


def _refuse_coins(setting: Setting, meanings: list[Meaning], consistency: Ratio, robustness: Ratio) -> None:
    """A rule that beats every deterministic one is not on their frontier."""
    refuse_below_deterministic(robustness, setting.clock.deterministic_optimum(setting.game), setting.numbers)
    if not setting.days:  # A rule that is judged on short seasons alone may seem to beat them all.
        best = deterministic_frontier.best_consistency(setting, meanings, robustness)
        refuse_below_deterministic(consistency, exactly(mpq(best)), setting.numbers)


def _ratios(setting: Setting, measurement: Measurement) -> RatioReader:
    return RatioReader(setting.clock.read_length, measurement.curve)


def _failure(check: Check) -> tuple[str, str]:
    allowed = f"{check.claim} allows a ratio of {simply(check.limit.low)}"
    least = "" if check.bounds.low == check.bounds.high else "at least "
    where = f"with prediction {check.prediction.name} and {check.season}"
    return check.claim, f"{allowed}, but {where} it is {least}{written(check.bounds.low)}"


def _doubt(check: Check, measurement: Measurement) -> tuple[str, str]:
    why = measurement.doubt or f"on {check.season} the ratio is known only to be at least {written(check.bounds.low)}"
    return check.claim, f"{check.claim} is undecided with prediction {check.prediction.name}: {why}"


def _one_of_each(messages: list[tuple[str, str]]) -> Iterable[str]:
    """The first for each claim."""
    return dict(reversed(messages)).values()
