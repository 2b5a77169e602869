"""The shapes in which people write a rule: the keywords of `audit`, what each takes, and what reads it."""

import math
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, NamedTuple

from exactski.exact.argument_types import Number
from exactski.oracle import readers
from exactski.oracle.clocks import DAYS, REAL_TIME, Clock
from exactski.oracle.cost_rules import ask_costs
from exactski.oracle.measurement import AuditedRule
from exactski.oracle.precision import Answer, is_bool
from exactski.oracle.random_generators import DrawGuard
from exactski.oracle.sampled_costs import random_costs
from exactski.oracle.setting import Setting
from exactski.oracle.statistics import DEFAULT_SAMPLING
from exactski.oracle.time_cdf import ask_distribution
from exactski.oracle.weather_rules import WeatherRule
from exactski.support.errors import InputError, quoted

ABSENT = sentinel("ABSENT")
"""The default of a keyword for which None is a value."""

type Chances = Collection[Answer] | Mapping[Any, Answer]
"""By position, or by day."""
type Times = Number | Mapping[Any, Answer] | None
"""One time, or the chance of each."""
type Step = Callable[[], object] | Callable[[bool], object]

type Reader = Callable[[Setting, Any], AuditedRule]


def _call(function: Any, prediction: Any) -> Any:
    return function(prediction)


def _call_or_bind(function: Any, prediction: Any) -> Any:
    """A hazard with a prediction is f(prediction, day), or f(prediction) that gives a table."""
    return function(prediction) if readers.takes_arguments(function, 1) else partial(function, prediction)


class Shape(NamedTuple):
    """How one keyword's value is read.

    Attributes:
        read, read_random: The readers for code that tosses no coins, and for code that does, where there is one.
        tell: Takes the user's function of a prediction, and one prediction, to a value of this shape. For a shape
            that is itself a function it is `partial`, which runs none of the user's code.
        names_never: Its answers are days or times, so the option `never` applies.
        on_a_grid: It is asked at thousands of times, and known between them only within a margin.
    """

    read: Reader | None
    read_random: Reader | None = None
    tell: Callable[[Any, Any], Any] = _call
    clock: Clock = DAYS
    names_never: bool = False
    on_a_grid: bool = False


SHAPES = {
    "buy_day": Shape(readers.buy_day, names_never=True),
    "probabilities": Shape(readers.probabilities, names_never=True),
    "hazard": Shape(readers.hazard, tell=_call_or_bind),
    "by_count": Shape(readers.by_count, tell=partial),
    "by_history": Shape(readers.by_history, tell=partial),
    "stepper": Shape(readers.stepper, readers.random_stepper, tell=partial),
    "total_cost": Shape(ask_costs, random_costs, tell=partial),
    "sampler": Shape(None, readers.sampler, tell=partial, names_never=True),
    "policy": Shape(readers.policy),
    "buy_time": Shape(readers.buy_time, clock=REAL_TIME, names_never=True),
    "time_sampler": Shape(None, readers.time_sampler, tell=partial, clock=REAL_TIME, names_never=True),
    "time_cdf": Shape(ask_distribution, tell=partial, clock=REAL_TIME, on_a_grid=True),
}


def shapes_passed(call: Callable[..., object], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a call's arguments that are shapes, and that were not left at their defaults."""
    defaults = call.__kwdefaults__ or {}
    return {name: arguments[name] for name in SHAPES if arguments[name] is not defaults[name]}


class Code:
    """The user's code: the one shape that was passed. Unless it is sampled, it may not draw random numbers."""

    def __init__(self, passed: Mapping[str, Any], random: bool) -> None:
        if len(passed) != 1:
            raise InputError(f"pass your rule as exactly one of {', '.join(SHAPES)}")
        ((name, given),) = passed.items()
        self.name, self.given, self.shape, self._guard = name, given, SHAPES[name], DrawGuard(name)
        if self.shape.tell is partial and not callable(given):
            raise InputError(f"{name} must be a function, not {quoted(given)}")
        if not is_bool(random):
            raise InputError(f"random must be True or False, not {quoted(random)}")
        self.sampled = bool(random) or self.shape.read is None
        reader = self.shape.read_random if self.sampled else self.shape.read
        if reader is None:
            raise InputError(
                f"{name} is taken as it is, not sampled; pass random code as sampler, stepper or total_cost"
            )
        self._reader = reader

    def read(self, setting: Setting) -> AuditedRule:
        return self._read(setting, self.given)

    def read_told(self, setting: Setting, prediction: Any) -> AuditedRule:
        """The rule that the code plays when it is told this prediction."""
        if self.shape.tell is partial:
            return self._read(setting, partial(self.given, prediction))
        return self._read(setting, self._guard.run(self.shape.tell, self.given, prediction))

    def _read(self, setting: Setting, given: Any) -> AuditedRule:
        self._refuse_unused_options(setting)
        if not self.sampled and (callable(given) or self.name == "policy"):
            return self._guard.run(self._reader, setting, given)
        return self._reader(setting, given)

    def measuring[Value](self, rule: AuditedRule, work: Callable[[], Value]) -> Value:
        """Does work that measures the rule. A policy that sees the weather may run the user's code meanwhile."""
        return self._guard.run(work) if isinstance(rule, WeatherRule) else work()

    def require_repeatable(self, rule: AuditedRule, again: Callable[[], AuditedRule], repeats: int) -> None:
        self._guard.require_repeatable(rule.answers, lambda: again().answers, repeats)

    def _refuse_unused_options(self, setting: Setting) -> None:
        name, sampled = self.name, self.sampled
        if not sampled and setting.sampling != DEFAULT_SAMPLING:
            raise InputError(
                f"seed, samples and max_samples are for sampled code, which this {name} is not; leave them out"
            )
        if not sampled and not self.shape.on_a_grid and setting.margin is not None:
            raise InputError(
                f"margin is for sampled code and time_cdf; leave it out for this {name}, or pass tolerance"
            )
        if name == "total_cost" and setting.sampling.first != min(DEFAULT_SAMPLING.first, setting.sampling.most):
            raise InputError(
                "total_cost is sampled as often as each length needs; leave out samples, or pass max_samples"
            )
        if name == "total_cost" and setting.buys != "before-rent":
            raise InputError("total_cost already counts whatever the day of buying costs; leave out buys")
        naming_never = tuple(each for each, shape in SHAPES.items() if shape.names_never)
        takers = {"last": ("probabilities",), "rest": ("probabilities", "buy_time")}.get(
            str(setting.never), naming_never
        )
        if setting.never != math.inf and name not in takers:
            raise InputError(f"never={setting.never!r} is for {', '.join(takers)}; leave it out for {name}")
