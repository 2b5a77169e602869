"""Random nested cases, each built twice: for sympy, and as plain Python on fractions, which is the judge."""

import math
import operator
import random
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import pytest
import sympy
from recheck import by_z3
from sympy import Eq, Piecewise, Rational

from exactski.model.evaluation import value_of
from exactski.model.expressions import substituted
from exactski.prover import B, Failure, Proof, Root, T, day, define, goods, integer, k
from exactski.prover.export import appendix
from exactski.prover.search import points

n = integer("n")
RELATIONS = [("==", operator.eq), ("!=", operator.ne)] * 2 + [("<", operator.lt), (">=", operator.ge)]
LOGIC = [(sympy.And, operator.and_), (sympy.Or, operator.or_), (sympy.Xor, operator.xor)]
LOGIC += [(sympy.Implies, operator.le), (sympy.Equivalent, operator.eq)]
ARITHMETIC = [(operator.add, operator.add), (operator.sub, operator.sub), (sympy.Min, min), (sympy.Max, max)]
ARITHMETIC += [(lambda a, b: sympy.floor(a / 2) + b, lambda a, b: math.floor(Fraction(a, 2)) + b)]


@pytest.fixture(autouse=True)
def no_searches(monkeypatch):
    monkeypatch.setattr(points, "search", lambda *arguments: points.Search(None))


class Twin(NamedTuple):
    node: sympy.Basic
    at: Callable


def leaf(value):
    node = sympy.sympify(value)
    return Twin(node, lambda point: point[node] if node.is_Symbol else Fraction(value))


def joined(operations, *parts):
    symbolic, plain = operations
    return Twin(symbolic(*(part.node for part in parts)), lambda point: plain(*(part.at(point) for part in parts)))


def choice(test, then, otherwise):
    ways = (lambda c, a, b: Piecewise((a, c), (b, True))), (lambda c, a, b: a if c else b)
    return joined(ways, test, then, otherwise)


def term(rng, leaves, depth):
    if not depth:
        return leaf(rng.choice(leaves))
    one, other = term(rng, leaves, depth - 1), term(rng, leaves, 0)
    if rng.random() < 0.3:
        return joined(rng.choice(ARITHMETIC), one, other)
    return choice(condition(rng, leaves, depth - 1), one, other)


def condition(rng, leaves, depth):
    sign, plain = rng.choice(RELATIONS)
    sides = term(rng, leaves, depth), term(rng, leaves, 0)
    compared = joined((lambda a, b: sympy.Rel(a, b, sign), plain), *sides)
    return joined(rng.choice(LOGIC), compared, condition(rng, leaves, 0)) if rng.random() < 0.25 else compared


def exact(point):
    return {symbol.name: value_of(Rational(value), {}) for symbol, value in point.items()}


def proves(state):
    proof = Proof()
    try:
        state(proof)
    except Failure:
        return False
    assert {by_z3(text) for text in appendix.smtlib(proof.entries).values()} == {"unsat"}
    return True


@pytest.mark.parametrize("seed", range(25))
def test_a_substitution_keeps_the_meaning(seed):
    """The substitutions are those that the rules and `define` make."""
    rng = random.Random(seed)
    body = term(rng, [day, goods, n, T, B, 1], 2)
    function = define("f", [day, goods, n], body.node)
    for arguments in ((1, 1, T), (goods, goods, 1), (T, n, n), (day + 1, goods + 1, day + 1)):
        point = {B: Fraction(rng.randint(1, 5), 2)} | {symbol: rng.randint(1, 2) for symbol in (T, day, goods, n)}
        moved = dict(zip((day, goods, n), arguments, strict=True))
        right = body.at(point | {symbol: int(sympy.sympify(new).subs(point)) for symbol, new in moved.items()})
        assert value_of(substituted(body.node, moved), exact(point)) == right
        here = sympy.And(*(Eq(symbol, Rational(value)) for symbol, value in point.items()))
        assert Proof().equal("it", function(*arguments), right, here).verdict == "proved"


def costs_to_come(buys, days, price):
    """The most that a renter pays from each (day, goods), over the sequences with k good days."""
    dearest = {}
    for weather, start in product(product((0, 1), repeat=days), range(days + 1)):
        renting, cost = Fraction(1), Fraction(0)
        for today in range(start + 1, days + 1):
            if weather[today - 1]:
                chance = buys({T: days, n: days, B: price, day: today, goods: sum(weather[:today])})
                cost, renting = cost + renting * (chance * price + 1 - chance), renting * (1 - chance)
        states = [(start, sum(weather[:start]), sum(weather))]
        if not start and weather[0]:
            states.append(("good first", sum(weather)))
        for state in states:
            dearest[state] = max(dearest.get(state, 0), cost)
    return dearest


@pytest.mark.parametrize("seed", range(12))
def test_competitive_proves_the_exact_ratio_and_no_less(seed):
    rng = random.Random(seed)
    days, price, seen = rng.randint(1, 3), Fraction(rng.randint(3, 7), 2), rng.random() < 0.5
    leaves = [goods, n, T, B, 1, 2, *rng.choice([[], [day, day]])]
    rule = choice(condition(rng, leaves, rng.randint(1, 2)), leaf(rng.choice([1, Fraction(1, 2)])), leaf(0))
    policy, dearest = define("rule", [n], rule.node)(T), costs_to_come(rule.at, days, price)
    start = ("good first",) if seen else (0, 0)
    worst = max(dearest[*start, count] / min(count, price) for count in range(1, days + 1))
    rows = [
        (Rational(cost), sympy.And(*map(Eq, (day, goods, k), at, strict=True)))
        for at, cost in dearest.items()
        if len(at) == 3
    ]
    given, root = Eq(T, days) & Eq(B, Rational(price)), Root(today=1 if seen else None)

    def shown(ratio, potential):
        return proves(lambda proof: proof.competitive(policy, ratio, given, potential=potential, root=root))

    tight = Piecewise(*rows, (0, True))
    assert shown(worst, tight)
    assert not any(shown(worst - Fraction(1, 1000), potential) for potential in (tight, None, k - goods))
