"""Quotients of polynomials in several variables."""

from dataclasses import dataclass

from flint import fmpq_mpoly


@dataclass(frozen=True)
class Quotient:
    """In lowest terms, with a bottom whose leading coefficient is 1, so equal quotients compare equal."""

    top: fmpq_mpoly
    bottom: fmpq_mpoly

    def __add__(self, other: Quotient) -> Quotient:
        if self.bottom == other.bottom:
            return reduced(self.top + other.top, self.bottom)
        return reduced(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __sub__(self, other: Quotient) -> Quotient:
        return self + -other

    def __neg__(self) -> Quotient:
        return Quotient(-self.top, self.bottom)

    def __mul__(self, other: Quotient) -> Quotient:
        return reduced(self.top * other.top, self.bottom * other.bottom)

    def __pow__(self, exponent: int) -> Quotient:
        if exponent < 0:
            return reduced(self.bottom**-exponent, self.top**-exponent)
        return Quotient(self.top**exponent, self.bottom**exponent)


def reduced(top: fmpq_mpoly, bottom: fmpq_mpoly) -> Quotient:
    if bottom.is_one():
        return Quotient(top, bottom)
    common = top.gcd(bottom) * bottom.leading_coefficient()
    return Quotient(top / common, bottom / common)
