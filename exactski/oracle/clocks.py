"""The two ways in which time passes: in whole days, and continuously."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.write import brief, decimal
from exactski.model.game import Game
from exactski.oracle import limits
from exactski.oracle.cells import intended
from exactski.oracle.limits import Limit
from exactski.solutions import forms
from exactski.support.errors import InputError, quoted

Length: TypeAlias = int | mpq
"""Of a season, or of the wait before buying."""

NEVER = 10**100
"""The wait of a rule that never buys, and the length of a season that never ends."""
MAX_PRICE = 10**90


@dataclass(frozen=True)
class Clock:
    """`step` is how much longer than a rule's wait a season must be to make it buy."""

    step: int
    read_length: Callable[[Any], Length]
    season: Callable[[Length], str]
    optimum: Callable[[Game], Limit]
    deterministic_optimum: Callable[[Game], Limit]
    best_consistency: Callable[[Game, mpq], mpq]


def _read_days(value: Any) -> int:
    return read.integer(value, "a season's length", 1, NEVER)


def _read_time(value: Any) -> mpq:
    length = intended(value, "a season's length")
    if length <= 0:
        raise InputError(f"a season's length must be greater than 0, not {quoted(value)}")
    return length


def _season_of_days(length: Length) -> str:
    return "a season of 1 good day" if length == 1 else f"a season of {length} good days"


def _season_of_time(length: Length) -> str:
    return f"a season of length {simply(mpq(length))}"


def _deterministic_in_days(game: Game) -> Limit:
    # With no horizon, T stands at ⌊B⌋ + ⌈B⌉, where never buying is already no better than buying.
    return limits.exactly(mpq(forms.deterministic_ratio(game)))


def _deterministic_in_real_time(game: Game) -> Limit:
    return limits.exactly(mpq(2))


def _best_consistency_in_days(game: Game, robustness: mpq) -> mpq:
    # Only predictions need the solver, which is slow to load.
    from exactski.solutions.design.frontier import best_consistency

    return best_consistency(game, max(robustness, forms.value(game)))


def shown(value: mpq) -> str:
    """A number for a report, in ASCII, which every terminal can print."""
    return brief(value).replace("≈", "about")


def simply(value: mpq) -> str:
    """For a bound or a time: if it came from a float, nobody typed its long fraction."""
    return str(value) if value.denominator < 10**4 else decimal(value, 12)


DAYS = Clock(1, _read_days, _season_of_days, limits.game_value, _deterministic_in_days, _best_consistency_in_days)
REAL_TIME = Clock(
    0, _read_time, _season_of_time, limits.real_time_value, _deterministic_in_real_time, limits.real_time_consistency
)
