"""The kinds of value that the oracle takes, for type annotations."""

from collections.abc import Callable, Collection, Mapping
from enum import Enum
from typing import Any, SupportsFloat, TypeAlias

from exactski.exact.argument_types import Number


class Absent(Enum):
    """The default of a keyword for which None is a value."""

    ABSENT = "absent"

    def __repr__(self) -> str:
        return "..."


ABSENT = Absent.ABSENT

Answer: TypeAlias = Number | SupportsFloat
"""A number from the audited code. True and False, numpy's too, stand for 1 and 0."""

Bound: TypeAlias = Number | SupportsFloat
"""A claimed ratio. It may be a float, or an irrational number from sympy."""

Chances: TypeAlias = Collection[Answer] | Mapping[Any, Answer]
"""By position, or by day."""

Times: TypeAlias = Number | Mapping[Any, Answer] | None
"""One time, or the chance of each."""

Step: TypeAlias = Callable[[], object] | Callable[[bool], object]
