"""What a ratio is compared with: an optimum, or a bound that the caller claims."""

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from gmpy2 import RoundDown, RoundUp, context, mpq

from exactski.exact import read
from exactski.exact.write import round_down
from exactski.model.game import Game
from exactski.model.policy import ZERO
from exactski.solutions import forms
from exactski.support.errors import InputError, quoted

Ratio: TypeAlias = mpq | float
"""The only float is math.inf."""

_BITS = 256
_DIGITS = 40  # Of a number that is not rational.


class Bounds(NamedTuple):
    """What is known of a ratio."""

    low: Ratio
    high: Ratio


@dataclass(frozen=True)
class Limit:
    """A number between `low` and `high`: the value of `game` if there is one, and otherwise taken as `low`.

    A game's value has about B·log(B) digits, so it is computed only for a near tie, or when it is read.
    """

    low: mpq
    high: mpq
    game: Game | None = None

    def exact(self) -> mpq:
        return forms.value(self.game) if self.game else self.low

    @property
    def bits(self) -> int:
        """About how long the exact number is."""
        return int(self.game.ceil * self.game.B.numerator.bit_length()) if self.game else 0

    def admits(self, ratio: Ratio, slack: mpq = ZERO) -> bool:
        if isinstance(ratio, float) or ratio > self.high * (1 + slack):
            return False
        return ratio <= self.low * (1 + slack) or ratio <= self.exact() * (1 + slack)

    def decide(self, bounds: Bounds, tolerance: mpq, margin: mpq) -> bool | None:
        """False if the ratio is above the limit, True if it is at most `margin` above, and None if neither is known."""
        if not self.admits(bounds.low, tolerance):
            return False
        return True if self.admits(bounds.high, tolerance + margin) else None


def exactly(value: mpq) -> Limit:
    return Limit(value, value)


def game_value(game: Game) -> Limit:
    """Theorem 22's value, which falls as the power in it grows."""
    prices = game.T, game.B, game.floor, game.ceil
    return Limit(forms.ratio(_PowersRoundedUp(*prices)), forms.ratio(_PowersRoundedDown(*prices)), game)


class _PowersRoundedUp(Game):
    rounding = RoundUp

    def growth(self, exponent: int) -> mpq:
        top, bottom = self.B.numerator, self.B.denominator
        rounded = context(precision=_BITS + top.bit_length(), round=self.rounding)
        return mpq(*rounded.pow(rounded.div(top, top - bottom), exponent).as_integer_ratio())


class _PowersRoundedDown(_PowersRoundedUp):
    rounding = RoundDown


def real_time_value(game: Game) -> Limit:
    """e/(e-1), whatever the price."""
    e = mpq(*context(precision=_BITS, round=RoundUp).exp(1).as_integer_ratio())
    return _irrational(e / (e - 1))


def real_time_consistency(game: Game, robustness: mpq) -> mpq:
    """r·ln(r/(r-1)), rounded down: the rule buys as early as a robustness of r allows."""
    robustness = max(robustness, real_time_value(game).high)
    rounded = context(precision=_BITS, round=RoundDown)
    logarithm = rounded.log1p(rounded.div(robustness.denominator, robustness.numerator - robustness.denominator))
    return max(mpq(1), round_down(robustness * mpq(*logarithm.as_integer_ratio()), _DIGITS))


def _irrational(just_below: mpq) -> Limit:
    low = round_down(just_below, _DIGITS)
    return Limit(low, low + mpq(2, 10**_DIGITS))


def read_limit(value: Any, name: str) -> Limit:
    """A claimed bound. A float may be a little below what it stands for, and a sympy number may be irrational."""
    if read.is_float(value):
        held = read.float_value(value, name)
        if held == read.rational(str(value), name):
            return exactly(held)
        return exactly(held * (1 + mpq(1, 10**6 if getattr(value, "itemsize", 8) <= 4 else 10**14)))
    if hasattr(value, "evalf") and not hasattr(value, "denominator"):
        digits = value.evalf(2 * _DIGITS)
        if not digits.is_Float:
            raise InputError(f"{name} must be a real number, not {quoted(value)}")
        return _irrational(read.float_value(digits, name) - mpq(1, 10 ** (_DIGITS + 10)))
    return exactly(read.rational(value, name))
