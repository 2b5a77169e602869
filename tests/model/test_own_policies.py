"""A user's policy, as an expression or as a function of T and B, works wherever a name does."""

import math
from fractions import Fraction

import definitions
import pytest
import sympy
from hypothesis import given

import exactski
from exactski.testing.strategies import instances

T, B, day, goods = sympy.symbols("T B day goods")
BREAK_EVEN = sympy.Piecewise((1, goods >= B), (0, True))


def break_even(T, B):
    return exactski.policy(T, B, by_good_day=lambda k: k >= B)


@given(instances(max_T=6))
def test_an_expression_plays_as_it_reads(instance):
    written = sympy.Piecewise((sympy.Min(1, goods / B), T - day >= sympy.floor(B)), (0, True))

    def chance(day, goods):
        return min(1, goods / instance.B) if instance.T - day >= math.floor(instance.B) else 0

    plain = exactski.policy(*instance, by_count=chance)
    ratios = [definitions.ratio(plain, instance.B, weather) for weather in definitions.sequences(instance.T)]
    assert exactski.worst(*instance, written).ratio == max(ratios)


def test_the_formula_for_eta_is_a_policy():
    assert exactski.worst(7, "9/2", exactski.formula("eta").expr).ratio == definitions.lp_value(7, Fraction(9, 2))


@pytest.mark.parametrize("policy", [BREAK_EVEN, break_even, break_even("inf", 10)])
def test_with_no_horizon(policy):
    assert exactski.worst("inf", 10, policy).ratio == Fraction(19, 10)
    assert exactski.export("policy", B=10, policy=policy, format="csv") == "day,probability\n10,1\n"


def test_a_policy_may_buy_long_after_ours_would():
    late = sympy.Piecewise((sympy.Rational(1, 2), sympy.Eq(day, 3)), (1, day >= 50), (0, True))
    found = exactski.worst("inf", 4, late)
    assert (found.ratio, found.witness) == (Fraction(6 + 53, 2 * 4), "1" * 50)
    assert exactski.export("policy", B=4, policy=late, format="csv") == "day,probability\n3,1/2\n50,1/2\n"


@pytest.mark.parametrize(
    ("horizon", "policy", "message"),
    [
        ("inf", sympy.Integer(0), "still be renting"),
        ("inf", 1 / T, "needs a last day"),
        (5, sympy.Symbol("x") / goods, "symbol x"),
        (5, goods / 2, "between 0 and 1"),
        (5, 1 / (goods - 1), "divides by zero"),
        (5, sympy.exp(-goods), "no exact value"),
        (5, sympy.Piecewise((0, goods < 2)), "no case"),
        (5, lambda T, B: 0.5, "not a policy"),
        (5, break_even(6, 3), "made for T=6"),
    ],
)
def test_errors_name_the_cause(horizon, policy, message):
    with pytest.raises(exactski.InputError, match=message):
        exactski.worst(horizon, 3, policy)
