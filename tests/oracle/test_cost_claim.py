"""A cost bound is evaluated at few errors only where that cannot change the verdict."""

import math
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rules import cost

from exactski import InputError, audit_predictions
from exactski.oracle.predictions.monotone_bound import never_falls

TRUST, NUMPY_TRUST, DIPS = 0.5, np.float64(0.5), {7: -100}
RULE = {"B": 10, "buy_day": lambda y: 10, "first_day": 1}


def purohit(best, error, trust=TRUST, *, B=10):
    robust = (1 + 1 / B) / (1 - math.exp(-trust))
    return min(robust * best, trust / (1 - math.exp(-trust)) * (best + error))


@pytest.mark.parametrize(
    "bound",
    [
        lambda best, error: min(3 * best, 1.5 * best + 2 * error),
        lambda best, error: best * (1 + error / best) + max(0, error - 1, error / 2),
        lambda best, error: (1 + NUMPY_TRUST) * best + 1 / (1 - NUMPY_TRUST) * error,
        lambda best, error: Fraction(3, 2) * error if best > 2 else -error,
        lambda best, error: 2 * best,
        lambda best, error: purohit(best, error, B=4),
    ],
)
def test_usual_bounds_are_shown_never_to_fall(bound):
    assert never_falls(bound)(5)


def catches(best, error):
    try:
        return 0 if error == 7 else 100 + error
    except TypeError:
        return 100 + error


def counting():
    calls = 0

    def bound(best, error):
        nonlocal calls
        calls += 1
        return 100 + error if calls < 500 else 0

    return bound


def calls_itself(best, error):
    return calls_itself(best - 1, error) if best > 9 else 100 - error


@pytest.mark.parametrize(
    "bound",
    [
        lambda best, error: 100 - error,
        lambda best, error: 100 + error * -1,
        lambda best, error: 100 + error - 2 * error,
        lambda best, error: 100 / (1 + error),
        lambda best, error: 100 + (best - 5) * error,
        lambda best, error: (error - 7) * (error - 7) * 100,
        lambda best, error: 100 * abs(error - 7),
        lambda best, error: 0 if error == 7 else 100,
        lambda best, error: 100 if error - 7 else 0,
        lambda best, error: 100 + DIPS.get(error, 0),
        lambda best, error: 0 if "%s" % error == "7" else 100,  # noqa: UP031
        lambda best, error: 100 - error if isinstance(error, int) else 100,
        lambda best, error: 100 - error if error.__class__ == best.__class__ else 100,
        lambda best, error: min(100 + error, 0, key=math.sin),
        lambda best, error, pick=min: 100 - error if pick == min else 100,
        lambda best, error: 100 + 100 * math.cos(error),
        partial(lambda slope, best, error: 100 + slope * error, -1),
        catches,
        counting(),
        calls_itself,
    ],
)
def test_a_bound_that_dips_at_a_larger_error_fails(bound):
    assert not never_falls(bound)(3)
    assert not audit_predictions(cost=bound, predictions=range(1, 150), **RULE)


def test_zero_times_an_infinite_error_is_still_refused():
    with pytest.raises(InputError, match="nan"):
        audit_predictions(cost=lambda best, error: 99 + 0 * error, predictions=[5, 6, math.inf], means=float, **RULE)


def test_the_report_says_where_the_bound_was_evaluated():
    def nearest_only(bound):
        return any("nearest prediction" in line for line in audit_predictions(cost=bound, **RULE).assumptions)

    assert nearest_only(lambda best, error: 2 * best + error)
    assert not nearest_only(lambda best, error: 2 * best + error % 3)


def test_an_error_does_not_wrap_around():
    rule = {"B": 10, "buy_day": lambda y: 10**6, "first_day": 1, "T": 200}
    errors = set()
    audit_predictions(cost=lambda best, error: errors.add(error) or 999, predictions=np.array([3], np.uint8), **rule)
    assert max(errors) == 197


@settings(max_examples=60)
@given(
    B=st.fractions(2, 6, max_denominator=3),
    mixes=st.lists(st.lists(st.integers(1, 9), min_size=1, max_size=3), min_size=2, max_size=2),
    meant=st.lists(st.sets(st.integers(1, 12), min_size=1, max_size=3), min_size=2, max_size=6),
    split=st.integers(0, 6),
    slope=st.fractions(0, 2, max_denominator=4),
    plain=st.booleans(),
)
def test_the_verdict_is_that_of_every_prediction_and_season(B, mixes, meant, split, slope, plain):
    """The bound is set to the tightest that holds, by the definitions, and then to just below it."""

    def days(index):
        return mixes[index >= split]

    excess = max(
        Fraction(sum(cost(B, day, season) for day in days(index)), len(days(index)))
        - min(season, B)
        - slope * min(abs(season - length) for length in lengths)
        for index, lengths in enumerate(meant)
        for season in range(1, 13)
    )

    def holds(extra):
        def bound(best, error):
            return best + slope * error + extra

        return audit_predictions(
            T=12,
            B=B,
            probabilities=lambda index: {
                day: Fraction(days(index).count(day), len(days(index))) for day in days(index)
            },
            first_day=1,
            predictions=range(len(meant)),
            means=meant.__getitem__,
            cost=bound if plain else partial(bound),
        ).passed

    assert holds(excess)
    assert not holds(excess - Fraction(1, 10**6))


@pytest.mark.parametrize(
    "bound",
    [
        lambda best, error: 10**18 + min(error, 5.0) + 19 - 10**18,
        lambda best, error: min(error - 10**18, 5.0 - 10**18) + 19 + 10**18,
        lambda best, error: 30 - error if "%s" % min == "<built-in function min>" else 100,  # noqa: UP031
    ],
)
def test_a_bound_that_dips_by_a_trick_is_checked_on_every_pair(bound):
    rule = {"B": 10, "T": 100, "buy_day": lambda y: 10, "first_day": 1, "predictions": range(1, 101)}
    assert not audit_predictions(**rule, cost=bound).passed


def test_a_bound_is_judged_as_it_stands_once_the_rule_has_run():
    slope = 1

    def buy_day(prediction):
        nonlocal slope
        slope = -1
        return 10

    rule = {"B": 10, "T": 100, "buy_day": buy_day, "first_day": 1, "predictions": range(1, 101)}
    assert not audit_predictions(**rule, cost=lambda best, error: 2 * best + slope * error).passed
