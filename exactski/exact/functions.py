"""Rational functions on an open interval, as a number type: code run on one covers every real point."""

from collections.abc import Callable
from functools import total_ordering
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactski.exact.polynomials import Polynomial, X, from_flint, has_root, negative_point, polynomial, value_at


class Interval(NamedTuple):
    """An upper end of None is infinity. Only the points where all of `positive` are positive count."""

    low: mpq
    high: mpq | None
    positive: tuple[Polynomial, ...] = ()


class Undecided(ArithmeticError):
    """A comparison or a division that does not go one way on the whole interval, as `factor` changes sign."""

    def __init__(self, poly: Polynomial, low: mpq, high: mpq) -> None:
        super().__init__(f"{poly} has a root between {low} and {high}")
        self.factor = next(factor for factor, _ in poly.factor()[1] if has_root(factor, low, high))


def _binary(operation: Callable[["Function", "Function"], Any]) -> Callable[["Function", mpq], Any]:
    def lifted(self: "Function", other: mpq) -> Any:
        return operation(self, other if isinstance(other, Function) else self.constant(other))

    return lifted


@total_ordering
class Function:
    """top/bottom with no pole in the interval.

    Two functions are ordered when their difference never changes sign. It may touch zero, so a strict
    comparison holds at all but finitely many points, and a weak one, a minimum or a maximum holds at all.
    """

    def __init__(self, top: Polynomial, bottom: Polynomial, interval: Interval) -> None:
        common = top.gcd(bottom) * bottom.leading_coefficient()
        self.top, self.bottom, self.interval = top // common, bottom // common, interval

    @classmethod
    def variable(cls, low: mpq, high: mpq | None) -> "Function":
        return cls(X, polynomial([1]), Interval(low, high))

    def where_positive(self, poly: Polynomial) -> "Function":
        return Function(self.top, self.bottom, self.interval._replace(positive=(*self.interval.positive, poly)))

    def constant(self, value: mpq) -> "Function":
        return Function(polynomial([value]), polynomial([1]), self.interval)

    def __repr__(self) -> str:
        low, high, _ = self.interval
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

    def __sub__(self, other: mpq) -> Any:
        return self + -other

    def __rsub__(self, other: mpq) -> Any:
        return -self + other

    @_binary
    def __truediv__(self, other: "Function") -> Any:
        return self * other**-1

    def __rtruediv__(self, other: mpq) -> Any:
        return self**-1 * other

    def __pow__(self, exponent: int) -> "Function":
        if exponent >= 0:
            return Function(self.top**exponent, self.bottom**exponent, self.interval)
        if not self:
            raise ZeroDivisionError(f"division by {self}")
        if has_root(top := self._unknown(self.top), *self._ends()):
            raise Undecided(top, *self._ends())
        return Function(self.bottom**-exponent, self.top**-exponent, self.interval)

    def __bool__(self) -> bool:
        return bool(self.top)

    def __eq__(self, other: object) -> bool:
        return not self - other

    def __lt__(self, other: mpq) -> bool:
        return bool((self - other).sign() < 0)

    def sign(self) -> int:
        if not self:
            return 0
        (low, high), top = self._ends(), self._unknown(self.top)
        below = 1 if value_at(self._unknown(self.bottom), mpq(low + high) / 2) > 0 else -1
        guess = 1 if value_at(top, mpq(low + high) / 2) > 0 else -1
        for sign in (guess, -guess):
            if negative_point(sign * top, low, high) is None:
                return sign * below
        raise Undecided(top, low, high)

    def _unknown(self, poly: Polynomial) -> Polynomial:
        """Without the factors that are known to be positive."""
        for factor in self.interval.positive:
            while not poly % factor:
                poly //= factor
        return poly

    def _ends(self) -> tuple[mpq, mpq]:
        low, high, _ = self.interval
        if high is None:
            # Cauchy's bound: no root lies beyond it.
            sizes = [abs(from_flint(value)) for value in self.top.coeffs()] or [1]
            high = abs(low) + 2 + max(sizes) / sizes[-1]
        return low, high
