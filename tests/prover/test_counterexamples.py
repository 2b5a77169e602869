"""False statements are refuted, at irrational bounds and at large prices too, and true ones never are."""

import random
from dataclasses import replace
from fractions import Fraction
from functools import partial

import pytest
import sympy
from gmpy2 import mpq
from sympy import E, Eq, GoldenRatio, Max, Min, Piecewise, Rational, exp, floor, log, sqrt

from exactski.exact.balls import Undecided
from exactski.model.evaluation import REAL, Undefined, holds, value_of
from exactski.prover import B, Root, T, day, goods, integer, real
from exactski.prover.rules.inputs import Inputs
from exactski.prover.rules.lower_bound import read_lower_bound
from exactski.prover.rules.upper_bound import read_upper_bound
from exactski.prover.search import points
from exactski.prover.search.refutations import miss_at

x, lam, y = real("x"), real("lambda"), integer("y")
WHOLE, q = Eq(B, floor(B)) & (B >= 2), 1 - 1 / B


def geometric(days):
    return Piecewise((1 / ((B - 1) * ((B / (B - 1)) ** (days - goods + 1) - 1)), goods <= days), (1, True))


def searched(stated):
    return points.search(stated.scope, partial(miss_at, stated), ())


def upper(policy, ratio, given):
    return searched(read_upper_bound(policy, ratio, given, None, Root()))


def lower(ratio, given, deterministic=False):
    return read_lower_bound(ratio, given, None, None, Root(), deterministic, False)


def plain(claim, given=None):
    return points.search(Inputs([claim, given]).scope(given), partial(points.false_part, [claim]), ())


@pytest.fixture
def briefly(monkeypatch):
    monkeypatch.setattr(points, "SEARCH_SECONDS", 0.1)


@pytest.mark.parametrize(
    ("node", "at", "value"),
    [(exp(x), 0, 1), (log(x), 1, 0), (sqrt(x), "9/4", "3/2"), (x * E, 0, 0), (floor(x * GoldenRatio), 10, 16)],
)
def test_exact_values_stay_exact_and_only_when_asked_for(node, at, value):
    found = value_of(node, {"x": mpq(at)}, REAL)
    assert (type(found), found) == (mpq, mpq(value))
    with pytest.raises(Undefined):
        value_of(node, {"x": mpq(1, 3)})


@pytest.mark.parametrize("node", [log(x), log(x + 1), sqrt(x), sqrt(x * E), 1 / sqrt(x + 1), x**E])
def test_what_has_no_real_value_is_undefined(node):
    with pytest.raises(Undefined):
        value_of(node, {"x": mpq(-1)}, REAL)


@pytest.mark.parametrize("relation", ["<", "<=", "==", "!=", ">=", ">"])
def test_a_tie_between_balls_shows_nothing(relation):
    tie = sympy.Rel(GoldenRatio**2, GoldenRatio + 1, relation, evaluate=False)
    with pytest.raises(Undecided):
        holds(tie, {}, REAL)
    assert not points.meets([tie], {})
    assert plain(tie) == points.Search(None, 0, None, None)


@pytest.mark.parametrize("seed", range(10))
def test_true_statements_are_never_refuted_and_their_denials_are(seed, briefly):
    rng = random.Random(seed)
    a, b = (rng.choice([B, 1 / B, sqrt(B), log(1 + B), E, GoldenRatio]) * rng.randint(1, 3) for _ in range(2))
    smaller, larger = rng.choice(
        [(1 + a, exp(a)), (log(a * b), log(a) + log(b)), (2 * sqrt(a * b), a + b), (Min(a, b), Max(a, b))]
    )
    assert plain(sympy.Le(smaller, larger, evaluate=False)).counterexample is None
    assert plain(sympy.Le(larger + Rational(1, 10**30), smaller, evaluate=False)).counterexample


def test_true_bounds_hold_and_are_counted(briefly):
    for found in (
        upper(geometric(B), 1 / (1 - q**B), WHOLE),
        upper(geometric(B), E / (E - 1), WHOLE),
        searched(lower(1 / (1 - q**B), WHOLE & (T >= 2 * B))),
    ):
        assert found.counterexample is None
        assert min(found.held, found.largest_T, found.largest_B) >= 2
    assert upper(geometric(B), 1, B < 0) == points.Search(None)


@pytest.mark.parametrize(("bound", "price"), [("158/100", 234), ("15817/10000", 1664)])
def test_the_first_price_at_which_karlins_rule_fails(bound, price):
    before, ratio = (1 / (1 - Fraction(n - 1, n) ** n) for n in (price - 1, price))
    assert before <= Fraction(bound) < ratio
    found = upper(geometric(B), Rational(bound), WHOLE & (T >= 2 * B)).counterexample
    assert (found.T, found.B, found.left, found.right) == (2 * price, price, ratio, Fraction(bound))
    assert "costs about 1.58" in found.text
    assert len(found.text) < 200


def test_an_irrational_bound():
    found = upper(geometric(floor(lam * B)), 1 / (1 - exp(-lam)), WHOLE & (lam > 1 / B) & (lam < 1)).counterexample
    assert (found.T, found.B, found.left, found.right) == (1, 2, 2, None)


@pytest.mark.parametrize("count", [goods, day])
def test_an_irrational_policy(count):
    found = upper(exp(-count), Rational(4, 3), Eq(B, 2)).counterexample
    assert found.text == "At T=1, B=2, on 1 it costs about 1.367879, above the bound 4/3 (hindsight pays 1)."


def test_an_edge_that_moves_with_the_price():
    found = plain(sympy.Ne(y, 2 * B), WHOLE & (log(B) > 6)).counterexample
    assert found.values == {"B": 404, "y": 808}


@pytest.mark.parametrize(
    ("ratio", "deterministic", "price"),
    [(Min(Rational(159, 100), 1 + B / 1000), False, 582), (Min(2, 1 + B / 1000), True, 999)],
)
def test_a_lower_bound_that_fails_late(ratio, deterministic, price):
    found = searched(lower(ratio, WHOLE & (T >= 2 * B), deterministic)).counterexample
    assert (found.T, found.B) == (2 * price, price)
    assert found.right < found.left


def trade_off(ratio, robustness, given, deterministic=False):
    stated = lower(ratio, WHOLE & (y >= 2 * B) & (y <= T) & given, deterministic)
    return searched(replace(stated, season=y, robustness=robustness))


@pytest.mark.parametrize(("ratio", "deterministic"), [(x * log(x / (x - 1)), False), (1 + 1 / (x - 1), True)])
def test_the_limit_of_a_trade_off_is_no_bound_at_a_finite_price(ratio, deterministic):
    found = trade_off(ratio, x, x >= 2, deterministic).counterexample
    assert (found.T, found.B, found.right) == (4, 2, 1)
    assert "buying on good day 1 has robustness 2, and on a season of length 4 it has ratio 1," in found.text


def test_a_true_trade_off_holds(monkeypatch):
    monkeypatch.setattr(points, "SEARCH_SECONDS", 0.5)
    randomised = trade_off(x / (1 - q**x) / B, 1 / (1 - q**x), Eq(x, floor(x)) & (x >= 1) & (x <= B))
    deterministic = trade_off(1 + ((B - 1) / (x - 1) - 1) / B, x, x >= 2, deterministic=True)
    for found in (randomised, deterministic):
        assert found.counterexample is None
        assert found.held


@pytest.mark.parametrize(("ratio", "deterministic"), [(x * log(x / (x - 1)), False), (1 + 1 / (x - 1), True)])
def test_the_smallest_counterexamples_need_no_time(monkeypatch, ratio, deterministic):
    monkeypatch.setattr(points, "SEARCH_SECONDS", -1)
    found = trade_off(ratio, x, x >= 2, deterministic).counterexample
    assert (found.T, found.B) == (4, 2)
