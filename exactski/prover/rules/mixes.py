"""A policy given as a distribution over buy days. Its chances use a closed form, which is checked here."""

from collections.abc import Iterable, Iterator
from functools import cache

import sympy
from sympy import Basic, Expr
from sympy.functions.elementary.piecewise import ExprCondPair

from exactski.model.expressions import (
    Given,
    MixHazard,
    Named,
    ascending,
    built,
    compare,
    every,
    parts_of,
    substituted,
    whole_numbers,
)
from exactski.prover.rules.inputs import Scope, forbid
from exactski.prover.rules.obligations import Obligation
from exactski.prover.rules.symbols import day, goods

_GOOD_DAY = sympy.Symbol("goods", integer=True, positive=True)
BUY_DAY = sympy.Symbol("buy day", integer=True)


@cache
def mix_hazard(weight: Expr, last: Expr, tail: Expr) -> Expr:
    """`weight` and `tail` are in `goods`. Once no weight is left, it buys for sure."""
    weight, tail = (substituted(part, {goods: _GOOD_DAY}) for part in (weight, tail))
    others = sorted(sympy.Tuple(weight, last, tail).free_symbols - {_GOOD_DAY}, key=str)
    share = built(sympy.Mul, weight, built(sympy.Pow, tail, sympy.S.NegativeOne))
    branches = (1, compare(_GOOD_DAY, ">", last)), (1, compare(tail, "==", 0)), (share, sympy.true)
    body = built(sympy.Piecewise, *(built(ExprCondPair, sympy.S(value), test) for value, test in branches))
    parts = {"parameters": (_GOOD_DAY, *others), "shown": 1, "body": body, "weight": weight, "last": last, "tail": tail}
    return type("mix", (MixHazard,), parts)(goods, *others)


def mixes_in(node: Basic, scope: Scope, reached: Given = ()) -> Iterator[tuple[MixHazard, Given]]:
    """Each mix, with conditions on the scope's symbols that hold wherever its value is used."""
    if not _has_a_mix(node):
        return
    if isinstance(node, MixHazard):
        forbid([day, goods], node.args[1:], "a symbol in a mix's weight or last day")
        yield node, tuple(each for each in reached if each.free_symbols <= set(scope.symbols))
    if isinstance(node, sympy.Piecewise):
        for value, condition in node.args:
            yield from mixes_in(condition, scope, reached)
            yield from mixes_in(value, scope, (*reached, *parts_of(condition)))
            reached += (built(sympy.Not, condition),)
    else:
        for part in [node.expansion] if isinstance(node, Named) else node.args:
            yield from mixes_in(part, scope, reached)


@cache
def _has_a_mix(node: Basic) -> bool:
    inside = (*node.args, node.body) if isinstance(node, Named) else node.args
    return isinstance(node, MixHazard) or any(map(_has_a_mix, inside))


def is_a_distribution(mix: MixHazard, given: Given) -> Iterator[Obligation]:
    """By induction from the last day back, the tail is the sum of the weights that are left."""
    last, weight = mix.on_day(mix.last, BUY_DAY), mix.on_day(mix.weight, BUY_DAY)

    def tail(good_day: Expr) -> Expr:
        return mix.on_day(mix.tail, good_day)

    ends = *whole_numbers(last), compare(1, "<=", last), compare(tail(last + 1), "==", 0), compare(0, "<", tail(1))
    yield Obligation("the mix has some weight", every(*ends), given)
    step = compare(0, "<=", weight), compare(tail(BUY_DAY), "==", built(sympy.Add, weight, tail(BUY_DAY + 1)))
    yield Obligation("the mix's weights add up", every(*step), (*given, *ascending(1, BUY_DAY, last)))


def mix_obligations(nodes: Iterable[Basic], scope: Scope) -> Iterator[Obligation]:
    for mix, reached in dict.fromkeys(found for node in nodes for found in mixes_in(node, scope)):
        yield from is_a_distribution(mix, (*scope.given, *reached))
