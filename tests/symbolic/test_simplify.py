"""Simplifying keeps the value wherever the assumptions hold."""

import random

import pytest
import sympy
from random_expressions import condition, expression, k, point, value_at
from sympy import Abs, Eq, Max, Min, Piecewise, ceiling, floor

from exactski.model.expressions import B, T
from exactski.symbolic.printing import text
from exactski.symbolic.simplify import possible, simplified

WHOLE = Eq(B, floor(B))


@pytest.mark.parametrize(
    ("node", "given", "expected"),
    [
        (floor(B) + ceiling(B), [WHOLE], "B + B"),
        (floor(B) * ceiling(B), [B > 2, B < 3], "3·2"),
        (floor(B), [B > 2, B <= 3], "⌊B⌋"),
        (Min(floor(B), T, k), [B <= T], "min(k, ⌊B⌋)"),
        (Max(B, T) * Abs(B - T), [B <= T], "T·(-(B - T))"),
        (Min(B, T), [Eq(B, T)], "B"),
        (Piecewise((1, B < 1), (Min(B, T), B < T), (Max(B, T) + 1, True)), [B > 2], "{B if B < T; B + 1 otherwise}"),
        (Piecewise((1, B < 2), (2, B < 1), (3, B >= 2), evaluate=False), [], "{1 if B < 2; 3 otherwise}"),
        (Piecewise((1, B < 1)), [B > 2], "{1 if B < 1}"),
        ((T > 1) & (T >= 2) & (B > 0), [B > 1], "T > 1"),
        ((T > 3) | (T > 2) | (B < 0), [B > 1], "T > 2"),
        ((1 / B > 0) | (1 / B < 0), [], "(1/B > 0 or 1/B < 0)"),
    ],
    ids=range(12),
)
def test_what_the_assumptions_settle_is_dropped(node, given, expected):
    assert text(simplified(node, tuple(given))) == expected


def test_contradictions_among_whole_numbers():
    assert possible((B > 2, B < 3))
    assert not possible((B > 2, B < 3, WHOLE))


def test_the_value_stays_the_same():
    rng, compared, changed = random.Random(0), 0, 0
    for _ in range(200):
        node = rng.choice([expression, condition])(rng, rng.randint(1, 3))
        given = tuple(rng.sample([WHOLE, B > 1, B < 3, B <= T, k >= 0, k < T, sympy.Ne(k, 1)], 3))
        result = simplified(node, given)
        changed += result != node
        for values in (point(rng) for _ in range(25)):
            if all(value_at(part, values) for part in given) and (expected := value_at(node, values)) is not None:
                assert value_at(result, values) == expected, (text(node), given, values)
                compared += 1
    assert compared > 1000 and changed > 50
