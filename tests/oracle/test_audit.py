import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial
from pathlib import Path

import definitions
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from rules import buys_on, cost, karlin, karlin_hazard

import exactski
from exactski import InputError, audit
from exactski.model.game import read_game
from exactski.oracle.clocks import game_value
from exactski.testing import EDGE_CASES
from exactski.testing.strategies import chances, instances, policies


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


@given(instances(max_T=9), st.lists(chances(), max_size=10), st.booleans())
def test_conditional_chances_agree_with_the_same_rule_by_day(instance, hazard, floats):
    hazard = [float(chance) for chance in hazard] if floats else hazard
    alive, by_day = Fraction(1), {}
    for day, chance in enumerate(map(Fraction, hazard), 1):
        by_day[day], alive = alive * chance, alive * (1 - chance)
    for T in (instance.T, None):
        ours = audit(T=T, B=instance.B, hazard=hazard, tail=2)
        theirs = audit(T=T, B=instance.B, probabilities=by_day, never="rest", first_day=1, tail=2)
        assert (ours.ratio, ours.witness, ours.tail_chance) == (theirs.ratio, theirs.witness, theirs.tail_chance)
        assert dict(ours.ratios) == dict(theirs.ratios)


@given(instances(max_T=10), st.booleans())
def test_the_deterministic_objective_passes_exactly_the_best_days(instance, has_horizon):
    T, B = instance
    last = T if has_horizon else 4 * T + 8
    days = range(1, T + 3)
    ratios = {day: max(cost(B, day, k) / Fraction(min(k, B)) for k in range(1, last + 1)) for day in days}
    for day in days:
        report = audit(T=T if has_horizon else None, B=B, buy_day=day, first_day=1, objective="deterministic")
        assert (report.optimum, report.optimal) == (min(ratios.values()), ratios[day] == min(ratios.values()))


def test_a_deterministic_rule_is_pointed_to_its_objective():
    for rule in ({"buy_day": 10}, {"stepper": buys_on(12)}, {"total_cost": partial(cost, 10, 10)}):
        assert (
            'is 19/10; to judge against that, pass objective="deterministic"' in audit(B=10, first_day=1, **rule).hint
        )
    assert audit(B=10, probabilities=[0.5, 0.5]).hint is None
    assert "one day earlier" in audit(B=10, buy_day=11, first_day=1, objective="deterministic").hint


@given(instances(), st.sampled_from(["1", "3/2", "2", "5/2", "4"]), st.data())
def test_the_season_and_the_tail_follow_the_definitions(instance, gamma, data):
    (T, B), gamma = instance, Fraction(gamma)
    days = data.draw(st.lists(st.integers(1, T + 2), min_size=1, max_size=4, unique=True))
    season = data.draw(st.lists(st.integers(1, T), min_size=1, max_size=5))
    by_day = {day: Fraction(1, len(days)) for day in days}
    report = audit(T=T, B=B, probabilities=by_day, first_day=1, season=season, tail=gamma)

    def on_the_season(day):
        return sum(cost(B, day, k) for k in season) / Fraction(sum(min(k, B) for k in season))

    assert report.season_ratio == sum(map(on_the_season, days)) / len(days)
    assert report.best_season_ratio == min(map(on_the_season, range(1, T + 2)))
    tails = [sum(by_day[day] for day in days if cost(B, day, k) > gamma * min(k, B)) for k in range(1, T + 1)]
    assert report.tail_chance == max(tails) == tails[report.tail_witness - 1]


def test_the_season_and_the_tail_from_the_command_line(cli):
    Path("rule.csv").write_text("day,probability\n4,1\n")
    Path("season.csv").write_text("length,count\n3,1\n30,1\n")
    ran = cli("audit rule.csv -B 10 --season season.csv --tail 3 --at-most 13/4 --json")
    found = [ran.json[key] for key in ("season_ratio", "best_season_ratio", "tail_chance", "tail_witness", "passed")]
    assert (ran.status, found) == (0, ["16/13", "16/13", "1", 4, True])
    assert cli("audit rule.csv -B 10 --at-most 3.2").status == 1


@pytest.mark.parametrize(
    "rule",
    [
        {"probabilities": karlin(12)},
        {"hazard": lambda day: 0.25, "first_day": 1},
        {"total_cost": lambda days: cost(10, 4, days)},
        {"by_count": lambda day, goods: goods > 2, "first_day": 1, "T": 12},
        {"by_history": lambda weather: sum(weather) > 2, "T": 5, "objective": "committed"},
        {"policy": "worst-case"},
        {"buy_time": {1: 0.5, 3: 0.5}},
        {"sampler": lambda rng: rng.randint(1, 3), "first_day": 1},
    ],
)
def test_a_report_is_a_plain_value(rule):
    report = audit(B=10, **rule)
    copy = pickle.loads(pickle.dumps(report))
    assert (copy, str(copy).encode("ascii")) == (audit(B=10, **rule), str(report).encode("cp1252"))
    assert "<tr><th>verdict</th>" in report._repr_html_()
    assert report.ratios.get(10**9, 0) == 0
    with ThreadPoolExecutor(4) as pool:
        assert all(found == dict(copy.ratios) for found in pool.map(dict, [report.ratios] * 8))


def test_the_optimum_is_enclosed_at_any_price():
    for T, B in [*EDGE_CASES, (500, Fraction(401, 3)), (400, Fraction(300))]:
        limit, value = game_value(read_game(T, B)), exactski.solve(T, B).ratio
        assert limit.low <= value <= limit.high < limit.low * (1 + Fraction(1, 10**70))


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
        ({"buy_day": 2.5, "first_day": 1}, "buy_time"),
        ({"sampler": lambda rng: rng.random(), "first_day": 1}, "time_sampler"),
        ({"sampler": lambda rng: rng.choices([1, 2]), "first_day": 1}, "one number"),
        ({"hazard": lambda day: None, "first_day": 1}, "rational number"),
        ({"hazard": lambda day: next(iter(())), "first_day": 1}, "StopIteration"),
        ({"by_count": lambda day, goods: next(iter(())), "first_day": 1}, "StopIteration"),
        ({"stepper": lambda: True}, "function to call each day"),
        ({"buy_time": 1, "T": 5}, "leave out T"),
        ({"buy_time": 1, "season": {0.5: 0.3, 2: 0.3}}, "sum to 0.6"),
        ({"buy_day": 1, "first_day": 1, "season": 2.5}, "whole number"),
        ({"buy_time": -1}, "at least 0"),
        ({"buy_time": lambda rng: 1}, "time_sampler or time_cdf"),
        ({"time_cdf": lambda time: 0.5 if time < 1 else 0.25}, "falls"),
        ({"hazard": lambda day: 0, "first_day": 1, "season": 10**6}, "raise T or days"),
        ({"total_cost": partial(cost, 3, 3), "tail": 2}, "chance of each buy day"),
        ({"probabilities": [1], "at_most": sympy.Symbol("x")}, "real number"),
        ({"probabilities": [1], "objective": "nonsense"}, "unknown objective"),
        ({"buy_day": 3, "hazard": [1]}, "exactly one"),
        ({"probabilities": [1], "objective": "committed"}, "whole number for T"),
    ],
)
def test_errors_name_the_cause(rule, message):
    with pytest.raises(InputError, match=message):
        audit(B=3, **rule)
