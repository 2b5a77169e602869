"""The arguments `predictions` and `means`: anything at all, and the seasons that each stands for."""

import hashlib
import io
import math
import pickle
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from itertools import islice
from types import FunctionType, ModuleType
from typing import Any

from exactski.files.season_argument import Season, season_file, season_weights
from exactski.model.mix import NEVER, Length
from exactski.oracle.clocks import shown_length
from exactski.oracle.precision import MOST_ROUNDING, SINGLE, intended, is_bool, scalar
from exactski.oracle.predictions import default_grid
from exactski.oracle.predictions.meaning import Meaning, Prediction
from exactski.oracle.setting import Setting
from exactski.support.errors import InputError, quoted, within
from exactski.support.progress import progress

type Means = Callable[[Any], Season | None]
MAX_PREDICTIONS = 100_000
MAX_MEANT_LENGTHS = 1_000_000


def read_numbers(setting: Setting, predictions: Iterable[Any]) -> list[Prediction]:
    """With no `means`, each is a season's length. They are put in order, and equal ones count once."""
    by_value = {}
    for value in _values(predictions):
        try:
            by_value[intended(value, "a prediction")] = value
        except InputError as error:
            raise InputError(f"{error}; for other predictions, pass means=, which gives the season of each") from None
    return default_grid.as_predictions(setting, [by_value[number] for number in sorted(by_value)])


def read_with_means(setting: Setting, predictions: Iterable[Any], means: Means) -> list[Prediction]:
    """In the order given, each kept though it may look like another."""
    if not callable(means):
        raise InputError(f"means must be a function from a prediction to its season, not {quoted(means)}")
    found, lengths = [], 0
    for value in progress(_values(predictions), "reading predictions"):
        if isinstance(value, Iterator):
            raise InputError(f"prediction {quoted(value)} can be read only once; make it a list")
        name = quoted(value)
        found.append(Prediction(value, name, *_ask(setting, means, value, name)))
        lengths += len(found[-1].meaning.lengths)
        _require_few(lengths)
    names = Counter(each.name for each in found)
    return [
        replace(each, name=f"{each.name} (at index {index})") if names[each.name] > 1 else each
        for index, each in enumerate(found)
    ]


def require_unchanged(setting: Setting, predictions: Sequence[Prediction], means: Means) -> None:
    """The code is handed one object many times, so if it changes that object, it was judged on the wrong seasons."""
    fix = "have your code and means work on a copy, and have means give the same answer each time"
    for each in progress(predictions, "reading predictions again", len(predictions)):
        try:
            same = _ask(setting, means, each.value, each.name)[0] == each.meaning
        except Exception as error:
            raise InputError(
                f"means took prediction {each.name} before the audit, but not after "
                f"({type(error).__name__}: {error}); {fix}"
            ) from error
        if not same:
            raise InputError(f"prediction {each.name} stood for another season after the audit; {fix}")


def _values(predictions: Iterable[Any]) -> Iterator[Any]:
    if isinstance(predictions, str) or not isinstance(predictions, Iterable):
        raise InputError(f"predictions must be a list or a range, not {quoted(predictions)}")
    known = len(predictions[: MAX_PREDICTIONS + 1]) if isinstance(predictions, list | tuple | range) else 0
    # A generator may refill one object, or a part of one. The code runs later, and would see only the last filling.
    may_refill = not isinstance(predictions, list | tuple | range | set | frozenset | dict)
    states = []
    for count, value in enumerate(predictions, 1):
        within(max(count, known), MAX_PREDICTIONS, "the number of predictions", "give fewer")
        yield value
        if may_refill:
            states.append((value, _state(value)))
    for index, (value, state) in enumerate(states):
        if _state(value) != state:
            raise InputError(
                f"the prediction at index {index} changed as later ones were made; give each an object of its own"
            )


class _StateWriter(pickle.Pickler):
    """Writes out what an object holds. That is only compared, and never loaded."""

    def persistent_id(self, part: Any) -> int | None:
        """Lambdas and local classes cannot be written, so code is known by its identity."""
        return id(part) if isinstance(part, type | FunctionType | ModuleType) else None


def _state(value: Any) -> bytes:
    try:
        _StateWriter(written := io.BytesIO()).dump(value)
    except Exception as error:
        raise InputError(
            f"prediction {quoted(value)} cannot be checked for changes as later ones are made; "
            "give the predictions as a list, each an object of its own"
        ) from error
    return hashlib.sha256(written.getvalue()).digest()


def _require_few(lengths: int) -> None:
    within(lengths, MAX_MEANT_LENGTHS, "the number of seasons that the predictions stand for", "give fewer")


def _ask(setting: Setting, means: Means, value: Any, name: str) -> tuple[Meaning, list[Any]]:
    try:
        season = scalar(means(value))
    except Exception as error:
        error.add_note(f"The prediction was {name}.")
        raise
    try:
        return _read_season(setting, season)
    except InputError as error:
        raise InputError(f"prediction {name} means {quoted(season)}: {error}") from None


def _read_season(setting: Setting, season: Any) -> tuple[Meaning, list[Any]]:
    """The meaning, and the lengths that an error is measured from. A distribution has none."""
    if season is None:
        return Meaning(), []
    if isinstance(season, range | Set):
        return _any_of(setting, season)
    if file := season_file(season):
        season = file
    elif isinstance(season, str) or not isinstance(season, Iterable):
        return _any_of(setting, [season])
    elif isinstance(season, tuple):
        raise InputError(
            "a tuple could be read in several ways; give range(low, high + 1) for an interval, "
            "a set for any one of some seasons, or a list for observed ones"
        )
    elif not isinstance(season, Mapping) and not hasattr(season, "items"):
        season = list(islice(season, MAX_MEANT_LENGTHS + 1))
        _require_few(len(season))
        if len(season) > 1 and abs(sum(map(_size, season)) - 1) <= float(MOST_ROUNDING):
            raise InputError("a list is read as observed lengths, but these may be chances; give {length: chance}")
        if len(season) == 2 and _size(season[0]) != _size(season[1]):
            raise InputError(
                "two lengths may be the ends of an interval; give range(low, high + 1) for that, "
                "a set for either of them, or {length: count} for observed ones"
            )
    weights = season_weights(season, intended, SINGLE.tolerance, setting.last)
    return Meaning(_lengths(setting, weights), tuple(weights.values())), []


def _size(length: Any) -> float:
    """0 for what no float can hold, which is refused later with its own message."""
    try:
        return float(length) if hasattr(length, "__float__") and not hasattr(length, "__len__") else 0
    except OverflowError, TypeError, ValueError:
        return 0


def _any_of(setting: Setting, seasons: Collection[Any]) -> tuple[Meaning, list[Any]]:
    if isinstance(seasons, range) and not setting.clock.step:
        raise InputError("real time takes no interval; give a set of many lengths in it, and only those are judged")
    _require_few(len(seasons[: MAX_MEANT_LENGTHS + 1] if isinstance(seasons, range) else seasons))
    if not seasons:
        raise InputError("that is empty; give None for a prediction that stands for no season")
    if isinstance(seasons, range) and len(seasons) > 2:
        # If its ends are lengths, then so is all that lies between them.
        rising = seasons if seasons.step > 0 else seasons[::-1]
        _any_of(setting, {rising[0], rising[-1]})
        return Meaning(tuple(filter(None, rising))), list(rising)
    # A season of 0 has no ratio, but an error is still measured from it.
    positive = [length for length in seasons if is_bool(length) or length != 0]
    lengths = _lengths(setting, season_weights(positive, intended, endless=setting.last)) if positive else ()
    predicted = [shown_length(length) if setting.clock.step else _time(length) for length in lengths]
    return Meaning(lengths), predicted if len(positive) == len(seasons) else [0, *predicted]


def _time(length: Length) -> float:
    return math.inf if length == NEVER else float(length)


def _lengths(setting: Setting, given: Iterable[Any]) -> tuple[Length, ...]:
    lengths = tuple(map(setting.clock.read_length, given))
    if lengths[-1] > (last := setting.days or setting.last):
        raise InputError(f"a season is longer than the {last:,} days examined; shorten it, or raise T or days")
    return lengths
