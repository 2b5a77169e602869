"""Judges a rule that is told a predicted season length: one rule for each prediction."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, repeat
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactski.exact.write import fraction
from exactski.oracle import forecasts
from exactski.oracle.clocks import Length, simply
from exactski.oracle.finding import Finding, Later, Subject, best_cost
from exactski.oracle.frontier import best_consistency, needs_its_robustness
from exactski.oracle.generators import DrawGuard
from exactski.oracle.judge import RatioReader
from exactski.oracle.limits import Bounds, Limit, exactly, read_limit
from exactski.oracle.report import figure, written
from exactski.oracle.sampling import Pace
from exactski.oracle.setting import Setting
from exactski.oracle.shapes import Code, require_repeatable
from exactski.oracle.tradeoff import Case, Rules, Tradeoff
from exactski.oracle.weather import Watcher
from exactski.support.errors import InputError
from exactski.support.progress import forewarn, progress

_ENDLESS = 10**18  # Times B: the season on which a cost bound is checked for a rule that may never buy.


class Claims(NamedTuple):
    consistency: Limit | None
    robustness: Limit | None
    cost: Callable[[Any, Any], Any] | None


class Check(NamedTuple):
    """A claim that `bounds`, on this prediction and input, are within `limit`."""

    claim: str
    limit: Limit
    bounds: Bounds
    prediction: Any
    season: str


class Measured(NamedTuple):
    """One rule, which serves all of `predictions`. `right` has the bounds when each that can be right is."""

    predictions: Sequence[Any]
    finding: Finding
    right: dict[Any, Bounds]
    refuted: list[Check]
    undecided: list[Check]


def judge_predictions(setting: Setting, code: Code, predictions: Iterable[Any] | None, claims: Claims) -> Tradeoff:
    def ask(prediction: Any) -> Subject:
        return code.shape.read(setting, code.shape.tell(code.given, prediction))

    if predictions is not None:
        examined = forecasts.given(predictions)
    else:
        examined = forecasts.few(setting) if code.shape.is_slow else forecasts.many(setting)
    seasons = forecasts.lengths(setting, [*examined, *forecasts.many(setting)] if claims.cost else [])
    forewarn(len(examined) * len(seasons) / 4e6, "checking the cost bound on every prediction and season")
    if seasons:
        setting.assume(
            f"the cost bound is checked on each rule's worst season, and on seasons {forecasts.named(list(seasons))}"
        )
    rules: list[Measured] = []
    refuted = False
    for same, findings in _distinct_rules(setting, code.name, ask, examined, chosen_by_caller=predictions is not None):
        rules.append(_measure(setting, findings, same, claims, seasons, refuted))
        refuted = refuted or bool(rules[-1].refuted)
    return _report(setting, rules, claims, ask)


def _distinct_rules(
    setting: Setting, name: str, ask: Callable[[Any], Subject], predictions: list[Any], chosen_by_caller: bool
) -> Iterator[tuple[list[Any], Iterator[Finding]]]:
    """Each run of predictions that get the same rule, with that rule's findings."""
    pace = Pace("asking the rule about each prediction")
    declined: dict[Any, Exception] = {}
    previous, distinct = None, 0
    same: list[Any] = []
    findings: Iterator[Finding] = iter(())
    for prediction in progress(predictions, "predictions", len(predictions)):
        pace.forewarn()
        try:
            subject = ask(prediction)
            if subject == previous:
                same.append(prediction)
                continue
            found = _started(name, subject)
        except Exception as error:
            if not chosen_by_caller and forecasts.may_decline(setting, prediction, error):
                declined[prediction] = error
                continue
            error.add_note(f"The prediction was {prediction}. To choose which are examined, pass predictions=.")
            raise
        distinct += 1
        require_repeatable(name, subject, partial(ask, prediction), math.ceil(subject.repeats() / distinct))
        if same:
            yield same, findings
        previous, same, findings = subject, [prediction], found
    if same:
        yield same, findings
    if declined:
        example, cause = next(iter(declined.items()))
        setting.assume(
            f"predictions that the code does not take are left out: {forecasts.named(list(declined))} "
            f"({example} gives {type(cause).__name__}: {cause})"
        )


def _started(name: str, subject: Subject) -> Iterator[Finding]:
    """Takes the first finding at once, since samplers and rules that see the weather do not run until then."""
    if isinstance(subject, Watcher):
        return iter(DrawGuard(name).run(lambda: list(subject.findings())))
    findings = subject.findings()
    return chain([next(findings)], findings)


def _measure(
    setting: Setting,
    findings: Iterator[Finding],
    predictions: list[Any],
    claims: Claims,
    seasons: dict[Any, Length],
    refuted: bool,
) -> Measured:
    """Takes closer and closer findings until the claims are settled, or with none, until the figures are."""
    lengths = forecasts.lengths(setting, predictions)
    for finding in findings:
        right = {prediction: finding.bounds_at(length) for prediction, length in lengths.items()}
        checks = list(_checks(setting, finding, predictions, right, claims, seasons))
        verdicts = [
            (check.limit.decide(check.bounds, setting.cells.tolerance, finding.margin), check) for check in checks
        ]
        failed = [check for verdict, check in verdicts if verdict is False]
        undecided = [check for verdict, check in verdicts if verdict is None]
        if any(claims):
            settled = refuted or bool(failed) or not undecided
        else:
            settled = all(_is_narrow(bounds, finding.margin) for bounds in (finding.bounds, *right.values()))
        if settled:
            break
    return Measured(predictions, finding, right, failed, undecided)


def _is_narrow(bounds: Bounds, margin: mpq) -> bool:
    """Whether the ratio is known to within the margin, either way."""
    return isinstance(bounds.low, float) or exactly(bounds.low).admits(bounds.high, 2 * margin)


def _checks(
    setting: Setting,
    finding: Finding,
    predictions: list[Any],
    right: dict[Any, Bounds],
    claims: Claims,
    seasons: dict[Any, Length],
) -> Iterator[Check]:
    if claims.robustness:
        yield Check("robustness", claims.robustness, finding.bounds, predictions[0], finding.worst_input)
    if claims.consistency and right:
        prediction = max(right, key=right.__getitem__)
        yield Check("consistency", claims.consistency, _highest(right.values()), prediction, "a season of that length")
    if claims.cost:
        yield from _cost_checks(setting, finding, predictions, claims.cost, seasons)


def _cost_checks(
    setting: Setting,
    finding: Finding,
    predictions: list[Any],
    bound: Callable[[Any, Any], Any],
    seasons: dict[Any, Length],
) -> Iterator[Check]:
    """On each season, the rule must meet the least of the bounds for the predictions that it serves."""
    lengths = dict(seasons)
    if finding.witness == math.inf:
        endless = _ENDLESS * setting.game.ceil
        lengths |= forecasts.lengths(setting, [endless if setting.clock.step else float(endless)])
    elif not isinstance(finding.witness, str):
        # In real time, the worst season is just longer than the witness.
        worst = finding.witness if setting.clock.step else float(finding.witness) * (1 + 1e-12)
        lengths |= forecasts.lengths(setting, [worst])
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
            yield Check("the cost bound", limit, finding.bounds_at(length), prediction, setting.clock.season(length))


def _plain(setting: Setting, cost: mpq) -> object:
    """As the user's own code would hold it."""
    if not setting.clock.step:
        return float(cost)
    return int(cost) if cost.denominator == 1 else fraction(cost)


def _highest(bounds: Iterable[Bounds]) -> Bounds:
    lows, highs = zip(*bounds, strict=True)
    return Bounds(max(lows), max(highs))


def _report(setting: Setting, rules: list[Measured], claims: Claims, ask: Callable[[Any], Subject]) -> Tradeoff:
    examined = [prediction for rule in rules for prediction in rule.predictions]
    if not any(rule.right for rule in rules):
        raise InputError("no prediction is a season's length, so none can be right; give one that is")
    frailest = max(rules, key=lambda rule: rule.finding.ratio)
    consistency, right = max(_when_right(setting, rules), key=lambda pair: pair[0])
    robustness = _highest(rule.finding.bounds for rule in rules)
    findings = [rule.finding for rule in rules]
    refuted = [_failure(check) for rule in rules for check in rule.refuted]
    undecided = [_doubt(check, rule.finding) for rule in rules for check in rule.undecided]
    confidence = frailest.finding.confidence
    can_be_right = list(forecasts.lengths(setting, examined).values())
    worst = robustness.high if confidence else frailest.finding.ratio
    margin = max(finding.margin for finding in findings)
    return Tradeoff(
        consistency=fraction(consistency),
        robustness=figure(frailest.finding.ratio),
        consistency_bounds=tuple(map(figure, _highest(bounds for rule in rules for bounds in rule.right.values()))),
        robustness_bounds=tuple(map(figure, robustness)),
        consistency_witness=Case(right, right),
        robustness_witness=Case(frailest.predictions[0], frailest.finding.witness),
        predictions=tuple(examined),
        claimed=any(claims),
        failures=tuple(_one_of_each(refuted or undecided)),
        decided=bool(refuted) or not undecided,
        scope=f"predictions {forecasts.named(examined)}; for each, {frailest.finding.scope}",
        complete=False,
        statistical=confidence is not None,
        tolerance=fraction(setting.cells.tolerance),
        margin=fraction(margin),
        confidence=None if confidence is None else fraction(confidence),
        assumptions=setting.assumptions(),
        _worst_input=frailest.finding.worst_input,
        _all_seasons=all(finding.complete for finding in findings),
        _cost_claimed=claims.cost is not None,
        _best=Later(partial(best_consistency, setting, can_be_right, worst)),
        _needs_robustness=Later(
            partial(needs_its_robustness, setting, can_be_right, worst, setting.cells.tolerance + margin)
        ),
        _rules=Rules(
            {prediction: _ratios(setting, rule.finding) for rule in rules for prediction in rule.predictions},
            lambda prediction: _ratios(setting, next(ask(prediction).findings())),
        ),
    )


def _when_right(setting: Setting, rules: list[Measured]) -> Iterator[tuple[mpq, Any]]:
    for rule in rules:
        for prediction, length in forecasts.lengths(setting, rule.right).items():
            low, high = rule.right[prediction]
            known = low == high and not isinstance(low, float)
            yield mpq(low) if known else rule.finding.ratio_at(min(length, rule.finding.longest)), prediction


def _ratios(setting: Setting, finding: Finding) -> RatioReader:
    return RatioReader(setting.clock.read_length, finding.ratio_at, finding.longest)


def _failure(check: Check) -> tuple[str, str]:
    allowed = f"{check.claim} allows a ratio of {simply(check.limit.low)}"
    least = "" if check.bounds.low == check.bounds.high else "at least "
    where = f"with prediction {check.prediction} and {check.season}"
    return check.claim, f"{allowed}, but {where} it is {least}{written(check.bounds.low)}"


def _doubt(check: Check, finding: Finding) -> tuple[str, str]:
    why = finding.doubt or f"on {check.season} the ratio is known only to be at least {written(check.bounds.low)}"
    return check.claim, f"{check.claim} is undecided with prediction {check.prediction}: {why}"


def _one_of_each(messages: list[tuple[str, str]]) -> Iterable[str]:
    """The first for each claim."""
    return dict(reversed(messages)).values()
