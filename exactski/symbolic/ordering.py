"""The order in which an author writes terms, factors and conditions: T - B, never -B + T."""

from functools import lru_cache
from typing import NamedTuple

import sympy
from sympy import Basic, Expr

from exactski.model.expressions import B, T, p

_SYMBOLS = {name: place for place, name in enumerate("vHmTlBDkgp")}  # Any other symbol comes before these.
_FLIPPED = {">": "<", ">=": "<="}


@lru_cache(50_000)
def _rank(node: Expr) -> tuple[int, bool, str]:
    first = min((_SYMBOLS.get(symbol.name, -1) for symbol in node.free_symbols), default=-1)
    return first, not node.is_Symbol, str(node) if node.free_symbols else ""


def is_negated(node: Basic) -> bool:
    """Whether it is written with a minus sign in front, as -3 and -2·B are."""
    first = node.args[0] if node.is_Mul else node
    return bool(first.is_Rational and first.p < 0)


def _flattened(node: Expr, kind: type) -> list[Expr]:
    """The terms of a sum or the factors of a product, with those of any unevaluated one inside it."""
    if node.func is not kind or (kind is sympy.Mul and is_negated(node)):
        return [node]
    return [part for argument in node.args for part in _flattened(argument, kind)]


def terms(node: Expr) -> list[Expr]:
    """Positive terms first. A polynomial in p goes by rising degree, and one in B from an end that is positive."""
    parts = _flattened(node, sympy.Add)
    letters = {symbol for symbol in node.free_symbols if symbol.name.isalpha()}
    if letters in ({B}, {p}):
        (symbol,) = letters
        degrees = {term: degree for term in parts if (degree := _degree(term, symbol)) is not None}
        if set(degrees) == set(parts) and set(degrees.values()) - {0, 1}:
            rising = sorted(parts, key=degrees.__getitem__)
            return rising if symbol == p or is_negated(rising[-1]) else rising[::-1]
    return sorted(parts, key=lambda term: (is_negated(term), term.is_number, *_rank(term)))


def _degree(term: Expr, symbol: Expr) -> int | None:
    """None unless the term is a constant times a whole power of the symbol."""
    powers = [x.args if x.is_Pow else (x, sympy.S.One) for x in sympy.Mul.make_args(term) if x.has(symbol)]
    is_monomial = all(base == symbol and exponent.is_Integer for base, exponent in powers)
    return sum(int(exponent) for _, exponent in powers) if is_monomial else None


def factors(node: Expr) -> list[Expr]:
    """Numbers, then symbols, then calls such as ⌊B⌋, then sums."""

    def key(factor: Expr) -> tuple[bool, bool, bool, int, bool, str]:
        base = factor.base if factor.is_Pow else factor
        return not factor.is_Rational, not base.is_Symbol, not base.is_Function, *_rank(base)

    return sorted(_flattened(node, sympy.Mul), key=key)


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


def chains(conjunction: Basic) -> list[Chain | Basic]:
    """Its parts, with each relation as a chain, and a lower and an upper bound on one quantity joined into one."""
    found: list[Chain | Basic] = []
    for part in conditions(conjunction) if isinstance(conjunction, sympy.And) else [conjunction]:
        if not part.is_Relational:
            found.append(part)
            continue
        chain = Chain(part.lhs, ((part.rel_op, part.rhs),))
        for place, earlier in enumerate(found):
            if isinstance(earlier, Chain) and (joined := _joined(earlier, chain) or _joined(chain, earlier)):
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
