import math
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exactski import audit
from exactski.testing import assert_optimal, assert_ratio_at_most

E_RATIO = sympy.E / (sympy.E - 1)
TIMES = st.fractions("1/6", 4, max_denominator=6)


@pytest.mark.parametrize(
    ("rule", "ratio", "witness"),
    [
        ({"B": 1, "buy_time": 1}, 2, 1),
        ({"B": 1, "buy_time": {Fraction(1, 2): Fraction(1, 3), 1: Fraction(2, 3)}}, Fraction(11, 6), 1),
        ({"B": 1, "buy_time": 0.25}, 5, Fraction(1, 4)),
        ({"B": 3e-9, "rent": 0.7, "buy_time": 3e-9 / 0.7}, pytest.approx(2), pytest.approx(3e-9 / 0.7)),
        ({"B": 1, "buy_time": {0: 1e-9, 1: 1 - 1e-9}}, math.inf, 0),
        ({"B": 1, "buy_time": None, "never": None}, math.inf, math.inf),
    ],
)
def test_known_answers(rule, ratio, witness):
    report = audit(**rule)
    assert (report.ratio, report.witness, report.optimal) == (ratio, witness, False)
    assert 0 < E_RATIO - sympy.Rational(report.optimum) < sympy.Rational(1, 10**40)


@given(TIMES, st.lists(TIMES, min_size=1, max_size=4, unique=True), TIMES, st.sampled_from([1, 2, 3]))
def test_a_mix_follows_the_definitions(B, times, season, gamma):
    report = audit(B=B, buy_time={time: Fraction(1, len(times)) for time in times}, season=season, tail=gamma)

    def ratios(length):
        return [(length if length <= time else time + B) / min(length, B) for time in times]

    lengths = [Fraction(step, 60) + tiny for step in range(1, 300) for tiny in (0, Fraction(1, 10**12))]
    assert 0 <= report.ratio - max(sum(ratios(length)) for length in lengths) / len(times) < 1e-9
    assert report.ratios[season] == report.season_ratio == sum(ratios(season)) / len(times)
    assert report.tail_chance * len(times) == max(sum(each > gamma for each in ratios(length)) for length in lengths)


def test_the_textbook_timeout_is_the_best_deterministic_one():
    assert assert_optimal(B=0.3, buy_time=0.3, objective="deterministic").optimum == 2
    assert not audit(B=0.3, buy_time=0.31, objective="deterministic")
    assert "deterministic" in audit(B=0.3, buy_time=0.3).hint


@pytest.mark.parametrize("B", [1, 2.5e-7])
def test_the_optimal_distribution_passes(B):
    report = assert_optimal(B=B, time_cdf=lambda time: (math.exp(time / B) - 1) / (math.e - 1))
    assert report.lower < report.optimum < report.upper < report.lower * Fraction(1001, 1000)
    assert (report.statistical, report.complete) == (False, False)


@pytest.mark.parametrize("power", [0.9, 0.99, 0.9999])
def test_a_ratio_that_still_rises_on_the_shortest_seasons_is_undecided(power):
    report = audit(B=1, time_cdf=lambda time: min(1, time**power), at_most=10**4, margin=0.02)
    assert (report.passed, report.decided, report.upper) == (False, False, math.inf)
    assert "shortest seasons" in report.hint


@pytest.mark.parametrize("cdf", [lambda time: min(1, time), lambda time: 1 - math.exp(-time)])
def test_a_ratio_that_levels_off_on_the_shortest_seasons_is_bounded(cdf):
    assert_ratio_at_most(2, B=1, time_cdf=cdf, margin=0.02)


def test_the_optimal_sampler_passes():
    assert_ratio_at_most(E_RATIO, B=3, time_sampler=lambda rng: 3 * math.log(1 + rng.random() * (math.e - 1)))


@pytest.mark.parametrize(
    ("rule", "ratio"),
    [
        ({"time_cdf": lambda time: min(time, 1)}, 2),
        ({"time_cdf": lambda time: time >= 1}, 2),
        ({"time_cdf": lambda time: 1 - math.exp(-time)}, 2),
        ({"time_cdf": lambda time: 1 if time >= 1 else 1e-9}, math.inf),
        ({"time_sampler": lambda rng: rng.random()}, 2),
        ({"time_sampler": lambda rng: rng.expovariate(1)}, 2),
        ({"time_sampler": lambda rng: round(math.log(1 + rng.random() * (math.e - 1)), 2)}, math.inf),
    ],
)
def test_other_distributions_fail_with_their_ratio_inside_the_bounds(rule, ratio):
    report = audit(B=1, at_most=E_RATIO, margin=0.02, **rule)
    assert (report.passed, report.decided) == (False, True)
    assert report.lower <= ratio <= report.upper


@pytest.mark.parametrize(
    "rule",
    [
        {"time_cdf": lambda time: 1 if time >= 1 else 1e-8 * (time > 1e-12)},
        {"time_sampler": lambda rng: 1e-12 if rng.random() < 2e-4 else 1},
    ],
)
def test_a_rare_and_very_early_purchase_is_noticed(rule):
    assert audit(B=1, at_most=2.5, margin=0.02, **rule).lower > 1000


def test_a_distribution_that_never_ends_is_undecided():
    rule = {"B": 1, "time_cdf": lambda time: 0.999 * (time >= 1), "at_most": 3, "margin": 0.02}
    assert not audit(**rule).decided
    assert audit(days=50, **rule)
