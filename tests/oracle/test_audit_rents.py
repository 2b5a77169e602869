"""`audit_rents`, against every sequence of rents played from the definition."""

import math
import pickle
import random
from decimal import Decimal
from fractions import Fraction as F
from functools import cache
from itertools import accumulate, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactski import InputError, audit, audit_rents
from exactski.exact.simplex import Programme, minimise
from exactski.testing import assert_passed

# B, rents, randomised optimum, deterministic optimum, ratio of paid + rent >= B, ratio of paid >= B
REFERENCE = [
    ("10", "1 2 5", "10000000000/6513215599", "19/10", "19/10", "12/5"),
    ("10", "3 4", "10000/6913", "16/9", "19/10", "23/10"),
    ("7", "2 3", "2401/1651", "11/6", "13/7", "16/7"),
    ("15/2", "3/2 4 9", "3125/2101", "13/7", "29/15", "47/15"),
]
GAME = {"B": 10, "rents": [1, 2, 5]}


def break_even(B):
    return lambda paid, rent: paid + rent >= B


def as_stepper(should_buy):
    def start():
        seen = []

        def step(rent):
            seen.append(rent)
            return should_buy(sum(seen) - rent, rent)

        return step

    return start


def ratio_on(B, should_buy, sequence):
    renting, cost, paid = F(1), F(0), 0
    for rent in sequence:
        chance = F(should_buy(paid, rent)) if renting else 0
        cost += renting * (chance * B + (1 - chance) * rent)
        renting, paid = renting * (1 - chance), paid + rent
    return cost / min(paid, B) if paid else (math.inf if cost else 0)


def sequences(rents, below, past=()):
    """All those with less than `below` paid before the last day."""
    for rent in rents:
        yield (*past, rent)
        if sum(past) + rent < below:
            yield from sequences(rents, below, (*past, rent))


def worst_by_brute_force(B, should_buy, listed):
    ratio, negated_days = max((ratio_on(B, should_buy, each), -len(each)) for each in listed)
    return ratio, -negated_days


@pytest.mark.parametrize("row", REFERENCE)
def test_reference_values(row):
    B, rents, (randomised, deterministic, even, late) = F(row[0]), list(map(F, row[1].split())), map(F, row[2:])
    report = audit_rents(B=B, rents=rents, should_buy=break_even(B))
    assert (report.ratio, report.optimum, report.deterministic_optimum) == (even, randomised, deterministic)
    assert audit_rents(B=B, rents=rents, should_buy=lambda paid, rent: paid >= B).ratio == late


rent_lists = st.lists(st.sampled_from([F(3, 2), 2, 3, 4, 5, 9]), min_size=1, max_size=3, unique=True)


@given(rent_lists, st.sampled_from([1, F(9, 2), 6, 7, 8]), st.randoms(), st.sampled_from(["bool", "exact", "float"]))
def test_the_ratio_and_the_shortest_witness_are_those_of_brute_force(rents, B, rng, kind):
    answers = {"bool": [0, 0, 0, 1], "exact": [0, 0, F(1, 10), F(1, 3), F(1, 2)], "float": [0, 0.1, 0.05, 0.3]}[kind]
    rule = cache(lambda paid, rent: 1 if paid >= B + 2 else rng.choice(answers))
    expected = worst_by_brute_force(B, rule, sequences(rents, B + 2 + max(rents)))
    for shape in ({"should_buy": rule}, {"stepper": as_stepper(rule)}):
        report = audit_rents(B=B, rents=rents, **shape)
        assert (report.ratio, len(report.witness)) == expected
        assert ratio_on(B, rule, report.witness) == report.ratio
        assert report.complete


@pytest.mark.parametrize("rents", [[3, 7], [4, 5, 11], [3, 4]])
def test_near_ties_in_floats_are_settled_exactly(rents):
    best = audit_rents(B=32, rents=rents, should_buy=break_even(32)).best
    rule = cache(lambda paid, rent: float(best(paid, rent)))
    report = audit_rents(B=32, rents=rents, should_buy=rule)
    assert (report.ratio, len(report.witness)) == worst_by_brute_force(32, rule, sequences(rents, 32))
    assert report.optimal
    assert report.ratio != report.optimum


def optimum_by_linear_programme(B, rents):
    """Over all rules, whatever they remember. The unknowns are the chance of buying at each sequence, and the ratio."""
    nodes = list(sequences(rents, 2 * B))
    rows, bounds = [], []
    for season in nodes:
        passed = [season[: len(node)] == node for node in nodes]
        extra = [(sum(node[:-1]) + B - sum(season)) * on for node, on in zip(nodes, passed, strict=True)]
        rows += [[*extra, -min(sum(season), B)], [*map(int, passed), 0]]
        bounds += [-sum(season), 1]
    return minimise(Programme([0] * len(nodes) + [1], rows, bounds), guess=True).x[-1]


@pytest.mark.parametrize(("B", "rents"), [(5, [2, 3]), (7, [3, 4]), (6, [4, 5, 7]), (9, [4, 7]), (3, [3, 4]), (4, [1])])
def test_no_rule_beats_the_optimum(B, rents):
    assert audit_rents(B=B, rents=rents, should_buy=break_even(B)).optimum == optimum_by_linear_programme(B, rents)


def can_stay_below(B, rents, ratio, paid=0):
    """Whether some deterministic rule keeps every ratio strictly below this one."""
    return all(
        paid + B < ratio * min(paid + rent, B)
        or (paid + rent < ratio * min(paid + rent, B) and can_stay_below(B, rents, ratio, paid + rent))
        for rent in rents
    )


@given(st.lists(st.integers(0, 45), min_size=1, max_size=4).filter(any), st.integers(1, 40))
def test_the_best_rules_attain_the_optima(rents, B):
    for objective in ("worst-case", "deterministic"):
        game = {"B": B, "rents": rents, "objective": objective}
        found = audit_rents(**game, should_buy=break_even(B))
        report = audit_rents(**game, should_buy=found.best)
        assert report.optimal
        assert report.ratio == found.optimum
    if B < 8 * min(filter(None, rents)):
        assert not can_stay_below(B, set(rents) - {0}, found.optimum)


def test_the_best_rule_copes_with_a_sum_that_only_a_large_rent_reaches():
    game = {"B": 40, "rents": [6, 7, 29]}
    best = audit_rents(**game, should_buy=break_even(40)).best
    ratio, _ = worst_by_brute_force(40, best, sequences(game["rents"], 40))
    assert ratio == audit_rents(**game, should_buy=best).optimum
    for paid, rent in [(0, 5), (8, 6), (-6, 6), (F(13, 2), 6)]:
        with pytest.raises(InputError, match="never give"):
            best(paid, rent)


@given(st.sampled_from([F(1, 2), 1, F(9, 2), 7]), st.sampled_from([1, 3, F(2, 3)]), st.randoms())
def test_one_rent_gives_the_answer_of_audit(B, rent, rng):
    hazards = [rng.choice([0, 0, F(1, 7), F(1, 2)]) for _ in range(rng.randrange(12))] + [1]
    report = audit_rents(B=B, rents=[rent], should_buy=lambda paid, today: hazards[paid // rent])
    classical = audit(B=B, rent=rent, hazard=hazards)
    assert (report.ratio, report.optimum, report.optimal) == (classical.ratio, classical.optimum, classical.optimal)
    assert len(report.witness) == classical.witness
    fixed_day = audit(B=B, rent=rent, buy_day=50, first_day=1, objective="deterministic")
    assert report.deterministic_optimum == fixed_day.optimum


def test_a_rent_of_0():
    game = {"B": 4, "rents": [0, 1]}
    assert audit_rents(**game, should_buy=break_even(4)).ratio == F(7, 4)
    at_once = audit_rents(**game, should_buy=lambda paid, rent: F(1, 9) if paid < 4 else 1)
    assert (at_once.ratio, at_once.witness) == (math.inf, (0,))

    def leaky(paid, rent):
        return F(1, 2) if (paid, rent) == (1, 0) else paid + rent >= 4

    report = audit_rents(**game, should_buy=leaky)
    assert (report.ratio, report.witness) == (5, (1, 0))
    assert "0 again" in str(report)
    assert 4.9 < max(ratio_on(4, leaky, days) for days in product([0, 1], repeat=8)) < 5


@pytest.mark.parametrize("shape", [{"should_buy": lambda paid, rent: False}, {"stepper": lambda: lambda rent: False}])
def test_a_rule_that_never_buys_is_caught(shape, monkeypatch):
    monkeypatch.setattr("exactski.oracle.rents.questions.MAX_STEPS", 20_000)
    report = audit_rents(**GAME, **shape, at_most=50)
    assert (report.passed, report.decided, report.complete) == (False, True, False)
    report = audit_rents(**GAME, **shape, at_most=10**9)
    assert (report.passed, report.decided, report.upper) == (False, False, math.inf)


def test_a_rule_that_is_never_sure_to_buy_passes_only_on_a_range_that_was_asked_for():
    rule = {**GAME, "should_buy": lambda paid, rent: rent / 10}
    assert not audit_rents(**rule, at_most=2).decided
    assert "at most 2 on the range examined" in str(assert_passed(audit_rents(**rule, at_most=2, max_paid=100)))
    assert not audit_rents(**GAME, should_buy=lambda paid, rent: False, max_paid=3).decided


def test_a_real_chance_of_never_buying_is_not_taken_for_rounding():
    def rule(B, sure):
        return lambda paid, rent: 0.0 if paid >= B else sure(paid) if paid + rent >= B else 1e-5

    leaky = rule(1000, lambda paid: 1 - 1e-7 if paid > 990 else 1.0)
    assert not audit_rents(B=1000, rents=range(10, 60), should_buy=leaky, at_most=2)
    leaky = rule(19, lambda paid: 1 - 1e-9)
    for shape in ({"should_buy": leaky}, {"stepper": as_stepper(leaky), "days": 10}):
        report = audit_rents(B=19, rents=[2, 3], at_most=2, **shape)
        assert not report.complete
        assert "a chance within rounding of 1 was taken as 1" not in report.assumptions
    assert audit_rents(B=19, rents=[2, 3], should_buy=rule(19, lambda paid: 1 - 2**-53), at_most=2)


def test_an_object_is_searched_as_far_as_can_be(monkeypatch):
    monkeypatch.setattr("exactski.oracle.rents.questions.MAX_STEPS", 20_000)
    game = {"B": 100, "rents": [1, 2, 5], "at_most": 2}
    report = audit_rents(**game, stepper=as_stepper(break_even(100)))
    assert not report.decided
    assert report.scope.startswith("every sequence of up to 6 days")
    assert audit_rents(**game, stepper=as_stepper(lambda paid, rent: paid >= 100)).lower == F(204, 100)
    assert audit_rents(**game, stepper=as_stepper(break_even(100)), days=5).passed
    with pytest.raises(InputError, match="up to 6 days"):
        audit_rents(**game, stepper=as_stepper(break_even(100)), days=7)


def test_an_object_may_remember_more_than_the_sum():
    def start():
        seen = []
        return lambda rent: seen.append(rent) or seen[-3:] == [1, 2, 1] or sum(seen) >= 10

    report = audit_rents(**GAME, stepper=start)
    assert (report.ratio, report.witness, report.complete) == (F(13, 4), (1, 2, 1), True)


@given(st.lists(st.integers(0, 9), min_size=1, max_size=12).filter(any))
def test_a_trace_is_judged_on_each_prefix(trace):
    def rule(paid, rent):
        return F(rent, 20)

    expected = worst_by_brute_force(10, rule, [trace[:days] for days in range(1, len(trace) + 1)])
    for shape in ({"should_buy": rule}, {"stepper": as_stepper(rule)}):
        report = audit_rents(B=10, trace=trace, at_most=F(3, 2), **shape)
        assert (report.ratio, len(report.witness)) == expected
        assert report.passed == (expected[0] <= F(3, 2))
        assert not report.optimal
        assert not report.complete


def test_the_best_rules_for_any_rent():
    trace = {"B": 10, "trace": [0.013, 0.027] * 400}
    for objective, bound in (("worst-case", math.e / (math.e - 1)), ("deterministic", 2)):
        best = audit_rents(**trace, should_buy=break_even(10), objective=objective).best
        assert bound - 0.01 < assert_passed(audit_rents(**trace, should_buy=best, at_most=bound)).ratio


@pytest.mark.parametrize("kind", [float, np.float32, Decimal, F])
def test_amounts_are_taken_as_written(kind):
    B, rents = kind("1.0"), [kind(rent) for rent in ("0.1", "0.2", "0.5")]
    report = audit_rents(B=B, rents=rents, should_buy=lambda paid, rent: (paid + rent) / B >= 1)
    assert (report.ratio, report.optimum) == (F(19, 10), F(REFERENCE[0][2]))
    assert report.best(sum([0.1] * 7), 0.2) == report.best("7/10", "1/5")


def test_rounding_in_the_code_is_shown():
    report = audit_rents(B=0.8, rents=[0.1], should_buy=break_even(0.8), objective="deterministic")
    assert report.ratio == 2
    assert "0.7 paid and a rent of 0.1" in report.hint
    assert "rounding" in report.hint


def test_a_failure_reads_well_and_pickles():
    report = audit_rents(**GAME, should_buy=lambda paid, rent: paid >= 10, at_most=2)
    with pytest.raises(AssertionError, match=r"(?s)NOT at most 2.*12/5.*paid \+ rent reaches B"):
        assert_passed(report)
    assert len(repr(report)) < 240
    copy = pickle.loads(pickle.dumps(report))
    assert (str(copy), copy.best(3, 2)) == (str(report), report.best(3, 2))
    assert 'objective="deterministic"' in audit_rents(**GAME, should_buy=break_even(10)).hint


def test_the_deterministic_best_rule_takes_a_running_sum_of_floats():
    best = audit_rents(B=10, rents=[0.1], should_buy=break_even(10), objective="deterministic").best
    sums = list(accumulate([0.1] * 100, initial=0))
    assert [best(paid, 0.1) for paid in sums].index(True) == 99


def test_float32_amounts_give_no_tolerance_and_come_back_as_they_are():
    rent = np.float32(0.1)
    rule = lambda paid, today: {rent: paid + 0.05 > 15}[today]  # noqa: E731
    report = audit_rents(B=np.float32(15), rents=[rent], should_buy=rule)
    assert (report.ratio, report.tolerance) == (2, 0)


def test_rounded_chances_get_a_hint():
    best = audit_rents(**GAME, should_buy=break_even(10)).best
    assert "tolerance" in audit_rents(**GAME, should_buy=lambda paid, rent: round(float(best(paid, rent)), 4)).hint
    assert audit_rents(**GAME, should_buy=lambda paid, rent: float(np.float32(best(paid, rent))))


def test_amounts_too_large_for_floats():
    report = audit_rents(B=10**400, trace=[10**399] * 10, should_buy=break_even(10**400))
    assert report.ratio == F(19, 10)
    assert 0 < report.best(0, 10**399) < 1


def test_a_file_of_sums_that_were_added_up_in_floats(tmp_path):
    sums = accumulate([0.1] * 99, initial=0)
    rows = [f"{paid},0.1,{day == 100}" for day, paid in enumerate(sums, 1)]
    (tmp_path / "rule.csv").write_text("\n".join(["paid,rent,eta", *rows]))
    assert audit_rents(tmp_path / "rule.csv", B=10).ratio == F(199, 100)


class CountsDays:
    def __call__(self, paid, rent):
        self.days = 1 if paid == 0 else self.days + 1
        return self.days >= 15


own = random.Random(0)
shared = []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"should_buy": lambda paid, rent: random.random() < rent / 10}, "draws random numbers; return the chance"),
        ({"should_buy": lambda paid, rent: own.random() < 0.02 or paid > 9}, "different answers"),
        ({"should_buy": None, "stepper": lambda: lambda rent: shared.append(rent) or sum(shared) > 9}, "different"),
        ({"should_buy": CountsDays()}, "pass an object with state as stepper"),
        ({"should_buy": None, "stepper": CountsDays()}, "starts a season"),
        ({"should_buy": lambda paid: True}, "f.paid, rent"),
        ({"max_paid": 10**9}, "lower max_paid"),
        ({"should_buy": lambda paid, rent: 0.1, "max_paid": 10**5}, "lower max_paid"),
        ({"should_buy": lambda paid, rent: None}, "is None"),
        ({"should_buy": lambda paid, rent: rent}, "between 0 and 1"),
        ({"should_buy": lambda paid, rent: math.nan}, "finite"),
        ({"should_buy": 10}, "must be a function"),
        ({"stepper": as_stepper(min)}, "exactly one"),
        ({"rents": None}, "list the rents"),
        ({"rents": []}, "empty"),
        ({"rents": {1: 10**5000}}, "very large number"),
        ({"rents": "125"}, "list of numbers"),
        ({"rents": [0]}, "every rent is 0"),
        ({"rents": [-1, 2]}, "at least 0"),
        ({"rents": [1e-100]}, "1e90"),
        ({"B": 10**9}, "past the limit"),
        ({"B": 30_000, "should_buy": lambda paid, rent: 0.5}, "for a random rule"),
        ({"trace": [1, 3]}, "rent of 3"),
        ({"days": 4}, "for a stepper"),
        ({"objective": "reordered"}, "unknown objective"),
        ({"objective": "deterministic", "should_buy": lambda paid, rent: 1 if paid > 7 else 0.9}, "tosses coins"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(InputError, match=message):
        audit_rents(**{**GAME, "should_buy": break_even(10), **arguments})


def test_the_command(cli):
    rows = [f"{paid};{rent};{paid >= 10}" for paid in range(15) for rent in (1, 2, 5)]
    Path("rule.csv").write_text("\n".join(["My rule", "Paid;Rent;Eta", "", *rows]))
    ran = cli("audit-rents rule.csv -B 10 --json --best-file best.csv")
    assert (ran.status, ran.json["ratio"], ran.json["deterministic_optimum"]) == (1, "12/5", "19/10")
    assert cli("audit-rents best.csv -B 10").status == 0
    assert cli("audit-rents rule.csv -B 10 --rents 5 --at-most 2").status == 0
    Path("trace.csv").write_text("time,rent\n1,5\n2,5\n3,1\n")
    assert cli("audit-rents rule.csv -B 10 --trace trace.csv --json").json["witness"] == [5, 5, 1]
    Path("trace.csv").write_text("time,rent\n1,1\n2,1\nTotal,2\n")
    assert "may sum up" in cli("audit-rents rule.csv -B 10 --trace trace.csv").err
    assert cli("audit-rents rule.csv -B 10 --best-file rule.csv").status == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("paid,rent,eta\n0,1,0\n", "no row for that"),
        ("paid,rent,eta\n0,1,1\n0,1.0,0\n", "repeats"),
        ("paid,rent,eta\n0,1,\n", "has no eta"),
        ("paid;rent;eta\n0;1,250;1\n", "thousands"),
        ("paid,rent,rent,eta\n0,1,2,1\n", "more than one column"),
        ("day,eta\n1,1\n", "paid,rent,eta"),
        ('{"paid": 0}', "list of objects"),
        ('[{"paid": [0], "rent": 1, "eta": 1}]', "not a finite number"),
    ],
)
def test_bad_files(cli, content, message):
    Path("rule.csv").write_text(content)
    ran = cli("audit-rents rule.csv -B 10")
    assert ran.status == 2
    assert message in ran.err
