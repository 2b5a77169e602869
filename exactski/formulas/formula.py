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
from exactski.formulas import code, latex
from exactski.formulas.boxes import Box
from exactski.formulas.cases import Case
from exactski.formulas.catalogue import FormulaFormat
from exactski.formulas.notation import LATEX
from exactski.formulas.piecewise import Piecewise, derivative
from exactski.formulas.rounding import MAX_ROUNDED_DIGITS
from exactski.model.expressions import B, Growth, T, k, l, p
from exactski.support.errors import InputError, one_of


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
    _cases: tuple[Case, ...] = field(repr=False)
    _definitions: code.Definitions = field(default_factory=dict, repr=False, hash=False)

    @cached_property
    def expr(self) -> Expr:
        meanings: dict[Expr, Expr] = {}
        for symbol, cases in self._definitions.items():
            meanings[symbol] = _expression(cases, meanings)
        return _expression(self._cases, meanings)

    def render(self, format: FormulaFormat = "latex", digits: Number | None = None) -> str:
        """The formula as text. In LaTeX, `digits` rounds long coefficients, and the sign becomes ≈."""
        one_of(format, get_args(FormulaFormat), "format")
        if format == "latex":
            kept = None if digits is None else read.integer(digits, "digits", 1, MAX_ROUNDED_DIGITS)
            return latex.display(self._equations(), self.condition, kept)
        if digits is not None:
            raise InputError("code is always exact; leave digits out, or choose the format latex")
        if format == "python":
            arguments = [symbol for symbol in (T, B, l, k, p) if symbol in self.expr.free_symbols]
            return code.python(self.name, arguments, self._cases, self._definitions, self.condition)
        if format == "mathematica":
            return code.mathematica(self._cases, self._definitions, self.condition)
        return code.sympy_source(self.expr)

    def diff(self, symbol: Expr | str) -> Expr:
        """The derivative of `expr`, away from the steps of its floors and ceilings."""
        return derivative(self.expr, sympy.Symbol(str(symbol)))

    def _equations(self) -> list[latex.Equation]:
        named = (latex.Equation(LATEX.write(symbol), cases) for symbol, cases in self._definitions.items())
        return [latex.Equation(self._title, self._cases), *named]

    def _sympy_(self) -> Expr:
        return self.expr

    def __str__(self) -> str:
        return self.render("sympy").rstrip()

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {latex.display(self._equations(), self.condition, None, paged=False)}$"

    def __reduce__(self) -> tuple[Callable[[bytes], "Formula"], tuple[bytes]]:
        return _restored, (pickle.dumps((self.name, self.condition, self._title, self._cases, self._definitions)),)


def _restored(parts: bytes) -> Formula:
    # Left to itself, sympy would multiply out 2(T - 3) as it unpickles it.
    with distribute(False):
        return Formula(*pickle.loads(parts))


def _expression(cases: Sequence[Case], meanings: dict[Expr, Expr]) -> Expr:
    """The cases cover every game, so the last needs no condition."""
    pairs = [(value.xreplace(meanings).replace(Growth, Growth.power), test.xreplace(meanings)) for value, test in cases]
    *guarded, (last, _) = pairs
    return Piecewise(*guarded, (last, True), evaluate=False) if guarded else last
