from fractions import Fraction
from itertools import product
from unittest.mock import patch

import definitions
import pytest
from gmpy2 import mpq
from hypothesis import given, settings
from hypothesis import strategies as st

import exactski
from exactski.model.game import read_game
from exactski.model.mix import mix_of
from exactski.referee import dynamic_programme, enumeration
from exactski.referee.best_response import best_response, best_response_by_count
from exactski.referee.reduced_game import best_buy_day, worst_season
from exactski.solutions.named_policies import lemma_25_chance
from exactski.testing.strategies import instances, policies, weather


@given(instances(max_T=6), st.data())
def test_the_worst_sequence_is_the_worst(instance, data):
    policy = data.draw(policies(*instance))
    found = exactski.worst(*instance, policy)
    ratios = {days: definitions.ratio(policy, instance.B, days) for days in definitions.sequences(instance.T)}
    assert found.ratio == ratios[found.witness] == max(ratios.values())


@given(instances(max_T=10), st.data(), st.booleans())
def test_listing_and_programme_agree(instance, data, largest):
    T, B = instance
    policy = data.draw(policies(T, B, by="count") | st.just(exactski.policy(T, B, "subgame")))
    with patch.object(dynamic_programme, "_UNSCREENED_DAYS", data.draw(st.sampled_from([0, T]))):
        programmed, cap = dynamic_programme.extremes(policy, (0, 0), T, T, largest), data.draw(st.integers(0, T))
        rest, days = dynamic_programme.extremes(policy, (0, 0), T, cap, largest)[cap]
    listed = enumeration.extremes(policy, (0, 0), T, largest)
    assert rest == (max if largest else min)(cost for cost, _ in listed[cap:])
    assert days.count("1") >= cap and definitions.play(B, days, policy.chances(days))[1] == rest
    assert [cost for cost, _ in listed] == [cost for cost, _ in programmed]
    for goods, (cost, days) in [*enumerate(listed), *enumerate(programmed)]:
        assert (days.count("1"), len(days)) == (goods, T)
        assert definitions.play(B, days, policy.chances(days))[1] == cost
    assert (
        exactski.worst(T, B, policy, method="listing").ratio == exactski.worst(T, B, policy, method="programme").ratio
    )


@pytest.mark.parametrize("side", [1, -1])
def test_the_programme_sees_differences_far_below_its_rounding(side, monkeypatch):
    monkeypatch.setattr(dynamic_programme, "_UNSCREENED_DAYS", 0)
    policy = exactski.policy(6, 3, by_count=lambda day, goods: Fraction(1, 5) + side * Fraction(day**2, 10**40))
    assert exactski.worst(6, 3, policy, method="programme") == exactski.worst(6, 3, policy, method="listing")


@pytest.mark.parametrize("B", [7, "45/2", 33, "1e-400", "1e400"])
@pytest.mark.parametrize("name", ["subgame", "prior-independent"])
def test_the_screen_drops_no_extreme_of_a_long_game(B, name, monkeypatch):
    policy = exactski.policy(40, B, name)
    screened = [dynamic_programme.extremes(policy, (0, 0), 40, 40, largest) for largest in (True, False)]
    monkeypatch.setattr(dynamic_programme, "_UNSCREENED_DAYS", 40)
    for largest, found in zip((True, False), screened, strict=True):
        assert [cost for cost, _ in found] == [
            cost for cost, _ in dynamic_programme.extremes(policy, (0, 0), 40, 40, largest)
        ]


@settings(max_examples=25)
@given(st.integers(14, 28), st.integers(1, 6), st.integers(1, 9), st.booleans(), st.data())
def test_the_screen_keeps_the_extremes_of_a_policy_with_flat_stretches(T, height, width, largest, data):
    """The chance is constant on blocks of (good days, bad days), so the screen leaves many columns out."""
    B, cap = data.draw(st.fractions("1/2", T + 1, max_denominator=3)), data.draw(st.integers(0, T))
    chances = data.draw(st.lists(st.sampled_from([0, 0, Fraction(1, 9), Fraction(1, 2), 1]), min_size=7, max_size=7))
    policy = exactski.policy(T, B, by_count=lambda d, g: chances[(g // height + 3 * ((d - g) // width)) % 7])
    with patch.object(dynamic_programme, "_UNSCREENED_DAYS", 0):
        screened = dynamic_programme.extremes(policy, (0, 0), T, cap, largest)
    unscreened = dynamic_programme.extremes(policy, (0, 0), T, cap, largest)
    assert [cost for cost, _ in screened] == [cost for cost, _ in unscreened]
    for goods, (cost, days) in enumerate(screened):
        assert min(days.count("1"), cap) == goods and definitions.play(B, days, policy.chances(days))[1] == cost


@pytest.mark.parametrize("T", [1, 2, 5, 12])
def test_lemma_25_shares_only_chances_that_are_equal(T):
    for thirds in range(1, 3 * T + 5):
        policy = exactski.policy(T, Fraction(thirds, 3), "subgame")
        for goods in range(1, T + 1):
            one_by_one = {day: lemma_25_chance(policy.game, day, goods) for day in range(goods, T + 1)}
            assert {day: policy.rule(day, goods) for day in one_by_one} == one_by_one
            for start, stop in product(one_by_one, range(goods, T + 2)):
                assert policy.chances_on(range(start, stop), goods) == [one_by_one[day] for day in range(start, stop)]


@pytest.mark.parametrize("mix", [{"110": mpq(99, 100)}, {"110": mpq(3, 2), "100": mpq(-1, 2)}, {"11": mpq(1)}])
def test_the_referee_refuses_what_is_not_a_mix_of_sequences(mix):
    with pytest.raises(ArithmeticError):
        best_response(read_game(3, 2), mix)


def mixes(keys):
    weights = st.dictionaries(keys, st.integers(1, 9), min_size=1, max_size=5)
    return weights.map(lambda drawn: {key: Fraction(weight, sum(drawn.values())) for key, weight in drawn.items()})


@given(instances(max_T=3), st.data())
def test_the_best_response_beats_every_deterministic_algorithm(instance, data):
    T, B = instance
    mix = data.draw(mixes(weather(T).filter(lambda days: "1" in days)))
    found = exactski.best_response(T, B, mix)
    nodes = sorted({days[:n] for days in mix for n in range(1, T + 1)})

    def expected(stops):
        costs = {days: definitions.play(B, days, [stops[days[:n]] for n in range(1, T + 1)])[1] for days in mix}
        return sum(mix[days] * cost / min(days.count("1"), B) for days, cost in costs.items())

    if len(nodes) <= 9:
        assert found.ratio == min(
            expected(dict(zip(nodes, stops, strict=True))) for stops in product((0, 1), repeat=len(nodes))
        )
    assert found.ratio == sum(chance * definitions.ratio(found.policy, B, days) for days, chance in mix.items())


@given(instances(max_T=7), st.data())
def test_best_responses_by_listing_and_by_count_agree(instance, data):
    T, B = instance
    by_count = data.draw(mixes(st.integers(1, T)))
    weights = {days: by_count.get(days.count("1"), 0) for days in definitions.sequences(T)}
    total = sum(weights.values())
    listed = exactski.best_response(T, B, {days: weight / total for days, weight in weights.items()})
    counted = [by_count.get(k, Fraction(0)) / total / min(k, B) for k in range(1, T + 1)]
    assert best_response_by_count(read_game(T, B), counted)[0] == listed.ratio


@given(instances(max_T=30), st.data())
def test_the_sparse_referee_agrees_with_the_matrix(instance, data):
    game, matrix = read_game(*instance), exactski.payoff_matrix(*instance)
    ours, theirs = data.draw(mixes(st.integers(0, game.T))), data.draw(mixes(st.integers(1, game.T)))
    columns = [sum(x * matrix[l][k] for l, x in ours.items()) for k in range(game.T)]
    rows = [sum(y * row[k - 1] for k, y in theirs.items()) for row in matrix]
    assert worst_season(game, mix_of(ours)) == (max(columns), columns.index(max(columns)) + 1)
    assert best_buy_day(game, mix_of(theirs)) == (min(rows), rows.index(min(rows)))


@given(instances(max_T=6), st.data(), st.sampled_from(["subgame", "resolving"]))
def test_definition_20_benchmark(instance, data, against):
    policy, benchmark = data.draw(policies(*instance)), exactski.policy(*instance, against)
    ratios = {
        days: definitions.ratio(policy, instance.B, days) / definitions.ratio(benchmark, instance.B, days)
        for days in definitions.sequences(instance.T)
    }
    found = exactski.worst(*instance, policy, against)
    assert found.ratio == ratios[found.witness] == max(ratios.values())
