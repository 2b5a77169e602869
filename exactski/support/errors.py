"""The error for bad input, and the checks that raise it."""

from collections.abc import Collection, Hashable
from typing import SupportsIndex


class InputError(ValueError):
    """Input that exactski cannot use. The message names the cause and the fix."""


class FaultyCode(InputError):
    """The code tosses coins that it did not declare, or has costs that no online rule has.

    Unlike a badly formed answer, this is never excused by the question having been an odd one.
    """


class GapNotReached(ArithmeticError):
    """A search ended before its two bounds came as close as was asked."""


def within(size: SupportsIndex, limit: int, what: str, instead: str) -> None:
    if int(size) > limit:
        raise InputError(f"{what} is past the limit of {limit:,}; {instead}")


def one_of(value: object, choices: Collection[str], what: str) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"unknown {what} {quoted(value)}; choose from {', '.join(choices)}")


def flag(value: object, name: str) -> bool:
    """True or False, or the 1 or 0 that equals it. To Python, the text "no" would be true."""
    if not isinstance(value, Hashable) or value not in {True, False}:
        raise InputError(f"{name} must be True or False, not {quoted(value)}")
    return bool(value)


def quoted(value: object) -> str:
    """A user's value, short and on one line."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a very large integer"
    try:
        text = " ".join(repr(value).split())
    except ValueError:  # It holds an integer past Python's limit on digits.
        return f"a {type(value).__name__} with a very large number"
    return text if len(text) <= 40 else text[:37] + "..."
