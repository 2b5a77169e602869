"""Results are plain values."""

import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
import sympy

import exactski

CALLS = {
    "solve": lambda: exactski.solve(7, "7/2"),
    "classical": lambda: exactski.solve("inf", 1400),
    "cost": lambda: exactski.cost(5, 3, weather="01111"),
    "worst": lambda: exactski.worst(5, 3, "resolving"),
    "best_response": lambda: exactski.best_response(3, 2, {"100": "1/2", "111": "1/2"}),
    "subgame": lambda: exactski.subgame(4, "5/2", "1"),
    "bayes": lambda: exactski.bayes(5, 2, "1/2"),
    "iid": lambda: exactski.iid(5, 2, "subgame", "1/2"),
    "worst_p": lambda: exactski.worst_p(5, 2, "prior-independent"),
    "prior": lambda: exactski.prior(6, "5/2"),
    "prior_response": lambda: exactski.prior_response(5, 2, {"1/3": 1}),
    "equilibrium": lambda: exactski.equilibrium([0, 1], lambda w: max(w, key=w.get), lambda a, b: int(a != b)),
}


@pytest.mark.parametrize("name", CALLS)
def test_results_are_exported_compare_and_pickle(name):
    result = CALLS[name]()
    copied = pickle.loads(pickle.dumps(result))
    assert type(result) is getattr(exactski, type(result).__name__)
    assert copied == result == CALLS[name]()
    assert copied._repr_html_() == result._repr_html_()
    if isinstance(getattr(result, "policy", None), exactski.Policy):
        assert copied.policy.chances("101") == result.policy.chances("101")


def half(*_):
    return Fraction(1, 2)


@pytest.mark.parametrize(
    "rule",
    [
        *({"name": name} for name in ("worst-case", "subgame", "resolving", "prior-independent")),
        {"name": 1 / (sympy.Symbol("day") + 1)},
        *({shape: half} for shape in ("by_good_day", "by_count", "by_history")),
    ],
)
def test_policies_pickle(rule):
    policy = exactski.policy(6, 3, **rule)
    assert policy.chances("011011") == pickle.loads(pickle.dumps(policy)).chances("011011")


def test_entries_behave_as_a_mapping():
    mix = exactski.solve(5, 3).algorithm
    assert mix == {0: Fraction(4, 19), 1: Fraction(6, 19), 5: Fraction(9, 19)}
    assert (mix.get(99, 0), mix.get(3), mix.get("x", 7), mix.get(np.int64(1))) == (0, None, 7, Fraction(6, 19))
    assert 1.0 in mix and all(key not in mix for key in (2, 0.5, -1, math.inf, None))
    assert mix[3] == 0
    with pytest.raises(KeyError, match="past the last day"):
        mix[99]


def test_threads_read_the_same_values():
    states = [("0" * bad + "1" * 40)[:40] for bad in range(40)]
    expected = [exactski.prior(40, 9).policy.chances(weather) for weather in states[::8]]
    shared = exactski.prior(40, 9).policy
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(shared.chances, states))[::8] == expected
        peaks = list(pool.map(lambda eps: exactski.worst_p(40, 9, shared, eps), ["1e-3", "1e-30"] * 2))
    assert peaks[:2] == peaks[2:]


def test_a_notebook_shows_both_mixes():
    page = exactski.solve(5, 3)._repr_html_()
    assert all(cell in page for cell in ("algorithm", "adversary", "27/19", "4/19", "12/19"))
    assert "1,388 more" in exactski.solve("inf", 1400)._repr_html_()
