"""Predictions that are not one number, against brute force from the definitions."""

import json
import math
import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import count, product
from pathlib import Path

import numpy as np
import pytest
from rules import cost

import exactski
from exactski import InputError, audit_predictions
from exactski.testing import assert_tradeoff

HALF = Fraction(1, 2)
DAYS = {"B": 10, "first_day": 1}


def itself(prediction):
    return prediction


def ratio_on(B, cost_of, season):
    """A set is any one of its lengths, and a dict a distribution."""
    if isinstance(season, set):
        return max(ratio_on(B, cost_of, {length: 1}) for length in season)
    return Fraction(sum(w * cost_of(k) for k, w in season.items())) / sum(w * min(k, B) for k, w in season.items())


def cost_of_mix(B, chances):
    return lambda length: sum(chance * cost(B, day, length) for day, chance in chances.items())


def random_seasons(rng, last):
    lengths = [rng.sample(range(1, last + 1), rng.randint(1, 3)) for _ in range(rng.randint(1, 3))]
    return [rng.choice([set(each), {length: rng.randint(1, 4) for length in each}]) for each in lengths]


def audit_by_index(seasons, **rule):
    return audit_predictions(predictions=range(len(seasons)), means=seasons.__getitem__, **rule)


@pytest.mark.parametrize("seed", range(40))
def test_the_figures_are_those_of_the_definitions(seed):
    rng = random.Random(seed)
    B, T = Fraction(rng.randint(3, 12), 2), rng.choice([None, 12])
    seasons = [*random_seasons(rng, 12), None]
    mixes = [dict.fromkeys(rng.sample(range(1, 13), 2), HALF) for _ in seasons]
    report = audit_by_index(seasons, B=B, T=T, probabilities=mixes.__getitem__, first_day=1)
    costs = [cost_of_mix(B, mix) for mix in mixes]
    assert report.consistency == max(ratio_on(B, *pair) for pair in zip(costs, seasons[:-1], strict=False))
    assert report.robustness == max(ratio_on(B, each, set(range(1, 13))) for each in costs)
    index, season = report.consistency_witness
    assert ratio_on(B, costs[index], season if isinstance(season, dict) else {season}) == report.consistency
    if report.best_consistency is not None:
        hardest = [{max(each): 1} if isinstance(each, set) else each for each in seasons[:-1]]
        designed = [exactski.design(B=B, T=T or "inf", season=each, robustness=report.robustness) for each in hardest]
        assert report.best_consistency == max(each.ratio for each in designed) <= report.consistency


@pytest.mark.parametrize("real_time", [False, True])
@pytest.mark.parametrize("seed", range(60))
def test_the_deterministic_frontier_is_that_of_all_waits(seed, real_time):
    rng = random.Random(seed)
    B, T = Fraction(rng.randint(1, 10), 2), None if real_time else rng.choice([None, 3, 8])
    seasons, step = random_seasons(rng, T or 8), 0 if real_time else 1
    waits = [Fraction(n, 4) for n in range(60)] if real_time else range(T + 1 if T else 15)

    def figures(wait, season):
        def cost_of(length):
            return length if length <= wait else wait + B

        if real_time:  # The worst season is just longer than the wait.
            return ratio_on(B, cost_of, season), (wait + B) / min(wait, B) if wait else math.inf
        return ratio_on(B, cost_of, season), ratio_on(B, cost_of, set(range(1, (T or 16) + 1)))

    tables = [[figures(wait, season) for wait in waits] for season in seasons]
    cap = rng.choice(tables[0][:20])[1]
    # Each prediction's best wait under one cap is on the frontier, or near it.
    chosen = [min((pair, wait) for pair, wait in zip(table, waits, strict=True) if pair[1] <= cap) for table in tables]
    if seed % 3 == 0:
        chosen[0] = rng.choice(list(zip(tables[0], waits, strict=True))[:20])
    rule = {"buy_time" if real_time else "buy_day": lambda index: chosen[index][1] + step}
    report = audit_by_index(seasons, B=B, T=T, first_day=1, objective="deterministic", **rule)
    consistency, robustness = (max(pair[side] for pair, _ in chosen) for side in (0, 1))
    assert (report.consistency, report.robustness) == (consistency, robustness)
    if real_time and 1 < robustness < math.inf:  # The first wait that is this robust is seldom on the grid.
        for table, season in zip(tables, seasons, strict=True):
            table += [figures(B / (robustness - 1) + nudge, season) for nudge in (0, Fraction(1, 10**6))]
    best = max(min(c for c, r in table if r <= robustness) for table in tables)
    needed = max(min(r for c, r in table if c <= best) for table in tables)
    assert (report.best_consistency, report.on_frontier) == (best, consistency == best and needed == robustness)


def test_a_rule_that_beats_the_deterministic_frontier_tosses_coins():
    for robustness in (Fraction(17, 10), 3):
        chances = exactski.design(B=10, season=30, robustness=robustness).algorithm
        rule = {"probabilities": lambda y, chances=chances: chances, "predictions": [30], "B": 10, "first_day": 0}
        with pytest.raises(InputError, match="tosses coins"):
            audit_predictions(objective="deterministic", **rule)


@pytest.mark.parametrize(
    "season", [{3: 0.25, 25: 0.75}, [0, 3, 25, 25], np.array([8, 9, 14]), {4: 2, math.inf: 1}, {12: 5}, "lengths.csv"]
)
def test_a_distribution_means_what_it_does_in_audit_and_design(season, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lengths.csv").write_text("length\n2\n30\n", encoding="utf-8")
    best = exactski.design(B=10, season=season, robustness="7/4")
    rule = {"B": 10, "first_day": 0, "predictions": [season], "means": itself}
    report = audit_predictions(probabilities=lambda _: best.algorithm, **rule)
    assert report.consistency == report.best_consistency == best.ratio and report.on_frontier
    report = audit_predictions(buy_day=lambda _: 6, **rule)
    assert report.consistency == exactski.audit(B=10, first_day=0, buy_day=6, season=season).season_ratio
    assert not report.on_frontier


def test_robustness_that_buys_nothing_on_a_distribution_is_off_the_frontier():
    """Days 1 and 3 both cost 50 on these five seasons, and a mix of the two is more robust than either."""
    rule = {"predictions": [[2, 40, 40, 40, 40]], "means": itself, **DAYS}
    for day, objective in product((1, 3), ("worst-case", "deterministic")):
        report = audit_predictions(buy_day=lambda _, day=day: day, objective=objective, **rule)
        assert report.consistency == report.best_consistency == Fraction(50, 42)
        assert report.on_frontier == ((day, objective) == (3, "deterministic"))
        assert ("and at a lower one" in str(report)) != report.on_frontier


def test_a_rule_that_sees_weather_is_judged_on_its_worst_sequence_of_each_length():
    def buys(experts, history):
        return history[-1] and sum(history) >= min(experts) and history[-2:] == (1, 1)

    def cost_of(length):
        def paid(weather):
            day = next((day for day in range(1, 7) if buys([2, 5], weather[:day])), None)
            return length if day is None else sum(weather[:day]) - 1 + 3

        return max(paid(weather) for weather in product((0, 1), repeat=6) if sum(weather) == length)

    for means, season in [(set, {2, 5}), (Counter, {2: 1, 5: 1})]:
        report = audit_predictions(B=3, T=6, by_history=buys, predictions=[[2, 5]], means=means)
        assert report.consistency == ratio_on(3, cost_of, season)


def test_real_time_and_sampled_code():
    seasons = [{0.5, 3}, {0.25: 0.5, 2: 0.5}]
    report = audit_predictions(B=1, buy_time=lambda _: 0.5, predictions=seasons[1:], means=itself)
    assert (report.consistency, report.best_consistency, report.passed) == (Fraction(7, 5), None, False)
    assert audit_predictions(B=1, buy_time=lambda _: 0.5, predictions=seasons, means=itself).consistency == 3 * HALF
    rule = {"sampler": lambda _, rng: rng.choice([2, 6]), "predictions": [{3: 1, 9: 1}], "means": itself}
    true = ratio_on(4, cost_of_mix(4, {2: HALF, 6: HALF}), {3: 1, 9: 1})
    low, high = assert_tradeoff(consistency=true, B=4, first_day=1, **rule).consistency_bounds
    assert low < true < high
    with pytest.raises(AssertionError, match="a distribution over the seasons 3, 9 it is at least"):
        assert_tradeoff(consistency=true * 0.9, B=4, first_day=1, **rule)


@pytest.mark.parametrize("season", [math.inf, {5, math.inf}, {5: 0.99, math.inf: 0.01}])
def test_renting_through_a_season_that_never_ends_is_unbounded(season):
    rule = {"predictions": [season], "means": itself, **DAYS}
    report = audit_predictions(buy_day=lambda _: math.inf, consistency=10**200, **rule)
    assert report.consistency == math.inf and not report.passed and "unbounded" in str(report)
    assert not audit_predictions(hazard=lambda _, day: 0, consistency=10**6, **rule).passed
    assert audit_predictions(buy_day=lambda _: 6, consistency=1.5, **rule).passed


def test_predictions_reach_the_code_as_they_are():
    given = [1, True, 1.0, [1], [1], np.array([1, 2]), {"a": 1}, None, object(), math.nan]

    def buy_day(prediction):
        return 5 + next(index for index, each in enumerate(given) if each is prediction)

    report = audit_predictions(buy_day=buy_day, predictions=iter(given), means=lambda _: 30, **DAYS)
    assert all(a is b for a, b in zip(report.predictions, given, strict=True))
    assert [report.ratio(each, 30) for each in given[:-1]] == [Fraction(14 + n, 10) for n in range(9)]
    assert "[1] (at index 3) and 6 more" in report.scope and "for the 10 predictions examined" in str(report)
    copy = pickle.loads(pickle.dumps(report))
    assert str(copy) == str(report) and copy.ratio(copy.predictions[4], 30) == Fraction(18, 10)
    assert report.ratio(given[-1], 30) == Fraction(23, 10)


def test_a_prediction_that_changes_is_refused():
    def reused():
        box = []
        for length in (3, 30):
            box[:] = [length]
            yield box

    with pytest.raises(InputError, match="index 0 changed"):
        audit_predictions(buy_day=lambda box: 10, predictions=reused(), means=set, **DAYS)
    with pytest.raises(InputError, match="stood for another season"):
        audit_predictions(buy_day=lambda experts: experts.append(4) or 10, predictions=[[3, 30]], means=set, **DAYS)
    with pytest.raises(InputError, match=r"but not after \(IndexError"):
        audit_predictions(buy_day=lambda box: box.clear() or 10, predictions=[[3]], means=lambda box: box[0], **DAYS)


@pytest.mark.parametrize("kind", [dict, lambda: np.zeros(1)])
def test_a_refilled_part_is_refused_though_means_and_repr_do_not_show_it(kind):
    class Forecast:
        def __init__(self, box, chance):
            box[0] = chance
            self.box, self.is_sure = box, lambda: box[0] > 0.5

    rule = {"buy_day": lambda y: 5 if y.is_sure() else 10, "means": lambda _: 20, "robustness": 2, **DAYS}
    shared = kind()
    with pytest.raises(InputError, match="index 0 changed"):
        audit_predictions(predictions=(Forecast(shared, chance) for chance in (0.9, 0.1)), **rule)
    report = audit_predictions(predictions=(Forecast(kind(), chance) for chance in (0.9, 0.1)), **rule)
    assert report.robustness == Fraction(14, 5) and not report


@pytest.mark.parametrize("shape", ["buy_day", "buy_time"])
@pytest.mark.parametrize("season", [math.inf, {3, math.inf}])
def test_a_cost_bound_is_checked_on_a_predicted_season_that_never_ends(shape, season):
    def report(wait, factor):
        rule = {shape: lambda _: wait + (shape == "buy_day"), "predictions": [season], "means": itself, **DAYS}
        return audit_predictions(cost=lambda best, error: factor * best + 10 * error, **rule)

    assert "a season that never ends" in report(math.inf, 2).failures[0]
    assert report(5, Fraction(3, 2)) and not report(5, Fraction(149, 100))


@pytest.mark.parametrize("lengths", [range(0, 30, 3), range(40, 2, -7), range(1, 400)])
def test_a_range_is_the_set_of_its_lengths(lengths):
    rule = {"probabilities": lambda _: {4: HALF, 25: HALF}, "predictions": ["y"], **DAYS}
    reports = [
        audit_predictions(means=lambda _, each=each: each, cost=lambda best, error: best + error, **rule)
        for each in (lengths, set(lengths))
    ]
    assert str(reports[0]) == str(reports[1])
    assert reports[0].consistency == ratio_on(10, cost_of_mix(10, {4: HALF, 25: HALF}), set(lengths) - {0})


def test_a_prediction_of_nothing_counts_for_robustness_alone():
    rule = {"buy_day": lambda y: 10 if y else 1, "predictions": [None, 0, 4], "means": itself, **DAYS}
    report = assert_tradeoff(consistency=1, cost=lambda best, error: best + 10 * error, **rule)
    assert (report.robustness, report.robustness_witness) == (10, (None, 1))
    with pytest.raises(AssertionError, match="with prediction None and a season of 1 good day it is 10"):
        assert_tradeoff(robustness=2, **rule)


def test_the_error_is_the_distance_to_the_nearest_length():
    experts = {0, 3, 25}
    slope = max(
        Fraction(cost(10, 4, k) - 13 * Fraction(min(k, 10), 10), min(abs(k - each) for each in experts))
        for k in range(1, 60)
        if k not in experts
    )
    rule = {"buy_day": lambda _: 4, "predictions": [experts], "means": itself, **DAYS}
    assert_tradeoff(cost=lambda best, error: Fraction(13, 10) * best + slope * error, **rule)
    with pytest.raises(AssertionError, match="the cost bound allows"):
        assert_tradeoff(cost=lambda best, error: Fraction(13, 10) * best + slope * error * 99 / 100, **rule)
    errors = set()
    assert_tradeoff(cost=lambda best, error: errors.add((best, error)) or math.inf, **rule)
    assert {(1, 1), (2, 1), (3, 0), (9, 6), (10, 0)} <= errors


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"predictions": [(5, 15)]}, r"prediction \(5, 15\) means .* a tuple could be read"),
        ({"predictions": [np.array([0, 1, 0])]}, "may be chances"),
        ({"predictions": [[0.3, 0.7]]}, "may be chances"),
        ({"predictions": [{3: 0.3, 8: 0.3}]}, "sum to 0.6"),
        ({"predictions": [2.5]}, "whole number"),
        ({"predictions": [True]}, "True"),
        ({"predictions": [{-1, 4}]}, "negative"),
        ({"predictions": [range(9, 3)]}, "empty"),
        ({"predictions": [range(10**30)]}, "past the limit"),
        ({"predictions": [1], "means": count}, "past the limit"),
        ({"predictions": [[10**400, 3, 4]]}, "length is past the limit"),
        ({"predictions": [range(-1, 9)]}, "negative"),
        ({"predictions": ([(day for day in [1])] for _ in [1]), "means": len}, "as a list"),
        ({"predictions": range(10**30)}, "past the limit"),
        ({"predictions": [range(5, 30)], "T": 20}, "longer than the 20 days"),
        ({"predictions": [iter([1])]}, "only once"),
        ({"predictions": [None, 0], "consistency": 2}, "none can be right"),
        ({"predictions": [], "consistency": 2}, "none can be right"),
        ({"predictions": [[3, 8, 8]], "cost": max}, "no one error"),
        ({"predictions": [range(1, 4)], "buy_day": None, "buy_time": len}, "real time takes no interval"),
        ({"predictions": [(5, 15)], "means": None}, "pass means="),
        ({"predictions": [5, None], "means": None}, "pass means="),
        ({"predictions": [5], "means": {5: 5}}, "must be a function"),
        ({}, "needs your own predictions"),
        ({"at_most": 2}, "give robustness or consistency"),
        ({"objective": "conditional"}, "choose from worst-case, deterministic"),
    ],
)
def test_what_is_ambiguous_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        audit_predictions(**{"buy_day": lambda _: 10, "means": itself, **DAYS} | options)


def test_the_command_reads_each_kind_of_meaning(cli):
    Path("seen.csv").write_text("length\n2\n30\n", encoding="utf-8")
    for means, season in [("12", {12}), ("3..5", {3, 4, 5}), ("2 or 7", {2, 7}), ("seen.csv", {2: 1, 30: 1})]:
        rows = f"Prediction;Means;Day;Probability\na;{means};5;0,5\nb;none;10;1\na;;8;50%\n"
        Path("rule.csv").write_text(rows, encoding="utf-8")
        true = ratio_on(10, cost_of_mix(10, {5: HALF, 8: HALF}), season)
        ran = cli(f"audit-predictions rule.csv -B 10 --consistency {true} --json")
        assert (ran.status, ran.json["consistency"], ran.json["predictions"]) == (0, str(true), ["a", "b"])
        assert cli(f"audit-predictions rule.csv -B 10 --consistency {true * 99 / 100}").status == 1
    rows = [{"prediction": "a", "means": {"2": 0.5, "30": 0.5}, "day": 3, "eta": 1}]
    Path("rule.json").write_text(json.dumps([*rows, rows[0] | {"prediction": "b", "means": None}]), encoding="utf-8")
    ran = cli("audit-predictions rule.json -B 10 --json")
    assert ran.json["consistency_witness"] == {"prediction": "a", "season": {"2": "1/2", "30": "1/2"}}
    assert (ran.status, ran.json["consistency"], ran.json["on_frontier"]) == (0, "7/6", True)
    assert "give robustness or consistency" in cli("audit-predictions rule.json -B 10 --at-most 2").err


def test_a_table_of_numbers_is_the_same_rule_as_code(tmp_path):
    (file := tmp_path / "rule.csv").write_text("prediction,day,probability\n12,5,1\n3,20,1\n2.5,9,1\n", "utf-8")
    days = {12: 5, 3: 20, 5 * HALF: 9}
    from_code = audit_predictions(probabilities=lambda y: {days[y]: 1}, predictions=days, **DAYS)
    assert assert_tradeoff(file, B=10, robustness=3).predictions == from_code.predictions
    assert str(audit_predictions(file, B=10)) == str(from_code)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("day,probability\n3,1", "no column prediction; its first row should be prediction,day"),
        ("prediction,day,probability", "no rows"),
        ("prediction,day,probability\nshort,3,1", "unless a column means"),
        ("prediction,day,probability\n1.000,3,1", "plain number"),
        ("prediction,day,probability\n4,3,0.5\n,4,0.5", "line 3 has no prediction"),
        ("prediction,day,probability\n4,3,0.5\n4.0,3,0.5", "line 3 repeats day 3"),
        ("prediction,day,probability\n4,3,1\n7,3,0.5", "prediction was 7"),
        ("prediction,season,day,probability\n1,30,3,1", "head it means"),
        ("prediction,means,day,probability\na,,3,1", "does not say what"),
        ("prediction,means,day,probability\na,4,3,0.5\na,5,4,0.5", "differ on what"),
        ("prediction,means,day,probability\na,5-15,3,1", "such as 12, 5..15"),
    ],
)
def test_a_bad_table_is_refused(cli, table, message):
    Path("rule.csv").write_text(table, encoding="utf-8")
    ran = cli("audit-predictions rule.csv -B 10")
    assert ran.status == 2 and message in ran.err


def test_two_lengths_are_not_taken_for_observations():
    with pytest.raises(InputError, match="ends of an interval"):
        audit_predictions(B=12, buy_day=lambda y: 6, first_day=1, predictions=[[2, 20]], means=lambda y: y)
