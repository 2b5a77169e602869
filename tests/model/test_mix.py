"""One distribution of waiting times serves days, real time and hazards. Each is compared with the definitions."""

from fractions import Fraction

from gmpy2 import mpq
from hypothesis import given
from hypothesis import strategies as st

from exactski.model.mix import HazardMix, mix_of
from exactski.referee.reduced_game import cheapest_wait, tail_risk, worst_length

LONGEST = 9
prices = st.fractions(Fraction(1, 2), 7, max_denominator=3).map(mpq)
hazards = st.lists(st.fractions(0, 1, max_denominator=4).map(mpq), max_size=LONGEST)
times = st.dictionaries(st.integers(1, 16).map(lambda halves: mpq(halves, 2)), st.integers(1, 5), min_size=1)


def paid(wait, length, price):
    return wait + price if wait < length else length


def chances_of(hazard_by_day):
    renting, chances = mpq(1), {}
    for wait, hazard in enumerate(hazard_by_day):
        chances[wait], renting = renting * hazard, renting * (1 - hazard)
    return chances | {LONGEST: renting}


@given(hazards, prices, st.sampled_from([0, 1]), st.sampled_from([1, mpq(3, 2), 2]))
def test_hazards_and_probabilities_give_the_same_figures_as_the_definitions(hazard_by_day, B, rent_too, gamma):
    chances, price, lengths = chances_of(hazard_by_day), B + rent_too, range(1, LONGEST + 1)
    costs = [sum(chance * paid(wait, k, price) for wait, chance in chances.items()) for k in lengths]
    ratios = [cost / min(k, B) for k, cost in zip(lengths, costs, strict=True)]
    risks = [sum(c for wait, c in chances.items() if paid(wait, k, price) > gamma * min(k, B)) for k in lengths]
    for mix in (HazardMix(enumerate(hazard_by_day), LONGEST), mix_of(chances)):
        assert [cost for _, cost in mix.outcomes(price, lengths)] == costs
        assert worst_length(B, mix, price, 1, LONGEST)[0] == max(ratios)
        assert tail_risk(B, mix, price, 1, LONGEST, mpq(gamma))[0] == max(risks)
        assert chances_of([mix.hazard(wait) for wait in range(len(hazard_by_day))]) == chances


@given(times, prices)
def test_in_real_time_the_worst_ratio_is_approached_just_after_a_wait(weights, B):
    def ratio(length):
        cost = sum(weight * paid(wait, length, B) for wait, weight in weights.items())
        return cost / sum(weights.values()) / min(length, B)

    worst, length = worst_length(B, mix_of(weights), B, 0, LONGEST)
    assert all(ratio(mpq(eighths, 8)) <= worst for eighths in range(1, 8 * LONGEST))
    assert 0 <= worst - ratio(length + mpq(1, 10**9)) < mpq(1, 10**6)


@given(times, prices)
def test_no_wait_is_cheaper_than_the_cheapest(seasons, B):
    def cost(wait):
        return sum(weight * paid(wait, length, B) for length, weight in seasons.items()) / sum(seasons.values())

    least, wait = cheapest_wait(B, mix_of(seasons))
    assert least == cost(wait) == min(cost(mpq(quarters, 4)) for quarters in range(4 * LONGEST))
