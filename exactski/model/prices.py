"""Every real price, as finitely many games: the whole numbers, and the open intervals between them."""

from gmpy2 import mpq

from exactski.exact.functions import Function
from exactski.model.game import Game


def real_games(T: int) -> list[Game]:
    """(0, 1), 1, (1, 2), ..., T, (T, ∞). Past T nobody buys, so one floor serves for all those prices."""
    games = []
    for whole in range(T + 1):
        if whole:
            games.append(Game(T, mpq(whole), whole, whole))
        games.append(Game(T, Function.variable(whole, whole + 1 if whole < T else None), whole, whole + 1))
    return games
