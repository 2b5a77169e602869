"""The game over sympy expressions, so that the closed forms can be printed and proved."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import sympy
from sympy import Expr
from sympy.functions.elementary.piecewise import ExprCondPair

from exactski.model.game import Case, Game

T, B, k, l, p = sympy.symbols("T B k l p")


class Growth(sympy.Function):  # type: ignore[misc]
    """Growth(B, n) is (B/(B-1))^n, kept whole where sympy would pull the power apart."""

    @classmethod
    def eval(cls, price: Expr, exponent: Expr) -> Expr | None:
        return cls.power(price, exponent) if exponent in (0, 1) or (price.is_number and exponent.is_number) else None

    @staticmethod
    def power(price: Expr, exponent: Expr) -> Expr:
        return (price / (price - 1)) ** exponent


def to_sympy(value: Expr) -> Expr:
    """Through ints, since sympy reads an mpq as a float."""
    return value if isinstance(value, sympy.Basic) else sympy.Rational(int(value.numerator), int(value.denominator))


@dataclass(frozen=True)
class SymbolicGame(Game):
    """With `definitions`, named quantities stay symbols and their values are collected there.

    With `sample`, a price with the same floor and ceiling as B, the cases are settled as they are for it.
    """

    definitions: dict[Expr, Expr] | None = field(default=None, compare=False)
    sample: Expr = None

    def cases(self, *cases: Case) -> Expr:
        """Cases that do not cover everything leave the value undefined elsewhere."""
        kept = []
        for condition, compute in cases:
            condition = self._settled(condition)
            if condition != sympy.false:
                kept.append((to_sympy(compute()), condition))
            if condition == sympy.true:
                break
        if not kept:
            raise ArithmeticError("no case applies")
        value, condition = kept[0]
        return value if condition == sympy.true else sympy.Piecewise(*kept, evaluate=False)

    def _settled(self, condition: Any) -> Any:
        if isinstance(condition, bool):
            return sympy.true if condition else sympy.false
        return condition if self.sample is None else condition.xreplace({self.B: self.sample})

    def let(self, name: str, value: Expr) -> Expr:
        if self.definitions is None or value.is_Atom or self.sample is not None:
            return value
        self.definitions[sympy.Symbol(name)] = value
        return sympy.Symbol(name)

    def equal(self, left: Expr, right: Expr) -> Any:
        return sympy.Eq(left, right)

    def least(self, left: Expr, right: Expr) -> Expr:
        if self.sample is not None:
            return self.cases((left <= right, lambda: left), (True, lambda: right))
        return sympy.Min(left, right)

    def whole(self, value: Expr) -> Expr:
        return sympy.floor(value, evaluate=bool(value.is_number))

    def growth(self, exponent: Expr) -> Expr:
        return Growth(self.B, exponent)


def symbolic_game(days: Expr = T, price: Expr = B, definitions: dict[Expr, Expr] | None = None) -> SymbolicGame:
    days, price = to_sympy(days), to_sympy(price)
    return SymbolicGame(days, price, sympy.floor(price), sympy.ceiling(price), definitions=definitions)


class Named(sympy.Function):  # type: ignore[misc]
    """A quantity called by its name. Each subclass has a `body`, in terms of its `parameters`.

    The first `shown` parameters are printed. The others are the rest of the body's symbols, so that none is hidden
    from `subs` and `free_symbols`.
    """

    is_number = False
    parameters: tuple[Expr, ...]
    shown: int
    body: Expr

    @cached_property
    def expansion(self) -> Expr:
        return substituted(self.body, dict(zip(self.parameters, self.args, strict=True)))


def substituted(node: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Unlike `subs`, this simplifies nothing, so it is quick and can cancel no divisor."""
    if not node.args:
        return sympy.sympify(values.get(node, node), strict=True)
    parts = tuple(substituted(part, values) for part in node.args)
    return node if parts == node.args else _built(node.func, parts)


@lru_cache(50_000)
def _built(kind: type[Expr], parts: tuple[Expr, ...]) -> Expr:
    """Equal nodes come out as one object, which is quicker to look up."""
    if kind is ExprCondPair:
        return sympy.Tuple.__new__(ExprCondPair, *parts)
    return kind(*parts, evaluate=False)
