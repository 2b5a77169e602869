"""What a rule returns, and the few words that all rules write obligations in."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import sympy
from sympy import Expr
from sympy.logic.boolalg import Boolean

from exactski.model.evaluation import Values
from exactski.model.game import advance
from exactski.prover.notation import Sentence, listed, range_of
from exactski.prover.obligations import Obligation
from exactski.prover.search import Test
from exactski.prover.symbols import B, Scope, alive, chance, good, spent
from exactski.support.errors import InputError


class Argument(NamedTuple):
    """The obligations, together, imply the statement throughout the scope. `test` tries it at one point.

    The statement is empty unless some point of the scope also meets `instance`. `plays` says which plays it is limited
    to, and `why_empty` looks for a point at which there is no such play.
    """

    statement: Sentence
    scope: Scope
    obligations: Callable[[], Iterable[Obligation]]
    test: Test
    instance: tuple[Boolean, ...] = ()
    plays: tuple[Sentence, ...] = ()
    why_empty: Callable[[Values], str | None] | None = None

    def covered(self) -> Sentence:
        return listed([range_of(self.scope), *self.plays])


def one_day(chance: Expr, good: int) -> tuple[Expr, Expr]:
    """For one who rents at dawn: the chance of still renting at dusk, and the day's expected cost."""
    return advance(B, sympy.S.One, sympy.S.Zero, chance, good)


def forbid(symbols: Iterable[Expr], node: sympy.Basic, what: str) -> None:
    names = {symbol.name for symbol in node.free_symbols}
    for symbol in symbols:
        if symbol.name in names:
            raise InputError(f"{what} cannot depend on {symbol}; use a symbol of your own")


def forbid_the_state(scope: Scope) -> None:
    """Only `after_each_day` follows these from day to day. Any other rule would take them as constants."""
    forbid([alive, spent, good, chance], sympy.Tuple(*scope.symbols), "this kind of statement")
