"""The game over sympy expressions, so that the closed forms can be printed and proved."""

from dataclasses import dataclass, field
from typing import Any

import sympy
from sympy import Expr

from exactski.model.expressions import B, Growth, T, to_sympy
from exactski.model.game import Branch, Game


@dataclass(frozen=True)
class SymbolicGame(Game):
    """A game whose T and B are sympy expressions, so that a closed form run on it returns its own formula.

    Attributes:
        definitions: If given, `let("m", value)` returns the symbol m and records its value here.
        sample: If given, a price with the same floor and ceiling as B. Only the cases that apply at it are kept.
    """

    definitions: dict[Expr, Expr] | None = field(default=None, compare=False)
    sample: Expr = None

    def cases(self, *cases: Branch) -> Expr:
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
