"""The one way in for a script's expressions, which refuses whatever could be misread."""

from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import Any, NamedTuple

import sympy
from sympy import Expr
from sympy.logic.boolalg import Boolean

from exactski.exact import read
from exactski.exact.argument_types import Number
from exactski.model.expressions import SIGNS, MixHazard, Named, as_declared, parts_of, substituted, to_sympy
from exactski.prover.rules.symbols import B, T
from exactski.support.errors import InputError, quoted

type Value = Expr | Number
type Condition = Boolean


_WRITTEN_PLAIN = ("T", "B", "k", "l", "p", "day", "goods")
"""Formulas and policies have these as plain symbols, so a plain one is the declared one of the same name."""
_BUILT_IN = ("min", "max", "floor", "ceil", "ceiling", "Abs", "exp", "log", "sqrt", "mix")
_CONSTANTS = {"e": sympy.E, "φ": sympy.GoldenRatio}


class Opaque(sympy.Symbol):  # type: ignore[misc]
    """A symbol whose value depends on others. No substitution reaches those, and `free_symbols` leaves them out."""

    @property
    def depends_on(self) -> set[Expr]:
        raise NotImplementedError


def _hidden_names(nodes: Iterable[sympy.Basic]) -> set[str]:
    """Those of the symbols that the nodes depend on through an Opaque one."""
    inner = [each for node in nodes for one in node.free_symbols if isinstance(one, Opaque) for each in one.depends_on]
    return {symbol.name for symbol in inner} | _hidden_names(inner) if inner else set()


def _unwrapped(value: Any) -> Any:
    """A Formula stands for its expression."""
    return value._sympy_() if hasattr(value, "_sympy_") and not hasattr(value, "denominator") else value


def expression(value: object) -> Expr:
    value = _unwrapped(value)
    if not isinstance(value, sympy.Basic):
        return to_sympy(read.rational(value, "a number in a statement"))
    if not isinstance(value, Expr):
        raise InputError(f"{quoted(value)} is a condition; for a number, write Piecewise((1, condition), (0, True))")
    return _exact(value)


def condition(value: object) -> Boolean:
    if isinstance(value, bool):
        raise InputError(f"a condition is Python's {value}, as == and != give; write Eq(a, b) or Ne(a, b)")
    if not isinstance(value, Boolean) or value.is_Symbol:
        raise InputError(f"{quoted(value)} is not a condition; write one like (B > 1) & Eq(T, 5)")
    return _exact(value)


@cache
def _exact(node: sympy.Basic) -> sympy.Basic:
    if floats := node.atoms(sympy.Float):
        raise InputError(f"{float(floats.pop())} is a float, which sympy rounds; write it like Rational(1, 2)")
    if node.has(sympy.I, sympy.zoo, sympy.nan):
        raise InputError(f"{quoted(node)} has no real value; check its roots, logarithms and divisors")
    if node.atoms(sympy.Sum, sympy.Product, sympy.Integral, sympy.Indexed):
        raise InputError("the prover takes closed forms only; state a sum's with `sum_equals`")
    if any(part.is_Symbol for logic in node.atoms(sympy.And, sympy.Or, sympy.Not) for part in logic.args):
        raise InputError("a bare symbol is not a condition; compare it with something")
    return node


def functions_in(nodes: Iterable[sympy.Basic]) -> list[type[Named]]:
    """Those that the nodes call, and those that their bodies call."""
    found: dict[type[Named], None] = {}
    waiting = list(nodes)
    while waiting:
        for function in _called_in(waiting.pop(0)):
            if function not in found:
                found[function] = None
                waiting.append(function.body)
    return list(found)


@cache
def _called_in(node: sympy.Basic) -> tuple[type[Named], ...]:
    """In the order of writing. sympy's own traversal takes the parts of an And in an order that varies by run."""
    inside = dict.fromkeys(function for part in node.args for function in _called_in(part))
    return (type(node), *inside) if isinstance(node, Named) else tuple(inside)


def _require_distinct_names(nodes: list[sympy.Basic], symbols: Collection[str]) -> None:
    """A statement is read by its names, so none may stand for two things."""
    constants = {name for name, constant in _CONSTANTS.items() if any(node.has(constant) for node in nodes)}
    if clash := constants & set(symbols):
        raise InputError(f"a symbol called {min(clash)} would print like the constant; rename it")
    values = {*symbols, *constants}
    taken = set(_BUILT_IN)
    for function in functions_in(nodes):
        name = function.__name__
        if issubclass(function, MixHazard):
            continue
        if name in taken or (name in values and not function.shown):
            raise InputError(f"two different things are called {name}; give `define` another name")
        taken.add(name)


class Inputs:
    """Reads the expressions of one statement together, so that a name stands for one symbol throughout.

    `own` are the symbols that the rule itself gives a meaning to. `symbols` are the others, which the statement
    ranges over, and `declared` is what their declarations assume.
    """

    def __init__(self, values: Iterable[object], own: Iterable[Expr] = ()) -> None:
        nodes = [value for value in map(_unwrapped, values) if isinstance(value, sympy.Basic)]
        found = {symbol for node in nodes for symbol in node.free_symbols}
        chosen = {symbol.name: symbol for symbol in (T, B, *own)}
        reserved = set(chosen) - {"T", "B"}
        self._renamed: dict[Expr, Expr] = {}
        self.declared: list[Boolean] = []
        for symbol in sorted(found, key=lambda symbol: (symbol == sympy.Symbol(symbol.name), symbol.name)):
            same = chosen.setdefault(symbol.name, symbol)
            if same != symbol:
                if same not in (T, B) and not (symbol == sympy.Symbol(symbol.name) and symbol.name in _WRITTEN_PLAIN):
                    raise InputError(f"two different symbols are called {symbol.name}; rename one, or use one only")
                self._renamed[symbol] = same
            # sympy has already simplified with what a declaration assumes, so the statement must assume it too.
            self.declared += as_declared(_plainly_declared(symbol), same)
        _require_distinct_names(nodes, chosen)
        if "buy day" in chosen:
            raise InputError('the name "buy day" is taken; rename that symbol')
        self.symbols = {chosen[symbol.name] for symbol in found if symbol.name not in reserved}

    @property
    def renames(self) -> bool:
        return bool(self._renamed)

    def expression(self, value: object) -> Expr:
        return substituted(expression(value), self._renamed)

    def optional(self, value: object) -> Expr | None:
        return None if value is None else self.expression(value)

    def condition(self, value: object) -> Boolean:
        return substituted(condition(value), self._renamed)

    def assumption(self, value: Condition | None) -> Boolean:
        return sympy.true if value is None else self.condition(value)

    def scope(self, given: Condition | None, *more: Expr) -> Scope:
        """It ranges over `more` too, whether or not they were written."""
        symbols = sorted(self.symbols | set(more), key=lambda symbol: (symbol != T, symbol != B, symbol.name))
        return Scope(tuple(symbols), tuple(dict.fromkeys([*self.declared, *parts_of(self.assumption(given))])))


def _plainly_declared(symbol: Expr) -> Expr:
    known = {key: True for key in ("integer", "real", *SIGNS) if symbol.assumptions0.get(key)}
    if sympy.Symbol(symbol.name, **known).assumptions0 != symbol.assumptions0:
        raise InputError(f"{symbol.name} is declared with more than a sign; use integer() or real(), and `given`")
    return symbol


class Scope(NamedTuple):
    """All values of the symbols that meet the conditions. T is a whole number of at least 1, and B is above 0."""

    symbols: tuple[Expr, ...]
    conditions: tuple[Boolean, ...]

    @property
    def given(self) -> tuple[Boolean, ...]:
        return *(bound for symbol, bound in ((B, B > 0), (T, T >= 1)) if symbol in self.symbols), *self.conditions


def define(name: str, parameters: Iterable[Expr], body: Value) -> Callable[..., Expr]:
    """A function that statements print by its name.

    Args:
        name: What it is called in text and LaTeX.
        parameters: The symbols that a call gives values to. The body's other symbols stay as they are. If a parameter
            is an integer, so must its argument be: f(1/2) is then undefined.
        body: Its value.

    Returns:
        The function.

    Raises:
        InputError: If the body is not an exact expression, two of its symbols share a name, or an Algorithm's cost in
            it depends on a parameter.

    Example:
        >>> from exactski.prover import B, Proof, define, k
        >>> cost = define("cost", [k], k - 1 + B)
        >>> Proof().equal("buying at once", cost(1), B).text
        'cost(1) = B'
    """
    shown = tuple(parameters)
    if not all(isinstance(parameter, sympy.Symbol) for parameter in shown) or len(set(shown)) < len(shown):
        raise InputError(f"the parameters of {name} must be different symbols")
    shown = tuple(map(_plainly_declared, shown))
    plain = {sympy.Symbol(symbol.name): symbol for symbol in shown if symbol.name in _WRITTEN_PLAIN}
    body = substituted(expression(body), plain)
    if out_of_reach := _hidden_names([body]) & {parameter.name for parameter in shown}:
        raise InputError(
            f"{name} cannot give {min(out_of_reach)} a value inside an Algorithm or its costs; use a Python function"
        )
    others = tuple(sorted(body.free_symbols - set(shown), key=str))
    if len({symbol.name for symbol in (*shown, *others)}) < len(shown) + len(others):
        raise InputError(f"two different symbols in {name} share a name; rename one, or use one only")
    function = _function(name, shown, others, body)

    def call(*arguments: Value) -> Expr:
        if len(arguments) != len(shown):
            raise InputError(f"{name} takes {len(shown)} arguments, not {len(arguments)}")
        return function(*map(expression, arguments), *others) if shown or others else body

    return call


@cache
def _function(name: str, shown: tuple[Expr, ...], others: tuple[Expr, ...], body: Expr) -> type[Named]:
    return type(name, (Named,), {"parameters": (*shown, *others), "shown": len(shown), "body": body})


def forbid(symbols: Iterable[Expr], nodes: Iterable[sympy.Basic | None], what: str) -> None:
    """A rule's own symbols change as it goes, so they must not be in anything that it takes as fixed."""
    fixed = [node for node in nodes if node is not None]
    names = {symbol.name for node in fixed for symbol in node.free_symbols} | _hidden_names(fixed)
    for symbol in symbols:
        if symbol.name in names:
            raise InputError(f"{what} cannot depend on {symbol}; use a symbol of your own")
