import math
import pickle
import random
from fractions import Fraction
from functools import partial
from itertools import pairwise

import pytest
import sympy
from rules import buys_on, cost, deterministic_day, randomised_chances

import exactski
from exactski import InputError, audit_predictions
from exactski.oracle.random_generators import HOW_TO_DECLARE
from exactski.oracle.shapes import SHAPES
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
    assert (report.consistency_witness, report.robustness_witness.prediction) == ((10, 10), 0)
    assert (report.best_consistency, report.on_frontier, bool(report)) == (Fraction(381883, 328050), False, False)
    assert (report.ratio(3, 20), report.ratio(57, 5)) == (Fraction(29, 10), Fraction(14, 5))


def test_the_randomised_rule_lies_on_the_frontier():
    report = audit_predictions(B=10, probabilities=chances)
    assert (report.consistency, report.robustness) == (Fraction(50000, 40951), Fraction(100000, 40951))
    assert report.best_consistency == report.consistency and report
    assert "predictions from 0 to 10000," in report.scope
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
    with pytest.raises(InputError, match=r"list 57\.5 in predictions"):
        copy.ratio(57.5, 3)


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


def rash(when):
    return lambda y: 1 if when(y) else day(y)


@pytest.mark.parametrize(
    ("when", "T"),
    [
        (lambda y: y == 0, None),
        (lambda y: y == 9.5, None),
        (lambda y: 0 < y < 1, None),
        (lambda y: 9.9 < y < 10, None),
        (lambda y: 50 <= y <= 99, None),
        (lambda y: y == 73, None),
        (lambda y: 3000 <= y <= 3200, None),
        (lambda y: y > 30, 30),
        (lambda y: y == 31, 30),
        (lambda y: 300 < y < 400, 30),
        (lambda y: y > 10**9, 10**9),
    ],
)
def test_a_rule_that_is_rash_on_some_predictions_fails(when, T):
    with pytest.raises(AssertionError, match=r"robustness allows a ratio of 3, but .* it is 10"):
        assert_tradeoff(robustness=3, B=10, T=T, buy_day=rash(when), first_day=1)


@pytest.mark.parametrize("when", [lambda y: 11 <= y <= 19, lambda y: y == 0, lambda y: y == 9.5, lambda y: 50 < y < 99])
def test_a_sampler_that_is_rash_on_some_predictions_fails(when):
    with pytest.raises(AssertionError, match="robustness allows a ratio of 3"):
        assert_tradeoff(robustness=3, B=10, sampler=lambda y, rng: rash(when)(y), first_day=1, samples=1000)


@pytest.mark.parametrize("when", [lambda y: y == 0, lambda y: 5 < y < 5.5, lambda y: 200 < y < 220])
def test_a_rule_in_real_time_that_is_rash_on_some_predictions_fails(when):
    assert not audit_predictions(robustness=3, B=1, buy_time=lambda y: 0.01 if when(y) else 1)


@pytest.mark.parametrize(("B", "T"), [(HALF, None), (1, 1), (Fraction(7, 2), 5), (10, None), (300, 40), (10**6, None)])
def test_the_default_predictions_leave_no_wide_gap(B, T):
    report = audit_predictions(B=B, T=T, buy_day=lambda y: 1, first_day=1, robustness=max(B, 1))
    assert report.predictions[0] == 0 and report.predictions[-1] >= 1000 * B
    assert all(0 < after - before <= 1 + max(before / 4 + 1, B / 100) for before, after in pairwise(report.predictions))


@pytest.mark.parametrize(
    ("rule", "left_out"),
    [
        ({"buy_day": lambda y: [day(k) for k in range(31)][y], "T": 30}, {9.5, 31}),
        ({"buy_day": lambda y: 5 if 10 / y <= 1 else 20}, {0}),
        ({"buy_day": lambda y: 5 if y >= 10 else min(y, 9) + 11}, {0.5}),
        ({"by_count": lambda y, _, goods: goods >= day(len(range(y))), "T": 21}, {9.5}),
    ],
)
def test_code_need_not_take_a_prediction_that_no_season_bears_out(rule, left_out):
    report = assert_tradeoff(robustness=3, B=10, first_day=1, **rule)
    assert not left_out & set(report.predictions) and "does not take are left out" in str(report)


def test_any_other_error_is_raised_with_its_prediction():
    with pytest.raises(ZeroDivisionError, match="prediction was 7"):
        audit_predictions(B=10, buy_day=lambda y: 10 + 0 // (y - 7), first_day=1)
    with pytest.raises(ZeroDivisionError, match="prediction was 0"):
        audit_predictions(B=10, buy_day=lambda y: 10 + 0 // y, first_day=1, predictions=[0, 5])
    with pytest.raises(InputError, match=r"(?s)buy day 0 .* prediction was 0"):
        audit_predictions(B=10, buy_day=lambda y: y, first_day=1)


@pytest.mark.parametrize("when", [lambda y: y == 0, lambda y: y == 9.5])
def test_undeclared_random_code_is_not_taken_to_decline_a_prediction(when):
    with pytest.raises(InputError, match="random"):
        audit_predictions(B=10, buy_day=lambda y: random.randint(7, 9) if when(y) else 10, first_day=1)


def test_a_verdict_says_that_it_is_for_some_predictions():
    for predictions in (None, [2, 5]):
        report = assert_tradeoff(robustness=3, B=10, buy_day=day, first_day=1, predictions=predictions)
        assert not report.complete
        assert f"the claims hold, for the {len(report.predictions)} predictions examined\n" in str(report)


@pytest.mark.parametrize(("B", "T"), [(4, "inf"), (Fraction(3, 2), "inf"), (Fraction(9, 2), 7)])
@pytest.mark.parametrize("predictions", [[1], [2, 3], [4], [1, 5], [3, 6, 7]])
def test_the_best_is_taken_over_the_same_predictions(B, T, predictions):
    for rule in ({2: 1}, {4: 1}, {1: "1/5", 2: "1/5", 3: "1/5", 4: "2/5"}, {1: HALF, 2: HALF}):
        report = audit_predictions(
            B=B, T=T, probabilities=lambda y, rule=rule: rule, first_day=1, predictions=predictions
        )
        designs = [exactski.design(B=B, T=T, season=y, robustness=report.robustness) for y in predictions]
        assert report.best_consistency == max(design.ratio for design in designs) <= report.consistency


@pytest.mark.parametrize(
    ("rule", "on_frontier"),
    [
        ({"buy_day": lambda y: 50, "predictions": [2, 5]}, False),
        ({"buy_day": lambda y: 10, "predictions": [9]}, True),
        ({"buy_day": lambda y: 11, "predictions": [9]}, False),
        ({"buy_day": lambda y: 1 if y > 10 else 11}, True),
        ({"buy_day": lambda y: 1 if y > 10 else 91}, True),
        ({"buy_day": lambda y: 1 if y > 10 else 92}, False),
        ({"buy_day": lambda y: 1 if y > 10 else math.inf}, False),
    ],
)
def test_a_dominated_rule_is_not_on_the_frontier(rule, on_frontier):
    report = audit_predictions(B=10, first_day=1, **rule)
    assert (report.consistency, report.best_consistency, report.on_frontier) == (1, 1, on_frontier)
    assert ("NOT on the frontier" in str(report)) != on_frontier


def test_the_best_in_real_time_is_taken_over_the_same_predictions():
    short = audit_predictions(B=1, buy_time=lambda y: 5, predictions=[0.2, 0.5])
    assert (short.best_consistency, short.on_frontier) == (1, False)
    # At robustness 3 the formula holds from a prediction of 1 + ln(3/2), or 1.405.
    for y in (100, 130, 141):
        in_days = exactski.design(B=100, season=y, robustness=3).ratio
        best = audit_predictions(B=100, buy_time=lambda y: 50, predictions=[y]).best_consistency
        assert best is None if y == 130 else best == pytest.approx(in_days, rel=0.01)


def test_a_cost_bound_on_a_distribution_that_may_buy_at_once():
    rule = {"B": 1, "time_cdf": lambda y, t: min(1, 0.5 + t / 2), "predictions": [1], "margin": 0.01}
    assert_tradeoff(cost=lambda best, error: 0.5 + best - best * best / 4, consistency=1.25, **rule)
    with pytest.raises(AssertionError, match="cost bound allows"):
        assert_tradeoff(cost=lambda best, error: 0.48 + best - best * best / 4, **rule)
    with pytest.raises(AssertionError, match="unbounded"):
        assert_tradeoff(robustness=1000, **rule)


@pytest.mark.parametrize("cdf", [lambda y, t: 0.5, lambda y, t: min(0.5, t)])
def test_a_cost_bound_on_a_distribution_that_may_never_buy(cdf):
    rule = {"B": 1, "time_cdf": cdf, "predictions": [1], "margin": 0.01}
    with pytest.raises(AssertionError, match=r"undecided with prediction 1: it may still be renting .* pass days="):
        assert_tradeoff(cost=lambda best, error: 2 + error, **rule)
    assert_tradeoff(cost=lambda best, error: 2 + error, days=50, **rule)


@pytest.mark.parametrize("rule", [{"buy_day": lambda y: math.inf, "first_day": 1}, {"buy_time": lambda y: math.inf}])
def test_a_rule_that_never_buys_meets_no_constant_cost_bound(rule):
    assert not audit_predictions(B=10, cost=lambda best, error: 10**9, predictions=[5], **rule)
    assert audit_predictions(B=10, cost=lambda best, error: 6 + error, predictions=[5], **rule)


@pytest.mark.parametrize(
    ("rule", "keyword"),
    [
        *(
            ({"buy_day": day}, keyword)
            for keyword in ({"seed": 1}, {"margin": 0.1}, {"samples": 2000}, {"max_samples": 10**6}, {"days": 50})
        ),
        ({"probabilities": chances}, {"days": 50}),
        ({"buy_time": day}, {"days": 50}),
        ({"buy_day": day}, {"random": "no"}),
        ({"time_cdf": lambda y, t: t >= 10}, {"seed": 1}),
        ({"hazard": lambda y, k: k >= day(y)}, {"never": -1}),
        ({"total_cost": lambda y, days: cost(10, day(y), days)}, {"buys": "after-rent"}),
    ],
)
def test_a_keyword_that_would_be_ignored_is_refused(rule, keyword):
    with pytest.raises(InputError, match=next(iter(keyword))):
        assert_tradeoff(robustness=3, B=10, first_day=1, **rule, **keyword)


def test_code_that_is_random_only_after_a_bad_day_is_refused():
    def rule(y, days, goods):
        return goods >= 3 or (days > goods and random.random() < 1e-9)

    with pytest.raises(InputError, match="draws random numbers"):
        audit_predictions(B=3, T=6, by_count=rule, first_day=1)


@pytest.mark.parametrize("random_code", [False, True])
def test_impossible_costs_are_refused_on_a_fraction_of_a_day_too(random_code):
    def total_cost(prediction, days):
        if isinstance(prediction, float):
            return min(days, 10) / 2  # Half the cost in hindsight.
        return days if days < 10 else 19

    with pytest.raises(InputError, match=r"no online rule|less than in hindsight") as refusal:
        audit_predictions(B=10, total_cost=total_cost, random=random_code)
    assert "The prediction was 0.5" in refusal.value.__notes__[0]


def test_an_error_is_not_taken_for_a_refusal_by_its_words():
    def buy_day(prediction):
        if isinstance(prediction, float):
            raise TypeError(HOW_TO_DECLARE)
        return 10

    assert 0.5 not in audit_predictions(B=10, buy_day=buy_day, first_day=1).predictions


def test_every_shape_is_a_keyword_of_both_audits():
    for call in (exactski.audit, audit_predictions):
        assert set(SHAPES) <= set(call.__kwdefaults__)
