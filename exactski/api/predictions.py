"""The call that audits a rule which is told a predicted season length."""

import math
from collections.abc import Callable, Iterable
from random import Random
from typing import Any

from exactski.exact.argument_types import Number
from exactski.oracle.limits import Bound, read_limit
from exactski.oracle.precision import Answer
from exactski.oracle.predictions.claim_checks import Claims, judge_predictions
from exactski.oracle.predictions.tradeoff import Tradeoff
from exactski.oracle.setting import Buys, Setting
from exactski.oracle.shapes import Chances, Code, Step, Times, shapes_passed
from exactski.solutions.named_policies import PolicyLike
from exactski.support.errors import InputError, quoted


def audit_predictions(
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
    predictions: Iterable[Number] | None = None,
    consistency: Bound | None = None,
    robustness: Bound | None = None,
    cost: Callable[[Any, Any], Bound] | None = None,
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
    """Finds the consistency and robustness of a rule that is told a predicted season length.

    Args:
        B, T: As in `audit`.
        buy_day, probabilities, policy, buy_time: f(prediction) gives what `audit` takes.
        by_count, by_history, stepper, sampler, total_cost, time_sampler, time_cdf: The function that `audit` takes,
            with the prediction as an extra first argument.
        hazard: In either form. Pass the rule as exactly one of these twelve keywords.
        predictions: Those to examine. By default they run from 0 to 1000B and past T, with fractions of a day where
            the code takes them. They are fewer for random code and `time_cdf`.
        consistency: A claimed bound on the ratio when the prediction is right.
        robustness: A claimed bound on the ratio, whatever the prediction.
        cost: A claimed bound on the expected cost, as f(cost in hindsight, |prediction - season|).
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
    code = Code(shapes_passed(audit_predictions, arguments), random)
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
    return judge_predictions(setting, code, predictions, claims)
