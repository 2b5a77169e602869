"""Bad rules do not pass, and good rules pass as people write them."""

import math
import random
import re
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
import sympy
from gmpy2 import mpz
from hypothesis import given
from hypothesis import strategies as st
from rules import buys_on, cost, karlin, karlin_hazard, karlin_sampler

import exactski
from exactski import InputError, audit
from exactski.model.game import read_game
from exactski.model.mix import Mix
from exactski.oracle.clocks import game_value
from exactski.referee.reduced_game import best_buy_day, worst_season
from exactski.testing import assert_optimal, assert_ratio_at_most
from exactski.testing.strategies import instances


@pytest.mark.parametrize(
    ("bound", "rule"),
    [
        (3, {"B": 500, "stepper": lambda: lambda: False}),
        (2, {"B": 500, "hazard": lambda day: 0.5 if day == 500 else 0}),
        (3, {"B": 500, "T": 5000, "total_cost": lambda days: days}),
        (3, {"B": 10, "T": 10**9, "hazard": lambda day: 0.99 if day == 10 else 0}),
        (3, {"B": 10, "total_cost": lambda days: cost(10, 10, days) + days * 1e-9}),
        (3, {"B": 10, "total_cost": lambda days: cost(10, 10, days) * (1 + days // 1500)}),
        ("1.38", {"T": 5, "B": "5/2", "policy": "subgame", "objective": "committed"}),
        (2, {"B": 100, "hazard": {100: np.float32(0.9991)}}),
        (2, {"B": 100, "hazard": lambda day: np.float32(0.99999994) if day == 100 else 0}),
        (2, {"B": 1000, "hazard": {1000: 0.9999991}}),
        (2, {"B": 1000, "hazard": {1000: 1 - 1e-15}, "tolerance": 0.01}),
        (3, {"B": np.float32(2.1), "hazard": [0.5, 1 - Fraction(1, 10**20)]}),
        (2, {"B": 1000, "hazard": [1e-12] * 999 + [1 - 1e-10]}),
        (2, {"B": 100, "hazard": lambda day: np.float32(0.99995 if day == 100 else 1e-9 * (day < 100))}),
        (2, {"B": 10, "T": 1500, "total_cost": lambda days: 99 if days >= 1200 else cost(10, 10, days)}),
        (10, {"B": 3, "hazard": [0.5] * 60 + [0.99999]}),
        (2, {"B": 10, "probabilities": {10: Fraction(991, 1000)}, "never": "rest", "tolerance": 0.01}),
        (2, {"B": 10, "probabilities": {10: 1 - 1e-12}, "never": "rest"}),
        (2, {"B": 10, "probabilities": {10: 1.0, math.inf: 1e-30}}),
        (2, {"B": 2, "probabilities": ["0.3333", "0.6666"], "never": "rest"}),
        (2, {"B": 10, "buy_time": {10: 1.0, math.inf: 1e-30}}),
        (1.9 - 1e-12, {"B": 10, "buy_day": 10}),
        (sympy.Rational(19, 10) - sympy.pi / 10**30, {"B": 10, "buy_day": 10}),
    ],
)
def test_a_bad_rule_is_not_bounded(bound, rule):
    with pytest.raises(AssertionError):
        assert_ratio_at_most(bound, first_day=1, **rule)


@pytest.mark.parametrize(
    "rule", [{"hazard": lambda day: 0.1}, {"by_count": lambda day, goods: 0.1}, {"by_history": lambda weather: 0.1}]
)
def test_a_rule_that_may_rent_forever_passes_only_on_a_chosen_range(rule):
    report = audit(B=10, at_most=2, first_day=1, **rule)
    assert (report.passed, report.decided, report.complete, report.upper) == (False, False, False, math.inf)
    with pytest.raises(AssertionError, match=r"may exceed 2(?s:.*)UNDECIDED(?s:.*)pass days="):
        assert_ratio_at_most(2, B=10, first_day=1, **rule)
    assert "on the range examined" in str(assert_ratio_at_most(2, B=10, first_day=1, days=100, **rule))
    assert audit(B=10, at_most=1.5, first_day=1, **rule).decided


def test_a_cost_that_has_stopped_rising_passes_with_its_range_and_a_horizon_counts_whole():
    report = assert_ratio_at_most(2, B=500, total_cost=partial(cost, 500, 500))
    assert (report.complete, report.scope) == (False, "seasons of 1 to 1,001 good days, and some of up to 1,000,000")
    assert assert_ratio_at_most(2, B=500, T=2000, total_cost=partial(cost, 500, 500)).complete
    assert audit(B=10, total_cost=partial(cost, 10, 900)).ratios[10**9] == Fraction(909, 10)
    assert audit(B=500, T=5000, total_cost=lambda days: days).ratio == 10
    assert audit(B=500, T=5000, hazard=lambda day: 0, first_day=1).ratio == 10

    def in_floats(days):
        chances = karlin(30)[:days]
        return chances @ np.arange(30, 30 + len(chances)) + (1 - sum(chances)) * days

    assert_optimal(B=30, total_cost=in_floats)


def test_a_tolerance_does_not_make_up_a_missing_chance():
    for chance in (Fraction(991, 1000), 0.991):
        with pytest.raises(InputError, match=r"sum to 0\.991"):
            audit(B=10, probabilities={10: chance}, first_day=1, tolerance=0.01)
    with pytest.raises(InputError, match=r"sum to 0\.7"):
        audit(B=10, probabilities=[0.0001] * 7000)
    assert audit(B=3, probabilities=[0.33] * 3, tolerance=0.02).ratio == Fraction(5, 3)


def test_a_series_is_read_by_its_labels():
    series = pd.Series({1: 1 / 3, 50: 2 / 3})
    assert audit(B=2, probabilities=series, first_day=1).ratio == pytest.approx(52 / 3)
    assert audit(B=2, hazard=pd.Series({50: 1, 1: 1 / 3}), first_day=1).ratio == pytest.approx(52 / 3)
    assert not audit(B=10, probabilities=pd.Series(karlin(10), index=range(9, -1, -1)), first_day=0)
    with pytest.raises(InputError, match="twice"):
        audit(B=2, probabilities=pd.Series([0.5, 0.5], index=[2, 2]), first_day=1)


def test_code_that_tosses_its_own_coins_is_not_taken_for_one_rule():
    private = random.Random(0)
    for rule in (
        {"stepper": lambda: buys_on(1 if random.random() < 1e-6 else 10)()},
        {"stepper": lambda: buys_on(1 if np.random.random() < 1e-6 else 10)(), "T": 11},
        {"hazard": lambda day: private.random() < karlin_hazard(10)(day)},
        {"by_count": lambda day, goods: private.random() < 0.2, "T": 20},
        {"total_cost": lambda days: cost(10, private.randint(9, 10), days)},
    ):
        with pytest.raises(InputError, match="random=True"):
            audit(B=10, first_day=1, **rule)


@pytest.mark.parametrize(
    ("bound", "rule"),
    [
        (2 - 1 / 6, {"B": 6, "buy_day": 6}),
        (1.9, {"B": 10, "buy_day": 10}),
        (np.float32(1.9), {"B": 10, "buy_day": 10}),
        (math.e / (math.e - 1), {"B": 1000, "probabilities": karlin(1000)}),
        (sympy.E / (sympy.E - 1), {"B": 1000, "probabilities": karlin(1000)}),
        (2 - 1 / 24, {"B": (5 - 0.2) / 0.2, "buy_day": 24}),
        (2 - 1 / 3, {"B": 0.1 + 0.2, "rent": 0.1, "buy_day": 3}),
        (2, {"B": 5, "rent": 0.2, "buy_day": 5 / 0.2}),
        (2, {"B": 20_000_000, "buy_day": 20_000_000}),
        (2, {"B": 2**200, "buy_day": 2**200}),
        (2, {"B": 20_000_000, "hazard": {20_000_000: 1}}),
        (2, {"B": 100_000, "hazard": lambda day: day == 100_000}),
        (2, {"B": 100_000, "stepper": buys_on(100_000)}),
        (2, {"B": 100_000, "total_cost": partial(cost, 100_000, 100_000)}),
    ],
)
def test_a_good_rule_is_bounded(bound, rule):
    report = assert_ratio_at_most(bound, first_day=1, **rule)
    assert "at most" in str(report) and report.complete == ("total_cost" not in rule)


@pytest.mark.parametrize("B", ["1" + "0" * 23_000, "2." + "1" * 23_000], ids=["large", "long"])
def test_our_own_export_passes_at_a_price_of_many_digits(tmp_path, B):
    exactski.export("policy", 5, B, output=tmp_path / "rule.csv")
    assert "optimal" in str(assert_optimal(tmp_path / "rule.csv", T=5, B=B))


def saved(tmp_path, header, rows):
    file = tmp_path / "rule.csv"
    file.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return file


@pytest.mark.parametrize("B", [2, 10, 137])
@pytest.mark.parametrize("style", ["%.4f", "%f", "%g", "%.9f", "%.3e", "%.18e"])
def test_a_table_passes_when_an_optimal_rule_rounds_to_it(tmp_path, B, style):
    hazard = map(karlin_hazard(B), range(1, B + 1))
    for header, chances in (("day,probability", karlin(B)), ("day,eta", hazard)):
        report = assert_optimal(saved(tmp_path, header, enumerate((style % chance for chance in chances), 1)), B=B)
        assert report.rounded == (report.gap > report.optimum * report.tolerance) == ("rounding of its" in str(report))


def test_a_table_that_no_optimal_rule_rounds_to_fails():
    rounded = [round(chance, 4) for chance in karlin(10).tolist()]
    assert assert_optimal(B=10, probabilities=rounded).rounded
    assert not audit(B=10, probabilities=rounded, at_most=1.53535)
    assert not audit(B=10, probabilities=rounded, at_most=1.535)
    moved = [round(rounded[0] + 0.0001, 4), *rounded[1:-1], round(rounded[-1] - 0.0001, 4)]
    assert not audit(B=10, probabilities=moved)
    assert not audit(B=10, probabilities=[*rounded, 0.0001])
    assert not audit(B=100_000, probabilities=[0.00001] * 100_000)
    assert not audit(B=2, probabilities=[0.333, 0.667])
    assert not audit(B=2, hazard=[0.3333, 0.9999])
    assert not audit(B=2, probabilities=[Fraction(3333, 10000), Fraction(6667, 10000)])


def test_a_rounded_optimal_rule_that_differs_from_ours_passes():
    ours = exactski.solve(4, 3).algorithm
    for moved, optimal in ((0.0123, True), (0.3, False)):
        chances = {1: ours[0], 2: moved, "never": ours[4] - moved}
        rounded = {day: Decimal(f"{float(chance):.5f}") for day, chance in chances.items()}
        assert audit(T=4, B=3, probabilities=rounded, first_day=1).optimal == optimal


def test_a_rounded_table_that_sees_the_weather_passes(tmp_path):
    rule = exactski.policy(6, "5/2", "subgame").rule
    rows = [(day, goods, f"{float(rule(day, goods)):.5f}") for day in range(1, 7) for goods in range(1, day + 1)]
    file = saved(tmp_path, "day,good_days,eta", rows)
    assert assert_optimal(file, T=6, B="5/2", objective="reordered").rounded
    assert not audit(file, T=6, B="5/2", objective="committed")

    exactski.export("policy", 5, "5/2", "resolving", output=tmp_path / "rule.json")
    exact = (tmp_path / "rule.json").read_text()
    rounded = re.sub(r'"eta": "(.*?)"', lambda match: f'"eta": {float(Fraction(match[1])):.5f}', exact)
    (tmp_path / "rule.json").write_text(rounded)
    assert assert_optimal(tmp_path / "rule.json", B="5/2", objective="committed").rounded


@pytest.mark.parametrize("B", [3, 10, 100, 1000])
def test_floats_pass_however_they_are_held_or_summed(B):
    single, double = karlin(B, np.float32), karlin(B)
    printed = [Decimal(str(chance)) for chance in single]
    for chances in (
        single.tolist(),
        list(single),
        printed,
        pd.Series(single),
        pd.Series(single, index=range(1, B + 1)),
    ):
        assert_optimal(B=B, probabilities=chances, first_day=1)
    assert_optimal(B=B, probabilities=double, never="rest")
    assert_optimal(B=B, probabilities=[*double, 1 - sum(double)], never="last")
    assert_optimal(B=B, hazard=double / (1 - np.cumsum(double) + double))


@pytest.mark.parametrize("atoms", [[(1, 1), (2, 1)], [(1, 4), (2, -1)], [(2, 1), (1, 2)], [(-1, 1), (2, 2)]])
def test_the_referee_refuses_a_mix_that_is_no_distribution(atoms):
    mix = Mix(mpz(3), lambda: ((index, mpz(weight)) for index, weight in atoms))
    for best_reply in (worst_season, best_buy_day):
        with pytest.raises(ArithmeticError, match="not a distribution"):
            best_reply(read_game(5, 3), mix)


@pytest.mark.parametrize(("T", "B"), [(4, "5/2"), (99, 17), (30, "20." + "1234567" * 6), (3000, 1400)])
def test_the_quick_bounds_on_the_optimum_enclose_it_closely(T, B):
    limit = game_value(read_game(T, B))
    assert limit.low <= exactski.solve(T, B).ratio <= limit.high < limit.low + Fraction(1, 10**60)


def four_places(B):
    return [round(chance, 4) for chance in karlin(B).tolist()]


def test_a_bound_is_judged_on_the_table_as_typed():
    report = audit(B=9000, probabilities=four_places(9000), at_most=1.59)
    assert (report.passed, report.decided, report.rounded) == (False, True, False)
    assert report.ratio == pytest.approx(1.863, abs=1e-3)


def test_a_table_that_rounding_leaves_over_one_percent_worse_is_undecided():
    for rule in (
        {"B": 2000, "probabilities": four_places(2000)},
        {"B": 30_000, "T": 45_000, "hazard": ["0.0000"] * 15_001},
    ):
        report = audit(**rule)
        assert not (report.passed or report.optimal or report.decided) and "more decimal places" in report.hint


def test_every_season_of_a_long_horizon_is_asked_about():
    with pytest.raises(InputError, match="season of 1900 good days"):
        audit(B=10, T=20_000, total_cost=lambda k: k if k < 10 else 29 if 1100 < k < 1900 else 19)


@pytest.mark.parametrize("options", [{}, {"T": 40}, {"days": 40}, {"objective": "deterministic"}])
@pytest.mark.parametrize("number", [int, float, np.float32])
@pytest.mark.parametrize(("day", "then", "first"), [(20, 10, 20), (10, 16, 11), (10, 18, 11), (12, 11, 12)])
def test_costs_that_no_online_rule_has_are_refused(day, then, first, number, options):
    with pytest.raises(InputError, match=f"no online rule has these costs: a season of {first} good"):
        audit(B=10, total_cost=lambda k: number(k if k < day else then), at_most=2, **options)


@pytest.mark.parametrize(("day", "then", "bound"), [(20, 10, 2), (10, 16, 1.6)])
def test_such_costs_are_refused_when_sampled_too(day, then, bound):
    with pytest.raises(InputError, match="no online rule"):
        audit(B=10, total_cost=lambda k: k if k < day else then, at_most=bound, random=True)


@given(instances(), st.lists(st.integers(1, 12), min_size=1, max_size=4), st.sampled_from([Fraction, float]))
def test_the_costs_of_any_mix_of_buy_days_are_accepted(instance, days, number):
    T, B = instance
    report = audit(T=T, B=B, total_cost=lambda k: number(sum(Fraction(cost(B, day, k)) for day in days) / len(days)))
    chances = {day: Fraction(days.count(day), len(days)) for day in days}
    assert report.ratio == pytest.approx(audit(T=T, B=B, probabilities=chances, first_day=1).ratio)


@pytest.mark.parametrize(
    "rule", [{"probabilities": karlin(10)}, {"sampler": lambda rng: rng.choice([8, 10]), "first_day": 1}]
)
def test_a_ratio_below_the_deterministic_optimum_is_no_pass(rule):
    with pytest.raises(InputError, match="tosses coins"):
        audit(B=10, objective="deterministic", **rule)


def test_a_margin_does_not_pass_a_bound_below_the_optimum():
    report = audit(B=10, sampler=karlin_sampler(10), first_day=1, at_most=1.53)
    assert (report.passed, report.decided) == (False, True)


@pytest.mark.parametrize("lifetime", [3650, 900_000])
def test_a_cost_that_rises_again_much_later_does_not_pass(lifetime):
    report = audit(B=10, total_cost=lambda k: k if k < 10 else 9 + 10 * (1 + (k - 10) // lifetime), at_most=2)
    assert not (report.passed or report.complete)


@pytest.mark.parametrize("generator", [random, np.random])
@pytest.mark.parametrize("seed", range(20))
def test_a_draw_at_any_point_is_refused(generator, seed):
    def rarely():
        return generator.random() < 0.03

    def stepper():
        seen = []
        return lambda good: seen.append(good) or (good and (sum(seen) >= 3 or (not all(seen) and rarely())))

    once = cache(rarely)
    generator.seed(seed)
    for rule in (
        {"hazard": lambda day: 1 if rarely() else karlin_hazard(3)(day)},
        {"hazard": lambda day: 1 if once() else karlin_hazard(3)(day)},
        {"by_count": lambda day, goods: goods >= 3 or (day > goods and rarely()), "T": 6},
        {"stepper": stepper, "T": 6},
        {"time_cdf": lambda time: time >= 3 or (time > 2 and generator.random() < 0), "margin": 0.1},
    ):
        with pytest.raises(InputError, match="draws random numbers"):
            audit(B=3, first_day=1, **rule)


def test_a_policy_that_draws_while_it_is_measured_is_refused():
    policy = exactski.policy(6, 3, by_count=lambda day, goods: int(goods >= 3 or (day > goods and random.random() < 0)))
    with pytest.raises(InputError, match="draws random numbers"):
        audit(T=6, B=3, policy=policy)


def test_a_private_generator_shows_in_the_answers():
    rng = random.Random(0)
    for rule in (
        {"hazard": lambda day: 1 if rng.random() < 0.03 else karlin_hazard(10)(day)},
        {"by_count": lambda day, goods: goods >= 10 or (day > goods and rng.random() < 0.03), "T": 12},
    ):
        with pytest.raises(InputError, match="different answers"):
            audit(B=10, first_day=1, **rule)


@pytest.mark.parametrize("B", [300, 3000])
def test_the_optimal_table_computed_in_float32_passes(B):
    q = np.float32(B - 1) / np.float32(B)
    weights = q ** np.arange(B - 1, -1, -1, dtype=np.float32)
    for chances in (weights / weights.sum(), weights / (B * (1 - q ** np.float32(B)))):
        assert_optimal(B=B, probabilities=chances)
        assert not audit(B=B, probabilities=np.insert(chances, 0, 0))


@pytest.mark.parametrize(
    "rule",
    [
        {"buy_day": np.array([10])},
        {"sampler": lambda rng: np.random.choice([10], 1), "samples": 1000},
        {"hazard": lambda day: np.array([day == 10])},
        {"by_count": lambda day, goods: np.where(goods >= 10, 1.0, 0.0), "T": 11},
        {"stepper": lambda: partial(lambda step: np.array([step()]), buys_on(10)())},
        {"total_cost": lambda days: np.array([cost(10, 10, days)])},
    ],
)
def test_an_array_of_one_element_is_that_element(rule):
    assert audit(B=10, first_day=1, **rule).ratio == Fraction(19, 10)


def test_a_season_may_be_endless():
    season = {3: 1, math.inf: 1}
    for horizon in ({}, {"T": 30}):
        report = audit(B=10, buy_day=10, first_day=1, season=season, **horizon)
        assert (report.season_ratio, report.best_season_ratio) == (Fraction(22, 13), Fraction(16, 13))
    assert audit(B=10, buy_time=np.array([9]), season=[3, math.inf]).season_ratio == Fraction(22, 13)
    assert audit(B=10, buy_day=math.inf, first_day=1, season=season).season_ratio == math.inf


@pytest.mark.parametrize(
    ("rule", "option"),
    [
        *(({"buy_day": 3}, {name: 5000}) for name in ("seed", "samples", "max_samples", "days")),
        ({"buy_day": 3}, {"margin": 0.1}),
        ({"buy_day": 3}, {"never": "rest"}),
        ({"buy_time": 3}, {"days": 20}),
        ({"hazard": [1]}, {"days": 20}),
        ({"hazard": [1]}, {"never": "last"}),
        ({"by_count": lambda day, goods: 1, "T": 30}, {"days": 20}),
        ({"policy": "worst-case"}, {"days": 20}),
        ({"time_cdf": lambda time: 1}, {"seed": 1}),
        ({"stepper": buys_on(3)}, {"never": -1}),
        ({"stepper": buys_on(3)}, {"random": "no"}),
        ({"total_cost": partial(cost, 3, 3)}, {"buys": "after-rent"}),
        ({"total_cost": partial(cost, 3, 3), "random": True}, {"samples": 5000}),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(rule, option):
    with pytest.raises(InputError, match=next(iter(option))):
        audit(B=3, first_day=1, **rule, **option)


def test_a_sampler_that_takes_no_generator_is_told_so():
    with pytest.raises(InputError, match="lambda rng"):
        audit(B=6, sampler=lambda: 3, first_day=1)
    with pytest.raises(AttributeError, match="for numpy"):
        audit(B=6, sampler=lambda rng: rng.integers(1, 7), first_day=1)
