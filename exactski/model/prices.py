"""Every real price, as finitely many games: the whole numbers, and the open intervals between them."""

from typing import cast

from gmpy2 import mpq

from exactski.exact.functions import Function
from exactski.model.game import Game

Price = mpq | Function
"""One price, or all those in an open interval."""


def real_prices(last: int, pointwise: bool = False) -> list[Price]:
    """(0, 1), 1, (1, 2), ..., last, (last, ∞)."""
    prices: list[Price] = []
    for whole in range(last):
        prices += [Function.variable(whole, whole + 1, pointwise), mpq(whole + 1)]
    return [*prices, Function.variable(last, None, pointwise)]


def game_at(T: int | None, price: Price) -> Game:
    """T is None for no horizon. An interval takes the floor and the ceiling of its lowest prices."""
    if isinstance(price, Function):
        floor = price.whole_part()
        ceil = floor + 1
    else:
        floor, ceil = int(price // 1), -int(-price // 1)
    return Game(T or floor + ceil, cast(mpq, price), floor, ceil, endless=T is None)
