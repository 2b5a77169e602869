"""Reads users' numbers as gmpy2 rationals, with nothing rounded."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any, cast

from gmpy2 import mpq, mpz

from exactski.support.errors import InputError, quoted, within

type Exact = int | mpz | mpq
"""An exact value inside the library."""

MAX_DIGITS = 100_000
MAX_COUNT = 10**17

_FRACTION = re.compile(r"([+-]?\d+)\s*/\s*(\d+)", re.ASCII)
_DECIMAL = re.compile(r"([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?", re.ASCII)


class StandIn(ABC):
    """A value that takes a rational's place in a computation, such as a function of B. The readers pass it through."""

    @abstractmethod
    def whole_part(self) -> int:
        """The floor of the lowest values that it stands for."""


def rational(value: Any, name: str, longest: int = 2 * MAX_DIGITS) -> mpq:
    """The exact value of a number or its text. A float must be exactly what it prints."""
    if type(value) is int:
        return mpq(value)
    if isinstance(value, mpq | StandIn):
        return cast(mpq, value)
    if isinstance(value, str | Decimal):
        text = str(value).strip()
        within(len(text), longest, f"the length of {name}", "use fewer digits")
        return _parse(text, name)
    if is_float(value):
        printed = _parse(str(value), name)
        if printed != float_value(value, name):
            simple = Fraction(str(value)).limit_denominator(1000)
            meant = simple if len(str(value)) > 12 and float(simple) == value else str(value)
            raise InputError(f'{name} = {value!s} is a float, so not exactly {meant}; pass "{meant}"')
        return printed
    # numpy counts a duration as an integer, in whatever unit it happens to have.
    if type(value).__name__ == "timedelta64":
        raise InputError(f'{name} is a duration, {value}; divide it by your unit, such as np.timedelta64(1, "D")')
    if isinstance(value, bool) or not hasattr(value, "denominator"):
        raise InputError(f'{name} must be a rational number such as 3, "9/2" or "4.5", not {quoted(value)}')
    return mpq(int(value.numerator), int(value.denominator))


def integer(value: Any, name: str, least: int, most: int = MAX_COUNT) -> int:
    number = rational(value, name)
    if number.denominator != 1 or number < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {quoted(str(number))}")
    within(int(number), most, name, "use a smaller value")
    return int(number)


def positive(value: Any, name: str) -> mpq:
    number = rational(value, name)
    if number <= 0:
        raise InputError(f"{name} must be greater than 0, not {quoted(str(number))}")
    return number


def probability(value: Any, name: str) -> mpq:
    number = rational(value, name)
    if not 0 <= number <= 1:
        raise InputError(f"{name} must lie between 0 and 1, not {quoted(str(number))}")
    return number


def distribution(values: Iterable[Any], name: str) -> list[mpq]:
    chances = [probability(value, f"a probability in {name}") for value in values]
    if sum(chances) != 1:
        raise InputError(f"the probabilities in {name} sum to {quoted(str(sum(chances)))}; make them sum to 1")
    return chances


def tolerance(value: Any, name: str) -> mpq:
    """A tolerance is no part of a result, so the float 1e-9 may stand for the text "1e-9"."""
    return probability(str(value) if is_float(value) else value, name)


def is_infinite(value: Any) -> bool:
    if hasattr(value, "denominator"):
        return False
    return str(value).strip().lower().lstrip("+") in ("inf", "infinity", "oo", "∞")


def is_float(value: Any) -> bool:
    """Python's, numpy's, gmpy2's and sympy's binary floats."""
    if isinstance(value, Decimal) or hasattr(value, "denominator"):
        return False
    return hasattr(value, "as_integer_ratio") or hasattr(value, "_mpf_")


def float_value(value: Any, name: str) -> mpq:
    """The value that a float really holds."""
    if not hasattr(value, "as_integer_ratio"):
        negative, mantissa, exponent, _ = value._mpf_
        return mpq(-int(mantissa) if negative else int(mantissa)) * mpq(2) ** int(exponent)
    try:
        top, bottom = value.as_integer_ratio()
        return mpq(top, bottom)
    except ValueError, OverflowError:
        raise InputError(f"{name} must be a finite number, not {value}") from None


def _parse(text: str, name: str) -> mpq:
    if match := _FRACTION.fullmatch(text):
        if not mpz(match[2]):
            raise InputError(f"{name} = {quoted(text)} divides by zero; use a positive denominator")
        return mpq(mpz(match[1]), mpz(match[2]))
    if match := _DECIMAL.fullmatch(text):
        sign, whole, decimals, exponent = match.groups("")
        power = mpz(exponent or 0)
        within(abs(power), MAX_DIGITS, f"the exponent of {name}", "use a smaller one")
        return mpz(sign + whole + decimals) * mpq(10) ** int(power - len(decimals))
    fix = "write a decimal point, not a comma" if "," in text else "write it like 3, 9/2, 4.5 or 1e3"
    raise InputError(f"{name} = {quoted(text)} is not a finite number; {fix}")
