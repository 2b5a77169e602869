from fractions import Fraction
from itertools import islice, pairwise
from unittest.mock import patch

import definitions
import pytest
import reference
from gmpy2 import mpq
from hypothesis import given, settings
from hypothesis import strategies as st

import exactski
from exactski.exact.read import rational
from exactski.model.game import read_game
from exactski.solutions.iid import bayes, prior, ratio_curve
from exactski.testing.strategies import instances, policies

CHANCES = st.fractions("1/50", 1, max_denominator=50)


@pytest.mark.parametrize(("T", "B", "lower", "upper"), reference.PRIOR_INDEPENDENT_RATIO)
def test_reference_intervals_overlap_ours(T, B, lower, upper):
    result = exactski.prior(T=T, B=B)
    assert max(result.lower, Fraction(lower)) <= min(result.upper, Fraction(upper))
    assert result.upper - result.lower <= Fraction(1, 10**9)


@pytest.mark.parametrize(
    ("T", "B", "value"),
    [(3, 2, "6/5"), (2, "3/2", "8/7"), (9, 7, "8/7"), (1, 1, 1), (4, "1/2", 1), (4, 4, 1), (4, 9, 1)],
)
def test_small_rational_values_are_exact(T, B, value):
    result = exactski.prior(T, B)
    assert result.lower == result.upper == Fraction(value)


@settings(max_examples=25)
@given(instances(max_T=6), st.sampled_from([0, "1/1000", "1/3", "9/10", 1]), CHANCES)
def test_the_policy_and_the_prior_keep_their_bounds(instance, delta, p):
    result = exactski.prior(*instance, delta=delta)
    assert definitions.iid_ratio(result.policy, *instance, max(p, result.delta)) <= result.upper
    assert min(result.prior) >= result.delta
    assert result.lower <= exactski.prior_response(*instance, result.prior).ratio <= result.upper


@pytest.mark.parametrize(("T", "B"), [(4, 2), (13, "7/3"), (20, "15/2")])
def test_eps_below_float_precision(T, B):
    rough, fine = exactski.prior(T, B), exactski.prior(T, B, eps="1e-30")
    assert fine.upper - fine.lower <= Fraction(1, 10**30)
    assert max(rough.lower, fine.lower) <= min(rough.upper, fine.upper)


@pytest.mark.parametrize(("T", "B"), [(60, "1001/1000"), (60, "59.99"), (150, 2)])
def test_awkward_prices(T, B):
    result = exactski.prior(T, B)
    assert 1 < result.lower <= result.upper < exactski.solve(T, B).ratio


def test_multiplicative_weights_bracket_the_same_value():
    slow, fast = exactski.prior(9, "9/2", eps=0.01, method="weights"), exactski.prior(9, "9/2")
    assert slow.lower <= fast.upper and fast.lower <= slow.upper <= slow.lower + Fraction(1, 100)


def test_a_gap_that_is_not_reached_prints_no_bound(cli, monkeypatch):
    monkeypatch.setattr(prior, "_until", lambda search, gap, rounds: next(search))
    ran = cli("prior -T 9 -B 9/2 --json --certificate out.json")
    assert (ran.status, ran.out) == (1, "")
    assert "raise eps" in ran.err


@given(instances(max_T=6), st.data(), CHANCES)
def test_iid_ratios_follow_the_definitions(instance, data, p):
    policy = data.draw(policies(*instance))
    assert exactski.iid(*instance, policy, p).ratio == definitions.iid_ratio(policy, *instance, p)
    informed = exactski.bayes(*instance, p)
    assert definitions.iid_ratio(informed.policy, *instance, p) == 1
    assert exactski.iid(*instance, informed.policy, p).cost == informed.cost


@settings(max_examples=30)
@given(instances(max_T=6), st.data(), CHANCES)
def test_worst_p_brackets_every_ratio(instance, data, p):
    policy = data.draw(policies(*instance))
    peak = exactski.worst_p(*instance, policy, delta="1/50")
    assert definitions.iid_ratio(policy, *instance, peak.p) == peak.lower >= peak.upper - Fraction(1, 10**9)
    assert definitions.iid_ratio(policy, *instance, p) <= peak.upper


@settings(max_examples=30)
@given(instances(max_T=24), st.data(), st.sampled_from([0, "1e-30", "1/3"]), st.sampled_from(["1e-3", "1e-25"]))
def test_the_bound_from_balls_holds_by_exact_signs(instance, data, delta, eps):
    policy = data.draw(policies(*instance, by="count") | policies(*instance, by="good_day"))
    exact = ratio_curve.RatioCurve(policy.game, ratio_curve.cost_polynomial(policy), rational(delta, "delta"))
    with patch.multiple(ratio_curve, _EXACT_WORK=-1, _QUICK_WORK=-1):
        p, ratio, bound = exact.peak(rational(eps, "eps"))
    assert p >= exact.delta and exact.ratio(p) == ratio <= bound <= ratio + Fraction(eps)
    assert exact.point_above(bound) is None


@pytest.mark.parametrize("B", ["1/3", "7/2", 20])
def test_bounded_costs_enclose_the_exact_ones(B, monkeypatch):
    policy = exactski.policy(33, B, by_count=lambda day, goods: Fraction(goods, 7 * day))
    exact, prior = exactski.worst_p(33, B, policy, "1e-30"), {"1/9": "1/3", "0.9": "2/3"}
    monkeypatch.setattr(ratio_curve, "MAX_EXACT_COUNTED_DAYS", 0)
    bounded = exactski.worst_p(33, B, policy, "1e-20")
    assert bounded.lower <= exact.upper and exact.lower <= bounded.upper <= bounded.lower + Fraction("1e-20")
    ((low, high),) = ratio_curve.ratio_bounds(policy, [{mpq(p): mpq(weight) for p, weight in prior.items()}])
    assert low < sum(Fraction(w) * exactski.iid(33, B, policy, p).ratio for p, w in prior.items()) < high
    assert high - low < 1e-15


def test_rounded_weights_force_a_hair_less():
    game, prior = read_game(150, "40.3"), {mpq(1234567, 10**7): mpq(1, 3), mpq(7654321, 10**7): mpq(2, 3)}
    assert 0 < bayes.best_response(game, prior)[0] - bayes.forced_lower_bound(game, prior, 100) < mpq(1, 2**80)


def test_the_named_policies_are_worst_at_p_1_in_a_long_game():
    v = exactski.solve(300, 90).ratio
    assert exactski.worst_p(300, 90, "worst-case") == exactski.worst_p(300, 90, "subgame") == exactski.WorstP(1, v, v)


def test_the_cover_is_lazy_and_fine_enough():
    points = [0, *islice(exactski.cover(100, 30, "1e-9"), 5)]
    assert all(0 < b - a <= Fraction(1, 10**9 * 8 * 31**2 * 101**2 * 100) for a, b in pairwise(points))


def least(algorithms, utility):
    return lambda prior: min(algorithms, key=lambda a: sum(w * utility(a, point) for point, w in prior.items()))


@pytest.mark.parametrize(("method", "eps"), [("double-oracle", 0), ("weights", "1/50")])
def test_the_worst_case_problem_is_an_instance_of_the_framework(method, eps):
    def utility(l, k):
        return exactski.payoff(7, "7/2", l, k)

    found = exactski.equilibrium(range(1, 8), least(range(8), utility), utility, eps, method)
    assert found.lower <= exactski.solve(7, "7/2").ratio <= found.upper <= found.lower + Fraction(eps)
    assert max(sum(w * utility(l, k) for l, w in found.algorithms.items()) for k in range(1, 8)) == found.upper


def test_the_prior_independent_problem_is_an_instance_of_the_framework():
    found = exactski.equilibrium(
        [Fraction(n, 12) for n in range(1, 13)],
        lambda prior: exactski.prior_response(3, 2, prior).policy,
        lambda policy, p: exactski.iid(3, 2, policy, p).ratio,
    )
    assert found.lower == found.upper == exactski.prior(3, 2, delta="1/12").lower


def test_the_framework_notices_a_response_that_is_not_best():
    with pytest.raises(exactski.InputError, match="best_response"):
        replies = iter([0, 1, 1])
        exactski.equilibrium([0, 1], lambda prior: next(replies), lambda algorithm, point: 9 * algorithm + point)
