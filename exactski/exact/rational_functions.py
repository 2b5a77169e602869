"""Rational functions on an open interval, as a number type: code run on one covers every real point."""

import math
from functools import total_ordering
from typing import NamedTuple, cast

from flint import fmpq_poly
from gmpy2 import mpq

from exactski.exact.polynomials import X, from_flint, has_root, negative_point, polynomial, value_at
from exactski.exact.read import StandIn

type Operand = "Function | mpq | int"


class Interval(NamedTuple):
    """An upper end of None is infinity. Only the points where all of `positive` are positive count.

    With `pointwise`, a comparison must go the same way at every rational point, even where its sides only touch.
    """

    low: mpq
    high: mpq | None
    positive: tuple[fmpq_poly, ...] = ()
    pointwise: bool = False


class SignChanges(ArithmeticError):
    """A comparison or a division that does not go one way on the whole interval, as `factor` changes sign."""

    def __init__(self, poly: fmpq_poly, low: mpq, high: mpq) -> None:
        super().__init__(f"{poly} has a root between {low} and {high}")
        self.factor = next(factor for factor, _ in poly.factor()[1] if has_root(factor, low, high))


class Unbounded(ArithmeticError):
    """A floor or a ceiling that takes infinitely many values on the interval."""


@total_ordering
class Function(StandIn):
    """top/bottom with no pole in the interval.

    Two functions are ordered when their difference never changes sign. It may touch zero, so a strict
    comparison holds at all but finitely many points, and a weak one, a minimum or a maximum holds at all.
    """

    def __init__(self, top: fmpq_poly, bottom: fmpq_poly, interval: Interval) -> None:
        common = top.gcd(bottom) * bottom.leading_coefficient()
        self.top, self.bottom, self.interval = top // common, bottom // common, interval

    @classmethod
    def variable(cls, low: mpq | int, high: mpq | int | None, pointwise: bool = False) -> Function:
        return cls(X, polynomial([mpq(1)]), Interval(mpq(low), None if high is None else mpq(high), (), pointwise))

    def where_positive(self, poly: fmpq_poly) -> Function:
        return Function(self.top, self.bottom, self.interval._replace(positive=(*self.interval.positive, poly)))

    def whole_part(self) -> int:
        """The floor of the interval's lowest points."""
        return int(self.interval.low // 1)

    def _lifted(self, value: Operand) -> Function:
        if isinstance(value, Function):
            return value
        if not hasattr(value, "denominator"):
            raise TypeError(f"{value!r} is not a rational number")
        return Function(polynomial([cast(mpq, value)]), polynomial([mpq(1)]), self.interval)

    def __repr__(self) -> str:
        low, high = self.interval.low, self.interval.high
        return f"({self.top})/({self.bottom}) on ({low}, {'inf' if high is None else high})"

    def __add__(self, operand: Operand) -> Function:
        other = self._lifted(operand)
        return Function(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom, self.interval)

    def __mul__(self, operand: Operand) -> Function:
        other = self._lifted(operand)
        return Function(self.top * other.top, self.bottom * other.bottom, self.interval)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Function:
        return Function(-self.top, self.bottom, self.interval)

    def __abs__(self) -> Function:
        return -self if self < 0 else self

    def __sub__(self, other: Operand) -> Function:
        return self + -other

    def __rsub__(self, other: Operand) -> Function:
        return -self + other

    def __truediv__(self, other: Operand) -> Function:
        return self * self._lifted(other) ** -1

    def __rtruediv__(self, other: Operand) -> Function:
        return self**-1 * other

    def __pow__(self, exponent: int) -> Function:
        if exponent >= 0:
            return Function(self.top**exponent, self.bottom**exponent, self.interval)
        if not self.top:
            raise ZeroDivisionError(f"division by {self}")
        if has_root(top := self._unknown(self.top), *self._ends()):
            raise SignChanges(top, *self._ends())
        return Function(self.bottom**-exponent, self.top**-exponent, self.interval)

    def __floor__(self) -> int:
        if self.interval.high is None and self.top.degree() > self.bottom.degree():
            raise Unbounded(f"{self} has no bound")
        middle = sum(self._ends(), mpq(0)) / 2
        whole = int(value_at(self.top, middle) // value_at(self.bottom, middle))
        # The middle may lie outside the points that count. These comparisons raise SignChanges at a step.
        while self < whole:
            whole -= 1
        while self >= whole + 1:
            whole += 1
        return whole

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __bool__(self) -> bool:
        if self.top and self.interval.pointwise:
            low, high = self._ends()
            for factor, _ in self.top.factor()[1]:
                if factor.degree() == 1 and has_root(factor, low, high):
                    raise SignChanges(factor, low, high)
        return bool(self.top)

    def __eq__(self, other: object) -> bool:
        return not self - cast(Operand, other)

    def __lt__(self, other: Operand) -> bool:
        return (self - other).sign() < 0

    def sign(self) -> int:
        if not self:
            return 0
        (low, high), top = self._ends(), self._unknown(self.top)
        below = 1 if value_at(self._unknown(self.bottom), (low + high) / 2) > 0 else -1
        guess = 1 if value_at(top, (low + high) / 2) > 0 else -1
        for sign in (guess, -guess):
            if negative_point(sign * top, low, high) is None:
                return sign * below
        raise SignChanges(top, low, high)

    def _unknown(self, poly: fmpq_poly) -> fmpq_poly:
        """Without the factors that are known to be positive."""
        for factor in self.interval.positive:
            while not poly % factor:
                poly //= factor
        return poly

    def _ends(self) -> tuple[mpq, mpq]:
        low, high = self.interval.low, self.interval.high
        if high is None:
            # Cauchy's bound: no root lies beyond it.
            sizes = [abs(from_flint(value)) for value in self.top.coeffs()] or [mpq(1)]
            high = abs(low) + 2 + max(sizes) / sizes[-1]
        return low, high


type Price = mpq | Function
"""One price, or all those in an open interval."""


def real_prices(last: int, pointwise: bool = False) -> list[Price]:
    """Every real price, as finitely many: (0, 1), 1, (1, 2), ..., last, (last, ∞)."""
    prices: list[Price] = []
    for whole in range(last):
        prices += [Function.variable(whole, whole + 1, pointwise), mpq(whole + 1)]
    return [*prices, Function.variable(last, None, pointwise)]
