"""The `season` argument: one length, observed lengths, {length: chance or count}, or a file of them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import Any, TypeAlias

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.errors import InputError
from exactski.exact.kinds import FileName, Number
from exactski.exact.write import decimal
from exactski.files.seasons import read_season
from exactski.model.policy import ZERO

Season: TypeAlias = Number | Iterable[Number] | Mapping[Any, Number] | FileName


def season_weights(
    season: Season, number: Callable[[object, str], mpq] = read.rational, slack: mpq = ZERO
) -> dict[mpq, mpq]:
    """Each length above 0, rising, with its weight. `number` reads both, and chances must sum to 1 within `slack`."""
    weights: dict[mpq, mpq] = defaultdict(mpq)
    for given, count in _pairs(season):
        length, weight = number(given, "a season's length"), number(count, "a season's chance")
        if length < 0 or weight < 0:
            raise InputError("a season has a negative length or chance; give lengths, with chances or counts")
        weights[length] += weight
    total = sum(weights.values(), ZERO)
    if any(weight.denominator > 1 for weight in weights.values()) and abs(total - 1) > slack:
        raise InputError(f"the probabilities in the season sum to {decimal(total)}; make them sum to 1")
    # A season of length 0 costs nobody anything.
    kept = {length: weight for length, weight in sorted(weights.items()) if length and weight}
    if not kept:
        raise InputError("the season has no good day, and so no ratio; give a length above 0")
    return kept


def _pairs(season: Season) -> Iterable[tuple[object, object]]:
    # Text that does not look like a number names a file.
    if isinstance(season, PathLike) or (isinstance(season, str) and not re.fullmatch(r"[\s\d.,/eE+-]*", season)):
        return read_season(season).items()
    if isinstance(season, Mapping):
        return season.items()
    if hasattr(season, "items"):
        raise InputError("a pandas season could be read two ways; pass .tolist() for lengths, .to_dict() for counts")
    if isinstance(season, Iterable) and not isinstance(season, str):
        return [(length, 1) for length in season]
    return [(season, 1)]
