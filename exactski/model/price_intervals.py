"""Every real price, as finitely many games: the whole numbers, and the open intervals between them."""

from gmpy2 import mpq

from exactski.exact.rational_functions import Function

Price = mpq | Function
"""One price, or all those in an open interval."""


def real_prices(last: int, pointwise: bool = False) -> list[Price]:
    """(0, 1), 1, (1, 2), ..., last, (last, ∞)."""
    prices: list[Price] = []
    for whole in range(last):
        prices += [Function.variable(whole, whole + 1, pointwise), mpq(whole + 1)]
    return [*prices, Function.variable(last, None, pointwise)]
