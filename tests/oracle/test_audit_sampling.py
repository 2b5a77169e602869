"""Statistical verdicts."""

import math
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rules import buys_on, cost, karlin, karlin_sampler

import exactski
from exactski import InputError, audit
from exactski.oracle import statistics
from exactski.testing import assert_optimal, assert_ratio_at_most
from exactski.testing.strategies import instances

E_RATIO = math.e / (math.e - 1)
KARLIN = {B: karlin_sampler(B) for B in (10, 100, 1000)}


def test_a_verdict_is_seeded_and_states_its_odds():
    options = {"B": 10, "first_day": 1, "sampler": karlin_sampler(10)}
    report = assert_optimal(**options)
    assert (report.statistical, report.margin, report.confidence) == (True, Fraction(1, 20), Fraction(999, 1000))
    assert report.lower < report.optimum < report.upper <= report.optimum * Fraction(21, 20)
    assert "within 5%" in str(report) and "seasons from 1 to 1000" in report.scope
    assert report == audit(**options) != audit(seed=1, **options)
    assert_ratio_at_most("1.582", **options)
    assert audit(at_most=1.4, **options).decided


def test_a_correct_sampler_passes_at_a_high_price():
    assert_optimal(B=1000, sampler=karlin_sampler(1000), first_day=1, max_samples=700_000)


@pytest.mark.parametrize(
    ("B", "sampler"),
    [
        (100, lambda rng: max(1, round(100 * math.log(1 + (math.e - 1) * rng.random())))),
        (1000, lambda rng: 1 if rng.random() < 0.005 else KARLIN[1000](rng)),
        # The first number looks innocent; the fault is in the second.
        (100, lambda rng: min(KARLIN[100](rng), 1 if rng.random() < 0.002 else 100)),
        # The fault lies between the points at which the guide is made.
        (100, lambda rng: 1 if 0 < rng.random() * 2**12 % 1 < 0.002 else KARLIN[100](rng)),
        (10, lambda rng: 10**9 if rng.random() < 1e-3 else KARLIN[10](rng)),
        (10, lambda rng: math.inf if rng.random() < 1e-4 else KARLIN[10](rng)),
        (10, lambda rng: rng.randint(1, 10)),
        (50, lambda rng: math.ceil(math.log(1 - rng.random()) / math.log(1 - 1 / 50))),
    ],
)
def test_a_bad_sampler_fails(B, sampler):
    report = audit(B=B, sampler=sampler, first_day=1, at_most=E_RATIO)
    assert (report.passed, report.decided, report.optimal) == (False, True, False)


def test_a_draw_that_no_optimal_rule_makes_fails_at_once():
    draw = karlin_sampler(100)
    late = {"B": 100, "sampler": lambda rng: draw(rng) + 1, "first_day": 1}
    assert "rented for 100 and then bought" in audit(**late).hint
    assert_ratio_at_most(1.6, **late)


def test_what_a_sample_cannot_settle_does_not_pass():
    with pytest.raises(AssertionError, match=r"not shown to be optimal(?s:.*)raise max_samples"):
        assert_optimal(B=100, sampler=karlin_sampler(100), first_day=1, max_samples=2000)
    with pytest.raises(AssertionError, match="pass days="):
        assert_ratio_at_most(200, B=10, stepper=lambda: lambda: False, random=True)
    assert_ratio_at_most(3, B=10, stepper=lambda: lambda: False, random=True, days=25, samples=1000)


@given(instances(max_T=12), st.lists(st.integers(1, 14), min_size=1, max_size=4), st.booleans())
def test_the_bounds_hold_the_true_ratio(instance, days, guided):
    def sampler(rng):
        return days[int(len(days) * (rng if guided else random).random())]

    options = {"T": instance.T, "B": instance.B, "first_day": 1}
    true = audit(probabilities={day: Fraction(days.count(day), len(days)) for day in days}, **options).ratio
    report = audit(sampler=sampler, max_samples=1000, **options)
    assert report.lower <= true <= report.upper


@pytest.mark.parametrize("chance", [Fraction(1, 500), Fraction(1, 20), Fraction(1, 2)])
@pytest.mark.parametrize("exponent", [1, 3, 12])
def test_a_bound_is_wrong_no_more_often_than_its_strength_allows(chance, exponent):
    runs = 600
    odds = [
        math.comb(runs, seen) * float(chance) ** seen * float(1 - chance) ** (runs - seen) for seen in range(runs + 1)
    ]
    too_low = sum(odd for seen, odd in enumerate(odds) if statistics.most_expected(seen, exponent) < runs * chance)
    too_high = sum(odd for seen, odd in enumerate(odds) if statistics.least_expected(seen, exponent) > runs * chance)
    assert max(too_low, too_high) <= math.exp(-exponent)


def test_the_chances_of_error_add_up_to_those_stated():
    assert list(islice(statistics.sizes(100, 10**9), statistics.MAX_LOOKS))[-1] == 10**9
    passing = 3 * statistics.MAX_LOOKS * math.exp(-statistics.PASSING_EXPONENT)
    assert passing + statistics.FALSE_ALARMS < 1 - statistics.CONFIDENCE
    for lengths in (1, 500, 10**5):
        assert (
            6 * lengths * statistics.MAX_LOOKS * math.exp(-statistics.failing_exponent(lengths))
            < statistics.FALSE_ALARMS
        )


def test_random_objects_and_costs_are_sampled_and_the_global_generator_is_left_alone():
    draw, before = karlin_sampler(4), random.getstate()
    for rule in ({"stepper": lambda: buys_on(draw(random))()}, {"total_cost": lambda k: cost(4, draw(random), k)}):
        assert assert_optimal(B=4, random=True, **rule).statistical
        assert random.getstate() == before


def test_a_random_cost_is_read_on_every_length():
    draw = karlin_sampler(10)
    for T, total_cost in (
        (10, lambda days: 10),
        (None, lambda days: draw(random) - 1 + 10),
        (None, lambda days: cost(10, 1 if days == 3 else draw(random), days)),
    ):
        report = audit(T=T, B=10, total_cost=total_cost, random=True)
        assert (report.optimal, report.decided) == (False, True)
    with pytest.raises(InputError, match="looks ahead"):
        audit(B=10, total_cost=lambda days: min(days, 10), random=True)


@pytest.mark.parametrize("numpy", [False, True])
@pytest.mark.parametrize(("T", "B"), [(None, "9/2"), (6, 4), (5, 3), (4, "1/2"), (3, 7)])
def test_our_policy_run_with_a_generator_passes(T, B, numpy):
    policy, own = exactski.policy(T or "inf", B, "worst-case"), np.random.default_rng(1)

    def buy_day(rng):
        run = policy.run(own if numpy else rng)
        return next((day for day in range(1, (T or 99) + 1) if run.step()), math.inf)

    assert audit(T=T, B=B, sampler=buy_day, first_day=1, samples=3000, days=20)


def test_numpys_global_generator_is_seeded():
    def report():
        return audit(B=3, sampler=lambda rng: np.random.choice(3, p=karlin(3)), first_day=0, max_samples=1000)

    assert report() == report()


def test_numpy_is_seeded_even_if_the_code_imports_it_first():
    script = """
import exactski
def hazard(day):
    import numpy.random
    return day == 3
def sampler(rng):
    import numpy
    return numpy.random.randint(3)
print(exactski.audit(B=3, first_day=0, max_samples=1000, sampler=sampler).ratio)
"""
    here = audit(B=3, first_day=0, max_samples=1000, sampler=lambda rng: np.random.randint(3)).ratio
    exact = script.replace("max_samples=1000, sampler=sampler", "hazard=hazard")
    for code, ratio in ((script, here), (exact, 2)):
        assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == str(ratio)


def test_audits_in_several_threads_do_not_disturb_each_other():
    def ratios(_):
        sampled = audit(B=3, sampler=lambda rng: random.randint(1, 3), first_day=1)
        return sampled.ratio, audit(B=3000, stepper=buys_on(3000)).ratio

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(ratios, range(4))) == {ratios(0)}


def test_numpys_global_generator_may_be_of_any_kind():
    usual = np.random.get_bit_generator()
    np.random.set_bit_generator(np.random.PCG64(1))
    try:
        before = np.random.get_state(legacy=False)
        assert_optimal(B=10, stepper=buys_on(10), objective="deterministic")
        rule = {"B": 3, "sampler": lambda rng: np.random.randint(3), "first_day": 0, "max_samples": 1000}
        assert audit(**rule) == audit(**rule)
        assert np.random.get_state(legacy=False) == before
        with pytest.raises(InputError, match="draws random"):
            audit(B=3, hazard=lambda day: np.random.random() < 2, first_day=1)
    finally:
        np.random.set_bit_generator(usual)


def test_an_error_that_quotes_rng_says_what_it_is():
    def as_scipy_does(rng):
        raise ValueError(f"{rng!r} cannot be used to seed a numpy.random.RandomState instance")

    with pytest.raises(ValueError, match=r"a random\.Random; for numpy and scipy, leave it out"):
        audit(B=3, sampler=as_scipy_does, first_day=1)


def test_annotations_are_not_evaluated():
    def sampler(rng: OnlyForTypeCheckers):  # noqa: F821
        return 3

    def hazard(prediction: OnlyForTypeCheckers, day):  # noqa: F821
        return day == 3

    assert audit(B=3, sampler=sampler, first_day=1).ratio == Fraction(5, 3)
    assert exactski.audit_predictions(B=3, hazard=hazard, first_day=1).robustness == Fraction(5, 3)
