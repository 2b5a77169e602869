"""For a fixed T, a quantity as a function of the price: one expression between consecutive whole prices."""

from collections.abc import Callable
from typing import NamedTuple

import sympy
from sympy import Expr

from exactski.exact.functions import Function, Undecided
from exactski.exact.polynomials import Polynomial
from exactski.model.game import Game
from exactski.model.prices import real_games
from exactski.model.symbolic import B, SymbolicGame, to_sympy


class _Piece(NamedTuple):
    value: Expr
    low: int
    high: int
    closed: bool


def in_pieces(T: int, quantity: Callable[[Game], Expr], keep_shape: bool) -> Expr:
    """With `keep_shape` each piece looks like the closed form; without, it is a factored fraction."""
    pieces: list[_Piece] = []
    at_whole = None
    for game in real_games(T):
        if game.floor == game.ceil:
            at_whole = to_sympy(quantity(game))
            if pieces[-1].value.subs(B, game.floor) == at_whole:
                pieces[-1], at_whole = pieces[-1]._replace(closed=True), None
            continue
        value = _shaped(game, quantity) if keep_shape else _by_signs(game, quantity)
        if at_whole is not None and value.subs(B, game.floor) != at_whole:
            pieces.append(_Piece(at_whole, game.floor, game.floor, True))
        low = pieces.pop().low if pieces and pieces[-1].value == value else game.floor
        pieces.append(_Piece(value, low, game.ceil, False))
    cases = [(piece.value, _condition(piece, before)) for before, piece in zip([None, *pieces], pieces, strict=False)]
    return sympy.Piecewise(*cases[:-1], (cases[-1][0], True), evaluate=False) if len(cases) > 1 else cases[0][0]


def _condition(piece: _Piece, before: _Piece | None) -> Expr:
    if piece.low == piece.high:
        return sympy.Eq(B, piece.low)
    below = B <= piece.high if piece.closed else B < piece.high
    return below if before is None else (B > piece.low if before.closed else B >= piece.low) & below


def _shaped(game: Game, quantity: Callable[[Game], Expr]) -> Expr:
    T, floor, ceil = map(sympy.Integer, (game.T, game.floor, game.ceil))
    return to_sympy(quantity(SymbolicGame(T, B, floor, ceil, sample=(floor + ceil) / 2)))


def _by_signs(game: Game, quantity: Callable[[Game], Expr]) -> Expr:
    """Splits where a minimum or a maximum changes sides. Those are continuous, so either side serves at the root."""
    try:
        return _factored(quantity(game))
    except Undecided as reason:
        factor = reason.factor
    sides = (Game(game.T, game.B.where_positive(side * factor), game.floor, game.ceil) for side in (1, -1))
    above, below = (_by_signs(side, quantity) for side in sides)
    if above == below:
        return above
    return sympy.Piecewise((above, expanded(factor, B) >= 0), (below, True), evaluate=False)


def _factored(value: Expr) -> Expr:
    return _product(value.top) / _product(value.bottom) if isinstance(value, Function) else to_sympy(value)


def _product(poly: Polynomial) -> Expr:
    constant, factors = poly.factor()
    return sympy.Mul(to_sympy(constant), *(expanded(factor, B) ** int(power) for factor, power in factors))


def expanded(poly: Polynomial, symbol: Expr) -> Expr:
    return sympy.Add(*(to_sympy(value) * symbol**power for power, value in enumerate(poly.coeffs())))
