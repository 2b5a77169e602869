"""Decimals with a fixed number of places."""

from gmpy2 import mpq, mpz

MAX_ROUNDED_DIGITS = 1000


def places_for(value: mpq, digits: int) -> int:
    """The places that show this many significant digits of the value."""
    if not value:
        return digits - 1
    power = value.numerator.num_digits() - value.denominator.num_digits() + 1
    while abs(value) < mpq(10) ** power:
        power -= 1
    return max(0, digits - 1 - power)


def rounded(value: mpq, places: int) -> mpq:
    """To the nearest, and a tie to an even last digit."""
    return mpq(round(value * mpz(10) ** places), mpz(10) ** places)


def with_places(value: mpq, places: int) -> str:
    """For a value that is not negative."""
    digits = str(round(value * mpz(10) ** places)).zfill(places + 1)
    return f"{digits[:-places]}.{digits[-places:]}" if places else digits
