"""The two ways in which time passes, in whole days and continuously, and the best ratios that each allows."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from gmpy2 import RoundDown, RoundUp, context, mpq

from exactski.exact import read
from exactski.exact.write import fraction, round_down
from exactski.model.game import Game
from exactski.model.mix import NEVER, Length
from exactski.oracle.limits import IRRATIONAL_DIGITS, Limit, exactly, irrational, simply
from exactski.oracle.precision import intended
from exactski.solutions import forms
from exactski.support.errors import InputError, quoted
lazy from exactski.solutions.design.frontier import best_consistency

MAX_PRICE = 10**90
_BITS = 256


@dataclass(frozen=True)
class Clock:
    """`step` is how much longer than its wait a season must be for a rule to buy: a day, or 0 in real time."""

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


def game_value(game: Game) -> Limit:
    """Theorem 22's value. It falls as the power in it grows, so rounding that power up and down brackets it."""
    prices = game.T, game.B, game.floor, game.ceil
    low, high = forms.ratio(_PowersRoundedUp(*prices)), forms.ratio(_PowersRoundedDown(*prices))
    return Limit(low, high, partial(forms.value, game), int(game.ceil * game.B.numerator.bit_length()))


class _PowersRoundedUp(Game):
    rounding = RoundUp

    def growth(self, exponent: int) -> mpq:
        top, bottom = self.B.numerator, self.B.denominator
        rounded = context(precision=_BITS + top.bit_length(), round=self.rounding)
        return mpq(*rounded.pow(rounded.div(top, top - bottom), exponent).as_integer_ratio())


class _PowersRoundedDown(_PowersRoundedUp):
    rounding = RoundDown


def real_time_value(game: Game) -> Limit:
    """It is the same at every price."""
    return e_over_e_minus_1()


def e_over_e_minus_1() -> Limit:
    e = mpq(*context(precision=_BITS, round=RoundUp).exp(1).as_integer_ratio())
    return irrational(e / (e - 1))


def real_time_consistency(game: Game, robustness: mpq) -> mpq:
    """r·ln(r/(r-1)), rounded down: the rule buys as early as a robustness of r allows."""
    robustness = max(robustness, real_time_value(game).high)
    rounded = context(precision=_BITS, round=RoundDown)
    logarithm = rounded.log1p(rounded.div(robustness.denominator, robustness.numerator - robustness.denominator))
    return max(mpq(1), round_down(robustness * mpq(*logarithm.as_integer_ratio()), IRRATIONAL_DIGITS))


def _deterministic_in_days(game: Game) -> Limit:
    # With no horizon, T stands at ⌊B⌋ + ⌈B⌉, where never buying is already no better than buying.
    return exactly(mpq(forms.deterministic_ratio(game)))


def _deterministic_in_real_time(game: Game) -> Limit:
    return exactly(mpq(2))


def _best_consistency_in_days(game: Game, robustness: mpq) -> mpq:
    return best_consistency(game, max(robustness, forms.value(game)))


DAYS = Clock(1, _read_days, _season_of_days, game_value, _deterministic_in_days, _best_consistency_in_days)
REAL_TIME = Clock(0, _read_time, _season_of_time, real_time_value, _deterministic_in_real_time, real_time_consistency)


def best_cost(game: Game, length: Length) -> mpq:
    """The cost in hindsight of a season of this length."""
    return min(mpq(length), game.B)


def shown_length(length: Length) -> int | Fraction | float:
    """A season's length or a wait, as a report gives it. The only float is math.inf."""
    return math.inf if length == NEVER else length if isinstance(length, int) else fraction(length)
