"""The symbols of the game, and ways to build sympy expressions that sympy does not rewrite."""

from collections.abc import Mapping
from functools import cache, cached_property, lru_cache, reduce

import sympy
from sympy import Expr
from sympy.core.relational import Relational
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.logic.boolalg import Boolean

T, B, k, l, p = sympy.symbols("T B k l p")
type Given = tuple[Boolean, ...]
"""Conditions that are all assumed."""

SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
CONNECTIVES = (sympy.ITE, sympy.Implies, sympy.Equivalent, sympy.Xor)
"""`built` writes these with And, Or and Not. sympy makes an ITE of a Piecewise inside a condition."""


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
    def requirements(self) -> tuple[Boolean, ...]:
        """sympy has simplified the body with what the parameters declare, so it has a value only where that holds."""
        pairs = zip(self.parameters[: self.shown], self.args, strict=False)
        return tuple(condition for parameter, argument in pairs for condition in as_declared(parameter, argument))

    @cached_property
    def expansion(self) -> Expr:
        value = substituted(self.body, dict(zip(self.parameters, self.args, strict=True)))
        if not self.requirements:
            return value
        return built(sympy.Piecewise, built(ExprCondPair, value, built(sympy.And, *self.requirements)))


class MixHazard(Named):
    """The chance of buying on a good day, for a rule whose buy day, from 1 to `last`, is in proportion to `weight`.

    `tail` is the sum of the weights from the first parameter on. The body divides the weight by it.
    """

    weight: Expr
    last: Expr
    tail: Expr

    def on_day(self, part: Expr, good_day: Expr) -> Expr:
        """Its weight, last day or tail, with this call's values put in."""
        return substituted(part, dict(zip(self.parameters, (good_day, *self.args[1:]), strict=True)))


def as_declared(symbol: Expr, value: Expr) -> tuple[Boolean, ...]:
    """That the value has the symbol's declared sign, and is whole if the symbol is."""
    signs = [sympy.Rel(value, 0, sign, evaluate=False) for key, sign in SIGNS.items() if symbol.assumptions0.get(key)]
    return *signs[:1], *(whole_numbers(value) if symbol.is_integer else ())


def whole_numbers(*terms: Expr) -> tuple[Boolean, ...]:
    """Those that are plainly whole need no condition."""
    return tuple(built(sympy.Eq, term, built(sympy.floor, term)) for term in terms if not _is_plainly_whole(term))


def _is_plainly_whole(term: Expr) -> bool:
    if isinstance(term, sympy.Add | sympy.Mul | sympy.Min | sympy.Max):
        return all(map(_is_plainly_whole, term.args))
    return is_whole(term)


def substituted(node: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Unlike `subs`, this simplifies nothing, so it is quick and can cancel no divisor."""
    if not node.args:
        return sympy.sympify(values.get(node, node), strict=True)
    parts = tuple(substituted(part, values) for part in node.args)
    return node if parts == node.args else built(node.func, *parts)


@lru_cache(50_000)
def built(kind: type[Expr], *parts: Expr) -> Expr:
    """A node with just these parts. Equal nodes come out as one object, which is quicker to look up.

    sympy's constructors of cases and of logic rewrite their parts even with evaluate=False, and not always rightly:
    ITE takes Eq(1, 1) as false. So none of them is called.
    """
    if kind in CONNECTIVES:
        return _in_and_or_not(kind, parts)
    if kind in (sympy.And, sympy.Or):
        distinct = frozenset(parts)
        if len(distinct) < 2:
            return parts[0] if parts else kind.identity
        node = sympy.Basic.__new__(kind, *sympy.ordered(distinct))
        node._argset = distinct
        return node
    if issubclass(kind, sympy.Piecewise | ExprCondPair | sympy.Not):
        return sympy.Basic.__new__(kind, *parts)
    return kind(*parts, evaluate=False)


def _in_and_or_not(kind: type[Boolean], parts: tuple[Boolean, ...]) -> Boolean:
    denied = [built(sympy.Not, part) for part in parts]
    if kind is sympy.ITE:
        return built(sympy.And, built(sympy.Or, denied[0], parts[1]), built(sympy.Or, parts[0], parts[2]))
    if kind is sympy.Implies:
        return built(sympy.Or, denied[0], parts[1])
    if kind is sympy.Equivalent:
        return built(sympy.Or, built(sympy.And, *parts), built(sympy.And, *denied))
    return reduce(lambda odd, part: built(sympy.Not, built(sympy.Equivalent, odd, part)), parts)


@cache
def compare(left: Expr, relation: str, right: Expr) -> Relational:
    return sympy.Rel(left, right, relation, evaluate=False)


def ascending(*terms: Expr | int) -> Given:
    """a ≤ b ≤ c ..., as one comparison a step."""
    return tuple(compare(terms[index], "<=", terms[index + 1]) for index in range(len(terms) - 1))


def every(*conditions: Boolean) -> Boolean:
    return built(sympy.And, *conditions)


def parts_of(whole: Boolean) -> Given:
    """The conditions that it joins by `&`."""
    if isinstance(whole, sympy.And):
        return tuple(part for joined in whole.args for part in parts_of(joined))
    return () if whole == sympy.true else (whole,)


def is_whole(variable: Expr) -> bool:
    """By its form alone. sympy's own reasoning can fail on expressions that it has not evaluated."""
    return bool(
        variable == T or (variable.is_Atom and variable.is_integer) or isinstance(variable, sympy.floor | sympy.ceiling)
    )
