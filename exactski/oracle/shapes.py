"""The shapes in which people write a rule, and what reads each."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from exactski.oracle import readers
from exactski.oracle.cells import is_bool
from exactski.oracle.clocks import DAYS, REAL_TIME, Clock
from exactski.oracle.costs import ask_costs
from exactski.oracle.finding import Subject
from exactski.oracle.generators import HOW_TO_DECLARE, DrawGuard
from exactski.oracle.sampled_costs import RandomCosts
from exactski.oracle.setting import DEFAULT_SAMPLING, Setting
from exactski.oracle.times import ask_distribution
from exactski.support.errors import InputError, quoted

Reader = Callable[[Setting, Any], Subject]


def _call(function: Any, prediction: Any) -> Any:
    return function(prediction)


def _call_or_bind(function: Any, prediction: Any) -> Any:
    """A hazard with a prediction is f(prediction, day), or f(prediction) that gives a table."""
    return function(prediction) if readers.takes_one_argument(function) else partial(function, prediction)


class Shape(NamedTuple):
    """How one keyword's value is read.

    `read_random` is for code that tosses its own coins. `tell` takes the user's function of a prediction, and
    one prediction, to a value of this shape. `is_slow` shapes are measured with many thousands of calls.
    """

    read: Reader
    tell: Callable[[Any, Any], Any] = _call
    read_random: Reader | None = None
    clock: Clock = DAYS
    is_slow: bool = False


SHAPES = {
    "buy_day": Shape(readers.buy_day),
    "probabilities": Shape(readers.probabilities),
    "hazard": Shape(readers.hazard, _call_or_bind),
    "by_count": Shape(readers.by_count, partial),
    "by_history": Shape(readers.by_history, partial),
    "stepper": Shape(readers.stepper, partial, readers.random_stepper),
    "total_cost": Shape(ask_costs, partial, RandomCosts),
    "sampler": Shape(readers.sampler, partial, readers.sampler, is_slow=True),
    "policy": Shape(readers.policy),
    "buy_time": Shape(readers.buy_time, clock=REAL_TIME),
    "time_sampler": Shape(readers.time_sampler, partial, readers.time_sampler, REAL_TIME, is_slow=True),
    "time_cdf": Shape(ask_distribution, partial, clock=REAL_TIME, is_slow=True),
}

_FUNCTIONS = ("by_count", "by_history", "stepper", "total_cost", "sampler", "time_sampler", "time_cdf")
_NAMING_NEVER = ("buy_day", "probabilities", "sampler", "buy_time", "time_sampler")


class Code(NamedTuple):
    """The one shape that was passed."""

    name: str
    given: Any
    shape: Shape


def chosen(passed: Mapping[str, Any], random: bool) -> Code:
    if len(passed) != 1:
        raise InputError(f"pass your rule as exactly one of {', '.join(SHAPES)}")
    ((name, given),) = passed.items()
    shape = SHAPES[name]
    if name in _FUNCTIONS and not callable(given):
        raise InputError(f"{name} must be a function, not {quoted(given)}")
    if not is_bool(random):
        raise InputError(f"random must be True or False, not {quoted(random)}")
    if not random and shape.read is not shape.read_random:
        guard = DrawGuard(name)
        # A shape that only binds the prediction runs none of the user's code until it is read.
        tell = shape.tell if shape.tell is partial else partial(guard.run, shape.tell)
        return Code(name, given, shape._replace(read=partial(_read_exactly, name, guard, shape.read), tell=tell))
    if shape.read_random is None:
        raise InputError(f"{name} is taken as it is, not sampled; pass random code as sampler, stepper or total_cost")
    return Code(name, given, shape._replace(read=partial(_read_sampled, name, shape.read_random), is_slow=True))


def _read_exactly(name: str, guard: DrawGuard, read: Reader, setting: Setting, given: Any) -> Subject:
    _refuse_unused_options(name, setting, sampled=False)
    if callable(given) or name == "policy":
        return guard.run(read, setting, given)
    return read(setting, given)


def _read_sampled(name: str, read: Reader, setting: Setting, given: Any) -> Subject:
    _refuse_unused_options(name, setting, sampled=True)
    return read(setting, given)


def _refuse_unused_options(name: str, setting: Setting, sampled: bool) -> None:
    if not sampled and setting.sampling != DEFAULT_SAMPLING:
        raise InputError(
            f"seed, samples and max_samples are for sampled code, which this {name} is not; leave them out"
        )
    if not sampled and name != "time_cdf" and setting.margin is not None:
        raise InputError(f"margin is for sampled code and time_cdf; leave it out for this {name}, or pass tolerance")
    if name == "total_cost" and setting.sampling.first != min(DEFAULT_SAMPLING.first, setting.sampling.most):
        raise InputError("total_cost is sampled as often as each length needs; leave out samples, or pass max_samples")
    if name == "total_cost" and setting.buys != "before-rent":
        raise InputError("total_cost already counts whatever the day of buying costs; leave out buys")
    takers = {"last": ("probabilities",), "rest": ("probabilities", "buy_time")}.get(str(setting.never), _NAMING_NEVER)
    if setting.never != math.inf and name not in takers:
        raise InputError(f"never={setting.never!r} is for {', '.join(takers)}; leave it out for {name}")


def require_repeatable(name: str, subject: Subject, again: Callable[[], Subject], repeats: int) -> None:
    """Code with a generator of its own shows that it tosses coins only by changing its answers."""
    if any(again().answers() != subject.answers() for _ in range(repeats)):
        raise InputError(f"{name} gave different answers on repeated runs; {HOW_TO_DECLARE}")
