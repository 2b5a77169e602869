"""The program in docs/correlated.md, against the game's definitions."""

import re
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path
from runpy import run_path
from types import SimpleNamespace

import z3
from definitions import play, sequences

PAGE = Path(__file__).parents[2] / "docs" / "correlated.md"
B = 3


def run_example(folder, T):
    (source,) = re.findall(r'(?ms)^```python title="markov.py"\n(.*?)^```', PAGE.read_text(encoding="utf-8"))
    script = folder / "markov.py"
    script.write_text(source.replace("T, B = 6, 3", f"T, B = {T}, {B}"), encoding="utf-8")
    example = SimpleNamespace(**run_path(str(script)))
    assert (example.T, example.B) == (T, B)
    return example


@cache
def chance(chain, history):
    if len(history) == 1:
        return Fraction(history)
    good = chain[int(history[-2])]
    return chance(chain, history[:-1]) * (good if history[-1] == "1" else 1 - good)


def every_rule(T, history="1"):
    """Each deterministic algorithm, as the histories at which it buys. It may buy on bad days too."""
    yield (history,)
    if len(history) == T:
        yield ()
    else:
        yield from (good + bad for good, bad in product(every_rule(T, history + "1"), every_rule(T, history + "0")))


def rule_cost(rule, weather):
    bought_at = next((history for history in rule if weather.startswith(history)), None)
    return weather.count("1") if bought_at is None else bought_at[:-1].count("1") + B


def policy_cost(policy, chain, T):
    return sum(chance(chain, w) * play(B, w, policy.chances(w))[1] for w in sequences(T, "1"))


def informed_cost(chain, T):
    """Backward induction over the days left and today's weather."""
    bad, good = 0, min(B, 1)
    for _ in range(T - 1):
        after_bad, after_good = (p * good + (1 - p) * bad for p in chain)
        bad, good = min(B, after_bad), min(B, 1 + after_good)
    return good


def test_the_best_response_is_the_best_of_every_rule(tmp_path):
    T = 4
    example = run_example(tmp_path, T)
    weathers = sequences(T, "1")
    costs = {tuple(rule_cost(rule, weather) for weather in weathers) for rule in every_rule(T)}

    def least(weights):
        shares = [sum(x * chance(chain, weather) for chain, x in weights.items()) for weather in weathers]
        return min(sum(share * paid for share, paid in zip(shares, row, strict=True)) for row in costs)

    informed = {chain: least({chain: 1}) for chain in example.CHAINS}
    assert informed == {chain: example.informed_cost(chain) for chain in example.CHAINS}
    halves = [
        dict.fromkeys(pair, Fraction(1, 2)) for pair in zip(example.CHAINS[:12], example.CHAINS[:12:-1], strict=True)
    ]
    for prior in [*halves, example.found.prior]:
        weights = {chain: share / informed[chain] for chain, share in prior.items()}
        policy = example.best_policy(prior)
        assert sum(x * policy_cost(policy, chain, T) for chain, x in weights.items()) == least(weights)


def test_the_value_is_that_of_a_linear_programme_over_all_algorithms(tmp_path):
    T = 6
    example = run_example(tmp_path, T)
    optimize, value = z3.Optimize(), z3.Real("value")
    histories = [history for days in range(1, T + 1) for history in sequences(days, "1")]
    renting = {"": z3.RealVal(1)} | {history: z3.Real(f"renting after {history}") for history in histories}
    optimize.add([z3.And(renting[h] >= 0, renting[h] <= renting[h[:-1]]) for h in histories])
    paid = {h: B * (renting[h[:-1]] - renting[h]) + renting[h] * int(h[-1]) for h in histories}
    for chain in example.CHAINS:
        expected = z3.Sum([z3.RealVal(str(chance(chain, h))) * paid[h] for h in histories])
        optimize.add(expected <= value * z3.RealVal(str(informed_cost(chain, T))))
    least = optimize.minimize(value)
    assert optimize.check() == z3.sat
    assert example.found.lower == example.found.upper == Fraction(str(least.value()))
