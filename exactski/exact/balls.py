"""FLINT's ball arithmetic: each value comes with a radius that is sure to hold the true one."""

import math
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any

from flint import arb, ctx
from gmpy2 import mpq

from exactski.exact.polynomials import to_flint
from exactski.exact.read import Exact

_ONE_AT_A_TIME = RLock()
_MAX_EXPONENT = 10**6


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """FLINT has one precision for the whole process, so threads take turns."""
    with _ONE_AT_A_TIME, ctx.workprec(bits):
        yield


def ball(value: Exact) -> arb:
    return arb(to_flint(value))


def lower_end(value: arb) -> mpq:
    mantissa, exponent = value.lower().man_exp()
    return int(mantissa) * mpq(2) ** int(exponent)


def upper_end(value: arb) -> mpq:
    return -lower_end(-value)


def bits_of(value: Exact) -> int:
    """About |log2| of a positive value."""
    return abs(value.numerator.bit_length() - value.denominator.bit_length()) + 1


class Undecided(ArithmeticError):
    """The balls are too wide to tell."""


def _arithmetic(operation: Callable[[arb, arb], arb]) -> Callable[[Ball, Real], Ball]:
    return lambda left, right: Ball(operation(left.enclosure, Ball.around(right).enclosure))


def _comparison(relation: Callable[[arb, arb], bool], denial: Callable[[arb, arb], bool]) -> Callable[..., bool]:
    def decide(left: Ball, right: Real) -> bool:
        sides = left.enclosure, Ball.around(right).enclosure
        if relation(*sides):
            return True
        if denial(*sides):
            return False
        raise Undecided("two numbers are too close to compare")

    return decide


class Ball:
    """A real number that mixes with rationals. A comparison is right, or else raises Undecided.

    The caller's `precision` sets how often it raises, and never what it answers.
    """

    __slots__ = ("enclosure",)

    def __init__(self, enclosure: arb) -> None:
        if not enclosure.is_finite():
            raise Undecided("a number may be undefined")
        self.enclosure = enclosure

    @staticmethod
    def around(value: Real) -> Ball:
        if isinstance(value, Ball):
            return value
        return Ball(arb(int(value.numerator)) / int(value.denominator))

    __add__ = __radd__ = _arithmetic(operator.add)
    __sub__ = _arithmetic(operator.sub)
    __rsub__ = _arithmetic(lambda right, left: left - right)
    __pow__ = _arithmetic(operator.pow)
    least = _arithmetic(lambda left, right: left.min(right))
    greatest = _arithmetic(lambda left, right: left.max(right))
    __lt__ = _comparison(operator.lt, operator.ge)
    __le__ = _comparison(operator.le, operator.gt)
    __gt__ = _comparison(operator.gt, operator.le)
    __ge__ = _comparison(operator.ge, operator.lt)
    __eq__: Any = _comparison(operator.eq, operator.ne)
    __ne__: Any = _comparison(operator.ne, operator.eq)
    __hash__ = object.__hash__

    def __mul__(self, other: Real) -> Real:
        if not isinstance(other, Ball) and not other:
            return mpq(0)
        return Ball(self.enclosure * Ball.around(other).enclosure)

    __rmul__ = __mul__

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __abs__(self) -> Ball:
        return Ball(abs(self.enclosure))

    def __floor__(self) -> int:
        low, high = (int(math.floor(end)) for end in self.ends())  # noqa: RUF046 (gmpy2 returns mpz)
        if low != high:
            raise Undecided("a number is too close to a whole one to round")
        return low

    def __ceil__(self) -> int:
        return -math.floor(Ball(-self.enclosure))

    def ends(self) -> tuple[mpq, mpq]:
        if any(abs(int(end.man_exp()[1])) > _MAX_EXPONENT for end in (self.enclosure.lower(), self.enclosure.upper())):
            raise Undecided("a number is too long to write out")
        return lower_end(self.enclosure), upper_end(self.enclosure)


type Real = Ball | Exact


def rational_below(value: Ball | mpq) -> mpq:
    """The value itself if it is exact, and otherwise a rational just under it."""
    return value.ends()[0] if isinstance(value, Ball) else value
