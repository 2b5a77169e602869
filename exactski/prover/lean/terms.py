"""Expressions as Lean sees them: trees of binary operations, in which equal subtrees are one object."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any

import sympy
from flint import fmpq
from sympy import Basic, Expr
from sympy.functions.elementary.piecewise import ExprCondPair

from exactski.model.expressions import CONNECTIVES, Growth, MixHazard, Named, built, compare, every, whole_numbers
from exactski.symbolic import ordering
from exactski.symbolic.unknowns import is_root, spelled_out

LARGEST_NUMERAL = 10**18

# How Lean writes each operation: its text, how tightly it binds, and how tightly each part must.
NOTATION: dict[str, tuple[str, int, tuple[int, ...]]] = {
    "imp": ("{} → {}", 25, (26, 25)),
    "or": ("{} ∨ {}", 30, (31, 30)),
    "and": ("{} ∧ {}", 35, (36, 35)),
    "not": ("¬{}", 40, (100,)),
    **{
        op: (f"{{}} {sign} {{}}", 50, (51, 51))
        for op, sign in zip(("le", "lt", "eq", "ge", "gt", "ne"), "≤<=≥>≠", strict=True)
    },
    "add": ("{} + {}", 65, (65, 66)),
    "sub": ("{} - {}", 65, (65, 66)),
    "neg": ("-{}", 65, (100,)),
    "mul": ("{} * {}", 70, (70, 71)),
    "div": ("{} / {}", 70, (70, 71)),
    "ite": ("if {} then {} else {}", 0, (1, 1, 0)),
    "whole": ("Whole {}", 90, (100,)),
    "true": ("True", 100, ()),
    "false": ("False", 100, ()),
    **{op: (f"{op} {{}}", 90, (100,)) for op in ("abs", "floor", "ceil", "exp", "log", "sqrt")},
    **{op: (f"{op} {{}} {{}}", 90, (100, 100)) for op in ("min", "max", "power")},
}
COMPARISONS = ("le", "lt", "eq")
_RELATIONS = {"<=": "le", "<": "lt", "==": "eq", ">=": "ge", ">": "gt", "!=": "ne"}
_FUNCTIONS = {"abs": sympy.Abs, "floor": sympy.floor, "ceil": sympy.ceiling, "exp": sympy.exp, "log": sympy.log}


class NotExportable(Exception):
    """The argument says what could not be written for Lean."""


@dataclass(frozen=True, eq=False)
class Term:
    """`detail` is a variable's symbol, a numeral's or a power's number, or the function that is called."""

    op: str
    parts: tuple[Term, ...]
    detail: Any

    def __add__(self, other: Term) -> Term:
        return term("add", self, other)

    def __sub__(self, other: Term) -> Term:
        return term("sub", self, other)

    def __mul__(self, other: Term) -> Term:
        return term("mul", self, other)

    def __truediv__(self, other: Term) -> Term:
        return term("div", self, other)

    def __neg__(self) -> Term:
        return term("neg", self)

    def __le__(self, other: Term) -> Term:
        return term("le", self, other)

    def __lt__(self, other: Term) -> Term:
        return term("lt", self, other)

    def __and__(self, other: Term) -> Term:
        return term("and", self, other)

    def __or__(self, other: Term) -> Term:
        return term("or", self, other)

    def equals(self, other: Term) -> Term:
        return term("eq", self, other)


_one_object = cache(Term)


def term(op: str, *parts: Term, detail: Any = None) -> Term:
    return _one_object(op, parts, detail)


def numeral(value: int) -> Term:
    high, low = divmod(value, LARGEST_NUMERAL)
    return numeral(high) * term("num", detail=LARGEST_NUMERAL) + numeral(low) if high else term("num", detail=value)


def constant(value: fmpq | int) -> Term:
    size = abs(fmpq(value))
    written = (
        numeral(int(size.numer())) if size.denom() == 1 else numeral(int(size.numer())) / numeral(int(size.denom()))
    )
    return -written if value < 0 else written


ZERO, ONE, TRUE = numeral(0), numeral(1), term("true")


def implication(*chain: Term) -> Term:
    """The last follows from the others."""
    return reduce(lambda rest, premise: term("imp", premise, rest), reversed(chain))


class Predicate(Named):
    """A condition under a name, which is its body. sympy has no such thing, so it stands in `Predicate(...) ≠ 0`."""


@cache
def read(node: Basic) -> Term:
    """In the order in which the printer writes it."""
    if node.is_Symbol:
        return term("var", detail=node)
    if node.is_Rational:
        return constant(fmpq(int(node.p), int(node.q)))
    if node.is_Relational:
        is_named = isinstance(node.lhs, Predicate)
        return read(node.lhs) if is_named else term(_RELATIONS[node.rel_op], read(node.lhs), read(node.rhs))
    if isinstance(node, Named):
        return term("call", *map(read, node.args), detail=type(node))
    if node.is_Add:
        first, *rest = ordering.terms(node)
        return reduce(
            lambda total, part: total - _product(part, -1) if ordering.is_negated(part) else total + read(part),
            rest,
            read(first),
        )
    if ordering.is_negated(node):
        return -_product(node, -1)
    if node.is_Mul or (node.is_Pow and node.exp.is_Integer and node.exp < 0):
        return _product(node, 1)
    return _read_a_call(node)


def _product(node: Expr, sign: int) -> Term:
    """As one fraction. A sign of -1 takes off the minus in front."""
    first, *rest = sympy.Mul.make_args(node)
    above, below = [], []
    for factor in ordering.factors(sympy.Mul(-first, *rest, evaluate=False) if sign < 0 else node):
        if factor.is_Rational:
            above += [constant(int(factor.p))] if factor.p != 1 else []
            below += [numeral(int(factor.q))] if factor.q != 1 else []
        elif factor.is_Pow and factor.exp.is_Integer and factor.exp < 0:
            below.append(
                read(factor.base) if factor.exp == -1 else term("pow", read(factor.base), detail=-int(factor.exp))
            )
        else:
            above.append(read(factor))
    top = reduce(Term.__mul__, above) if above else ONE
    return top / reduce(Term.__mul__, below) if below else top


def _read_a_call(node: Basic) -> Term:
    if isinstance(node, CONNECTIVES):
        return read(built(node.func, *node.args))
    if isinstance(node, sympy.And | sympy.Or):
        parts = map(read, reversed(ordering.conditions(node)))
        return reduce(lambda rest, part: term(type(node).__name__.lower(), part, rest), parts)
    if isinstance(node, sympy.Piecewise):
        *guarded, (value, _) = (*node.args, (None, None)) if node.args[-1][1] != sympy.true else node.args
        otherwise = ONE / ZERO if value is None else read(value)
        return reduce(lambda rest, case: term("ite", read(case[1]), read(case[0]), rest), reversed(guarded), otherwise)
    if isinstance(node, sympy.Min | sympy.Max):
        return reduce(
            lambda best, part: term(type(node).__name__.lower(), best, part), map(read, ordering.arguments(node))
        )
    if isinstance(node, Growth):
        price = read(node.args[0])
        return term("power", price / (price - ONE), read(node.args[1]))
    if node == sympy.E:
        return term("exp", ONE)
    if (spelled := spelled_out(node)) != node:
        return read(spelled)
    if is_root(node):
        return term("sqrt", read(node.base))
    if node.is_Pow:
        return (
            term("pow", read(node.base), detail=int(node.exp))
            if node.exp.is_Integer
            else term("power", *map(read, node.args))
        )
    names = {kind: op for op, kind in _FUNCTIONS.items()} | {
        sympy.Not: "not",
        type(sympy.true): "true",
        type(sympy.false): "false",
    }
    if type(node) not in names:
        raise NotExportable(f"Lean is not told what {type(node).__name__} means")
    return term(names[type(node)], *map(read, node.args))


def body_of(function: type[Named]) -> Term:
    if not issubclass(function, MixHazard):
        return read(function.body)
    day, tail = read(function.parameters[0]), read(function.tail)
    return term(
        "ite",
        term("gt", day, read(function.last)),
        ONE,
        term("ite", tail.equals(ZERO), ONE, read(function.weight) / tail),
    )


def substitute(whole: Term, values: Mapping[Expr, Term]) -> Term:
    @cache
    def inside(part: Term) -> Term:
        return (
            values.get(part.detail, part)
            if part.op == "var"
            else term(part.op, *map(inside, part.parts), detail=part.detail)
        )

    return inside(whole)


@cache
def unfolded(whole: Term) -> Term:
    """With every call replaced by its body, and only the comparisons ≤, < and =. To Lean it is the same term."""
    parts = tuple(map(unfolded, whole.parts))
    if whole.op == "call":
        return substitute(unfolded(body_of(whole.detail)), dict(zip(whole.detail.parameters, parts, strict=True)))
    if whole.op in ("ge", "gt"):
        return term("le" if whole.op == "ge" else "lt", *reversed(parts))
    return term("not", term("eq", *parts)) if whole.op == "ne" else term(whole.op, *parts, detail=whole.detail)


@cache
def symbols_in(whole: Term) -> frozenset[Expr]:
    return frozenset([whole.detail]) if whole.op == "var" else frozenset[Expr]().union(*map(symbols_in, whole.parts))


def written(whole: Term, name: Callable[[Any], str], tightness: int = 0) -> str:
    """As Lean source. `name` gives the text for a symbol or a function."""
    if whole.op in ("var", "num"):
        return name(whole.detail) if whole.op == "var" else str(whole.detail)
    if whole.op == "call":
        text, binds = " ".join([name(whole.detail), *(written(part, name, 100) for part in whole.parts)]), 90
    elif whole.op == "pow":
        text, binds = f"{written(whole.parts[0], name, 100)} ^ {whole.detail}", 75
    else:
        form, binds, needs = NOTATION[whole.op]
        parts = [written(part, name, need) for part, need in zip(whole.parts, needs, strict=True)]
        if (binds == 50 or whole.op == "whole") and not _is_typed(whole):
            parts[0] = f"({parts[0]} : R)"  # Lean would take bare numerals as natural numbers.
        text = form.format(*parts)
    return f"({text})" if binds < tightness else text


def _is_typed(whole: Term) -> bool:
    return whole.op == "var" or any(map(_is_typed, whole.parts[1:] if whole.op == "ite" else whole.parts))


_ORIGINS: dict[Basic, Term] = {}


@cache
def node_of(whole: Term) -> Basic:
    """For the case analysis, with the same shape. The term must be unfolded."""
    node = _node(whole.op, [node_of(part) for part in whole.parts], whole.detail)
    _ORIGINS.setdefault(node, whole)
    return node


def _node(op: str, parts: list[Basic], detail: Any) -> Basic:
    minus = sympy.S.NegativeOne
    match op:
        case "var" | "num":
            return sympy.S(detail)
        case "add" | "mul":
            return built(sympy.Add if op == "add" else sympy.Mul, *parts)
        case "sub":
            return built(sympy.Add, parts[0], built(sympy.Mul, minus, parts[1]))
        case "neg":
            return built(sympy.Mul, minus, *parts)
        case "div":
            return built(sympy.Mul, parts[0], built(sympy.Pow, parts[1], minus))
        case "pow" | "sqrt":
            return built(sympy.Pow, *parts, sympy.S.Half if op == "sqrt" else sympy.Integer(detail))
        case "power":
            return built(
                sympy.Pow, parts[0], built(sympy.Add, parts[1], minus, -minus) if parts[1].is_Rational else parts[1]
            )
        case "ite":
            return built(
                sympy.Piecewise, built(ExprCondPair, parts[1], parts[0]), built(ExprCondPair, parts[2], sympy.true)
            )
        case "min" | "max":
            return Expr.__new__(sympy.Min if op == "min" else sympy.Max, *parts)  # Their own constructor sorts them.
        case "le" | "lt" | "eq":
            return compare(parts[0], {"le": "<=", "lt": "<", "eq": "=="}[op], parts[1])
        case "and" | "or" | "not":
            return built({"and": sympy.And, "or": sympy.Or, "not": sympy.Not}[op], *parts)
        case "imp":
            return built(sympy.Or, built(sympy.Not, parts[0]), parts[1])
        case "whole":
            return every(*whole_numbers(*parts))
        case "true" | "false":
            return sympy.S(op == "true")
    return sympy.E if op == "exp" and parts[0] == 1 else built(_FUNCTIONS[op], *parts)


@cache
def term_of(node: Basic) -> Term:
    """For what the case analysis makes out of `node_of`'s nodes, such as ⌊B⌋ + 1. They come back as they were."""
    if node in _ORIGINS:
        return _ORIGINS[node]
    if node.is_Atom:
        return read(node)
    standing_in = {part: sympy.Dummy() for part in node.args if not part.is_Atom}
    outer = unfolded(read(built(node.func, *(standing_in.get(part, part) for part in node.args))))
    return substitute(outer, {symbol: term_of(part) for part, symbol in standing_in.items()})
