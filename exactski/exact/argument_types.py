"""The kinds of value that users pass, for type annotations."""

from collections.abc import Iterable
from decimal import Decimal
from os import PathLike
from typing import Protocol, SupportsIndex


class RationalLike(Protocol):
    """An int, a Fraction, or one of gmpy2's, FLINT's, numpy's or sympy's integers and rationals."""

    @property
    def numerator(self) -> SupportsIndex: ...

    @property
    def denominator(self) -> SupportsIndex: ...


class FloatLike(Protocol):
    """A float: Python's, numpy's or gmpy2's."""

    def as_integer_ratio(self) -> tuple[int, int]: ...


type Number = RationalLike | FloatLike | Decimal | str
"""A number, or its text: "9/2", "4.5", "1e3"."""

type Horizon = Number | None
"""A number of days. "inf", math.inf and None all mean no horizon."""

type Numbers = Number | Iterable[Number]
"""One number or several. Text may be a range, such as "2..8" or "1..4:1/2"."""

type Weather = str | Iterable[SupportsIndex]
"""1 for each good day and 0 for each bad one: "011" or [0, 1, 1]."""

type FileName = str | PathLike[str]
