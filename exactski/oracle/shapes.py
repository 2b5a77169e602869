"""The shapes in which people write a rule, and what reads each."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from exactski.exact.errors import InputError, quoted
from exactski.oracle import readers
from exactski.oracle.clocks import DAYS, REAL_TIME, Clock
from exactski.oracle.costs import ask_costs
from exactski.oracle.finding import Subject
from exactski.oracle.generators import global_states
from exactski.oracle.sampled_costs import RandomCosts
from exactski.oracle.setting import Setting
from exactski.oracle.times import ask_distribution

Reader = Callable[[Setting, Any], Subject]


def _call(function: Any, prediction: Any) -> Any:
    return function(prediction)


def _call_or_bind(function: Any, prediction: Any) -> Any:
    """A hazard with a prediction is f(prediction, day), or f(prediction) that gives a table."""
    try:
        inspect.signature(function).bind(prediction)
    except TypeError:
        return partial(function, prediction)
    return function(prediction)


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
    if not random:
        return Code(name, given, shape)
    if shape.read_random is None:
        raise InputError(f"{name} is taken as it is, not sampled; pass random code as sampler, stepper or total_cost")
    return Code(name, given, shape._replace(read=shape.read_random, is_slow=True))


def require_repeatable(name: str, subject: Subject, again: Callable[[], Subject], repeats: int) -> None:
    """One run of code that tosses its own coins says nothing of the next."""

    before = global_states()
    differs = any(again().answers() != subject.answers() for _ in range(repeats))
    # Another thread may have drawn from a global generator meanwhile, but hardly in each of three more runs.
    if differs or (repeats and global_states() != before and all(_draws(again) for _ in range(3))):
        raise InputError(
            f"{name} draws random numbers, or gave different answers on repeated runs; "
            "give its chances, or have it sampled: as sampler, or as stepper or total_cost with random=True"
        )


def _draws(run: Callable[[], object]) -> bool:
    before = global_states()
    run()
    return global_states() != before
