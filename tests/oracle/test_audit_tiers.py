"""audit_tiers, against play day by day, every pure rule, and a linear programme over all of them."""

import json
import math
import pickle
import re
from fractions import Fraction
from itertools import accumulate, combinations_with_replacement
from pathlib import Path

import numpy as np
import pytest
import sympy
from gmpy2 import mpq
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from exactski import InputError, audit, audit_tiers
from exactski.exact.simplex import Programme, minimise
from exactski.files import tier_files
from exactski.oracle.tiers import best_in_days
from exactski.support.errors import GapNotReached
from exactski.testing import assert_passed

THREE = [(0, 3), (4, 1), (10, 0)]
INF = math.inf
FAR = 10**9


def hindsight(tiers, length):
    return min(price + rent * length for price, rent in tiers)


def played(tiers, waits, days):
    """The cost of each season of 1 to `days` days."""
    tier, paid = 0, 0
    for day in range(1, days + 1):
        now = sum(wait < day for wait in waits)
        paid += tiers[now][0] - tiers[tier][0] + tiers[now][1]
        tier = now
        yield paid


def cost_in_real_time(tiers, waits, length):
    ends = [0, *(min(wait, length) for wait in waits), length]
    rents = sum(rent * (end - start) for (_, rent), start, end in zip(tiers, ends, ends[1:], strict=False))
    return tiers[sum(wait < length for wait in waits)][0] + rents


def final_rent(tiers, waits):
    return tiers[sum(wait < INF for wait in waits)][1]


def brute_ratios(tiers, rule, days):
    """By length, and in the limit. `days` must be past the last move and hindsight's last change."""
    costs = [[chance * cost for cost in played(tiers, waits, days)] for waits, chance in rule.items()]
    ratios = {k: Fraction(sum(each), hindsight(tiers, k)) for k, each in enumerate(zip(*costs, strict=True), 1)}
    rent = sum(chance * final_rent(tiers, waits) for waits, chance in rule.items())
    return ratios | {INF: Fraction(rent, tiers[-1][1]) if tiers[-1][1] else INF if rent else 0}


def horizon(tiers):
    """Some days past the last on which any tier is cheaper than the last one."""
    return 2 + max(math.ceil(Fraction(tiers[-1][0] - price) / (rent - tiers[-1][1])) for price, rent in tiers[:-1])


def pure_rules(tiers):
    return list(combinations_with_replacement([*range(horizon(tiers)), INF], len(tiers) - 1))


@st.composite
def some_tiers(draw, most=4, days=9):
    amounts = st.sampled_from([Fraction(1, 3), Fraction(1, 2), 1, 1, Fraction(3, 2), 2, 3, 4, 5, 7])
    steps = draw(st.lists(st.tuples(amounts, amounts), min_size=1, max_size=most - 1))
    prices = accumulate((price for price, _ in steps), initial=0)
    rents = accumulate((saving for _, saving in steps[::-1]), initial=draw(st.sampled_from([0, 0, Fraction(1, 4), 2])))
    tiers = list(zip(prices, list(rents)[::-1], strict=True))
    assume(horizon(tiers) <= days)
    return tiers


def some_rule(data, tiers, wait):
    waits = st.lists(wait | st.just(INF), min_size=len(tiers) - 1, max_size=len(tiers) - 1).map(sorted).map(tuple)
    weights = data.draw(st.dictionaries(waits, st.integers(1, 5), min_size=1, max_size=4))
    return {waits: Fraction(weight, sum(weights.values())) for waits, weight in weights.items()}


def optimum_over_pure_rules(tiers):
    """The least c for which some weights of at least 1 in all keep each ratio within c."""
    rules = [waits for waits in pure_rules(tiers) if tiers[-1][1] or waits[-1] < INF]
    columns = [list(brute_ratios(tiers, {waits: 1}, horizon(tiers) + 1).values()) for waits in rules]
    rows = [[*row, -1] for row in zip(*columns, strict=True)] + [[-1] * len(rules) + [0]]
    scale = math.lcm(*(Fraction(entry).denominator for row in rows for entry in row))
    whole = [[int(entry * scale) for entry in row] for row in rows]
    return minimise(Programme([0] * len(rules) + [1], whole, [0] * (len(rows) - 1) + [-scale])).x[-1]


@pytest.mark.parametrize(
    ("tiers", "waits", "ratio", "optimum", "deterministic"),
    [
        ([(0, 1), (4, 0)], [3], "7/4", "256/175", "7/4"),
        ([(0, 2), (6, 1)], [5], "17/12", "93312/77687", "17/12"),
        (THREE, [1, 5], "17/10", "20736/15019", "5/3"),
        ([(0, 4), (5, 2), (12, 1)], [2, 6], "29/19", "794731/638311", "27/19"),
    ],
)
def test_known_values(tiers, waits, ratio, optimum, deterministic):
    report = audit_tiers(tiers=tiers, waits=waits)
    assert tuple(map(str, (report.ratio, report.optimum, report.deterministic_optimum))) == (
        ratio,
        optimum,
        deterministic,
    )
    assert report.optimum_bounds == (report.randomised_optimum,) * 2 and not report


@given(some_tiers(most=5, days=20), st.data())
def test_the_ratio_and_the_shortest_worst_season_are_those_of_play(tiers, data):
    rule = some_rule(data, tiers, st.integers(0, 22))
    ratios, report = brute_ratios(tiers, rule, 25), audit_tiers(tiers=tiers, waits=rule)
    assert (report.ratio, report.witness) == (max(ratios.values()), max(ratios, key=ratios.get))


@given(some_tiers())
def test_the_optima_are_those_over_all_pure_rules(tiers):
    report = audit_tiers(tiers=tiers, waits=[INF] * (len(tiers) - 1))
    days = horizon(tiers) + 1
    assert mpq(report.optimum) == optimum_over_pure_rules(tiers)
    assert max(brute_ratios(tiers, report.best, days).values()) == report.optimum
    assert sum(report.best.values()) == 1 and audit_tiers(tiers=tiers, waits=report.best).optimal
    least = min(max(brute_ratios(tiers, {waits: 1}, days).values()) for waits in pure_rules(tiers))
    best = audit_tiers(tiers=tiers, waits=[INF] * (len(tiers) - 1), objective="deterministic").best
    assert report.deterministic_optimum == least == max(brute_ratios(tiers, {best: 1}, days).values())
    assert audit_tiers(tiers=tiers, waits=best, objective="deterministic").optimal


def test_a_tier_that_hindsight_never_uses_helps_only_a_deterministic_rule():
    without = audit_tiers(tiers=[(0, 20), (200, 0)], waits=[9])
    report = audit_tiers(tiers=[(0, 20), (101, 10), (200, 0)], waits=[9, 9], objective="deterministic")
    assert (report.ratio, report.randomised_optimum) == (without.ratio, without.optimum)
    assert report.optimum < without.deterministic_optimum and report.best[0] < report.best[1]


@pytest.mark.parametrize("B", [Fraction(1, 2), 1, Fraction(3, 2), 2, Fraction(9, 2), 10, 40])
@pytest.mark.parametrize("rent", [1, Fraction(2, 3)])
@pytest.mark.parametrize("objective", ["worst-case", "deterministic"])
def test_two_tiers_with_a_last_rent_of_0_are_the_classical_problem(B, rent, objective):
    def figures(report):
        return report.ratio, report.optimum, report.passed

    shared = {"tiers": [(0, rent), (B, 0)], "objective": objective}
    for wait in (0, 1, 3, 9, INF):
        classical = audit(B=B, rent=rent, buy_day=wait, first_day=0, objective=objective)
        assert figures(audit_tiers(waits=[wait], **shared)) == figures(classical)
        in_real_time = audit(B=B, rent=rent, buy_time=wait, objective=objective)
        assert figures(audit_tiers(waits=[wait], real_time=True, **shared)) == figures(in_real_time)


@pytest.mark.parametrize(
    "tiers",
    [
        [(0, 16), (30, 8), (120, 4), (400, 1), (1000, 0)],
        [(0, 1000), (1997, 20), (2500, 19)],  # The best rule all but stops for 500 days.
        [(0, math.pi), (math.e, 1.1), (30.7, 0.35), (40, 0.3)],
        [(tier * tier, 30 - tier) for tier in range(30)],
    ],
)
def test_the_best_rule_of_larger_tiers_passes_even_in_floats(tiers):
    best = audit_tiers(tiers=tiers, waits=[1] * (len(tiers) - 1)).best
    assert all(math.gcd(chance.numerator, chance.denominator) == 1 for chance in best.values())
    assert audit_tiers(tiers=tiers, waits=best, tolerance=0).gap == 0
    assert audit_tiers(tiers=tiers, waits={waits: float(chance) for waits, chance in best.items()}).optimal


def test_a_poor_guess_costs_only_time_and_a_wrong_rule_is_never_returned(monkeypatch):
    tiers = [(0, 16), (30, 8), (120, 4), (400, 1), (1000, 0)]
    optimum = audit_tiers(tiers=tiers, waits=[1] * 4).optimum
    monkeypatch.setattr(best_in_days, "_GUESS_BITS", 0)
    assert audit_tiers(tiers=tiers, waits=[1] * 4).optimum == optimum
    monkeypatch.setattr(best_in_days, "_MOST_ROUNDS", 1)
    with pytest.raises(GapNotReached):
        audit_tiers(tiers=tiers, waits=[1] * 4)


@given(some_tiers(most=5, days=20), st.data())
def test_in_real_time_the_ratio_is_the_supremum(tiers, data):
    rule = some_rule(data, tiers, st.integers(1, 60).map(lambda n: Fraction(n, 3)))
    report = audit_tiers(tiers=tiers, waits=rule, real_time=True)

    def ratio(length):
        return sum(p * cost_in_real_time(tiers, waits, length) for waits, p in rule.items()) / hindsight(tiers, length)

    assert all(ratio(Fraction(n, 6) + Fraction(1, FAR)) <= report.ratio for n in range(130))
    near = ratio(FAR if report.witness == INF else report.witness + Fraction(1, FAR))
    assert near > 1000 if report.ratio == INF else abs(near - report.ratio) < 1e-5


@pytest.mark.parametrize("last", [0, Fraction(1, 10**6), Fraction(1, 3), Fraction(10**30 - 1, 10**30)])
def test_in_real_time_two_tiers_have_their_closed_forms(last):
    report = audit_tiers(tiers=[(0, 5), (7, 5 * last)], waits=[7 / (5 - 5 * Fraction(last))], real_time=True)
    low, high = map(sympy.Rational, report.optimum_bounds)
    assert low < (sympy.E / (sympy.E - 1 + sympy.Rational(last))).evalf(80) < high < low + sympy.Rational(3, 10**40)
    assert report.ratio == report.deterministic_optimum == 2 - last and "deterministic" in report.hint


@settings(max_examples=12)
@given(some_tiers())
def test_in_real_time_the_optima_lie_between_short_days_and_a_real_rule(tiers):
    shared = {"tiers": tiers, "real_time": True}
    report = audit_tiers(waits=[1] * (len(tiers) - 1), **shared)
    per_unit = math.ceil(60 * max(Fraction(tiers[0][1] - rent) / price for price, rent in tiers[1:]))
    per_unit = min(per_unit, 3000 // horizon(tiers))
    days = audit_tiers(tiers=[(price * per_unit, rent) for price, rent in tiers], waits=[1] * (len(tiers) - 1))
    assert days.optimum < report.optimum < audit_tiers(waits=report.best, **shared).ratio < report.optimum * 1.002
    assert days.deterministic_optimum <= report.deterministic_optimum < days.deterministic_optimum * 1.05
    best = audit_tiers(waits=[1] * (len(tiers) - 1), objective="deterministic", **shared).best
    assert audit_tiers(waits=best, objective="deterministic", tolerance="1e-39", **shared)


def test_in_real_time_the_best_rule_is_close_where_it_all_but_stops():
    shared = {"tiers": [(0, 100), (197, 2), (10000, 1)], "real_time": True}
    assert audit_tiers(waits=audit_tiers(waits=[1, 2], **shared).best, tolerance="0.002", **shared)


def test_a_ratio_between_the_bounds_is_undecided():
    shared = {"tiers": [(0, 16), (30, 8), (120, 4), (400, 1), (1000, 0)], "real_time": True}
    best = audit_tiers(waits=[1] * 4, objective="deterministic", **shared).best
    report = audit_tiers(waits=best, objective="deterministic", **shared)
    assert report.optimum_bounds[0] < report.ratio <= report.optimum_bounds[1]
    assert not report.passed and not report.decided
    gap = re.search(r"a tolerance of (\S+) passes", report.hint)[1]
    assert report.ratio - report.optimum <= Fraction(gap) <= Fraction("2e-40")
    assert audit_tiers(waits=best, objective="deterministic", tolerance=gap, **shared)


def test_rules_that_never_move_or_move_at_once():
    assert audit_tiers(tiers=THREE, waits=[1, INF], at_most=10**6).ratio == INF
    assert not audit_tiers(tiers=THREE, waits={(1, 5): 1 - 1e-12, (1, INF): 1e-12}, at_most=10**6)
    report = audit_tiers(tiers=[(0, 3), (4, 1)], waits=["never"])
    assert (report.ratio, report.witness, report.passed) == (3, INF, False)
    assert audit_tiers(tiers=[(0, 11), (9, 10)], waits=[INF], at_most="1.1")
    report = audit_tiers(tiers=THREE, waits=[0, 5], real_time=True)
    assert (report.ratio, report.witness) == (INF, 0)


def test_floats_and_arrays_are_read_as_written():
    report = audit_tiers(tiers=np.array([(0, 0.1 * 3), (0.4, 0.1), (1, 0)]), waits=np.array([1.0, 5.0]))
    assert (report.ratio, report.optimum) == (Fraction(17, 10), Fraction(20736, 15019))
    assert audit_tiers(tiers=THREE, waits={(1, 5 + n): 0.1 for n in range(10)}, at_most=3)
    assert audit_tiers(tiers=THREE, waits=[1, 5], at_most=1.7) and not audit_tiers(
        tiers=THREE, waits=[1, 5], at_most=1.69
    )


def test_a_failure_reads_well_and_pickles():
    report = audit_tiers(tiers=[(0, 1), (10, 0)], waits=[10], objective="deterministic")
    with pytest.raises(AssertionError, match=r"(?s)NOT optimal.*a season of 11 days.*one day earlier"):
        assert_passed(report)
    assert pickle.loads(pickle.dumps(report)).best == (9,)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"tiers": [(0, 1)]}, "two tiers or more"),
        ({"tiers": [(3, 0), (1, 4), (0, 10)]}, "with price 0"),
        ({"tiers": [(0, 3), (4, 1), (4, 0)]}, "tier 2 must have a higher price"),
        ({"tiers": [(0, 3), (4, 3), (10, 0)]}, "tier 1 must have"),
        ({"tiers": [(0, 3), (4, 1), (10, -1)]}, "not negative"),
        ({"tiers": [(0, 3), (4, 1, 1), (10, 0)]}, "must be a pair"),
        ({"tiers": ["03", "41", "90"]}, "must be a pair"),
        ({"tiers": dict(THREE)}, "must be a list"),
        ({"tiers": [(0, 3), (4, math.nan), (10, 0)]}, "finite"),
        ({"tiers": [(n, 31 - n) for n in range(31)]}, "number of tiers"),
        ({"tiers": [(0, 3), (4, 1), (10**6, 0)]}, "use real time"),
        ({"tiers": [(0, 3), (4, 1), ("19000.00000001", 0)]}, "size of the best rule"),
        ({"tiers": [(0, 3), (4, 1), (10**70, 0)], "real_time": True}, "digits"),
        ({"waits": [1]}, "2 in all"),
        ({"waits": 5}, "2 in all"),
        ({"waits": {1, 5}}, "2 in all"),
        ({"waits": [5, 1]}, "count each from the start"),
        ({"waits": [1, 5.5]}, "real time"),
        ({"waits": [-1, 5]}, "at least 0"),
        ({"waits": [True, 5]}, "rational number"),
        ({"waits": [1, None]}, "rational number"),
        ({"waits": {}}, "sum to 0"),
        ({"waits": {(1, 5): 0.5, (2, 5): 0.49}}, "sum to 0.99"),
        ({"waits": {(1, 5): 2, (2, 5): -1}}, "between 0 and 1"),
        ({"real_time": "no"}, "True or False"),
        ({"objective": "committed"}, "unknown objective"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        audit_tiers(**{"tiers": THREE, "waits": [1, 5]} | arguments)


def test_a_rule_that_tosses_coins_does_not_pass_as_the_best_deterministic_one():
    with pytest.raises(InputError, match="tosses coins"):
        audit_tiers(tiers=THREE, waits=audit_tiers(tiers=THREE, waits=[1, 5]).best, objective="deterministic")


@pytest.mark.parametrize("options", ["", "--objective deterministic", "--real-time --tolerance 0.002"])
def test_the_command_passes_the_best_rule_that_it_wrote(cli, options):
    line = f"audit-tiers --tiers 0:4 5:2 12:1 {options}"
    assert cli(f"{line} --waits 2 inf --best-file best.csv").status == 1
    assert cli(f"{line} --waits best.csv").status == 0
    assert "overwrite" in cli(f"{line} --waits best.csv --best-file best.csv").err


def test_a_best_rule_too_long_for_a_file_is_rounded_and_still_passes(cli, monkeypatch):
    monkeypatch.setattr(tier_files, "MAX_TABLE_BYTES", 100)
    line = "audit-tiers --tiers 0:1 10:0.6 30:0.3 60:0.1 100:0"
    assert cli(f"{line} --waits 1 2 3 4 --best-file best.csv").status == 1
    assert "/" not in Path("best.csv").read_text() and cli(f"{line} --waits best.csv").status == 0


def test_the_command_reads_csv_and_json(cli):
    Path("tiers.csv").write_text("State;Rent;Price\nidle;0,3;0\nstandby;0,1;0,4\nsleep;0;1\n")
    Path("rule.csv").write_text("wait 2,wait 1\n5,1\n")
    rows = [{"price": price, "rent": rent} for price, rent in THREE]
    Path("both.json").write_text(json.dumps({"tiers": rows, "waits": [{"wait_1": 1, "wait_2": 5, "probability": 1}]}))
    for files in ("tiers.csv --waits rule.csv", "both.json --waits both.json"):
        ran = cli(f"audit-tiers --tiers {files} --json")
        assert (ran.status, ran.json["ratio"], ran.json["witness"], ran.json["optimum"]) == (
            1,
            "17/10",
            6,
            "20736/15019",
        )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1,5\n", "no header"),
        ("wait_1,wait_2\n", "no rows"),
        ("wait_0,wait_1\n1,5\n", "from wait_1"),
        ("wait_1,wait_2,wait_2\n1,5,6\n", "more than one column"),
        ("wait_1,wait_2\n1,5\n2,5\n", "line 2 has no probability"),
        ("wait_1,wait_2\n1,\n", "line 2 has no wait_2"),
        ('wait_1,wait_2\n1,"5,000"\n', "thousands"),
        ("wait_1,wait_2,probability\n1,5,0.5\n1,5.0,0.5\n", "line 3 repeats"),
        ("wait_1,wait_2,prob\n0,3,0.5\n", "column 'prob'"),
        ('[{"wait_1": 0, "wait_2": 3, "chance": 0.5}]', "column 'chance'"),
        ("wait_2,probability\n3,1\n", "no column wait_1"),
        ("wait_1,wait_2\n1.200,5\n", "the wait 6/5 is"),
        ("wait_1,wait_2\n5,1\n", "the waits 5, 1 fall"),
        ("wait_1\n5\n", "2 in all, not 1"),
        ("[1, 5]", "list of objects"),
    ],
)
def test_a_bad_file_is_refused(cli, content, message):
    Path("rule.csv").write_text(content)
    ran = cli("audit-tiers --tiers 0:3 4:1 10:0 --waits rule.csv")
    assert ran.status == 2 and message in ran.err
