"""Which predictions to examine. By default they are dense up to a few times B, and thin out from there."""

from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral
from typing import Any

from gmpy2 import mpq

from exactski.model.mix import NEVER, Length
from exactski.oracle.precision import intended
from exactski.oracle.predictions.meaning import Meaning, Prediction
from exactski.oracle.setting import Setting
from exactski.support.errors import FaultyCode, InputError

_NEAR, _FAR = 4, 1000  # Times B. Predictions are evenly spaced up to the first, and grow by a share up to the second.
_MOST_DAYS, _FEWEST_DAYS = 20_000, 100
_MANY_STEPS, _MANY_GROWTH = 400, mpq(1, 20)
_FEW_STEPS, _FEW_GROWTH = 40, mpq(1, 4)


def many(setting: Setting) -> list[Any]:
    """The default predictions for code that is quick to measure."""
    if not setting.clock.step:
        return _times(setting, _MANY_STEPS, _MANY_GROWTH)
    near = min(_NEAR * setting.game.ceil, setting.last)
    days = {*_evenly(near, _MOST_DAYS), *range(min(_FEWEST_DAYS, setting.last))}
    return _days(setting, days, _evenly(near, _MANY_STEPS), _MANY_GROWTH)


def few(setting: Setting) -> list[Any]:
    """For code that takes long to measure. Nothing short of measuring it shows that two of its rules are the same."""
    if not setting.clock.step:
        return _times(setting, _FEW_STEPS, _FEW_GROWTH)
    ceil = setting.game.ceil
    days = _evenly(min(_NEAR * ceil, setting.last), _FEW_STEPS)
    return _days(setting, days, [0, ceil // 2, 2 * ceil], _FEW_GROWTH)


def _evenly(last: int, steps: int) -> range:
    return range(0, last + 1, -(-last // steps))


def _growing(length: mpq, last: Length, growth: mpq) -> Iterator[mpq]:
    while (length := length * (1 + growth)) < last:
        yield length


def _days(setting: Setting, near: Iterable[int], halved: Iterable[int], growth: mpq) -> list[Any]:
    """Adds far days, those next to B and T, and half a day after each of `halved`."""
    B, ceil, T = setting.game.B, setting.game.ceil, setting.last
    days = {*near, 1}
    last = _FAR * ceil if T >= NEVER else max(_FAR * ceil, 2 * T)
    days.update(map(int, _growing(mpq(max(days)), min(T, last), growth)))
    if T < NEVER:
        days.update([T, T + 1, 2 * T, *map(int, _growing(mpq(T), last, _FEW_GROWTH))])
    days.update([*range(max(0, ceil - 2), ceil + 2), 10 * ceil, 100 * ceil, _FAR * ceil])
    fractions = [*(day + 0.5 for day in (*halved, ceil - 1, ceil)), float(B), *_next_to(B)]
    return sorted([*days, *{each for each in fractions if not each.is_integer()}])


def _times(setting: Setting, steps: int, growth: mpq) -> list[float]:
    B = setting.game.B
    near = (mpq(_NEAR * step, steps) for step in range(steps + 1))
    shares = [*near, *_growing(mpq(_NEAR), _FAR, growth), mpq(1, 100), mpq(99, 100), mpq(10), mpq(100), mpq(_FAR)]
    return sorted({*(float(B * share) for share in shares), *_next_to(B)})


def _next_to(B: mpq) -> list[float]:
    return [float(B) * (1 - 1e-9), float(B) * (1 + 1e-9)]


def may_decline(setting: Setting, prediction: Any, error: Exception) -> bool:
    """Whether this error means only that the code is not meant for one of the default predictions.

    Code may raise on a length that no season has. An answer that is no rule is a fault, except to a fraction of a day.
    """
    if setting.clock.step and isinstance(prediction, float):
        return not isinstance(error, FaultyCode)
    return not 0 < prediction <= setting.last and not isinstance(error, InputError)


def as_predictions(setting: Setting, numbers: Sequence[Any]) -> list[Prediction]:
    """Each stands for the season of its own length, if there is one."""
    right = lengths(setting, numbers)
    return [
        Prediction(
            number, str(number), Meaning((right[number],) if number in right else ()), [_signed(number)], is_length=True
        )
        for number in numbers
    ]


def _signed(number: Any) -> Any:
    """An error is a difference, which would wrap around in one of numpy's unsigned or small integers."""
    return int(number) if isinstance(number, Integral) else number


def lengths(setting: Setting, predictions: Iterable[Any]) -> dict[Any, Length]:
    """Those predictions that a season in the range examined can bear out, each with the season's length."""
    values = {prediction: intended(prediction, "a prediction") for prediction in predictions}
    last = setting.days or setting.last
    return {
        prediction: int(length) if length.denominator == 1 else length
        for prediction, length in sorted(values.items(), key=lambda pair: pair[1])
        if 0 < length <= last and (length.denominator == 1 or not setting.clock.step)
    }
