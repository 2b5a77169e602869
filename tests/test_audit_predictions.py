import math
import pickle
import random
from fractions import Fraction
from functools import partial

import pytest
import sympy
from rules import buys_on, cost, deterministic_day, randomised_chances

import exactski
from exactski import InputError, audit_predictions
from exactski.testing import assert_tradeoff

HALF = Fraction(1, 2)
day = partial(deterministic_day, 10, HALF)
chances = partial(randomised_chances, 10, HALF)


@pytest.mark.parametrize(
    "rule",
    [
        {"buy_day": day},
        {"probabilities": lambda y: {day(y): 1}},
        {"hazard": lambda y, k: k == day(y)},
        {"hazard": lambda y: {day(y): 1}},
        {"by_count": lambda y, _, goods: goods >= day(y)},
        {"by_count": lambda y, _, goods: goods >= day(y), "T": 25},
        {"by_history": lambda y, weather: sum(weather) >= day(y)},
        {"stepper": lambda y: buys_on(day(y))()},
        {"total_cost": lambda y, days: cost(10, day(y), days)},
        {"policy": lambda y: exactski.policy("inf", 10, by_good_day=lambda k: k == day(y))},
    ],
)
def test_the_deterministic_rule_in_every_shape(rule):
    report = audit_predictions(B=10, first_day=1, **rule)
    assert (report.consistency, report.robustness) == (Fraction(7, 5), Fraction(29, 10))
    assert (report.consistency_witness, report.robustness_witness.prediction) == ((10, 10), 1)
    assert (report.best_consistency, report.on_frontier, bool(report)) == (Fraction(381883, 328050), False, False)
    assert (report.ratio(3, 20), report.ratio(57, 5)) == (Fraction(29, 10), Fraction(14, 5))


def test_the_randomised_rule_lies_on_the_frontier():
    report = audit_predictions(B=10, probabilities=chances)
    assert (report.consistency, report.robustness) == (Fraction(50000, 40951), Fraction(100000, 40951))
    assert report.best_consistency == report.consistency and report
    assert "predictions 1 to 40, 100, 1000, 10000;" in report.scope
    assert audit_predictions(B=10, probabilities=partial(chances, one=1.0))


@pytest.mark.parametrize(("B", "trust"), [(10, HALF), (20, Fraction(1, 5)), (100, Fraction(11, 20))])
def test_the_published_guarantees_hold(B, trust):
    rule = partial(deterministic_day, B, trust)
    assert_tradeoff(consistency=1 + trust, robustness=1 + 1 / trust, B=B, buy_day=rule, first_day=1)
    assert_tradeoff(cost=lambda best, error: (1 + trust) * best + error / (1 - trust), B=B, buy_day=rule, first_day=1)
    assert_tradeoff(
        consistency=trust / (1 - sympy.exp(-sympy.Rational(trust))),
        robustness=(1 + 1 / B) / (1 - math.exp(-(trust - 1 / B))),
        B=B,
        probabilities=partial(randomised_chances, B, trust, one=1.0),
    )


@pytest.mark.parametrize(
    ("claims", "rule", "message"),
    [
        (  # A day late, since 0.55 * 100 is just above 55.
            {"consistency": 1 + 0.55 - 1 / 100},
            {"B": 100, "buy_day": partial(deterministic_day, 100, 0.55)},
            "consistency allows a ratio of 1.54, but with prediction 100 .* it is 31/20",
        ),
        (  # λ and 1/λ swapped.
            {"consistency": 1.5, "robustness": 3},
            {"B": 10, "buy_day": partial(deterministic_day, 10, 2)},
            "consistency",
        ),
        (  # Each day's own chance, used as a conditional one.
            {"robustness": 3},
            {"B": 10, "hazard": chances},
            "robustness .* a season that never ends it is unbounded",
        ),
        (  # The rent counted twice.
            {"consistency": 1.5, "robustness": 3},
            {"B": 10, "total_cost": lambda y, days: days if days < day(y) else 2 * (day(y) - 1) + 10},
            "allows a ratio",
        ),
        (  # A blend of the prediction and the threshold.
            {"robustness": 2},
            {"B": 10, "buy_day": lambda y: math.ceil((y + 10) / 2)},
            "robustness allows a ratio of 2",
        ),
        (  # A geometric sampler.
            {"robustness": math.e / (math.e - 1)},
            {"B": 10, "sampler": lambda y, rng: math.ceil(math.log(1 - rng.random()) / math.log(0.9))},
            "robustness .* at least",
        ),
        ({"robustness": 3}, {"B": 10, "buy_day": lambda y: 1 if y == 37 else 10}, "prediction 37"),
        ({"robustness": 3}, {"B": 10, "hazard": lambda y, k: 0.1}, "undecided .* pass days="),
        ({"cost": lambda best, error: 1.5 * best + error}, {"B": 10, "buy_day": day}, "the cost bound allows"),
    ],
)
def test_mistakes_seen_in_public_code_are_caught(claims, rule, message):
    with pytest.raises(AssertionError, match=message):
        assert_tradeoff(first_day=1, **claims, **rule)


def test_the_caller_chooses_the_predictions():
    report = audit_predictions(B=10, buy_day=day, first_day=1, predictions=[-3, 0, 2.5, 7])
    assert (report.predictions, report.consistency, report.consistency_witness) == ((-3, 0, 2.5, 7), 1, (7, 7))
    with pytest.raises(InputError, match="none can be right"):
        audit_predictions(B=10, buy_day=day, first_day=1, predictions=[2.5])


def test_predictions_in_real_time():
    def wait(y):
        return 0.5 if y >= 1 else 2

    report = assert_tradeoff(consistency=1.5, robustness=3, B=1, buy_time=wait)
    assert (report.consistency, report.robustness, report.ratio(1, 0.75)) == (Fraction(3, 2), 3, 2)
    assert_tradeoff(cost=lambda best, error: 1.5 * best + 2 * error, B=1, buy_time=wait, predictions=[0.99, 1])
    with pytest.raises(AssertionError, match="cost bound"):
        assert_tradeoff(cost=lambda best, error: 1.5 * best + 1.49 * error, B=1, buy_time=wait, predictions=[0.99, 1])
    # The best consistency in real time is the limit of the exact one in days.
    in_days = audit_predictions(B=2000, buy_day=partial(deterministic_day, 2000, HALF), first_day=1)
    assert report.best_consistency == pytest.approx(in_days.best_consistency, rel=1e-3)


def test_a_distribution_with_a_prediction():
    def cdf(y, time):
        return min(1, math.expm1(time) / math.expm1(0.5 if y >= 1 else 2))

    claims = {"consistency": 0.5 / (1 - math.exp(-0.5)), "robustness": 1 / (1 - math.exp(-0.5))}
    assert assert_tradeoff(B=1, time_cdf=cdf, margin=0.02, **claims).on_frontier


def test_a_sampler_with_a_prediction():
    weights = {y: [float(chance) for chance in chances(y)] for y in (1, 20)}
    rule = {"sampler": lambda y, rng: rng.choices(range(len(weights[y])), weights[y])[0], "predictions": weights}
    report = assert_tradeoff(consistency=1.23, robustness=2.45, B=10, first_day=0, **rule)
    assert report.statistical and report.robustness_bounds[0] < Fraction(100000, 40951) < report.robustness_bounds[1]
    with pytest.raises(AssertionError, match="consistency"):
        assert_tradeoff(consistency=1.15, robustness=2.45, B=10, first_day=0, **rule)


def test_a_report_pickles_without_the_code():
    report = audit_predictions(B=10, probabilities=lambda y: chances(y))
    copy = pickle.loads(pickle.dumps(report))
    assert (copy, str(copy).encode("ascii"), copy.ratio(12, 3)) == (report, str(report).encode(), report.ratio(12, 3))
    with pytest.raises(InputError, match="list 57 in predictions"):
        copy.ratio(57, 3)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"robustness": 2, "buy_day": 10}, "function of the prediction"),
        ({"robustness": 9, "buy_day": lambda y: random.randint(5, 10)}, "draws random numbers"),
        ({"cost": lambda best, error: math.nan, "buy_day": day}, "nan"),
        ({"buy_day": day}, "claim at least one"),
    ],
)
def test_errors_name_the_cause(rule, message):
    with pytest.raises(InputError, match=message):
        assert_tradeoff(B=10, first_day=1, **rule)
