"""Turns a nested Piecewise into one list of branches, each of which is true when read alone.

In a Piecewise the first branch that applies wins, so a reader must negate all the conditions above it. Here the
comparisons in an expression are given every truth assignment that the assumptions allow, and each assignment selects
one value. A value's condition is then the fewest comparisons that tell its assignments from all the others.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import sympy
from sympy import Basic, Expr

from exactski.model.expressions import B, Given, Growth, T, k, l
from exactski.symbolic import ordering
from exactski.symbolic.simplify import possible, simplified

type Assignment = tuple[Basic, ...]
"""A truth assignment: for each comparison, either it or its negation."""

WHOLE_SYMBOLS = (T, k, l)


class Branch(NamedTuple):
    value: Expr
    condition: Basic = sympy.true


def branches_of(expression: Expr, given: Given, inlined: Mapping[Expr, Expr]) -> tuple[Branch, ...]:
    """They cover all that `given` allows. If a condition is awkward, the last branch is "otherwise".

    `inlined` holds the symbols to replace by their values.
    """
    relations = ordering.conditions(sympy.Tuple(*expression.atoms(sympy.Rel)))
    by_value: dict[Expr, list[Assignment]] = {}
    places: dict[Expr, tuple[int, ...]] = {}
    for assignment in _assignments(relations, given, ()):
        truth = {relation: sympy.S(relation == held) for relation, held in zip(relations, assignment, strict=True)}
        chosen, place = _chosen(expression, truth)
        value = tidied(chosen, given, inlined)
        by_value.setdefault(value, []).append(assignment)
        places[value] = min(place, places.get(value, place))
    branches = []
    for value in sorted(by_value, key=places.__getitem__):
        others = [assignment for other, assignments in by_value.items() if other != value for assignment in assignments]
        conjunctions = [
            [plainly(tidied(part, given, inlined)) for part in conjunction]
            for conjunction in _cover(by_value[value], others)
        ]
        branches.append(Branch(value, sympy.Or(*(sympy.And(*conjunction) for conjunction in conjunctions))))
    if awkward := [branch for branch in branches if _is_awkward(branch.condition)]:
        zero = [branch for branch in branches if branch.value == 0]
        last = zero[0] if zero else max(awkward, key=lambda branch: sympy.count_ops(branch.condition))
        branches.remove(last)
        branches.append(Branch(last.value))
    return tuple(branches)


def _is_awkward(condition: Basic) -> bool:
    return bool(condition.has(sympy.Ne) or (condition.has(sympy.Or) and len(condition.atoms(sympy.Rel)) > 2))


def _assignments(relations: Sequence[Basic], given: Given, start: Assignment) -> Iterator[Assignment]:
    if len(start) == len(relations):
        yield start
        return
    relation = relations[len(start)]
    for held in (relation, relation.negated):
        if possible((*given, *start, held)):
            yield from _assignments(relations, given, (*start, held))


def _chosen(node: Expr, truth: dict[Basic, Basic]) -> tuple[Expr, tuple[int, ...]]:
    """The value under one assignment, and which branch of each Piecewise was taken, to keep their order."""
    if isinstance(node, sympy.Piecewise):
        place = next(place for place, (_, condition) in enumerate(node.args) if condition.xreplace(truth))
        value, inner = _chosen(node.args[place].expr, truth)
        return value, (place, *inner)
    if not node.has(sympy.Piecewise):
        return node, ()
    parts = [_chosen(argument, truth) for argument in node.args]
    return node.func(*(value for value, _ in parts)), tuple(place for _, places in parts for place in places)


def _cover(assignments: list[Assignment], others: list[Assignment]) -> list[Assignment]:
    """Short conjunctions, one or more of which holds in each of `assignments`, and none in any of `others`."""
    inside, outside = [set(assignment) for assignment in assignments], [set(assignment) for assignment in others]

    def reach(conjunction: Assignment) -> int:
        return sum(assignment.issuperset(conjunction) for assignment in inside)

    def shortest(assignment: Assignment) -> Assignment:
        for size in range(len(assignment)):
            if conjunctions := [
                conjunction
                for conjunction in combinations(assignment, size)
                if not any(x.issuperset(conjunction) for x in outside)
            ]:
                return max(conjunctions, key=reach)
        return assignment

    conjunctions: list[Assignment] = []
    for assignment in assignments:
        if not any(set(assignment).issuperset(conjunction) for conjunction in conjunctions):
            conjunctions.append(shortest(assignment))
    for conjunction in sorted(conjunctions, key=reach):
        rest = [other for other in conjunctions if other != conjunction]
        if all(any(assignment.issuperset(other) for other in rest) for assignment in inside):
            conjunctions = rest
    return conjunctions


def tidied(node: Basic, given: Given, inlined: Mapping[Expr, Expr]) -> Basic:
    """Simplified, with the symbols in `inlined` replaced by their values and the arithmetic then done."""
    return simplified(_inline(node, inlined), given, _evaluated)


def _inline(node: Basic, inlined: Mapping[Expr, Expr]) -> Basic:
    parts = tuple(_inline(part, inlined) for part in node.args)
    return inlined.get(node, node) if parts == node.args else _evaluated(node.func, *parts)


def _evaluated(kind: type[Basic], *parts: Basic) -> Basic:
    """A sum is multiplied out if that makes it shorter."""
    rebuilt = kind(*parts)
    if rebuilt.is_Add and not rebuilt.has(sympy.Pow, Growth):
        return min(rebuilt, sympy.expand_mul(rebuilt), key=sympy.count_ops)
    return _absorbed(rebuilt) if rebuilt.is_Mul and not rebuilt.has(sympy.floor) else rebuilt


def _absorbed(product: Expr) -> Expr:
    """Moves a factor B/(B - 1), or its inverse, into a power of B/(B - 1), if that is shorter."""
    for growth in product.atoms(Growth):
        price, days = growth.args
        for step in (1, -1):
            other = product.xreplace({growth: Growth(price, days + step) * (price / (price - 1)) ** -step})
            if price == B and sympy.count_ops(other) < sympy.count_ops(product) - 2:
                return other
    return product


def plainly(relation: Basic) -> Basic:
    """With one unknown, that unknown alone on the left: T ≤ 5, not 6 ≥ T + 1 or T < 11/2."""
    if not relation.is_Relational:
        return relation
    constant, unknown = sympy.expand_mul(relation.lhs - relation.rhs).as_coeff_Add()
    scale, symbol = unknown.as_coeff_Mul()
    if not symbol.is_Symbol:
        return relation.reversed if relation.rhs == B or relation.lhs.is_number else relation
    kind, bound = (relation if scale > 0 else relation.reversed).func, -constant / scale
    if symbol in WHOLE_SYMBOLS and not bound.is_Integer:
        if kind in (sympy.Lt, sympy.Le):
            return symbol <= sympy.floor(bound)
        if kind in (sympy.Gt, sympy.Ge):
            return symbol > sympy.floor(bound)
    return kind(symbol, bound)
