"""Numbers that come out of other people's code, taken at their exact value."""

from decimal import Decimal
from typing import Any

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.errors import InputError, quoted
from exactski.exact.write import decimal
from exactski.model.policy import ONE, ZERO

DOUBLE_TOLERANCE = mpq(1, 10**9)
SINGLE_TOLERANCE = mpq(1, 10**5)
MOST_ROUNDING = mpq(1, 1000)


class Cells:
    """Reads numbers, and learns from their kind how much rounding to allow for."""

    def __init__(self, tolerance: Any = None) -> None:
        self.chosen = None if tolerance is None else read.tolerance(tolerance, "tolerance")
        self.rounding = ZERO
        self.repairs: set[str] = set()

    @property
    def tolerance(self) -> mpq:
        return self.rounding if self.chosen is None else self.chosen

    def number(self, value: Any, name: str) -> mpq:
        if read.is_float(value):
            single = getattr(value, "itemsize", 8) <= 4
            self.rounding = max(self.rounding, SINGLE_TOLERANCE if single else DOUBLE_TOLERANCE)
            return read.float_value(value, name)
        if isinstance(value, Decimal) or (isinstance(value, str) and set(value) & set(".eE")):
            self.rounding = max(self.rounding, DOUBLE_TOLERANCE)
        return read.rational(int(value) if is_bool(value) else value, name)

    def probability(self, value: Any, name: str, steps: int = 1) -> mpq:
        """`steps` is how many days of rounding may have piled up in a conditional chance near 1."""
        chance = self.number(value, name)
        if self.rounding and chance != 1 and abs(chance - 1) <= min(self.tolerance * steps, MOST_ROUNDING):
            self.repairs.add("a chance within rounding of 1 was taken as 1")
            return ONE
        if chance < 0 and self.is_noise(chance):
            self.repairs.add("a chance within rounding of 0 was taken as 0")
            return ZERO
        if not 0 <= chance <= 1:
            raise InputError(f"{name} is {decimal(chance)}; a probability must lie between 0 and 1")
        return chance

    def is_noise(self, value: mpq) -> bool:
        """As small as what is left over when floats that should cancel are subtracted."""
        return bool(abs(value) <= self.tolerance / (100 if self.rounding == SINGLE_TOLERANCE else 10**5))


def is_bool(value: Any) -> bool:
    """Python's or numpy's."""
    return type(value).__name__ in ("bool", "bool_")


def decision(value: Any) -> bool:
    if not is_bool(value) and not (hasattr(value, "denominator") and value in (0, 1)):
        raise InputError(f"a step returned {quoted(value)}; it must return True to buy and False to rent")
    return bool(value)
