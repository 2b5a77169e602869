"""The keywords that the assertions hand on to `audit` and `audit_predictions`, so that a type checker knows them."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Any, Required, TypedDict

from exactski.api.prediction_argument import Means
from exactski.exact.argument_types import Number
from exactski.files.season_argument import Season
from exactski.oracle.objectives import ObjectiveName
from exactski.oracle.optima import VariantObjective
from exactski.oracle.precision import Answer
from exactski.oracle.setting import Buys
from exactski.oracle.shapes import Chances, Step, Times
from exactski.solutions.named_policies import PolicyLike


class _Shared(TypedDict, total=False):
    B: Required[Number]
    T: Number | None
    first_day: int | None
    buys: Buys
    rent: Number
    never: Number | None
    tolerance: Number | None
    days: Number | None
    random: bool
    margin: Number | None
    samples: Number
    max_samples: Number
    seed: Number


class AuditKeywords(_Shared, total=False):
    buy_day: Number | None
    probabilities: Chances
    hazard: Chances | Callable[[int], Answer]
    by_count: Callable[[int, int], Answer]
    by_history: Callable[[tuple[int, ...]], Answer]
    stepper: Callable[[], Step]
    sampler: Callable[[Random], Answer | None]
    total_cost: Callable[[int], Answer]
    policy: PolicyLike
    buy_time: Times
    time_sampler: Callable[[Random], Answer | None]
    time_cdf: Callable[[float], Answer]
    objective: ObjectiveName
    season: Season | None
    tail: Number | None


class PredictionKeywords(_Shared, total=False):
    buy_day: Callable[[Any], Answer | None]
    probabilities: Callable[[Any], Chances]
    hazard: Callable[[Any], Chances] | Callable[[Any, int], Answer]
    by_count: Callable[[Any, int, int], Answer]
    by_history: Callable[[Any, tuple[int, ...]], Answer]
    stepper: Callable[[Any], Step]
    sampler: Callable[[Any, Random], Answer | None]
    total_cost: Callable[[Any, int], Answer]
    policy: Callable[[Any], PolicyLike]
    buy_time: Callable[[Any], Times]
    time_sampler: Callable[[Any, Random], Answer | None]
    time_cdf: Callable[[Any, float], Answer]
    predictions: Iterable[Any] | None
    means: Means | None
    objective: VariantObjective
