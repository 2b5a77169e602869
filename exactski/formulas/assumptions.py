"""What a user assumes of T, B, k, l and p, read from names, from text or from sympy. Text is never evaluated."""

import re
from collections.abc import Iterable
from itertools import pairwise

import sympy
from sympy import Basic, Expr

from exactski.exact import read
from exactski.formulas.catalogue import FORMS
from exactski.model.expressions import B, T, k, l, p, to_sympy
from exactski.model.symbolic_game import symbolic_game
from exactski.support.errors import InputError, quoted, within

MAX_ASSUMPTION_LENGTH = 200

WHOLE = sympy.Eq(B, sympy.floor(B))
NAMED = {
    "short": sympy.And(*FORMS["ratio-short"].holds(symbolic_game())),
    "long": sympy.And(*FORMS["ratio-long"].holds(symbolic_game())),
    "whole": WHOLE,
}

_QUANTITIES = {"T": T, "B": B, "k": k, "l": l, "p": p, "floor(B)": sympy.floor(B), "ceil(B)": sympy.ceiling(B)}
_OPERATORS = {"<=": "<=", "≤": "<=", ">=": ">=", "≥": ">=", "==": "==", "=": "==", "!=": "!=", "<": "<", ">": ">"}
_TERM = re.compile(
    r"(?P<sign>[+-]?)(?P<factor>[\d./]+)?\*?(?P<quantity>[TBklp]|(?:floor|ceil)\(B\))?(?:/(?P<divisor>\d+))?"
)


def read_assumptions(given: object) -> list[Basic]:
    """The relations that must all hold."""
    if isinstance(given, str):
        within(len(given), MAX_ASSUMPTION_LENGTH, "the length of an assumption", "shorten it")
        return [relation for part in re.split(r",|\band\b", given) for relation in _parsed("".join(part.split()))]
    if isinstance(given, Iterable):
        return [relation for item in given for relation in read_assumptions(item)]
    relations: list[Basic] = sympy.And.make_args(given) if isinstance(given, sympy.And) else [given]
    if not all(isinstance(relation, sympy.Rel) and _is_plain(relation) for relation in relations):
        raise _unreadable(given)
    # A user's Symbol("T", integer=True) is our T too.
    return [relation.xreplace({x: _QUANTITIES[x.name] for x in relation.free_symbols}) for relation in relations]


def _is_plain(relation: Basic) -> bool:
    """Made of our symbols, and of what every format can write."""
    kinds = (sympy.Rel, sympy.Add, sympy.Mul, sympy.Rational, sympy.floor, sympy.ceiling, sympy.Min, sympy.Max)
    nodes = sympy.preorder_traversal(relation)
    return all(isinstance(node, kinds) or (node.is_Symbol and node.name in _QUANTITIES) for node in nodes)


def _parsed(text: str) -> list[Basic]:
    if text in NAMED:
        return list(sympy.And.make_args(NAMED[text]))
    parts = re.split(f"({'|'.join(_OPERATORS)})", text)
    if len(parts) == 1:
        raise _unreadable(text)
    sides = pairwise(_sum(side, text) for side in parts[::2])
    return [sympy.Rel(left, right, _OPERATORS[sign]) for (left, right), sign in zip(sides, parts[1::2], strict=True)]


def _sum(side: str, text: str) -> Expr:
    terms = []
    for written in re.split(r"(?<=.)(?=[+-])", side):
        term = _TERM.fullmatch(written)
        if term is None or not (term["factor"] or term["quantity"]):
            raise _unreadable(text)
        factor = read.rational(term["sign"] + (term["factor"] or "1"), "a number in the assumption")
        factor /= read.positive(term["divisor"] or 1, "a divisor in the assumption")
        terms.append(to_sympy(factor) * _QUANTITIES.get(term["quantity"], 1))
    return sympy.Add(*terms)


def _unreadable(given: object) -> InputError:
    return InputError(
        f"cannot read the assumption {quoted(given)}; give {', '.join(NAMED)}, "
        'or compare sums of T, B, k, l, p, floor(B) and ceil(B), as in "1 < B < T" or "T >= 2B + 1"'
    )
