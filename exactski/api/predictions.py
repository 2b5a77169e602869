"""The call that audits a rule which is told a prediction."""

import math
from collections.abc import Callable, Iterable
from random import Random
from typing import Any

from exactski.api.prediction_argument import Means, read_numbers, read_with_means, require_unchanged
from exactski.exact.argument_types import FileName, Number
from exactski.files.prediction_files import read_prediction_table
from exactski.oracle.limits import Bound, read_limit
from exactski.oracle.optima import VariantObjective
from exactski.oracle.precision import Answer
from exactski.oracle.predictions.claim_checks import FRONTIERS, Claims, judge_predictions
from exactski.oracle.predictions.tradeoff import Tradeoff
from exactski.oracle.setting import Buys, Setting
from exactski.oracle.shapes import Chances, Code, Step, Times, shapes_passed
from exactski.solutions.named_policies import PolicyLike
from exactski.support.errors import InputError, one_of, quoted


def audit_predictions(
    file: FileName | None = None,
    *,
    B: Number,
    T: Number | None = None,
    buy_day: Callable[[Any], Answer | None] | None = None,
    probabilities: Callable[[Any], Chances] | None = None,
    hazard: Callable[[Any], Chances] | Callable[[Any, int], Answer] | None = None,
    by_count: Callable[[Any, int, int], Answer] | None = None,
    by_history: Callable[[Any, tuple[int, ...]], Answer] | None = None,
    stepper: Callable[[Any], Step] | None = None,
    sampler: Callable[[Any, Random], Answer | None] | None = None,
    total_cost: Callable[[Any, int], Answer] | None = None,
    policy: Callable[[Any], PolicyLike] | None = None,
    buy_time: Callable[[Any], Times] | None = None,
    time_sampler: Callable[[Any, Random], Answer | None] | None = None,
    time_cdf: Callable[[Any, float], Answer] | None = None,
    predictions: Iterable[Any] | None = None,
    means: Means | None = None,
    consistency: Bound | None = None,
    robustness: Bound | None = None,
    cost: Callable[[Any, Any], Bound] | None = None,
    objective: VariantObjective = "worst-case",
    at_most: None = None,
    first_day: int | None = None,
    buys: Buys = "before-rent",
    rent: Number = 1,
    never: Number | None = math.inf,
    tolerance: Number | None = None,
    days: Number | None = None,
    random: bool = False,
    margin: Number | None = None,
    samples: Number = 10_000,
    max_samples: Number = 30_000_000,
    seed: Number = 0,
) -> Tradeoff:
    """Finds the consistency and robustness of a rule that is told a prediction.

    Args:
        file: A CSV or JSON table of chances for each prediction, in place of code, `predictions` and `means`.
        B, T: As in `audit`.
        buy_day, probabilities, policy, buy_time: f(prediction) gives what `audit` takes.
        by_count, by_history, stepper, sampler, total_cost, time_sampler, time_cdf: The function that `audit` takes,
            with the prediction as an extra first argument.
        hazard: In either form. Pass the rule as exactly one of these twelve keywords.
        predictions: Those to examine. By default they run from 0 to 1000B and past T, with fractions of a day where
            the code takes them. They are fewer for random code and `time_cdf`. With `means` they may be anything.
        means: f(prediction) gives the season that it stands for, as `audit` takes `season`: a length, a list of
            observed ones, {length: chance}, or a file. A range or a set is any one of its lengths, and None is none.
        consistency: A claimed bound on the ratio when the prediction is right.
        robustness: A claimed bound on the ratio, whatever the prediction.
        cost: A claimed bound on the expected cost, as f(cost in hindsight, |prediction - season|). With `means`, the
            error is measured from the nearest length that the prediction stands for.
        objective: "deterministic" compares the rule with the best of those that toss no coins.
        at_most: Refused, since there are two ratios to bound here: `consistency` and `robustness`.
        first_day, buys, rent, never: The conventions of `audit`.
        tolerance, days, random, margin, samples, max_samples, seed: As in `audit`, for each prediction.

    Returns:
        A `Tradeoff`, which is true if the claims hold, or with none, if the rule is on the frontier.

    Raises:
        InputError: If the rule's answers are not those of a rule, a convention is missing, or a keyword has no effect.

    Example:
        >>> report = exactski.audit_predictions(B=10, buy_day=lambda y: 5 if y >= 10 else 20, first_day=1)
        >>> print(report.consistency, report.robustness, report.best_consistency)
        7/5 29/10 381883/328050
    """
    arguments = dict(locals())
    if at_most is not None:
        raise InputError("a rule with predictions has two ratios; in place of at_most, give robustness or consistency")
    one_of(objective, FRONTIERS, "objective for a rule with predictions")
    passed = shapes_passed(audit_predictions, arguments)
    if file is not None:
        conventions = (predictions, means, first_day)
        if passed or any(each is not None for each in conventions) or buys != "before-rent" or never != math.inf:
            raise InputError(
                "a file is the whole rule; leave out shapes, predictions, means, first_day, buys and never"
            )
        table = read_prediction_table(file)
        passed, arguments["first_day"] = {table.shape: table.chances.__getitem__}, 1
        predictions, means = list(table.chances), table.seasons.get if table.seasons else None
    code = Code(passed, random)
    if not callable(code.given):
        raise InputError(f"{code.name} must be a function of the prediction, not {quoted(code.given)}")
    if cost is not None and not callable(cost):
        raise InputError(f"cost must be a function of the cost in hindsight and the error, not {quoted(cost)}")
    setting = Setting(code.shape.clock, arguments)
    claims = Claims(
        None if consistency is None else read_limit(consistency, "consistency"),
        None if robustness is None else read_limit(robustness, "robustness"),
        cost,
    )
    if means is None:
        numbers = None if predictions is None else read_numbers(setting, predictions)
        return judge_predictions(setting, code, numbers, claims, objective)
    if predictions is None:
        raise InputError("means needs your own predictions; list them in predictions")
    examined = read_with_means(setting, predictions, means)
    report = judge_predictions(setting, code, examined, claims, objective)
    require_unchanged(setting, examined, means)
    return report
