"""What follows from some conditions on a game, decided by Z3 in linear arithmetic."""

import operator
from collections.abc import Callable, Iterable
from typing import ClassVar

import sympy
import z3
from sympy import Basic, Expr

from exactski.exact.write import text

WHOLE_NAMES = ("T", "k", "l", "day", "goods")

_EFFORT = 2_000_000  # In Z3's own steps, so that the answer does not depend on the machine.


class Facts:
    """A product of unknowns counts as a new unknown, and doubt counts as possible: nothing possible is ruled out."""

    _OPERATIONS: ClassVar[dict[type, Callable[..., z3.ExprRef]]] = {
        sympy.And: z3.And,
        sympy.Or: z3.Or,
        sympy.Not: z3.Not,
        sympy.Eq: operator.eq,
        sympy.Ne: operator.ne,
        sympy.Lt: operator.lt,
        sympy.Le: operator.le,
        sympy.Gt: operator.gt,
        sympy.Ge: operator.ge,
        sympy.Add: z3.Sum,
    }

    def __init__(self, conditions: Iterable[Basic]) -> None:
        self._context = z3.Context()  # One each, since threads cannot share one.
        self._solver = z3.SimpleSolver(ctx=self._context)
        self._solver.set(rlimit=_EFFORT, ctrl_c=False)  # Z3 would otherwise take Ctrl-C from Python.
        self._terms: dict[Basic, z3.ExprRef] = {}
        for condition in conditions:
            self._solver.add(self._term(condition))

    def define(self, symbol: Expr, value: Expr) -> None:
        self._terms[symbol] = self._term(value)

    def allow(self, *conditions: Basic) -> bool:
        """Whether these can all hold too."""
        return bool(self._solver.check(*map(self._term, conditions)) != z3.unsat)

    def imply(self, condition: Basic) -> bool:
        return not self.allow(~condition)

    def only_value(self, whole: Expr) -> Expr | None:
        """The one value that a floor or a ceiling can take, if there is just one."""
        term = self._term(whole)
        if self._solver.check() != z3.sat:
            return None
        value = sympy.Integer(self._solver.model().eval(term, model_completion=True).as_long())
        return value if self.imply(sympy.Eq(whole, value)) else None

    def _term(self, node: Basic) -> z3.ExprRef:
        if node not in self._terms:
            self._terms[node] = self._translated(node)
        return self._terms[node]

    def _translated(self, node: Basic) -> z3.ExprRef:
        if node in (sympy.true, sympy.false):
            return z3.BoolVal(bool(node), self._context)
        if node.is_Rational:
            return z3.RealVal(text(node), self._context)
        if node.func in self._OPERATIONS:
            return self._OPERATIONS[node.func](*map(self._term, node.args))
        if node.is_Mul and node.args[0].is_Rational:
            return self._term(node.args[0]) * self._term(sympy.Mul(*node.args[1:]))
        if isinstance(node, sympy.floor):
            whole, inside = z3.FreshInt(ctx=self._context), self._term(node.args[0])
            self._solver.add(whole <= inside, inside < whole + 1)
            return whole
        if isinstance(node, sympy.ceiling):
            # With an unknown of its own, Z3 would search for ever to learn that it is within 1 of the floor.
            floor = self._term(sympy.floor(node.args[0], evaluate=False))
            return z3.If(floor == self._term(node.args[0]), floor, floor + 1)
        if isinstance(node, sympy.Min | sympy.Max):
            first, rest = self._term(node.args[0]), self._term(node.func(*node.args[1:]))
            return z3.If(first <= rest if isinstance(node, sympy.Min) else first >= rest, first, rest)
        if isinstance(node, sympy.logic.boolalg.BooleanFunction):
            return self._term(node.to_nnf(simplify=False))
        is_whole = node.is_Symbol and node.name in WHOLE_NAMES
        return z3.FreshInt(ctx=self._context) if is_whole else z3.FreshReal(ctx=self._context)
