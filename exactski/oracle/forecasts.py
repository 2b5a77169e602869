"""Which predictions to examine."""

from collections.abc import Iterable, Sequence
from typing import Any

from gmpy2 import mpq

from exactski.exact.errors import InputError, quoted, within
from exactski.oracle.cells import intended
from exactski.oracle.clocks import Length
from exactski.oracle.setting import Setting

MAX_PREDICTIONS = 100_000
_DEFAULT_PREDICTIONS = 20_000
_NEAR, _FAR = 4, (10, 100, 1000)  # Times B.
_STEPS_IN_B = 100


def many(setting: Setting) -> list[Any]:
    """Every day up to 4B, and some far beyond. In real time, or if the days are too many, evenly spaced ones."""
    B, ceil = setting.game.B, setting.game.ceil
    if not setting.clock.step:
        shares = [*(mpq(step, _STEPS_IN_B) for step in range(1, _NEAR * _STEPS_IN_B + 1)), *map(mpq, _FAR)]
        return sorted({float(B * share) for share in shares} | {float(B) * (1 - 1e-9), float(B) * (1 + 1e-9)})
    near = range(1, _NEAR * ceil + 1, -(-_NEAR * ceil // _DEFAULT_PREDICTIONS))
    return _within_horizon(setting, [*near, *range(ceil - 2, ceil + 2), *(times * ceil for times in _FAR)])


def few(setting: Setting) -> list[Any]:
    """For code that takes long to measure. Nothing short of measuring it shows that two of its rules are the same."""
    B, ceil = setting.game.B, setting.game.ceil
    if not setting.clock.step:
        return [float(B * share) for share in map(mpq, ("1/100", "1/2", "99/100", "1", "2", "10", "100"))]
    return _within_horizon(setting, [1, ceil // 2, ceil - 1, ceil, 2 * ceil, 10 * ceil, 100 * ceil])


def _within_horizon(setting: Setting, days: Iterable[int]) -> list[int]:
    return sorted({min(day, setting.last) for day in days if day >= 1})


def given(predictions: Iterable[Any]) -> list[Any]:
    if isinstance(predictions, str) or not isinstance(predictions, Iterable):
        raise InputError(f"predictions must be a list or a range of numbers, not {quoted(predictions)}")
    listed = [prediction for prediction, _ in zip(predictions, range(MAX_PREDICTIONS + 1), strict=False)]
    within(len(listed), MAX_PREDICTIONS, "the number of predictions", "give fewer")
    by_value = {intended(prediction, "a prediction"): prediction for prediction in listed}
    return [by_value[value] for value in sorted(by_value)]


def lengths(setting: Setting, predictions: Iterable[Any]) -> dict[Any, Length]:
    """Those predictions that a season can bear out, each with the season's length."""
    values = {prediction: intended(prediction, "a prediction") for prediction in predictions}
    return {
        prediction: int(length) if length.denominator == 1 else length
        for prediction, length in sorted(values.items(), key=lambda pair: pair[1])
        if 0 < length <= setting.last and (length.denominator == 1 or not setting.clock.step)
    }


def named(predictions: Sequence[Any]) -> str:
    """Such as "1 to 40, 100, 1000"."""
    runs: list[list[Any]] = []
    for prediction in predictions:
        if runs and isinstance(prediction, int) and prediction == runs[-1][-1] + 1:
            runs[-1].append(prediction)
        else:
            runs.append([prediction])
    if len(runs) > 12:
        return f"from {predictions[0]} to {predictions[-1]}, {len(predictions):,} in all"
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
