"""Judges a rule that is told a predicted season length: one rule for each prediction."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, repeat
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactski.exact.write import fraction
from exactski.model.mix import Length
from exactski.oracle.clocks import best_cost
from exactski.oracle.limits import Limit, RatioBounds, exactly, read_limit, simply
from exactski.oracle.measurement import AuditedRule, Later, Measurement
from exactski.oracle.predictions import default_grid
from exactski.oracle.predictions.best_consistency import best_consistency, needs_its_robustness
from exactski.oracle.predictions.tradeoff import RatiosByPrediction, Scenario, Tradeoff
from exactski.oracle.report import figure, written
from exactski.oracle.setting import Setting
from exactski.oracle.shapes import Code
from exactski.oracle.verdict import RatioReader
from exactski.support.errors import InputError
from exactski.support.progress import Pace, forewarn, progress

_ENDLESS = 10**18  # Times B: the season on which a cost bound is checked for a rule that may never buy.


class Claims(NamedTuple):
    consistency: Limit | None
    robustness: Limit | None
    cost: Callable[[Any, Any], Any] | None


class Check(NamedTuple):
    """A claim that `bounds`, on this prediction and input, are within `limit`."""

    claim: str
    limit: Limit
    bounds: RatioBounds
    prediction: Any
    season: str


class _SharedRule(NamedTuple):
    """One rule, which serves all of `predictions`. `right` has its ratio on the season that each predicts."""

    predictions: Sequence[Any]
    measurement: Measurement
    right: dict[Any, RatioBounds]
    refuted: list[Check]
    undecided: list[Check]


def judge_predictions(setting: Setting, code: Code, predictions: Iterable[Any] | None, claims: Claims) -> Tradeoff:
    ask = partial(code.read_told, setting)
    if predictions is not None:
        examined = default_grid.given(predictions)
    else:
        examined = default_grid.few(setting) if code.sampled or code.shape.on_a_grid else default_grid.many(setting)
    seasons = default_grid.lengths(setting, [*examined, *default_grid.many(setting)] if claims.cost else [])
    forewarn(len(examined) * len(seasons) / 4e6, "checking the cost bound on every prediction and season")
    if seasons:
        named = default_grid.named(list(seasons))
        setting.assume(f"the cost bound is checked on each rule's worst season, and on seasons {named}")
    rules: list[_SharedRule] = []
    refuted = False
    for same, measurements in _distinct_rules(setting, code, examined, chosen_by_caller=predictions is not None):
        rules.append(_measure(setting, measurements, same, claims, seasons, refuted))
        refuted = refuted or bool(rules[-1].refuted)
    return _report(setting, rules, claims, ask)


def _distinct_rules(
    setting: Setting, code: Code, predictions: list[Any], chosen_by_caller: bool
) -> Iterator[tuple[list[Any], Iterator[Measurement]]]:
    """Each run of predictions that get the same rule, with that rule's measurements."""
    ask = partial(code.read_told, setting)
    pace = Pace("asking the rule about each prediction")
    declined: dict[Any, Exception] = {}
    previous: AuditedRule | None = None
    distinct = 0
    same: list[Any] = []
    measurements: Iterator[Measurement] = iter(())
    for prediction in progress(predictions, "predictions", len(predictions)):
        pace.forewarn()
        try:
            rule = ask(prediction)
            if previous is not None and rule.answers == previous.answers:
                same.append(prediction)
                continue
            found = code.measuring(rule, partial(_started, rule))
        except Exception as error:
            if not chosen_by_caller and default_grid.may_decline(setting, prediction, error):
                declined[prediction] = error
                continue
            error.add_note(f"The prediction was {prediction}. To choose which are examined, pass predictions=.")
            raise
        distinct += 1
        code.require_repeatable(rule, partial(ask, prediction), math.ceil(rule.repeats / distinct))
        if same:
            yield same, measurements
        previous, same, measurements = rule, [prediction], found
    if same:
        yield same, measurements
    if declined:
        example, cause = next(iter(declined.items()))
        setting.assume(
            f"predictions that the code does not take are left out: {default_grid.named(list(declined))} "
            f"({example} gives {type(cause).__name__}: {cause})"
        )


def _started(rule: AuditedRule) -> Iterator[Measurement]:
    """Takes the first measurement at once, so that any error in the code shows while its prediction is known."""
    measurements = rule.measurements()
    return chain([next(measurements)], measurements)


def _measure(
    setting: Setting,
    measurements: Iterator[Measurement],
    predictions: list[Any],
    claims: Claims,
    seasons: dict[Any, Length],
    refuted: bool,
) -> _SharedRule:
    """Tightens the bounds until each claim is settled, or with no claims, until they are within the margin."""
    lengths = default_grid.lengths(setting, predictions)
    for measurement in measurements:
        right = {prediction: measurement.bounds_at(length) for prediction, length in lengths.items()}
        checks = list(_checks(setting, measurement, predictions, right, claims, seasons))
        verdicts = [
            (check.limit.decide(check.bounds, setting.numbers.tolerance, measurement.margin), check) for check in checks
        ]
        failed = [check for verdict, check in verdicts if verdict is False]
        undecided = [check for verdict, check in verdicts if verdict is None]
        if any(claims):
            settled = refuted or bool(failed) or not undecided
        else:
            settled = all(_is_narrow(bounds, measurement.margin) for bounds in (measurement.bounds, *right.values()))
        if settled:
            break
    return _SharedRule(predictions, measurement, right, failed, undecided)


def _is_narrow(bounds: RatioBounds, margin: mpq) -> bool:
    """Whether the ratio is known to within the margin, either way."""
    return isinstance(bounds.low, float) or exactly(bounds.low).admits(bounds.high, 2 * margin)


def _checks(
    setting: Setting,
    measurement: Measurement,
    predictions: list[Any],
    right: dict[Any, RatioBounds],
    claims: Claims,
    seasons: dict[Any, Length],
) -> Iterator[Check]:
    if claims.robustness:
        yield Check("robustness", claims.robustness, measurement.bounds, predictions[0], measurement.worst_input)
    if claims.consistency and right:
        prediction = max(right, key=right.__getitem__)
        yield Check("consistency", claims.consistency, _highest(right.values()), prediction, "a season of that length")
    if claims.cost:
        yield from _cost_checks(setting, measurement, predictions, claims.cost, seasons)


def _cost_checks(
    setting: Setting,
    measurement: Measurement,
    predictions: list[Any],
    bound: Callable[[Any, Any], Any],
    seasons: dict[Any, Length],
) -> Iterator[Check]:
    """On each season, the rule must meet the least of the bounds for the predictions that it serves."""
    lengths = dict(seasons)
    if measurement.witness == math.inf:
        endless = _ENDLESS * setting.game.ceil
        lengths |= default_grid.lengths(setting, [endless if setting.clock.step else float(endless)])
    elif not isinstance(measurement.witness, str):
        # In real time, the worst season is just longer than the witness.
        worst = measurement.witness if setting.clock.step else float(measurement.witness) * (1 + 1e-12)
        lengths |= default_grid.lengths(setting, [worst])
    past_the_price = cache(partial(bound, _plain(setting, setting.game.B * setting.rent)))
    for season, length in progress(lengths.items(), "seasons", len(lengths)):
        best = best_cost(setting.game, length) * setting.rent
        errors = [abs(prediction - season) for prediction in predictions]
        if length >= setting.game.B:
            allowed = list(map(past_the_price, errors))
        else:
            allowed = list(map(bound, repeat(_plain(setting, best)), errors))
        if any(map(math.isnan, allowed)):
            raise InputError(f"the cost bound is nan on {setting.clock.season(length)}; it must be a number")
        if (least := min(allowed)) != math.inf:
            limit = exactly(read_limit(least, "the cost bound").low / best)
            prediction = predictions[allowed.index(least)]
            yield Check(
                "the cost bound", limit, measurement.bounds_at(length), prediction, setting.clock.season(length)
            )


def _plain(setting: Setting, cost: mpq) -> object:
    """As the user's own code would hold it."""
    if not setting.clock.step:
        return float(cost)
    return int(cost) if cost.denominator == 1 else fraction(cost)


def _highest(bounds: Iterable[RatioBounds]) -> RatioBounds:
    lows, highs = zip(*bounds, strict=True)
    return RatioBounds(max(lows), max(highs))


def _report(setting: Setting, rules: list[_SharedRule], claims: Claims, ask: Callable[[Any], AuditedRule]) -> Tradeoff:
    examined = [prediction for rule in rules for prediction in rule.predictions]
    if not any(rule.right for rule in rules):
        raise InputError("no prediction is a season's length, so none can be right; give one that is")
    least_robust = max(rules, key=lambda rule: rule.measurement.ratio)
    consistency, right = max(_when_right(setting, rules), key=lambda pair: pair[0])
    robustness = _highest(rule.measurement.bounds for rule in rules)
    measurements = [rule.measurement for rule in rules]
    refuted = [_failure(check) for rule in rules for check in rule.refuted]
    undecided = [_doubt(check, rule.measurement) for rule in rules for check in rule.undecided]
    confidence = least_robust.measurement.confidence
    can_be_right = list(default_grid.lengths(setting, examined).values())
    worst = robustness.high if confidence else least_robust.measurement.ratio
    margin = max(measurement.margin for measurement in measurements)
    return Tradeoff(
        consistency=fraction(consistency),
        robustness=figure(least_robust.measurement.ratio),
        consistency_bounds=tuple(map(figure, _highest(bounds for rule in rules for bounds in rule.right.values()))),
        robustness_bounds=tuple(map(figure, robustness)),
        consistency_witness=Scenario(right, right),
        robustness_witness=Scenario(least_robust.predictions[0], least_robust.measurement.witness),
        predictions=tuple(examined),
        claimed=any(claims),
        failures=tuple(_one_of_each(refuted or undecided)),
        decided=bool(refuted) or not undecided,
        scope=f"predictions {default_grid.named(examined)}; for each, {least_robust.measurement.scope}",
        complete=False,
        statistical=confidence is not None,
        tolerance=fraction(setting.numbers.tolerance),
        margin=fraction(margin),
        confidence=None if confidence is None else fraction(confidence),
        assumptions=setting.assumptions(),
        _worst_input=least_robust.measurement.worst_input,
        _all_seasons=all(measurement.complete for measurement in measurements),
        _cost_claimed=claims.cost is not None,
        _best=Later(partial(best_consistency, setting, can_be_right, worst)),
        _needs_robustness=Later(
            partial(needs_its_robustness, setting, can_be_right, worst, setting.numbers.tolerance + margin)
        ),
        _rules=RatiosByPrediction(
            {prediction: _ratios(setting, rule.measurement) for rule in rules for prediction in rule.predictions},
            lambda prediction: _ratios(setting, next(ask(prediction).measurements())),
        ),
    )


def _when_right(setting: Setting, rules: list[_SharedRule]) -> Iterator[tuple[mpq, Any]]:
    for rule in rules:
        for prediction, length in default_grid.lengths(setting, rule.right).items():
            low, high = rule.right[prediction]
            known = low == high and not isinstance(low, float)
            yield (
                mpq(low) if known else rule.measurement.curve.at(min(length, rule.measurement.curve.longest)),
                prediction,
            )


def _ratios(setting: Setting, measurement: Measurement) -> RatioReader:
    return RatioReader(setting.clock.read_length, measurement.curve)


def _failure(check: Check) -> tuple[str, str]:
    allowed = f"{check.claim} allows a ratio of {simply(check.limit.low)}"
    least = "" if check.bounds.low == check.bounds.high else "at least "
    where = f"with prediction {check.prediction} and {check.season}"
    return check.claim, f"{allowed}, but {where} it is {least}{written(check.bounds.low)}"


def _doubt(check: Check, measurement: Measurement) -> tuple[str, str]:
    why = measurement.doubt or f"on {check.season} the ratio is known only to be at least {written(check.bounds.low)}"
    return check.claim, f"{check.claim} is undecided with prediction {check.prediction}: {why}"


def _one_of_each(messages: list[tuple[str, str]]) -> Iterable[str]:
    """The first for each claim."""
    return dict(reversed(messages)).values()
