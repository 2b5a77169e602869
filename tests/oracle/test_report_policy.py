"""A rule that `audit` read exactly comes back as a policy, which plays as the code does."""

import math
import pickle
from fractions import Fraction
from itertools import product

import pytest

import exactski
from exactski import audit

T, B = 6, Fraction(5, 2)
THIRD = Fraction(1, 3)


def counting(last):
    seen = []
    return lambda good=True: (seen.append(good), sum(seen) >= last)[1]


# Each rule, and its chance of buying on a good day, from the day and the good days so far.
RULES = [
    ({"buy_day": 2, "first_day": 0}, lambda day, goods: goods == 3),
    ({"buy_day": 2, "first_day": 1, "buys": "next-day"}, lambda day, goods: goods == 3),
    ({"buy_day": 50, "first_day": 1}, lambda day, goods: 0),
    ({"buy_day": math.inf, "first_day": 1}, lambda day, goods: 0),
    ({"probabilities": ["1/3", 0, "1/3"], "never": "rest"}, lambda day, goods: {1: THIRD, 3: 0.5}.get(goods, 0)),
    ({"hazard": [0.25, 0.5]}, lambda day, goods: {1: 0.25, 2: 0.5}.get(goods, 0)),
    ({"hazard": lambda day: THIRD, "first_day": 1}, lambda day, goods: THIRD),
    ({"by_count": lambda day, goods: Fraction(goods, day), "first_day": 1}, lambda day, goods: Fraction(goods, day)),
    ({"by_history": lambda past: past[-1] * Fraction(1, len(past))}, lambda day, goods: Fraction(1, day)),
    ({"stepper": lambda: counting(3)}, lambda day, goods: goods == 3),
]


def expected_cost(chance, weather):
    renting, paid = Fraction(1), Fraction(0)
    for day, today in enumerate(weather, 1):
        if today == "1":
            buying = renting * Fraction(chance(day, weather[:day].count("1")))
            renting -= buying
            paid += buying * B + renting
    return paid


@pytest.mark.parametrize(("rule", "chance"), RULES)
def test_the_policy_costs_what_the_code_does_on_every_weather(rule, chance):
    report = audit(T=T, B=B, **rule)
    for policy in (report.policy, pickle.loads(pickle.dumps(report)).policy):
        assert exactski.worst(T, B, policy).ratio == report.ratio
        for weather in map("".join, product("01", repeat=T)):
            assert exactski.cost(T, B, policy, weather=weather).cost == expected_cost(chance, weather)


@pytest.mark.parametrize("rule", [rule for rule, _ in RULES])
def test_the_policy_can_be_drawn_and_audited_again(rule):
    report = audit(T=T, B=B, **rule)
    assert audit(T=T, B=B, policy=report.policy).ratio == report.ratio
    assert exactski.tree(T, B, report.policy, depth=2) is not None


@pytest.mark.parametrize("rule", [{"buy_day": 40}, {"hazard": lambda day: day >= 40}, {"probabilities": {40: 1}}])
def test_with_no_horizon_the_policy_waits_as_long_as_the_code(rule):
    policy = audit(B=8, rent=2, first_day=1, **rule).policy
    assert exactski.worst("inf", 4, policy).ratio == Fraction(39 + 4, 4)


@pytest.mark.parametrize(
    "rule",
    [
        {"sampler": lambda rng: 3, "first_day": 1},
        {"total_cost": lambda days: days if days < 3 else 2 + 3},
        {"buy_time": 3},
        {"time_cdf": lambda time: min(time / 3, 1)},
        {"buy_day": 3, "first_day": 1, "buys": "after-rent"},
        {"hazard": lambda day: 0.5, "first_day": 1, "days": 20},
    ],
)
def test_there_is_no_policy_unless_every_decision_was_read(rule):
    assert audit(B=3, **rule).policy is None
