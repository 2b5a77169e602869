"""Turns first-match cases into cases that are each true when read alone, and drops what the facts rule out.

The relations in an expression cut the possible games into cells, and one value applies in each cell. A value's
condition is then made of the fewest relations that tell its cells from all the others.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import sympy
from sympy import Basic, Expr

from exactski.formulas import ordering
from exactski.formulas.facts import WHOLE_NAMES, Facts
from exactski.model.expressions import B, Growth

Cell = tuple[Basic, ...]
"""Each relation, or else its negation."""


class Case(NamedTuple):
    value: Expr
    condition: Basic = sympy.true


def cases_of(expression: Expr, facts: Facts, inlined: Mapping[Expr, Expr]) -> tuple[Case, ...]:
    """They cover all that the facts allow. If a condition is awkward, the last case is "otherwise"."""
    relations = ordering.conditions(sympy.Tuple(*expression.atoms(sympy.Rel)))
    by_value: dict[Expr, list[Cell]] = {}
    places: dict[Expr, tuple[int, ...]] = {}
    for cell in _cells(relations, facts, ()):
        truth = {relation: sympy.S(relation == held) for relation, held in zip(relations, cell, strict=True)}
        chosen, place = _chosen(expression, truth)
        value = settled(chosen, facts, inlined)
        by_value.setdefault(value, []).append(cell)
        places[value] = min(place, places.get(value, place))
    cases = []
    for value in sorted(by_value, key=places.__getitem__):
        others = [cell for other, cells in by_value.items() if other != value for cell in cells]
        ways = [[plainly(settled(part, facts, inlined)) for part in way] for way in _cover(by_value[value], others)]
        cases.append(Case(value, sympy.Or(*(sympy.And(*way) for way in ways))))
    if awkward := [case for case in cases if _is_awkward(case.condition)]:
        zero = [case for case in cases if case.value == 0]
        last = zero[0] if zero else max(awkward, key=lambda case: sympy.count_ops(case.condition))
        cases.remove(last)
        cases.append(Case(last.value))
    return tuple(cases)


def _is_awkward(condition: Basic) -> bool:
    return bool(condition.has(sympy.Ne) or (condition.has(sympy.Or) and len(condition.atoms(sympy.Rel)) > 2))


def _cells(relations: Sequence[Basic], facts: Facts, start: Cell) -> Iterator[Cell]:
    if len(start) == len(relations):
        yield start
        return
    relation = relations[len(start)]
    for held in (relation, relation.negated):
        if facts.allow(*start, held):
            yield from _cells(relations, facts, (*start, held))


def _chosen(node: Expr, truth: dict[Basic, Basic]) -> tuple[Expr, tuple[int, ...]]:
    """The expression within one cell, and the places of the cases that it was taken from."""
    if isinstance(node, sympy.Piecewise):
        place = next(place for place, (_, condition) in enumerate(node.args) if condition.xreplace(truth))
        value, inner = _chosen(node.args[place].expr, truth)
        return value, (place, *inner)
    if not node.has(sympy.Piecewise):
        return node, ()
    parts = [_chosen(argument, truth) for argument in node.args]
    return node.func(*(value for value, _ in parts)), tuple(place for _, places in parts for place in places)


def _cover(cells: list[Cell], others: list[Cell]) -> list[Cell]:
    """Short conjunctions, one or more of which holds in each of `cells`, and none in any of `others`."""
    inside, outside = [set(cell) for cell in cells], [set(cell) for cell in others]

    def reach(way: Cell) -> int:
        return sum(cell.issuperset(way) for cell in inside)

    def shortest(cell: Cell) -> Cell:
        for size in range(len(cell)):
            if ways := [way for way in combinations(cell, size) if not any(x.issuperset(way) for x in outside)]:
                return max(ways, key=reach)
        return cell

    ways: list[Cell] = []
    for cell in cells:
        if not any(set(cell).issuperset(way) for way in ways):
            ways.append(shortest(cell))
    for way in sorted(ways, key=reach):
        rest = [other for other in ways if other != way]
        if all(any(cell.issuperset(other) for other in rest) for cell in inside):
            ways = rest
    return ways


def settled(node: Basic, facts: Facts, inlined: Mapping[Expr, Expr]) -> Basic:
    """Without the floors, ceilings and minima that the facts decide, and with some names written out."""
    if node.is_Atom:
        return inlined.get(node, node)
    parts = [settled(argument, facts, inlined) for argument in node.args]
    if isinstance(node, sympy.floor | sympy.ceiling):
        if facts.imply(sympy.Eq(node, node.args[0])):
            return parts[0]
        only = facts.only_value(node)
        if only is not None:
            return only
    if isinstance(node, sympy.Min | sympy.Max):
        for argument, part in zip(node.args, parts, strict=True):
            if facts.imply(sympy.Eq(node, argument)):
                return part
    if parts == list(node.args):
        return node
    rebuilt = node.func(*parts)
    if rebuilt.is_Add and not rebuilt.has(sympy.Pow, Growth):
        return min(rebuilt, sympy.expand_mul(rebuilt), key=sympy.count_ops)
    return _absorbed(rebuilt) if rebuilt.is_Mul and not rebuilt.has(sympy.floor) else rebuilt


def _absorbed(product: Expr) -> Expr:
    """(B-1)/B times its own power is one power."""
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
    if symbol.name in WHOLE_NAMES and not bound.is_Integer:
        if kind in (sympy.Lt, sympy.Le):
            return symbol <= sympy.floor(bound)
        if kind in (sympy.Gt, sympy.Ge):
            return symbol > sympy.floor(bound)
    return kind(symbol, bound)
