"""Seeded expressions and conditions that sympy has not evaluated, as statements hold them."""

import sympy
from gmpy2 import mpq
from sympy.functions.elementary.piecewise import ExprCondPair

from exactski.model.evaluation import Undefined, holds, value_of
from exactski.model.expressions import B, Growth, T, built, compare

k = sympy.Symbol("k", integer=True)
LEAVES = [T, B, B, k, *map(sympy.Rational, (0, 1, -1, 2, -3, "1/2", "-2/3", "1001/7"))]
EXPONENTS = [k, -k, k - 1, *map(sympy.Integer, (-2, -1, -1, 0, 1, 2))]


def expression(rng, depth):
    if depth <= 0 or rng.random() < 0.1:
        return rng.choice(LEAVES)
    kinds = [sympy.Add, sympy.Mul, sympy.Pow, sympy.Piecewise] * 2
    kind = rng.choice([*kinds, sympy.Min, sympy.Max, sympy.floor, sympy.ceiling, sympy.Abs, Growth])
    parts = [expression(rng, depth - 1) for _ in range(rng.randint(2, 3))]
    if kind is sympy.Piecewise:
        tests = [*(condition(rng, depth - 1) for _ in parts[1:]), rng.choice([sympy.true, sympy.true, B > 1])]
        return built(kind, *(built(ExprCondPair, *pair) for pair in zip(parts, tests, strict=True)))
    if kind in (sympy.Pow, Growth):
        return built(kind, parts[0], rng.choice(EXPONENTS))
    return built(kind, *(parts[:1] if kind in (sympy.floor, sympy.ceiling, sympy.Abs) else parts))


def condition(rng, depth):
    if depth <= 0 or rng.random() < 0.5:
        left = rng.choice([T, B, k]) if rng.random() < 0.5 else expression(rng, depth - 1)
        return compare(left, rng.choice(["<", "<=", ">", ">=", "==", "!="]), expression(rng, depth - 1))
    kind, count = rng.choice([(sympy.And, 2), (sympy.And, 3), (sympy.Or, 2), (sympy.Not, 1), (sympy.ITE, 3)])
    return built(kind, *(condition(rng, depth - 1) for _ in range(count)))


def point(rng):
    return {"T": mpq(rng.randint(1, 5)), "B": mpq(rng.randint(1, 10), 2), "k": mpq(rng.randint(-2, 3))}


def value_at(node, values):
    """None where it has none."""
    try:
        return value_of(node, values) if isinstance(node, sympy.Expr) else holds(node, values)
    except Undefined:
        return None
