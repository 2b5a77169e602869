"""Exact values as users get them: Fractions of plain ints, and text of any length."""

import numbers
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import Any, NamedTuple, cast

from gmpy2 import mpq, mpz

from exactski.exact.read import Exact

type Printable = Exact | Fraction

_PRINTABLE_BITS = 14_000  # Just under the 4,300 digits that Python agrees to print.
_READABLE = 12


class _LowestTerms(NamedTuple):
    """Fraction copies a Rational without reducing it again, which is slow for long numbers."""

    numerator: int
    denominator: int


numbers.Rational.register(_LowestTerms)


class _LongFraction(Fraction):
    """A Fraction that prints past Python's limit on digits."""

    __slots__ = ()

    def __str__(self) -> str:
        return text(self)

    def __format__(self, spec: str) -> str:
        return super().__format__(spec) if spec else text(self)

    def __repr__(self) -> str:
        return f"Fraction({mpz(self.numerator)}, {mpz(self.denominator)})"

    def __mpq__(self) -> mpq:
        """gmpy2 knows a Fraction by the name of its class, and so would not know this one."""
        return mpq(self.numerator, self.denominator)


def fraction(value: Printable) -> Fraction:
    """Floats have no numerator, so one that strayed into a result fails here."""
    return already_reduced(int(value.numerator), int(value.denominator))


def already_reduced(numerator: int, denominator: int) -> Fraction:
    """The caller sees to it that they have no common factor."""
    terms = _LowestTerms(numerator, denominator)
    kind = _LongFraction if max(map(int.bit_length, terms)) > _PRINTABLE_BITS else Fraction
    return kind(cast(Any, terms))


def text(value: Printable) -> str:
    top, bottom = mpz(value.numerator), mpz(value.denominator)
    return str(top) if bottom == 1 else f"{top}/{bottom}"


def decimal(value: Printable, digits: int = 10) -> str:
    """Rounded to this many significant digits, for reading only."""
    top, bottom = mpz(value.numerator), mpz(value.denominator)
    shift = max(0, digits + 5 + bottom.num_digits() - top.num_digits())
    context = Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX)
    rounded = context.plus(Decimal(f"{top * mpz(10) ** shift // bottom}e-{shift}"))
    mantissa, mark, exponent = f"{rounded:g}".partition("e")
    if "." in mantissa:
        mantissa = mantissa.rstrip("0").rstrip(".")
    return mantissa + mark + exponent if top else "0"


def readable(value: Printable) -> str:
    """Exact, with a labelled decimal beside it when it is long."""
    exact = text(value)
    return f"{exact} (≈ {decimal(value)})" if len(exact) > _READABLE and "/" in exact else exact


def fixed(value: Printable) -> str:
    """Exact: in decimals where they end and a fraction would be long."""
    bottom = mpz(value.denominator)
    places = bottom.bit_length()
    if bottom < 1000 or mpz(10) ** places % bottom:
        return readable(value)
    digits = str(value.numerator * mpz(10) ** places // bottom).zfill(places + 1)
    return f"{digits[:-places]}.{digits[-places:].rstrip('0')}"


def brief(value: Printable) -> str:
    """For messages: a labelled decimal alone, where the exact value would not fit on the line."""
    bits = value.numerator.bit_length() + value.denominator.bit_length()
    return readable(value) if bits <= 160 else f"≈ {decimal(value)}"


def latex(value: Printable) -> str:
    top, _, bottom = text(value).lstrip("-").partition("/")
    return ("-" if value < 0 else "") + (rf"\frac{{{top}}}{{{bottom}}}" if bottom else top)


def round_down(value: Printable, digits: int) -> mpq:
    scale = mpz(10) ** digits
    return mpq(value.numerator * scale // value.denominator, scale)


def round_up(value: Printable, digits: int) -> mpq:
    return -round_down(-value, digits)
