"""Lists of values as users give them: one number, several, or ranges such as 2..8 and 1..4:1/2."""

from collections.abc import Iterable

from gmpy2 import mpq

from exactski.exact import read
from exactski.support.errors import InputError, quoted, within

MAX_VALUES = 10_000


def read_values(given: object, name: str) -> list[mpq | str]:
    """Infinity comes back as the text "inf", and so does None among the values of T."""
    values: list[mpq | str] = []
    for item in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        if isinstance(item, str) and ".." in item:
            values += _range(item, name)
        else:
            endless = read.is_infinite(item) or (item is None and name == "T")
            values.append("inf" if endless else read.rational(item, name))
        within(len(values), MAX_VALUES, f"the number of values of {name}", "give fewer")
    if not values:
        raise InputError(f"no value of {name} was given; give at least one")
    return values


def _range(text: str, name: str) -> list[mpq]:
    ends, _, step = text.partition(":")
    first, last = (read.rational(end, name) for end in ends.split("..", 1))
    stride = read.positive(step or 1, f"the step of {name}")
    if last < first:
        raise InputError(f"the range {quoted(text)} is empty; write it like 2..8 or 1..4:1/2")
    within((last - first) // stride, MAX_VALUES, f"the number of values of {name}", "use a longer step")
    return [first + stride * number for number in range((last - first) // stride + 1)]
