"""The order in which an author writes terms, factors and conditions: T - B, never -B + T."""

from typing import Any

import sympy
from sympy import Expr

from exactski.model.symbolic import B, T, p

_SYMBOLS = "vmTlBDkp"
_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}


def _rank(node: Expr) -> tuple[int, bool, str]:
    first = min((_SYMBOLS.find(symbol.name) for symbol in node.free_symbols), default=-1)
    return first, not node.is_Symbol, str(node) if node.free_symbols else ""


def terms(node: Expr) -> list[Expr]:
    """A polynomial goes by degree, from an end that is positive; any other sum, positive terms first."""
    for symbol in node.free_symbols & {B, p}:
        monomials = [term.as_coeff_Mul()[1].as_base_exp() for term in node.args]
        if all(base in (symbol, 1) for base, _ in monomials) and any(degree != 1 for _, degree in monomials):
            rising = sorted(node.args, key=lambda term: term.as_coeff_exponent(symbol)[1])
            return rising if symbol == p or rising[-1].could_extract_minus_sign() else rising[::-1]
    return sorted(node.args, key=lambda term: (term.could_extract_minus_sign(), term.is_number, *_rank(term)))


def factors(node: Expr) -> list[Expr]:
    """Numbers, then symbols, then floors and ceilings, then sums."""

    def key(factor: Expr) -> tuple[Any, ...]:
        base = factor.base if factor.is_Pow else factor
        return not factor.is_Rational, not base.is_Symbol, not base.is_Function, *_rank(base)

    return sorted(sympy.Mul.make_args(node), key=key)


def arguments(node: Expr) -> list[Expr]:
    return sorted(node.args, key=lambda argument: (argument.is_number or argument == B, not argument.has(T)))


def conditions(node: Any) -> list[Any]:
    return sorted(node.args, key=lambda part: (len(part.free_symbols - {B}), len(str(part)), str(part)))


def solved(relation: Any) -> tuple[Expr, str, Expr]:
    """With one unknown, that unknown alone on the left: T ≤ 5, not 6 ≥ T + 1."""
    constant, unknown = sympy.expand_mul(relation.lhs - relation.rhs).as_coeff_Add()
    scale, atom = unknown.as_coeff_Mul()
    if atom.is_Symbol:
        return atom, relation.rel_op if scale > 0 else _FLIPPED[relation.rel_op], -constant / scale
    return relation.lhs, relation.rel_op, relation.rhs


def chain(first: Any, second: Any) -> tuple[Expr, str, Expr, str, Expr] | None:
    """1 < B < 2, where two conditions make one."""
    if not first.is_Relational or not second.is_Relational:
        return None
    (middle, above, low), (same, below, high) = sorted(map(solved, (first, second)), key=lambda part: "<" in part[1])
    return (low, _FLIPPED[above], middle, below, high) if middle == same and ">" in above and "<" in below else None
