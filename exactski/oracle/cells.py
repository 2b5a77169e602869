"""Numbers that come out of other people's code, and the rounding that their kind may carry."""

import math
from array import array
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.write import decimal
from exactski.model.policy import ONE, ZERO
from exactski.support.errors import InputError, quoted

NEAR_ONE = 0.9999
"""No chance below this is taken as 1, whatever its precision."""
_MOST_OVERSHOOT = mpq(1, 1000)
MOST_ROUNDING = mpq(1, 100)
"""Rounding that moves a ratio or a sum by a larger share has left too little of the rule to judge."""


class Precision(NamedTuple):
    """`unit` is the distance between numbers just below 1, and `tolerance` the slack that their ratio is given."""

    unit: mpq
    tolerance: mpq

    def drift(self, terms: int) -> mpq:
        """How far rounding can move a sum of this many chances."""
        return min(4 * (terms - 1) * self.unit, self.tolerance)

    def compounded(self, days: int) -> mpq:
        """The tolerance for chances computed as powers up to this one, which multiply the rounding of their base."""
        return max(self.tolerance, min(days * self.unit / 2, MOST_ROUNDING))


EXACT = Precision(ZERO, ZERO)
DOUBLE = Precision(mpq(1, 2**53), mpq(1, 10**9))
SINGLE = Precision(mpq(1, 2**24), mpq(1, 10**5))


def scalar(value: Any) -> Any:
    """An array of one element, as from `np.random.choice(n, 1)` or `np.where`, stands for that element."""
    return value.flat[0] if getattr(value, "size", 0) == 1 and hasattr(value, "flat") else value


def precision_of(value: Any) -> Precision:
    value = scalar(value)
    if isinstance(value, float | Decimal) or (isinstance(value, str) and set(value) & set(".eE")):
        return DOUBLE
    if not isinstance(value, int | mpq) and read.is_float(value):
        return SINGLE if getattr(value, "itemsize", 8) <= 4 else DOUBLE
    return EXACT


def precision_of_all(values: Sequence[Any]) -> Precision:
    """The coarsest. Numbers that were float32 once, as after `tolist()` or in a file, show it in their digits."""
    if _were_single(values):
        return SINGLE
    kinds = set(map(type, values))
    if kinds <= {float, int}:
        return DOUBLE if float in kinds else EXACT
    return max(map(precision_of, values))


def _were_single(values: Sequence[Any]) -> bool:
    telling = False
    for value in (float(value) for value in values if isinstance(value, float | Decimal)):
        held = array("f", [value])[0]
        # Short numbers such as 0.5 and 0.1 pass either test, and tell nothing.
        if held == value:
            telling = telling or math.ldexp(math.frexp(value)[0], 16) % 1 != 0
        elif value in (printed := [float(f"{held:.{digits}g}") for digits in (6, 7, 8, 9)]):
            telling = telling or value not in printed[:2]
        else:
            return False
    return telling


def exact(value: Any, name: str) -> mpq:
    """The value that it really holds."""
    if isinstance(value, mpq):
        return value
    value = scalar(value)
    if isinstance(value, float) or read.is_float(value):
        return read.float_value(value, name)
    return read.rational(int(value) if is_bool(value) else value, name)


def intended(value: Any, name: str) -> mpq:
    """A price or a time. A float stands for the simple fraction that it is next to, or else for what it prints."""
    if not read.is_float(value):
        return read.rational(value, name)
    held = read.float_value(value, name)
    simple = mpq(Fraction(int(held.numerator), int(held.denominator)).limit_denominator(10**4))
    return simple if abs(simple - held) <= 8 * DOUBLE.unit * abs(held) else read.rational(str(value), name)


def is_bool(value: Any) -> bool:
    """Python's or numpy's."""
    return type(value).__name__ in ("bool", "bool_")


def decision(value: Any) -> bool:
    value = scalar(value)
    if not is_bool(value) and not (hasattr(value, "denominator") and value in (0, 1)):
        raise InputError(f"a step returned {quoted(value)}; it must return True to buy and False to rent")
    return bool(value)


class Cells:
    """Reads one audit's numbers, and keeps the repairs and the tolerance that they called for.

    Repairs depend on a number's precision alone, so a tolerance that the caller chose never changes the rule.
    """

    def __init__(self, tolerance: Any = None) -> None:
        self.chosen = None if tolerance is None else read.tolerance(tolerance, "tolerance")
        self.coarsest = EXACT
        self.repairs: set[str] = set()

    @property
    def tolerance(self) -> mpq:
        return self.coarsest.tolerance if self.chosen is None else self.chosen

    def notice(self, precision: Precision) -> Precision:
        self.coarsest = max(self.coarsest, precision)
        return precision

    def amount(self, value: Any, name: str) -> mpq:
        number = intended(value, name)
        if read.is_float(value) and number != read.float_value(value, name):
            self.notice(precision_of(value))
        return number

    def chance(self, value: Any, name: str, precision: Precision, terms: int) -> mpq:
        """`terms` is how many chances it may have been computed from."""
        chance = exact(value, name)
        if 0 <= chance <= 1:
            return chance
        if -precision.drift(terms + 1) <= chance < 0:
            self.repairs.add("a chance within rounding of 0 was taken as 0")
            return ZERO
        if 1 < chance <= 1 + min(precision.tolerance * terms, _MOST_OVERSHOOT):
            self.repairs.add("a chance within rounding of 1 was taken as 1")
            return ONE
        raise InputError(f"{name} is {decimal(chance)}; a probability must lie between 0 and 1")

    def conditional_chance(self, value: Any, name: str, precision: Precision, terms: int, alive: float = 0) -> mpq:
        """The last of n conditional chances is a quotient by `alive`, the chance of coming to it, if that is known.

        That chance is seldom below 1/n, and a sum of n floats leaves it off by up to n units.
        """
        chance = self.chance(value, name, precision, terms)
        nearly_sure = NEAR_ONE < float(chance) and chance != 1 and precision_of(value) != EXACT
        if nearly_sure and (1 - chance) * max(mpq(alive), mpq(1, terms)) <= precision.drift(terms):
            self.repairs.add("a chance within rounding of 1 was taken as 1")
            return ONE
        return chance
