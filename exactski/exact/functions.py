"""Rational functions on an open interval, as a number type: code run on one covers every real point."""

from collections.abc import Callable
from functools import total_ordering
from typing import Any

from gmpy2 import mpq

from exactski.exact.polynomials import Polynomial, X, from_flint, has_root, negative_point, polynomial, value_at
from exactski.exact.read import Num

Interval = tuple[Num, Num | None]


class Undecided(ArithmeticError):
    """A comparison or a division that does not go one way on the whole interval."""


def _binary(operation: Callable[["Function", "Function"], Any]) -> Callable[["Function", Num], Any]:
    def lifted(self: "Function", other: Num) -> Any:
        return operation(self, other if isinstance(other, Function) else self.constant(other))

    return lifted


@total_ordering
class Function:
    """top/bottom with no pole in the interval; an upper end of None is infinity.

    Two functions are ordered when their difference never changes sign. It may touch zero, so a strict
    comparison holds at all but finitely many points, and a weak one, a minimum or a maximum holds at all.
    """

    def __init__(self, top: Polynomial, bottom: Polynomial, interval: Interval) -> None:
        common = top.gcd(bottom) * bottom.leading_coefficient()
        self.top, self.bottom, self.interval = top // common, bottom // common, interval

    @classmethod
    def variable(cls, low: Num, high: Num | None) -> "Function":
        return cls(X, polynomial([1]), (low, high))

    def constant(self, value: Num) -> "Function":
        return Function(polynomial([value]), polynomial([1]), self.interval)

    def __repr__(self) -> str:
        low, high = self.interval
        return f"({self.top})/({self.bottom}) on ({low}, {'inf' if high is None else high})"

    @_binary
    def __add__(self, other: "Function") -> "Function":
        return Function(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom, self.interval)

    @_binary
    def __mul__(self, other: "Function") -> "Function":
        return Function(self.top * other.top, self.bottom * other.bottom, self.interval)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Function":
        return Function(-self.top, self.bottom, self.interval)

    def __sub__(self, other: Num) -> Any:
        return self + -other

    def __rsub__(self, other: Num) -> Any:
        return -self + other

    @_binary
    def __truediv__(self, other: "Function") -> Any:
        return self * other**-1

    def __rtruediv__(self, other: Num) -> Any:
        return self**-1 * other

    def __pow__(self, exponent: int) -> "Function":
        if exponent >= 0:
            return Function(self.top**exponent, self.bottom**exponent, self.interval)
        if has_root(self.top, *self._ends()):
            raise Undecided(f"division by {self}, which has a root there")
        return Function(self.bottom**-exponent, self.top**-exponent, self.interval)

    def __bool__(self) -> bool:
        return bool(self.top)

    def __eq__(self, other: object) -> bool:
        return not self - other

    def __lt__(self, other: Num) -> bool:
        return bool((self - other).sign() < 0)

    def sign(self) -> int:
        if not self:
            return 0
        low, high = self._ends()
        below = 1 if value_at(self.bottom, mpq(low + high) / 2) > 0 else -1
        guess = 1 if value_at(self.top, mpq(low + high) / 2) > 0 else -1
        for sign in (guess, -guess):
            if negative_point(sign * self.top, low, high) is None:
                return sign * below
        raise Undecided(f"{self} changes sign")

    def _ends(self) -> tuple[Num, Num]:
        low, high = self.interval
        if high is None:
            # Cauchy's bound: no root lies beyond it.
            sizes = [abs(from_flint(value)) for value in self.top.coeffs()] or [1]
            high = abs(low) + 2 + max(sizes) / sizes[-1]
        return low, high
