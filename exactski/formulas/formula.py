"""A formula for a paper: a sympy expression that writes itself in several languages."""

import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import get_args

import sympy
from sympy import Basic, Expr
from sympy.core.parameters import distribute

from exactski.exact import read
from exactski.exact.argument_types import Number
from exactski.formulas import display, source_code
from exactski.formulas.branches import Branch
from exactski.formulas.catalogue import FormulaFormat
from exactski.formulas.decimals import MAX_ROUNDED_DIGITS
from exactski.formulas.display import LATEX
from exactski.formulas.sympy_piecewise import Piecewise, derivative
from exactski.model.expressions import B, Growth, T, k, l, p
from exactski.support.errors import InputError, one_of
from exactski.symbolic.line_breaks import Box


@dataclass(frozen=True)
class Formula:
    """A closed form.

    Attributes:
        name: The name that was asked for.
        condition: Where it holds, as a sympy condition.
        expr: The sympy expression, in plain symbols T, B, k, l and p.
    """

    name: str
    condition: Basic
    _title: Box = field(repr=False)
    _branches: tuple[Branch, ...] = field(repr=False)
    _definitions: source_code.Definitions = field(default_factory=dict, repr=False, hash=False)

    @cached_property
    def expr(self) -> Expr:
        meanings: dict[Expr, Expr] = {}
        for symbol, branches in self._definitions.items():
            meanings[symbol] = _expression(branches, meanings)
        return _expression(self._branches, meanings)

    def render(self, format: FormulaFormat = "latex", digits: Number | None = None) -> str:
        """The formula as text. In LaTeX, `digits` rounds long coefficients, and the sign becomes ≈."""
        one_of(format, get_args(FormulaFormat), "format")
        if format == "latex":
            kept = None if digits is None else read.integer(digits, "digits", 1, MAX_ROUNDED_DIGITS)
            return display.display(self._equations(), self.condition, kept)
        if digits is not None:
            raise InputError("code is always exact; leave digits out, or choose the format latex")
        if format == "python":
            arguments = [symbol for symbol in (T, B, l, k, p) if symbol in self.expr.free_symbols]
            return source_code.python(self.name, arguments, self._branches, self._definitions, self.condition)
        if format == "mathematica":
            return source_code.mathematica(self._branches, self._definitions, self.condition)
        return source_code.sympy_source(self.expr)

    def diff(self, symbol: Expr | str) -> Expr:
        """The derivative of `expr`, away from the steps of its floors and ceilings."""
        return derivative(self.expr, sympy.Symbol(str(symbol)))

    def _equations(self) -> list[display.Equation]:
        named = (display.Equation(LATEX.write(symbol), branches) for symbol, branches in self._definitions.items())
        return [display.Equation(self._title, self._branches), *named]

    def _sympy_(self) -> Expr:
        return self.expr

    def __str__(self) -> str:
        return self.render("sympy").rstrip()

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {display.display(self._equations(), self.condition, None, paged=False)}$"

    def __reduce__(self) -> tuple[Callable[[bytes], Formula], tuple[bytes]]:
        return _restored, (pickle.dumps((self.name, self.condition, self._title, self._branches, self._definitions)),)


def _restored(parts: bytes) -> Formula:
    # Left to itself, sympy would multiply out 2(T - 3) as it unpickles it.
    with distribute(False):
        return Formula(*pickle.loads(parts))


def _expression(branches: Sequence[Branch], meanings: dict[Expr, Expr]) -> Expr:
    """The branches cover every game, so the last needs no condition."""
    pairs = [
        (value.xreplace(meanings).replace(Growth, Growth.power), test.xreplace(meanings)) for value, test in branches
    ]
    *guarded, (last, _) = pairs
    return Piecewise(*guarded, (last, True), evaluate=False) if guarded else last
