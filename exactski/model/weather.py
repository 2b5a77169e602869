"""Weather is a string with one character a day: 1 for good, 0 for bad."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from exactski.model.game import Game
from exactski.support.errors import InputError, quoted, within

MAX_WEATHER_DAYS = 1_000_000
_DAY = {0: "0", 1: "1", "0": "0", "1": "1"}


def read_history(game: Game, value: Any, name: str = "history") -> str:
    try:
        days = "".join(_DAY[day] for day in (value.strip() if isinstance(value, str) else value))
    except KeyError, TypeError:
        raise InputError(f'{name} must be 0s (bad) and 1s (good), like "011", not {quoted(value)}') from None
    within(len(days), MAX_WEATHER_DAYS, f"the length of {name}", "use fewer days")
    if len(days) > game.horizon:
        raise InputError(f"{name} has {len(days)} days, but T = {game.T}; shorten it or raise T")
    return days


def read_weather(game: Game, value: Any) -> str:
    """All T days. In the classical problem, any number of days, after which none is good."""
    days = read_history(game, value, "weather")
    if not game.endless and len(days) < game.T:
        raise InputError(f"weather has {len(days)} days, but T = {game.T}; give one 0 or 1 for each day")
    return days


def contiguous(goods: int, days: int) -> str:
    """F^goods: the good days first."""
    return "1" * goods + "0" * (days - goods)


def sequences(days: int) -> Iterator[str]:
    return map("".join, product("01", repeat=days))


def histories(longest: int) -> Iterable[str]:
    """Shortest first, from the empty one."""
    return (history for days in range(longest + 1) for history in sequences(days))
