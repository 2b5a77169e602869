import math
import random
from fractions import Fraction
from itertools import count

import definitions
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactski
from exactski import InputError, audit
from exactski.testing.strategies import chances, instances, policies


def karlin(B, dtype=float):
    weights = ((B - 1) / B) ** np.arange(B - 1, -1, -1)
    return (weights / weights.sum()).astype(dtype)


def karlin_hazard(B):
    return lambda day: 1 / (B * ((B - 1) / B) ** (day - B) - (B - 1))


def buys_on(day):
    def season():
        days = count(1)
        return lambda good=True: good and next(days) == day

    return season


@pytest.mark.parametrize(
    ("B", "rule", "ratio", "witness"),
    [
        (10, {"buy_day": 10}, "19/10", 10),
        (10, {"buy_day": 11}, "2", 11),
        (10, {"probabilities": {8: 0.5, 10: 0.5}}, "9/5", 10),
        (7, {"hazard": lambda day: Fraction(1, 7)}, "13/7", 1),
    ],
)
def test_known_answers(B, rule, ratio, witness):
    report = audit(B=B, first_day=1, **rule)
    assert (report.ratio, report.witness, report.optimal) == (Fraction(ratio), witness, False)
    assert report.ratio - report.gap == report.optimum == 1 / (1 - Fraction(B - 1, B) ** B)
    assert report.ratios[witness] == max(report.ratios.values()) == report.ratio


@pytest.mark.parametrize(
    "rule",
    [
        {"buy_day": 9, "first_day": 0},
        {"buy_day": 9, "first_day": 1, "buys": "next-day"},
        {"buy_day": np.int64(10), "first_day": 1, "rent": "1/4", "B": "2.5"},
        {"probabilities": [0] * 9 + [1]},
        {"probabilities": [0] * 9 + [1, 0], "never": "last"},
        {"hazard": [False] * 9 + [True, 0.5]},
        {"hazard": lambda day: day == 9, "first_day": 0},
        {"by_count": lambda day, goods: goods >= 10, "first_day": 1},
        {"by_count": lambda day, goods: goods >= 9, "first_day": 0, "T": 12},
        {"by_history": lambda weather: sum(weather) >= 10},
        {"by_history": lambda weather: sum(weather) >= 10, "T": 11},
        {"stepper": buys_on(10)},
        {"stepper": buys_on(10), "T": 11},
        {"sampler": lambda rng: 10, "first_day": 1},
        {"total_cost": lambda days: 3 * days if days < 10 else 57, "rent": 3, "B": 30},
        {"policy": exactski.policy("inf", 10, by_good_day=lambda k: k == 10)},
    ],
)
def test_every_shape_and_convention_can_say_buy_on_day_10(rule):
    report = audit(**{"B": 10} | rule)
    assert (report.ratio, report.optimal) == (Fraction(19, 10), False)


@given(instances(), st.sampled_from(["before-rent", "after-rent", "next-day"]), st.integers(0, 1), st.data())
def test_conventions_follow_a_plain_simulation(instance, buys, first_day, data):
    (T, B), rent = instance, data.draw(st.sampled_from([1, 3, Fraction(1, 7)]))
    days = data.draw(st.lists(st.integers(1, T + 2), min_size=1, max_size=4, unique=True))

    def cost(day, season):
        day += buys == "next-day"
        return season * rent if season < day else (day - (buys != "after-rent") + B) * rent

    ratios = [sum(cost(day, k) for day in days) / (len(days) * Fraction(rent) * min(k, B)) for k in range(1, T + 1)]
    given_days = {day - 1 + first_day: Fraction(1, len(days)) for day in days}
    report = audit(T=T, B=B * rent, rent=rent, probabilities=given_days, first_day=first_day, buys=buys)
    assert report.ratio == max(ratios) == ratios[report.witness - 1]
    assert [report.ratios[k] for k in range(1, T + 1)] == ratios


def test_paying_the_rent_of_the_buying_day_is_counted_and_stated():
    report = audit(B=10, buy_day=10, first_day=1, buys="after-rent")
    assert report.ratio == 2
    assert "pays that day's rent" in str(report) and "counted from 1" in str(report)


@pytest.mark.parametrize("B", range(2, 101))
def test_karlins_floats_pass_and_fail_when_shifted(B):
    assert audit(B=B, probabilities=karlin(B))
    assert audit(B=B, probabilities=karlin(B, np.float32))
    assert audit(B=B, hazard=karlin_hazard(B), first_day=1)
    late = audit(B=B, probabilities=[0, *karlin(B)])
    assert not late and "one day earlier" in late.hint and late.first_mistake.day == 1


def test_exact_numbers_get_no_tolerance():
    tiny = Fraction(1, 10**30)
    assert audit(B=2, probabilities=[Fraction(1, 3), Fraction(2, 3)]).gap == 0
    assert not audit(B=2, probabilities=[Fraction(1, 3) + tiny, Fraction(2, 3) - tiny])


def test_a_wide_tolerance_does_not_change_the_rule():
    assert audit(B=100, hazard=lambda day: float(day == 300), first_day=1, tolerance=0.01).ratio == Fraction("3.99")
    assert audit(B=2, hazard=[Fraction(1, 3), Fraction(9999, 10000)], tolerance=0.01).ratio == math.inf


def test_an_optimal_policy_that_differs_from_ours_passes():
    ours = exactski.solve(4, 3).algorithm
    moved = Fraction(1, 100)
    assert audit(T=4, B=3, probabilities={1: ours[0], 2: moved, "never": ours[4] - moved}, first_day=1)


@pytest.mark.parametrize(
    "rule",
    [
        {"buy_day": math.inf},
        {"buy_day": None, "never": None},
        {"probabilities": {3: 0.999, -1: 0.001}, "never": -1},
        {"probabilities": [0.5, 0.25], "never": "rest"},
        {"by_history": lambda weather: len(weather) == 2, "T": 4},
    ],
)
def test_an_unbounded_ratio_is_reported_as_such(rule):
    report = audit(B=3, first_day=1, **rule)
    assert (report.ratio, report.optimal) == (math.inf, False)
    assert "unbounded" in str(report)


def test_a_rule_with_no_last_day_names_the_range_examined():
    report = audit(B=5, hazard=lambda day: 0, first_day=1, days=40)
    assert (report.ratio, report.witness, report.complete) == (8, 40, False)
    assert "at least 8" in str(report) and "1 to 40 good days" in str(report)


@given(instances(max_T=6), st.data())
def test_the_report_follows_the_definitions(instance, data):
    T, B = instance
    policy = data.draw(policies(T, B).filter(lambda policy: not any(policy.chances("0" * T))))
    report = audit(T=T, B=B, policy=policy)
    ratios = {weather: definitions.ratio(policy, B, weather) for weather in definitions.sequences(T)}
    assert report.ratio == max(ratios.values())
    assert report.optimal == (report.ratio == definitions.lp_value(T, B)) == (report.first_mistake is None)
    for k, ratio in report.ratios.items():
        assert ratio == max(value for weather, value in ratios.items() if weather.count("1") == k)


@given(instances(max_T=6), st.integers(1, 6), chances())
def test_the_first_mistake_is_the_day_that_was_changed(instance, day, chance):
    eta = exactski.solve(*instance).eta
    hazard = {k: chance if k == day else eta[k] for k in range(1, instance.T + 1)}
    report = audit(T=instance.T, B=instance.B, hazard=hazard, first_day=1)
    if not report.optimal:
        assert (report.first_mistake.day, report.first_mistake.chance) == (day, chance)
        assert report.first_mistake.better != chance


@pytest.mark.parametrize(
    ("objective", "passes"),
    [
        ("worst-case", ["worst-case", "subgame", "resolving"]),
        ("conditional", []),
        ("reordered", ["subgame"]),
        ("committed", ["resolving"]),
        ("prior-independent", ["prior-independent"]),
    ],
)
def test_objectives(objective, passes):
    names = ["worst-case", "subgame", "resolving", "prior-independent"]
    assert [name for name in names if audit(T=5, B="5/2", policy=name, objective=objective)] == passes


def sampler(B, shift=0):
    weights = list(karlin(B))
    return lambda rng: rng.choices(range(1, B + 1), weights)[0] + shift


def test_random_code_gets_a_seeded_statistical_verdict():
    options = {"B": 10, "first_day": 1, "samples": 5000}
    report = audit(sampler=sampler(10), **options)
    assert report.optimal and "(statistical)" in str(report) and "1e-6" in report.scope
    assert report == audit(sampler=sampler(10), **options) != audit(sampler=sampler(10), seed=1, **options)
    assert not audit(sampler=sampler(10, shift=1), **options)
    assert not audit(sampler=lambda rng: rng.randint(1, 10), **options)


def test_random_objects_and_costs_are_sampled_only_when_asked():
    def cost(days):
        day = sampler(6)(random)
        return days if days < day else day - 1 + 6

    before = random.getstate()
    for rule in ({"stepper": lambda: buys_on(sampler(6)(random))()}, {"total_cost": cost}):
        report = audit(B=6, random=True, samples=2000, **rule)
        assert report.statistical
        assert report
        assert random.getstate() == before
    with pytest.raises(InputError, match="random=True"):
        audit(B=6, total_cost=cost)


@pytest.mark.parametrize("rng", [random.Random(1), np.random.default_rng(1)])
@pytest.mark.parametrize(("T", "B"), [(None, "9/2"), (6, 4), (5, 3), (4, "1/2"), (3, 7)])
def test_our_policy_run_with_a_generator_passes(T, B, rng):
    policy = exactski.policy(T or "inf", B, "worst-case")

    def buy_day(_):
        run = policy.run(rng)
        return next((day for day in range(1, (T or 99) + 1) if run.step()), math.inf)

    assert audit(T=T, B=B, sampler=buy_day, first_day=1, samples=3000)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"buy_day": 3}, "first_day=0 or first_day=1"),
        ({"buy_day": 0, "first_day": 1}, "not a day counted from 1"),
        ({"buy_day": None, "first_day": 1}, "never=None"),
        ({"probabilities": [0.5, 0.4]}, "sum to 0.9"),
        ({"probabilities": [1.2, -0.2]}, "between 0 and 1"),
        ({"probabilities": [0.5, math.nan]}, "finite"),
        ({"probabilities": []}, "sum to 0"),
        ({"probabilities": np.eye(2)}, "must be a rational number"),
        ({"total_cost": lambda days: min(days, 3)}, "looks ahead"),
        ({"stepper": lambda: lambda: "buy"}, "True to buy"),
        ({"buy_day": 3, "hazard": [1]}, "exactly one"),
        ({"buyday": 3}, "unknown keyword"),
        ({"probabilities": [1], "objective": "committed"}, "whole number for T"),
    ],
)
def test_errors_name_the_cause(rule, message):
    with pytest.raises(InputError, match=message):
        audit(B=3, **rule)
