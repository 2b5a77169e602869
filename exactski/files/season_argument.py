"""The `season` argument: one length, observed lengths, {length: chance or count}, or a file of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import Any

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.argument_types import FileName, Number
from exactski.exact.write import decimal
from exactski.files.season_files import SeasonFile, are_row_numbers, looks_like_weather, read_season
from exactski.model.policy import ZERO
from exactski.support.errors import InputError, quoted

type Season = Number | Iterable[Number] | Mapping[Any, Number] | FileName


def season_weights(
    season: Season, number: Callable[[object, str], mpq] = read.rational, slack: mpq = ZERO, endless: int | None = None
) -> dict[mpq, mpq]:
    """Each length above 0, rising, with its weight. `number` reads both, and chances must sum to 1 within `slack`.

    A length of inf is read as `endless`, the length with which the caller stands for a season that never ends.
    """
    weights: dict[mpq, mpq] = defaultdict(mpq)
    for given, count in _pairs(season):
        _require_length(given)
        length = number(endless if endless and read.is_infinite(given) else given, "a season's length")
        weight = number(count, "a season's chance")
        if length < 0 or weight < 0:
            raise InputError("a season has a negative length or chance; give lengths, with chances or counts")
        weights[length] += weight
    total, counted = sum(weights.values(), ZERO), all(weight.denominator == 1 for weight in weights.values())
    if isinstance(season, Mapping) and not isinstance(season, Counter) and counted and are_row_numbers(weights):
        raise InputError(
            "the season's keys may be lengths or row numbers; "
            "if they are lengths, leave out 0, and if they are not, pass the values as a list"
        )
    if not counted and abs(total - 1) > slack:
        raise InputError(f"the probabilities in the season sum to {decimal(total)}; make them sum to 1")
    # A season of length 0 costs nobody anything.
    kept = {length: weight for length, weight in sorted(weights.items()) if length and weight}
    if not kept:
        raise InputError("the season has no good day, and so no ratio; give a length above 0")
    return kept


def season_file(season: object) -> SeasonFile | None:
    """The file that the argument names, if any. Text that does not look like a number names a file."""
    if isinstance(season, SeasonFile):
        return season
    if isinstance(season, PathLike) or (isinstance(season, str) and not _is_number(season)):
        return read_season(season)
    return None


def _is_number(text: str) -> bool:
    return re.fullmatch(r"[\s\d.,/eE+-]*", text) is not None or read.is_infinite(text)


def _pairs(season: Season) -> Iterable[tuple[object, object]]:
    if file := season_file(season):
        return file.chances.items()
    if isinstance(season, Mapping):
        return season.items()
    if hasattr(season, "items"):
        raise InputError("a pandas season could be read two ways; pass .tolist() for lengths, .to_dict() for counts")
    if not isinstance(season, Iterable) or isinstance(season, str | bytes | bytearray):
        return [(season, 1)]
    lengths = list(season)
    binary = [text for text in lengths if isinstance(text, str) and re.fullmatch("[01]+", text)]
    if len(binary) == len(lengths) and any(len(text) > 1 for text in binary):
        raise _weather(max(binary, key=len))
    return [(length, 1) for length in lengths]


def _require_length(given: object) -> None:
    if looks_like_weather(given):
        raise _weather(given)
    # numpy makes a span of time an integer, in whatever unit it has.
    if getattr(getattr(given, "dtype", None), "kind", None) == "m":
        raise InputError('a season is a number of days, not a span of time; divide it by np.timedelta64(1, "D")')


def _weather(text: object) -> InputError:
    return InputError(f"{quoted(text)} in the season may be weather or a length; give numbers of good days as ints")
