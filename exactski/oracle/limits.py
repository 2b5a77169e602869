"""Bounds on a ratio, and the limit that they are judged against: an optimum, or a bound that the caller claims."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, SupportsFloat

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.argument_types import Number
from exactski.exact.write import brief, decimal, round_down
from exactski.model.policy import ZERO
from exactski.oracle.precision import SINGLE, precision_of
from exactski.support.errors import InputError, quoted

type Bound = Number | SupportsFloat
"""A claimed ratio. It may be a float, or an irrational number from sympy."""

type Ratio = mpq | float
"""The only float is math.inf."""

IRRATIONAL_DIGITS = 40  # Of a number that is not rational.


class RatioBounds(NamedTuple):
    """The ratio is known to lie from `low` to `high`."""

    low: Ratio
    high: Ratio


@dataclass(frozen=True)
class Limit:
    """A number between `low` and `high`. `compute` gives it exactly; with none, it is shown as `low`.

    An optimum may have millions of digits (about `bits` bits), so it is computed only for a near tie, or when read.
    """

    low: mpq
    high: mpq
    compute: Callable[[], mpq] | None = field(default=None, compare=False)
    bits: int = 0

    def exact(self) -> mpq:
        return self.compute() if self.compute else self.low

    def admits(self, ratio: Ratio, slack: mpq = ZERO) -> bool:
        """Whether the ratio is at most the limit times 1 + slack."""
        if isinstance(ratio, float) or ratio > self.high * (1 + slack):
            return False
        return ratio <= self.low * (1 + slack) or ratio <= self.exact() * (1 + slack)

    def decide(self, bounds: RatioBounds, tolerance: mpq, margin: mpq) -> bool | None:
        """False if the ratio is above the limit, True if it is at most `margin` above, and None if neither is known."""
        may_be_within = self.compute is None and exactly(self.high).admits(bounds.low, tolerance)
        if not may_be_within and not self.admits(bounds.low, tolerance):
            return False
        return True if self.admits(bounds.high, tolerance + margin) else None


def exactly(value: mpq) -> Limit:
    return Limit(value, value)


def irrational(just_below: mpq) -> Limit:
    """The limit for an irrational number, from a rational one that is below it by less than its last digit."""
    low = round_down(just_below, IRRATIONAL_DIGITS)
    return Limit(low, low + mpq(2, 10**IRRATIONAL_DIGITS))


def read_limit(value: Any, name: str) -> Limit:
    """A claimed bound. A float may be a little below what it stands for, and a sympy number may be irrational."""
    if read.is_float(value):
        held = read.float_value(value, name)
        if held == read.rational(str(value), name):
            return exactly(held)
        return exactly(held * (1 + mpq(1, 10**6 if precision_of(value) == SINGLE else 10**14)))
    if hasattr(value, "evalf") and not hasattr(value, "denominator"):
        digits = value.evalf(2 * IRRATIONAL_DIGITS)
        if not digits.is_Float:
            raise InputError(f"{name} must be a real number, not {quoted(value)}")
        return irrational(read.float_value(digits, name) - mpq(1, 10 ** (IRRATIONAL_DIGITS + 10)))
    return exactly(read.rational(value, name))


def shown(value: mpq) -> str:
    """A number for a report, in ASCII, which every terminal can print."""
    return brief(value).replace("≈", "about")


def simply(value: mpq) -> str:
    """For a bound or a time: if it came from a float, nobody typed its long fraction."""
    return str(value) if value.denominator < 10**4 else decimal(value, 12)
