"""The order in which an author writes terms, factors and conditions: T - B, never -B + T."""

from typing import NamedTuple

import sympy
from sympy import Basic, Expr

from exactski.model.expressions import B, T, p

_SYMBOLS = "vHmTlBDkgp"
_FLIPPED = {">": "<", ">=": "<="}


def _rank(node: Expr) -> tuple[int, bool, str]:
    first = min((_SYMBOLS.find(symbol.name) for symbol in node.free_symbols), default=-1)
    return first, not node.is_Symbol, str(node) if node.free_symbols else ""


def terms(node: Expr) -> list[Expr]:
    """A polynomial goes by degree, from an end that is positive; any other sum, positive terms first."""
    parts = sympy.Add.make_args(node)
    letters = {symbol for symbol in node.free_symbols if symbol.name.isalpha()}
    if letters in ({B}, {p}):
        (symbol,) = letters
        monomials = [term.as_independent(symbol, as_Add=False)[1].as_base_exp() for term in parts]
        if all(base in (symbol, 1) for base, _ in monomials) and any(degree != 1 for _, degree in monomials):
            rising = sorted(parts, key=lambda term: term.as_coeff_exponent(symbol)[1])
            return rising if symbol == p or rising[-1].could_extract_minus_sign() else rising[::-1]
    return sorted(parts, key=lambda term: (term.could_extract_minus_sign(), term.is_number, *_rank(term)))


def factors(node: Expr) -> list[Expr]:
    """Numbers, then symbols, then floors and ceilings, then sums."""

    def key(factor: Expr) -> tuple[bool, bool, bool, int, bool, str]:
        base = factor.base if factor.is_Pow else factor
        return not factor.is_Rational, not base.is_Symbol, not base.is_Function, *_rank(base)

    return sorted(sympy.Mul.make_args(node), key=key)


def arguments(node: Expr) -> list[Expr]:
    """Of a minimum or a maximum: what has T first, and a bare B or number last."""
    return sorted(node.args, key=lambda argument: (argument.is_number or argument == B, not argument.has(T)))


def conditions(node: Basic) -> list[Basic]:
    """Those on the game come before those on k, l or p, short ones before long ones, and equations last."""

    def key(part: Basic) -> tuple[bool, bool, int, int, list[int], str]:
        ranks = sorted(_rank(symbol)[0] for symbol in part.free_symbols)
        return (
            part.func is sympy.Eq,
            bool(part.free_symbols - {T, B}),
            len(ranks),
            _size(part),
            ranks,
            part.func.__name__,
        )

    return sorted(node.args if isinstance(node, sympy.And | sympy.Or | sympy.Tuple) else [node], key=key)


def _size(node: Basic) -> int:
    return sum(1 for _ in sympy.preorder_traversal(node))


class Chain(NamedTuple):
    """`first`, then an operator and a side, once or twice: 1 < B ≤ 2."""

    first: Expr
    rest: tuple[tuple[str, Expr], ...]


def chains(conjunction: Basic) -> list[Chain]:
    """Its relations, with a lower and an upper bound on one quantity joined."""
    found: list[Chain] = []
    for relation in conditions(conjunction):
        chain = Chain(relation.lhs, ((relation.rel_op, relation.rhs),))
        for place, earlier in enumerate(found):
            if joined := _joined(earlier, chain) or _joined(chain, earlier):
                found[place] = joined
                break
        else:
            found.append(chain)
    return found


def _joined(lower: Chain, upper: Chain) -> Chain | None:
    if lower.first != upper.first or len(lower.rest + upper.rest) > 2:
        return None
    (above, low), (below, high) = lower.rest + upper.rest
    if above in _FLIPPED and below in _FLIPPED.values():
        return Chain(low, ((_FLIPPED[above], lower.first), (below, high)))
    return None
