import math
import random
from dataclasses import FrozenInstanceError
from fractions import Fraction

import definitions
import numpy as np
import pytest
import reference
from hypothesis import given

import exactski
from exactski.solutions import forms
from exactski.testing import EDGE_CASES
from exactski.testing.strategies import instances


@pytest.mark.parametrize(("T", "B", "ratio"), reference.COMPETITIVE_RATIO)
def test_reference_ratios(T, B, ratio):
    solution = exactski.solve(T=T, B=B)
    assert solution.ratio == Fraction(ratio)
    assert solution.check() == solution.check(full=True) == (solution.ratio, solution.ratio)


@pytest.mark.parametrize(("T", "B", "policy", "weather", "cost"), reference.EXPECTED_COST)
def test_reference_costs(T, B, policy, weather, cost):
    result = exactski.cost(T=T, B=B, policy=policy, weather=weather)
    assert result.cost == Fraction(cost) == result.ratio * result.hindsight
    assert result.hindsight == exactski.hindsight(T, B, weather) == min(weather.count("1"), Fraction(B))


@pytest.mark.parametrize(("T", "B"), [case for case in EDGE_CASES if case.T <= 6])
def test_the_ratio_is_the_value_of_the_full_lp(T, B):
    assert exactski.solve(T, B).ratio == definitions.lp_value(T, B)


@given(instances(max_T=12))
def test_the_entries_that_users_read_are_an_equilibrium(instance):
    solution, matrix = exactski.solve(*instance), exactski.payoff_matrix(*instance)
    algorithm, adversary = dict(solution.algorithm), dict(solution.adversary)
    assert sum(algorithm.values()) == sum(adversary.values()) == 1
    assert min(*algorithm.values(), *adversary.values()) > 0
    assert max(sum(x * matrix[l][k] for l, x in algorithm.items()) for k in range(instance.T)) == solution.ratio
    assert min(sum(y * row[k - 1] for k, y in adversary.items()) for row in matrix) == solution.ratio
    alive = 1
    for k in range(1, instance.T + 1):
        assert alive * solution.eta[k] == solution.algorithm[k - 1]
        assert (k in solution.eta) == bool(solution.algorithm[k - 1])
        alive -= solution.algorithm[k - 1]


def test_check_notices_a_wrong_closed_form(monkeypatch):
    solution = exactski.solve(9, 4)
    right = forms.adversary
    monkeypatch.setattr(forms, "adversary", lambda game, k: right(game, {3: 9, 9: 3}.get(k, k)))
    assert solution.check().lower < solution.ratio
    monkeypatch.setattr(forms, "adversary", lambda game, k: 2 * right(game, k))
    with pytest.raises(ArithmeticError):
        solution.check()


@pytest.mark.parametrize("B", ["1/2", 1, "3/2", 3, "9/2"])
def test_no_horizon_is_a_long_horizon(B):
    classical, long = exactski.solve(math.inf, B), exactski.solve(10**9, B)
    assert (classical.ratio, classical.algorithm, classical.eta) == (long.ratio, long.algorithm, long.eta)
    assert classical.adversary[math.inf] == long.adversary[10**9]
    assert classical.check() == long.check() == (long.ratio, long.ratio)
    assert (classical.eta[1000], classical.algorithm[1000], classical.adversary[1000]) == (1, 0, 0)
    for name in ("worst-case", "subgame", "resolving"):
        endless = exactski.cost("inf", B, name, weather="0101101111")
        assert endless == exactski.cost(40, B, name, weather="0101101111".ljust(40, "0"))
    assert exactski.payoff("inf", B, 7, "inf") == (7 + Fraction(B)) / Fraction(B)


def test_a_large_solution_is_read_one_entry_at_a_time():
    solution = exactski.solve(T=10**9, B=100_000)
    assert len(solution.algorithm) == 100_000
    assert solution.algorithm[1] / solution.algorithm[0] == Fraction(100_000, 99_999)


@pytest.mark.parametrize("T", [260, 400])
@pytest.mark.parametrize("goods", [2, 60, 255])
def test_a_long_cost_follows_the_definitions(T, goods):
    B, weather = Fraction(301, 2), ("0" + "1" * goods).ljust(T, "0")
    chances = exactski.policy(T, B, "worst-case").chances(weather)
    assert exactski.cost(T, B, weather=weather).cost == definitions.play(B, weather, chances)[1]


def test_results_are_frozen():
    with pytest.raises(FrozenInstanceError):
        exactski.solve(5, 3).ratio = 1


def test_no_good_day_has_no_ratio():
    assert exactski.cost(3, 2, weather=[0, False, np.int64(0)]).ratio is None


@pytest.mark.parametrize("rng", [random.Random(1), np.random.default_rng(1)], ids=["random", "numpy"])
def test_runs_average_to_the_expected_cost(rng):
    policy, total = exactski.policy(5, 3, "subgame"), 0
    for _ in range(4000):
        run = policy.run(rng)
        assert sum(run.step(day == "1") for day in "10110") == run.bought
        total += run.cost
    assert abs(total / 4000 - exactski.cost(5, 3, policy, weather="10110").cost) < Fraction(1, 20)
    with pytest.raises(exactski.InputError, match="over"):
        run.step()


def test_a_coin_is_exact_beyond_one_draw():
    class Scripted:
        def __init__(self, *draws):
            self.random = iter(draws).__next__

    policy = exactski.policy(1, 2, by_good_day=lambda k: Fraction(1, 2**40))
    assert policy.run(Scripted(0.0, 2**-8 - 2**-32)).step()
    assert not policy.run(Scripted(0.0, 2**-8)).step()
