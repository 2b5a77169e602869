import json
from fractions import Fraction

import definitions
import pytest
import reference
from gmpy2 import mpq
from hypothesis import assume, given
from hypothesis import strategies as st

import exactski
from exactski.referee.subgames import READINGS
from exactski.solutions import forms
from exactski.solutions.hedge import Hedge
from exactski.testing.strategies import instances, policies


@pytest.mark.parametrize(("T", "B", "history", "value", "policy_ratio"), reference.CONDITIONAL_SUBGAME)
def test_reference_conditional_subgames(T, B, history, value, policy_ratio):
    result = exactski.subgame(T=T, B=B, history=history)
    assert (result.value, result.policy_ratio) == (Fraction(value), Fraction(policy_ratio))


@pytest.mark.parametrize(("T", "B", "history", "worst_ratio"), reference.RESOLVING_POLICY)
def test_reference_resolving_policy(T, B, history, worst_ratio):
    result = exactski.subgame(T=T, B=B, history=history, policy="resolving", reading="committed")
    assert result.policy_ratio == result.value == Fraction(worst_ratio)


@pytest.mark.parametrize("reading", READINGS)
@given(instances(max_T=6), st.data())
def test_subgames_match_an_exact_lp(reading, instance, data):
    T, B = instance
    named = st.sampled_from(["worst-case", "subgame", "resolving"]).map(lambda name: exactski.policy(T, B, name))
    policy, history = data.draw(named | policies(T, B)), data.draw(st.text("01", max_size=T))
    assume("1" in history or len(history) < T)
    past, today = (history, "") if reading == "conditional" else (history[:-1], history[-1:])
    played = "".join(sorted(history))[: len(history) - (today == "1")] if reading == "reordered" else past
    alive, spent = definitions.play(B, played, [0] * len(past) if reading == "conditional" else policy.chances(played))

    def ratio(days, chances):
        return (spent + alive * definitions.play(B, days[len(past) :], chances)[1]) / min(days.count("1"), B)

    def optimal(days):
        rest = days[len(past) :]
        return [result.algorithm.get(rest[: n + 1].count("1"), 0) * int(day) for n, day in enumerate(rest)]

    result, completions = exactski.subgame(T, B, history, policy, reading), definitions.sequences(T, history)
    assert result.lower == result.value == result.upper == definitions.lp_value(T, B, past, today, alive, spent)
    assert max(ratio(days, optimal(days)) for days in completions) == result.value
    assert sum(result.adversary.values()) == 1
    assert set(result.adversary) <= set(completions)
    achieved = {days: ratio(days, policy.chances(days)[len(past) :]) for days in completions}
    assert result.policy_ratio == achieved[result.witness] == max(achieved.values()) == result.value + result.gap
    node = exactski.tree(T, B, policy, reading=reading).at(history)
    assert (node.value, node.gap) == (result.value, result.gap)


def test_resolving_rents_where_buying_only_ties():
    # At 111 three days are left and B = 3: buying is as good on the worst completion, and worse on the others.
    assert exactski.policy(5, 3, "resolving").chances("111")[-1] == 0


def test_resolving_scales_to_long_sequences():
    assert 1 < exactski.cost(200, "241/2", "resolving", weather="10" * 100).ratio < exactski.solve(200, "241/2").ratio


@pytest.mark.parametrize("name", ["worst-case", "subgame", "resolving", "prior-independent"])
def test_each_node_of_a_tree_follows_the_definitions(name):
    B, policy = Fraction(5, 2), exactski.policy(5, "5/2", name)
    nodes = list(exactski.tree(5, B, name).walk())
    assert len({node.history for node in nodes}) == len(nodes) == 63
    for node in nodes[1:]:
        chances = policy.chances(node.history)
        assert node.stop == chances[-1]
        assert node.reached == definitions.play(B, node.history[:-1], chances[:-1])[0]
        assert node.cost == definitions.play(B, node.history, chances)[1]


def test_tree_formats_hold_every_node():
    root = exactski.tree(3, "3/2", reading="conditional")
    assert json.loads(root.render("json"))["children"][0]["stop"] == "4/7"
    assert len(root.render("text").splitlines()) == root.render("tikz").count(r"\node[day") == 15
    assert root.render("dot").count("->") == root.render("tikz").count(r"\draw") == 14


def test_a_huge_tree_can_be_walked_but_not_printed():
    root = exactski.tree(10**9, 3)
    assert root.bad.good.good.stop == exactski.tree("inf", 3).at("011").stop == Fraction(2, 5)
    with pytest.raises(exactski.InputError, match="depth"):
        root.render()


def scaled(right, factor):
    return lambda *arguments: right(*arguments) * factor


@pytest.mark.parametrize("factor", [Fraction(99, 100), Fraction(101, 100)])
def test_the_referee_notices_a_wrong_solution(factor, monkeypatch):
    value, weights, chances = forms.subgame_value, forms.subgame_weights, Hedge.chances
    changes = [
        (forms, "subgame_value", scaled(value, factor)),
        (forms, "subgame_weights", lambda *a: (weights(*a)[0], weights(*a)[1] * factor)),
        (forms, "subgame_weights", lambda *a: (weights(*a)[0] * factor, weights(*a)[1])),
        (Hedge, "chances", lambda hedge: (chance * factor for chance in chances(hedge))),
        (Hedge, "adversary", lambda hedge: {hedge.position.left: mpq(1)}),
    ]
    for change in changes:
        with monkeypatch.context() as patch, pytest.raises(ArithmeticError):
            patch.setattr(*change)
            exactski.subgame(7, 4, "1")


@given(instances(max_T=14))
def test_the_lemma_25_policy_plays_eta_for_the_shortened_horizon(instance):
    T, B = instance
    policy = exactski.policy(T, B, "subgame")
    for bad in range(T):
        expected = exactski.policy(T - bad, B, "worst-case").chances("1" * (T - bad))
        assert policy.chances("0" * bad + "1" * (T - bad))[bad:] == expected
