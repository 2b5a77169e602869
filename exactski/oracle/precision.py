"""How precise is this number? Reads what other people's code returns, and says how much rounding it may carry.

A number is exact, a double or a single, and a table of decimals may also have been rounded when it was written.
"""

import math
from array import array
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple, SupportsFloat

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.argument_types import Number
from exactski.exact.write import decimal
from exactski.model.policy import ONE, ZERO
from exactski.support.errors import InputError, quoted

type Answer = Number | SupportsFloat
"""A number from the audited code. True and False, numpy's too, stand for 1 and 0."""

NEAR_ONE = 0.9999
"""No chance below this is taken as 1, whatever its precision."""
_MOST_OVERSHOOT = mpq(1, 1000)
MOST_ROUNDING = mpq(1, 100)
"""Rounding that moves a ratio or a sum by a larger share has left too little of the rule to judge."""
LEAST_PLACES = 4
"""Shorter decimals, such as 0.25, are taken to mean just what they say."""
_FULL_DIGITS = 16  # A double printed in full, which the tolerance covers.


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
    """The coarsest precision among them. Numbers that were float32 once, as in a file, show it in their digits."""
    if _were_single(values):
        return SINGLE
    kinds = set(map(type, values))
    if kinds <= {float, int}:
        return DOUBLE if float in kinds else EXACT
    return max(map(precision_of, values))


def _were_single(values: Sequence[Any]) -> bool:
    """Whether each float is a float32, or one printed, and at least one is too long to be so by accident."""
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
    """The number as it is held: the float 0.1 is a little more than 1/10."""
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
    """A yes or no answer: a bool, or an exact 0 or 1."""
    value = scalar(value)
    if not is_bool(value) and not (hasattr(value, "denominator") and value in (0, 1)):
        raise InputError(f"a step returned {quoted(value)}; it must return True to buy and False to rent")
    return bool(value)


class NumberReader:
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
        """Notes that a number of this precision went into the rule."""
        self.coarsest = max(self.coarsest, precision)
        return precision

    def amount(self, value: Any, name: str) -> mpq:
        """A price or a time, read as `intended` does. If that changes it, the audit is no longer exact."""
        number = intended(value, name)
        if read.is_float(value) and number != read.float_value(value, name):
            self.notice(precision_of(value))
        return number

    def chance(self, value: Any, name: str, precision: Precision, terms: int) -> mpq:
        """A probability, pulled into [0, 1] if rounding in a sum of `terms` chances can have pushed it out."""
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

    def answer(self, value: Any, name: str, terms: int, alive: float = 0) -> mpq:
        """A rule's chance of buying today. It may be asked millions of times, and most answers need no repair."""
        if value is False or value is True:
            return ONE if value else ZERO
        if type(value) in (int, Fraction, mpq) and 0 <= (chance := mpq(value)) <= 1:
            return chance
        if isinstance(value, float) and (0 <= value < NEAR_ONE or value == 1):
            self.notice(DOUBLE)
            return mpq(value)
        return self.conditional_chance(value, name, self.notice(precision_of(value)), terms, alive)

    def conditional_chance(self, value: Any, name: str, precision: Precision, terms: int, alive: float = 0) -> mpq:
        """A hazard, taken as 1 if only rounding keeps it below. Otherwise a sure purchase would read as never buying.

        Code computes it as a day's probability over `alive`, the chance of still renting (0 if unknown). That divisor
        is seldom below 1/terms, and a sum of so many floats leaves it off by up to as many units.
        """
        chance = self.chance(value, name, precision, terms)
        nearly_sure = NEAR_ONE < float(chance) and chance != 1 and precision_of(value) != EXACT
        if nearly_sure and (1 - chance) * max(mpq(alive), mpq(1, terms)) <= precision.drift(terms):
            self.repairs.add("a chance within rounding of 1 was taken as 1")
            return ONE
        return chance


class RoundedDecimal(NamedTuple):
    """A rounded decimal: the number that it was rounded from is within `radius` of `value`."""

    value: mpq
    radius: mpq


UNLISTED = RoundedDecimal(ZERO, ZERO)


def rounded_entries(values: Sequence[Any], least_places: int = LEAST_PLACES) -> list[RoundedDecimal] | None:
    """Each entry with its rounding, or None unless the table has decimals of at least `least_places` places.

    Writers round to a number of places or of significant digits, and may drop trailing zeros. So the
    longest entries tell how the table was rounded.
    """
    typed: dict[int, Decimal] = {}
    for index, value in enumerate(values):
        if precision_of(value) != EXACT:
            typed[index] = Decimal(str(value).strip())
            if len(typed[index].as_tuple().digits) >= _FULL_DIGITS:
                return None
    places = max((-int(number.as_tuple().exponent) for number in typed.values()), default=0)
    if places < least_places:
        return None
    digits = max(len(number.as_tuple().digits) for number in typed.values())

    def radius(value: mpq, number: Decimal | None) -> mpq:
        if number is None and value.denominator != 1:
            return ZERO
        kept = min(places, digits - 1 - (number.adjusted() if number else 0)) if value else places
        return mpq(1, 2 * 10 ** max(kept, least_places)) + DOUBLE.unit * value

    numbers = [exact(value, "a chance") for value in values]
    return [RoundedDecimal(value, radius(value, typed.get(index))) for index, value in enumerate(numbers)]


def is_left_over(values: Sequence[Any], precision: Precision) -> bool:
    """Whether the last value is what `1 - sum(the others)` leaves in floats, when it should leave nothing."""
    last = values[-1]
    if not isinstance(last, float) or not math.isfinite(last) or not last:
        return False
    return abs(mpq(last)) <= precision.drift(len(values) - 1) and (mpq(last) / precision.unit).denominator == 1


def rounding_in_sum(values: Sequence[Any], tolerance: mpq) -> mpq:
    """How far rounding the decimals can have moved their sum. Short decimals count only up to `tolerance`."""

    def in_all(least_places: int) -> mpq:
        return sum((radius for value, radius in rounded_entries(values, least_places) or () if value), ZERO)

    return max(min(in_all(LEAST_PLACES), MOST_ROUNDING), min(in_all(1), tolerance))
