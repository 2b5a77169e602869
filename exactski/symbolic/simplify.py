"""Simplifies an expression or a condition under assumptions.

Every step is an equality or a condition that `decide` has shown. So wherever the assumptions hold and the original has
a value, the result has that value. The result may have a value at more points, since a part that is dropped may be
undefined there.
"""

from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache

import sympy
from sympy import Basic, Expr
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.logic.boolalg import Boolean

from exactski.model.expressions import CONNECTIVES, Given, built, compare, parts_of
from exactski.symbolic import decide

type Rebuild = Callable[..., Basic]
"""Makes a node from its class and its new parts."""

_LARGEST_CONSTANT = 2**32  # A floor that the assumptions fix at a larger number stays a floor.

_follows = lru_cache(20_000)(decide.follows)


def possible(given: Given) -> bool:
    """False only if the conditions were shown to contradict each other."""
    return not _follows(sympy.false, given)


@lru_cache(20_000)
def simplified(node: Basic, given: Given, rebuild: Rebuild = built) -> Basic:
    """Without the branches, conditions, floors, ceilings, minima, maxima and absolute values that `given` settles.

    Given a whole B ≤ T, min(⌊B⌋, T) becomes B. No arithmetic is done, so B - ⌊B⌋ becomes B - B, unless you pass a
    `rebuild` that evaluates.
    """
    if not node.args:
        return node
    if isinstance(node, CONNECTIVES):
        return simplified(built(node.func, *node.args), given, rebuild)
    if isinstance(node, sympy.Piecewise):
        return _live_branches(node, given, rebuild)
    if isinstance(node, sympy.And | sympy.Or):
        return _needed_conditions(node, given, rebuild)
    if isinstance(node, sympy.Not):
        return negation(simplified(node.args[0], given, rebuild))
    parts = tuple(simplified(part, given, rebuild) for part in node.args)
    if isinstance(node, sympy.Min | sympy.Max):
        parts = _contenders(parts, "<=" if isinstance(node, sympy.Min) else ">=", given)
        if len(parts) == 1:
            return parts[0]
    if parts != node.args:
        node = rebuild(node.func, *parts)
    if isinstance(node, sympy.floor | sympy.ceiling):
        return node.args[0] if _follows(compare(node, "==", node.args[0]), given) else _constant_if_fixed(node, given)
    if isinstance(node, sympy.Abs) and _follows(compare(node.args[0], ">=", 0), given):
        return node.args[0]
    if isinstance(node, sympy.Abs) and _follows(compare(node.args[0], "<=", 0), given):
        return rebuild(sympy.Mul, sympy.S.NegativeOne, node.args[0])
    if node.is_Relational and _follows(node, given):
        return sympy.true
    if node.is_Relational and _follows(negation(node), given):
        return sympy.false
    return node


def _live_branches(node: Expr, given: Given, rebuild: Rebuild) -> Expr:
    """A branch is reached only where the earlier conditions fail, and its value is used only where its own holds."""
    kept: list[tuple[Expr, Boolean]] = []
    for value, condition in node.args:
        condition = simplified(condition, given, rebuild)
        if condition == sympy.false:
            continue
        value = simplified(value, (*given, *parts_of(condition)), rebuild)
        while condition == sympy.true and kept and kept[-1][0] == value:
            kept.pop()
        kept.append((value, condition))
        if condition == sympy.true:
            break
        given = (*given, negation(condition))
    if not kept:
        return node
    if kept[0][1] == sympy.true:
        return kept[0][0]
    return built(sympy.Piecewise, *(built(ExprCondPair, *branch) for branch in kept))


def _needed_conditions(node: Boolean, given: Given, rebuild: Rebuild) -> Boolean:
    """A part of an And matters only where the others hold, and a part of an Or only where they fail.

    The parts are replaced one at a time, so that two which imply each other are not both dropped.
    """
    kept: list[Boolean] = []
    for place, part in enumerate(node.args):
        others = (*kept, *node.args[place + 1 :])
        matters = others if isinstance(node, sympy.And) else map(negation, others)
        part = simplified(part, (*given, *matters), rebuild)
        if part == node.zero:
            return part
        if part != node.identity:
            kept.append(part)
    return built(node.func, *kept)


def negation(condition: Boolean) -> Boolean:
    if condition.is_Relational:
        opposite = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}[condition.rel_op]
        return compare(condition.lhs, opposite, condition.rhs)
    return built(sympy.Not, condition) if condition.args else ~condition


def _contenders(parts: tuple[Expr, ...], beats: str, given: Given) -> tuple[Expr, ...]:
    """The arguments of a minimum or a maximum, less each that another always beats. Of equals, the first stays."""
    kept = list(parts)
    for place in reversed(range(len(parts))):
        if any(_follows(compare(other, beats, parts[place]), given) for other in kept[:place] + kept[place + 1 :]):
            del kept[place]
    return tuple(kept)


def _constant_if_fixed(whole: Expr, given: Given) -> Expr:
    """⌊B⌋ is 2, given 2 < B < 3. The one candidate is its least upper bound, found by bisection."""

    def is_at_most(bound: int) -> bool:
        return _follows(compare(whole, "<=", bound), given)

    if not is_at_most(_LARGEST_CONSTANT):
        return whole
    bounds = range(-_LARGEST_CONSTANT, _LARGEST_CONSTANT + 1)
    least = sympy.Integer(bounds[bisect_left(bounds, True, key=is_at_most)])
    return least if _follows(compare(whole, "==", least), given) else whole
