"""The exact value of a sympy expression, in whatever kind of number its symbols are given."""

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

import sympy
from gmpy2 import mpq
from sympy.logic.boolalg import BooleanAtom

from exactski.model.expressions import CONNECTIVES, Growth, Named, built

Values = Mapping[str, mpq]
"""A value for each symbol, by its name."""

EULER = "Euler's number"
"""The name under which the values may hold a number that stands for e."""


class Undefined(ArithmeticError):
    """The expression has no rational value at this point."""


def value_of(node: sympy.Expr, values: Values) -> mpq:
    """Only the case that applies is evaluated, unlike with `lambdify` and `subs`."""
    if node.is_Symbol:
        return values[node.name]
    if node is sympy.E and EULER in values:
        return values[EULER]
    if node.is_Rational:
        return mpq(int(node.p), int(node.q))
    if isinstance(node, sympy.Piecewise):
        for value, condition in node.args:
            if holds(condition, values):
                return value_of(value, values)
        raise Undefined("no case of a Piecewise applies")
    if isinstance(node, Named):
        if _any_is(False, node.requirements, values):
            raise Undefined(f"an argument of {type(node).__name__} is not as its parameter is declared")
        arguments = zip(node.parameters, node.args, strict=True)
        inner = {parameter.name: value_of(argument, values) for parameter, argument in arguments}
        return value_of(node.body, {**values, **inner})
    if node.func not in _OPERATIONS:
        raise Undefined(f"{type(node).__name__} is not a rational operation")
    return _OPERATIONS[node.func](*(value_of(argument, values) for argument in node.args))


def holds(condition: sympy.Basic, values: Values) -> bool:
    if isinstance(condition, BooleanAtom):
        return bool(condition)
    if isinstance(condition, sympy.And):
        return not _any_is(False, condition.args, values)
    if isinstance(condition, sympy.Or):
        return _any_is(True, condition.args, values)
    if isinstance(condition, sympy.Not):
        return not holds(condition.args[0], values)
    if isinstance(condition, CONNECTIVES):
        return holds(built(condition.func, *condition.args), values)
    if not condition.is_Relational:
        raise Undefined(f"{type(condition).__name__} is not a comparison")
    return bool(_RELATIONS[condition.rel_op](value_of(condition.lhs, values), value_of(condition.rhs, values)))


def _any_is(truth: bool, parts: tuple[sympy.Basic, ...], values: Values) -> bool:
    """sympy reorders the parts, so one that settles the whole excuses an undefined one wherever it stands."""
    undefined = None
    for part in parts:
        try:
            if holds(part, values) == truth:
                return True
        except Undefined as error:
            undefined = error
    if undefined:
        raise undefined
    return False


def _power(base: mpq, exponent: mpq) -> mpq:
    whole = int(math.floor(exponent))  # noqa: RUF046 (gmpy2 returns mpz)
    if whole != exponent:
        raise Undefined(f"the exponent {exponent} is not a whole number")
    if whole < 0 and not base:
        raise Undefined("it divides by zero")
    return base**whole


_OPERATIONS: dict[type, Callable[..., mpq]] = {
    sympy.Add: lambda *terms: sum(terms, mpq(0)),
    sympy.Mul: lambda *factors: math.prod(factors, start=mpq(1)),
    sympy.Pow: _power,
    sympy.Min: min,
    sympy.Max: max,
    sympy.Abs: abs,
    sympy.floor: lambda value: mpq(math.floor(value)),
    sympy.ceiling: lambda value: mpq(math.ceil(value)),
    Growth: lambda price, exponent: _power(price * _power(price - 1, mpq(-1)), exponent),
}
_RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
