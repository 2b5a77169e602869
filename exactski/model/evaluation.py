"""The value of a sympy expression: exact, or in a ball where the caller allows irrational numbers."""

import math
import operator
from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import Any

import sympy
from flint import fmpz
from gmpy2 import mpq
from sympy.logic.boolalg import BooleanAtom

from exactski.exact.balls import Ball, Undecided
from exactski.model.expressions import CONNECTIVES, Growth, Named, built

type Values = Mapping[str, mpq]
"""A value for each symbol, by its name."""

type Operations = Mapping[type, Callable[..., Any]]
"""What each kind of node does with the values of its parts: RATIONAL, REAL or ROUGH."""


class Undefined(ArithmeticError):
    """The expression has no value at this point, among the numbers allowed."""


def value_of(node: sympy.Expr, values: Values, operations: Operations | None = None) -> mpq:
    """Only the case that applies is evaluated, unlike with `lambdify` and `subs`.

    With the REAL or ROUGH operations, a Ball may stand in for the rational.
    """
    if node.is_Symbol:
        return values[node.name]
    if node.is_Rational:
        return mpq(int(node.p), int(node.q))
    if operation := (operations or RATIONAL).get(type(node)):
        value: mpq = operation(*[value_of(argument, values, operations) for argument in node.args])
        return value
    if isinstance(node, sympy.Piecewise):
        for branch, condition in node.args:
            if holds(condition, values, operations):
                return value_of(branch, values, operations)
        raise Undefined("no case of a Piecewise applies")
    if isinstance(node, Named):
        if _any_is(False, node.requirements, values, operations):
            raise Undefined(f"an argument of {type(node).__name__} is not as its parameter is declared")
        arguments = zip(node.parameters, node.args, strict=True)
        inner = {parameter.name: value_of(argument, values, operations) for parameter, argument in arguments}
        return value_of(node.body, {**values, **inner}, operations)
    raise Undefined(f"{type(node).__name__} is not a rational operation")


def holds(condition: sympy.Basic, values: Values, operations: Operations | None = None) -> bool:
    if condition.is_Relational:
        left, right = value_of(condition.lhs, values, operations), value_of(condition.rhs, values, operations)
        return bool(_RELATIONS[condition.rel_op](left, right))
    if isinstance(condition, BooleanAtom):
        return bool(condition)
    if isinstance(condition, sympy.And):
        return not _any_is(False, condition.args, values, operations)
    if isinstance(condition, sympy.Or):
        return _any_is(True, condition.args, values, operations)
    if isinstance(condition, sympy.Not):
        return not holds(condition.args[0], values, operations)
    if isinstance(condition, CONNECTIVES):
        return holds(built(condition.func, *condition.args), values, operations)
    raise Undefined(f"{type(condition).__name__} is not a comparison")


def _any_is(truth: bool, parts: tuple[sympy.Basic, ...], values: Values, operations: Operations | None) -> bool:
    """sympy reorders the parts, so one that settles the whole excuses an unsettled one wherever it stands."""
    unsettled = None
    for part in parts:
        try:
            if holds(part, values, operations) == truth:
                return True
        except (Undefined, Undecided) as error:
            unsettled = error
    if unsettled:
        raise unsettled
    return False


def _power(base: mpq, exponent: mpq) -> mpq:
    whole = int(math.floor(exponent))  # noqa: RUF046 (gmpy2 returns mpz)
    if whole != exponent:
        raise Undefined(f"the exponent {exponent} is not a whole number")
    if whole < 0 and not base:
        raise Undefined("it divides by zero")
    return base**whole


def _real_power(exact_bits: int, base: Ball | mpq, exponent: Ball | mpq) -> Ball | mpq:
    """Exact if it is rational and about this short."""
    whole = not isinstance(exponent, Ball) and exponent.denominator == 1
    if not whole and base < 0:
        raise Undefined("it takes a root of a negative number")
    if not isinstance(base, Ball):
        if base == 1 or (base == 0 and exponent > 0):
            return base
        if not isinstance(exponent, Ball):
            if exponent.denominator <= _MAX_EXACT_ROOT and not whole:
                degree = int(exponent.denominator)
                root = mpq(*(int(fmpz(int(part)).root(degree)) for part in (base.numerator, base.denominator)))
                if root**degree == base:
                    return _real_power(exact_bits, root, mpq(exponent.numerator))
            bits = (abs(exponent) - 1) * max(base.numerator.bit_length(), base.denominator.bit_length())
            if whole and (bits <= exact_bits or not base or base == -1):
                return _power(base, exponent)
    return mpq(1) if whole and not exponent else Ball.around(base) ** exponent


def _exp(value: Ball | mpq) -> Ball | mpq:
    return mpq(1) if not isinstance(value, Ball) and not value else Ball(Ball.around(value).enclosure.exp())


def _log(value: Ball | mpq) -> Ball | mpq:
    if value <= 0:
        raise Undefined("it takes the logarithm of a number that is not positive")
    return mpq(0) if not isinstance(value, Ball) and value == 1 else Ball(Ball.around(value).enclosure.log())


def _extreme(pick: Callable[..., Any], enclose: Callable[[Ball, Any], Ball], *values: Any) -> Any:
    """The least or the greatest has a value even where the balls cannot tell which it is."""
    try:
        return pick(values)
    except Undecided:
        return reduce(enclose, map(Ball.around, values))


def _reals(exact_bits: int) -> Operations:
    power: Callable[..., Any] = partial(_real_power, exact_bits)
    return {
        **RATIONAL,
        sympy.Pow: power,
        Growth: partial(_growth, power),
        sympy.Min: partial(_extreme, min, Ball.least),
        sympy.Max: partial(_extreme, max, Ball.greatest),
        sympy.exp: _exp,
        sympy.log: _log,
        type(sympy.E): lambda: _exp(mpq(1)),
        type(sympy.GoldenRatio): lambda: (1 + power(mpq(5), mpq(1, 2))) * mpq(1, 2),
    }


def _growth(power: Callable[[mpq, mpq], mpq], price: mpq, exponent: mpq) -> mpq:
    return power(price * power(price - 1, mpq(-1)), exponent)


_MAX_EXACT_ROOT = 1000
RATIONAL: Operations = {
    sympy.Add: lambda *terms: reduce(operator.add, terms),
    sympy.Mul: lambda *factors: reduce(operator.mul, factors),
    sympy.Pow: _power,
    sympy.Min: min,
    sympy.Max: max,
    sympy.Abs: abs,
    sympy.floor: lambda value: mpq(math.floor(value)),
    sympy.ceiling: lambda value: mpq(math.ceil(value)),
    Growth: partial(_growth, _power),
}
REAL = _reals(10**6)
"""Also exp, log, roots, e and the golden ratio. A value that is plainly rational stays exact, unless it is vast."""
ROUGH = _reals(1000)
"""Quicker, since long powers go into balls too."""
_RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
