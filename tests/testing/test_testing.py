import inspect
from fractions import Fraction
from importlib.metadata import entry_points

import definitions
import pytest
from hypothesis import find, settings
from hypothesis import strategies as st

import exactski
from exactski.testing import EDGE_CASES, assert_optimal, assert_ratio_at_most
from exactski.testing.keywords import AuditKeywords, PredictionKeywords
from exactski.testing.strategies import instances, policies, weather

SEARCH = settings(max_examples=2000)


def test_failures_show_the_witness():
    with pytest.raises(AssertionError, match="a season of 10 good days"):
        assert_optimal(B=10, buy_day=10, first_day=1)
    with pytest.raises(AssertionError, match=r"exceeds 19/10(?s:.*)a season of 11 good days"):
        assert_ratio_at_most("1.9", B=10, buy_day=11, first_day=1)
    assert assert_ratio_at_most("1.9", B=10, buy_day=10, first_day=1).ratio == Fraction(19, 10)


@pytest.mark.parametrize(("T", "B"), [case for case in EDGE_CASES if case.T < 9])
def test_edge_cases(T, B):
    assert assert_optimal(T=T, B=B, policy="resolving").ratio == definitions.lp_value(T, B)


@pytest.mark.parametrize(
    ("edge", "smallest"),
    [
        (lambda T, B: B == T > 1, 2),
        (lambda T, B: B < 1, 1),
        (lambda T, B: 1 < B < min(2, T), 2),
        (lambda T, B: B > 1 and T == 2 * B - 1 and B.denominator == 1, 3),
    ],
)
def test_instances_reach_the_edges_and_shrink(edge, smallest):
    assert find(instances(), lambda instance: edge(*instance), settings=SEARCH).T == smallest


def test_weather_and_policies_shrink_to_bad_days_and_renting():
    assert find(weather(6), lambda days: "1" in days, settings=SEARCH).count("1") == 1
    pairs = st.tuples(policies(4, Fraction(2)), weather(4))
    policy, days = find(pairs, lambda pair: exactski.cost(4, 2, pair[0], weather=pair[1]).cost > 0, settings=SEARCH)
    assert (days.count("1"), any(policy.chances("1111"))) == (1, False)


def test_there_is_no_pytest_plugin_to_slow_other_runs():
    plugins = [plugin.module for plugin in entry_points(group="pytest11")]
    assert plugins and not any("exactski" in module for module in plugins)


@pytest.mark.parametrize(
    ("keywords", "call", "named_apart"),
    [
        (AuditKeywords, exactski.audit, {"file", "at_most"}),
        (PredictionKeywords, exactski.audit_predictions, {"file", "consistency", "robustness", "cost", "at_most"}),
    ],
)
def test_the_assertions_declare_every_keyword_of_their_audit(keywords, call, named_apart):
    assert set(keywords.__annotations__) | named_apart == set(inspect.signature(call).parameters)


def test_assert_optimal_does_not_ignore_a_bound():
    with pytest.raises(exactski.InputError, match="assert_ratio_at_most"):
        assert_optimal(B=2, probabilities=["1/3", "2/3"], at_most=1)
