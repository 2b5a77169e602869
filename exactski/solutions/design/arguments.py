"""Reads a season and limits as users give them."""

from collections.abc import Iterable, Mapping

from gmpy2 import mpq

from exactski.exact import read
from exactski.model.game import Game, read_index
from exactski.model.mix import over_one_denominator
from exactski.referee.design_bounds import Tail, Weights
from exactski.support.errors import InputError, quoted


def whole_season(game: Game, season: Mapping[mpq, mpq]) -> Weights:
    """The same season, in whole days within the horizon, and whole weights."""
    weights, _ = over_one_denominator(season.values())
    lengths = [read_index(game, length, "a season's length", 1) for length in season]
    return dict(zip(lengths, weights, strict=True))


def read_robustness(robustness: object) -> mpq | None:
    if robustness is None or read.is_infinite(robustness):
        return None
    return read.positive(robustness, "robustness")


def read_tails(tail: object) -> tuple[Tail, ...]:
    """One pair, or several."""
    if tail is None:
        return ()
    items = _several(tail)
    if items is None:
        raise _not_a_pair(tail)
    pairs = [items] if items and _several(items[0]) is None else items
    return tuple(map(_read_tail, pairs))


def _read_tail(pair: object) -> Tail:
    numbers = _several(pair)
    if numbers is None or len(numbers) != 2:
        raise _not_a_pair(pair)
    ratio = read.rational(numbers[0], "a tail's ratio")
    if ratio < 1:
        raise InputError("a tail's ratio must be at least 1, as every ratio is; give the ratio first, then the chance")
    return Tail(ratio, read.probability(numbers[1], "a tail's chance"))


def _not_a_pair(value: object) -> InputError:
    return InputError(f'a tail limit is a ratio and a chance, such as (2, "1/10"), not {quoted(value)}')


def _several(value: object) -> list[object] | None:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else None
