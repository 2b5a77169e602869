"""A quantity as a function of the price alone: one expression on each of finitely many intervals."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import sympy
from flint import fmpq_poly
from gmpy2 import mpq
from sympy import Basic, Expr

from exactski.exact.polynomials import from_flint, value_at
from exactski.exact.rational_functions import Function, Price, SignChanges
from exactski.formulas.branches import Branch
from exactski.model.evaluation import Undefined, holds, value_of
from exactski.model.expressions import B, Given, to_sympy
from exactski.support.errors import within
from exactski.support.progress import progress
from exactski.symbolic.simplify import possible

MAX_INTERVALS = 2000

type Quantity = Callable[[Price], Expr]
"""Its expression at one price, or on an interval of prices. Raises SignChanges if it changes form in the interval."""


class _Piece(NamedTuple):
    """An interval of prices, or one price. It has several branches if the form changes at an irrational price in it."""

    branches: tuple[Branch, ...]
    low: mpq
    high: mpq | None
    has_low: bool
    has_high: bool

    def agrees_with(self, point: _Piece) -> bool:
        """Whether the other piece is a single price, at which this one's expression is defined and right."""
        if point.low != point.high:
            return False
        at = {"B": point.low}
        try:
            value = next(value for value, condition in self.branches if holds(condition, at))
            return value_of(value, at) == value_of(point.branches[0].value, at)
        except Undefined:
            return False

    @property
    def condition(self) -> Basic:
        if self.low == self.high:
            return sympy.Eq(B, to_sympy(self.low))
        bounds = []
        if self.low:
            bounds.append(sympy.Rel(B, to_sympy(self.low), ">=" if self.has_low else ">"))
        if self.high is not None:
            bounds.append(sympy.Rel(B, to_sympy(self.high), "<=" if self.has_high else "<"))
        return sympy.And(*bounds)


def in_pieces(prices: Sequence[Price], quantity: Quantity, facts: Given) -> tuple[Branch, ...]:
    """The quantity at those of these prices, in rising order, that the facts allow."""
    falling = list(progress(_pieces(prices, quantity, facts), "pieces", len(prices)))
    pieces = _merged(reversed(falling))
    if len(pieces) == 1:
        return pieces[0].branches
    return tuple(Branch(value, piece.condition & sign) for piece in pieces for value, sign in piece.branches)


def _pieces(prices: Sequence[Price], quantity: Quantity, facts: Given) -> Iterator[_Piece]:
    """From the highest prices down, since a quantity that fails is likeliest to fail there."""
    waiting, cuts = list(prices), 0
    while waiting:
        price = waiting.pop()
        if isinstance(price, Function):
            piece = _Piece((), price.interval.low, price.interval.high, False, False)
        else:
            piece = _Piece((), price, price, True, True)
        if not possible((*facts, piece.condition)):
            continue
        try:
            yield piece._replace(branches=_by_signs(price, quantity))
        except SignChanges as reason:
            assert isinstance(price, Function)
            cuts += 1
            within(cuts, MAX_INTERVALS, "the number of pieces", 'assume a narrower range, such as "2 < B < 3"')
            root, pointwise = from_flint(-reason.factor[0] / reason.factor[1]), price.interval.pointwise
            below, above = Function.variable(piece.low, root, pointwise), Function.variable(root, piece.high, pointwise)
            waiting += [below, root, above]


def _by_signs(price: Price, quantity: Quantity) -> tuple[Branch, ...]:
    """Splits where the form changes at irrational prices. No game has such a price, so either side may take it."""
    try:
        return (Branch(quantity(price)),)
    except SignChanges as reason:
        if reason.factor.degree() == 1:
            raise
        factor = reason.factor
    assert isinstance(price, Function)
    below, above = (_by_signs(price.where_positive(side * factor), quantity) for side in (-1, 1))
    if below == above:
        return below
    sides = ((below, expanded(factor, B) < 0), (above, expanded(factor, B) >= 0))
    return tuple(Branch(value, sign & inner) for branches, sign in sides for value, inner in branches)


def _merged(pieces: Iterable[_Piece]) -> list[_Piece]:
    merged: list[_Piece] = []
    for piece in pieces:
        if merged and (merged[-1].branches == piece.branches or merged[-1].agrees_with(piece)):
            merged[-1] = merged[-1]._replace(high=piece.high, has_high=piece.has_high)
        elif merged and piece.agrees_with(merged[-1]):
            merged[-1] = piece._replace(low=merged[-1].low, has_low=True)
        else:
            merged.append(piece)
    return merged


def factored(value: Price) -> Expr:
    """In factors that are positive on its interval: 5 - B, not -(B - 5)."""
    if not isinstance(value, Function):
        return to_sympy(value)
    low, high = value.interval.low, value.interval.high
    inside = low + 1 if high is None else (low + high) / 2
    return _product(value.top, inside) / _product(value.bottom, inside)


def _product(poly: fmpq_poly, inside: mpq) -> Expr:
    constant, factors = poly.factor()
    powers = []
    for factor, power in factors:
        sign = -1 if value_at(factor, inside) < 0 else 1
        constant *= sign**power
        powers.append(expanded(sign * factor, B) ** int(power))
    return sympy.Mul(to_sympy(from_flint(constant)), *powers)


def expanded(poly: fmpq_poly, symbol: Expr) -> Expr:
    return sympy.Add(*(to_sympy(from_flint(value)) * symbol**power for power, value in enumerate(poly.coeffs())))
