"""What one call returns or takes, the others take too."""

import math
import pickle
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import definitions
import numpy as np
import pytest
import sympy
from hypothesis import given

import exactski
from exactski.testing.strategies import instances

HALVES = "day,probability\n2,50%\n4,50%\n"


def halves(T, B):
    return exactski.policy(T, B, by_good_day=lambda k: {2: "1/2", 4: 1}.get(k, 0))


@pytest.fixture
def rule(cli):
    Path("rule.csv").write_text(HALVES)
    return Path("rule.csv")


@given(instances(max_T=6))
def test_a_solution_has_a_policy_that_attains_its_ratio(instance):
    solution = pickle.loads(pickle.dumps(exactski.solve(*instance)))
    ratios = [definitions.ratio(solution.policy, instance.B, weather) for weather in definitions.sequences(instance.T)]
    assert max(ratios) == solution.ratio == exactski.worst(*instance, solution.policy).ratio


@pytest.mark.parametrize(
    "call",
    [
        lambda policy: exactski.cost(5, 3, policy, weather="10111"),
        lambda policy: exactski.worst(5, 3, policy),
        lambda policy: exactski.worst("inf", 3, policy),
        lambda policy: exactski.subgame(5, 3, "10", policy).policy_ratio,
        lambda policy: exactski.tree(5, 3, policy).render("json"),
        lambda policy: exactski.iid(5, 3, policy, "1/2"),
        lambda policy: exactski.worst_p(5, 3, policy),
        lambda policy: exactski.audit(T=5, B=3, policy=policy).ratio,
        lambda policy: exactski.policy(5, 3, policy).chances("1111"),
        lambda policy: exactski.export("policy", 5, 3, policy),
        lambda policy: exactski.plot(4, T=5, B=[2, 3], policy={"mine": policy}),
        lambda policy: exactski.table("ratio", "3..5", "2..3", policy=policy).rows,
        lambda policy: exactski.formula("cost", weather="1111", policy=policy).expr,
    ],
)
def test_a_file_plays_as_the_rule_that_it_lists(rule, call):
    assert call(rule) == call(str(rule)) == call(halves)


@pytest.mark.parametrize("name", ["worst-case", "subgame", "resolving"])
def test_an_exported_policy_comes_back(cli, name):
    assert cli(f"export policy -T 5 -B 5/2 --policy {name} -o p.json").status == 0
    for line in ("cost --weather 01011", "worst", "tree"):
        ours, filed = (cli(f"{line} -T 5 -B 5/2 --json --policy {policy}").json for policy in (name, "p.json"))
        assert all(ours[key] == filed[key] for key in ("cost", "ratio") if key in ours)
    assert cli(f"worst -T 5 -B 5/2 --policy {name} --against p.json --json").json["ratio"] == "1"
    assert "the file is for T = 5" in cli("worst -T 6 -B 5/2 --policy p.json").err


def test_a_file_is_a_benchmark(rule):
    ours, theirs = exactski.policy(5, 3, "worst-case"), halves(5, 3)
    ratios = [
        definitions.ratio(ours, 3, days) / definitions.ratio(theirs, 3, days) for days in definitions.sequences(5)
    ]
    found = exactski.worst(5, 3, against=rule)
    assert (found.ratio, found.against) == (max(ratios), "rule.csv")
    assert exactski.worst("inf", 3, against=rule).ratio == exactski.worst(20, 3, against=rule).ratio


def test_a_file_goes_to_other_processes(rule):
    (alone,), (shared,) = (exactski.plot(1, T=4, B=[2, 3], policy=rule, jobs=jobs) for jobs in (1, 2))
    assert alone == shared and list(alone.series) == ["rule.csv"]


@pytest.mark.parametrize(
    "command", ["tree -o", "export policy -o", "plot 4 -o", "table ratio -o", "subgame --certificate"]
)
def test_a_policy_file_is_not_overwritten(cli, rule, command):
    ran = cli(f"{command} ./rule.csv -T 5 -B 3 --policy rule.csv")
    assert ran.status == 2 and "would overwrite" in ran.err and rule.read_text() == HALVES


def test_nor_from_python(rule):
    for call in (
        lambda: exactski.export("policy", 5, 3, rule, output=rule),
        lambda: exactski.plot(4, rule, T=5, B=3, policy=iter(["subgame", rule])),
        lambda: exactski.subgame(5, 3, policy="rule.csv", certificate=rule),
    ):
        with pytest.raises(exactski.InputError, match="would overwrite"):
            call()
    assert rule.read_text() == HALVES


def test_a_name_is_never_a_file(cli):
    Path("subgame").write_text(HALVES)
    assert exactski.worst(5, 3, "subgame").ratio == Fraction(27, 19)
    found = exactski.subgame(5, 3, policy=Path("subgame"), certificate="c.json")
    assert found.policy_ratio == exactski.worst(5, 3, halves).ratio and exactski.verify("c.json")
    assert cli("tree -T 3 -B 2 --policy subgame -o subgame").status == 0


@pytest.mark.parametrize(
    ("options", "content", "said"),
    [
        ("--policy subgam", "", "unknown policy"),
        ("--against subgam", "", "unknown benchmark"),
        ("--policy missing.csv", "", "cannot read"),
        ("--policy p.csv", "day,probability\n2,1/2\n", "sum to 0.5"),
        ("--policy p.csv", "day,eta\n2,3/2\n", "between 0 and 1"),
        ("--policy p.csv", "day,good_days,eta\n9,1,1\n", "outside the game"),
    ],
)
def test_a_bad_file_is_refused(cli, options, content, said):
    Path("p.csv").write_text(content)
    ran = cli(f"worst -T 5 -B 3 {options}")
    assert ran.status == 2 and said in ran.err


def test_a_rounded_file_is_mended_aloud(cli):
    Path("p.csv").write_text("day,probability\n1,0.3333\n2,0.3333\n3,0.3333\n")
    ran = cli("cost -T 5 -B 3 --policy p.csv --weather 10000 --json")
    assert ran.json["cost"] == "5/3" and "scaled to sum to exactly 1" in ran.err


@pytest.mark.parametrize(
    "answer", [0.1, np.float32(0.1), np.float64(1 / 3), np.array([0.3]), np.True_, True, np.int64(0), Decimal("0.1")]
)
def test_policy_takes_the_answers_that_audit_takes(answer, capsys):
    for shape in ({"by_count": lambda day, goods: answer}, {"by_history": lambda days: answer if days[-1] else 0}):
        audited = exactski.audit(T=4, B=3, first_day=1, **shape)
        assert exactski.worst(4, 3, exactski.policy(4, 3, **shape)).ratio == audited.ratio
    assert not capsys.readouterr().err


def test_a_float_is_the_value_that_it_holds_unless_we_say_otherwise(capsys):
    assert exactski.policy(3, 2, by_good_day=lambda k: 0.1).chances("1") == (Fraction(0.1),)
    assert not capsys.readouterr().err
    assert exactski.policy(3, 2, by_good_day=lambda k: 1 + 2**-52).chances("11") == (1, 1)
    assert capsys.readouterr().err.count("taken as 1") == 1
    for answer in (1.01, -0.01, math.nan, None):
        with pytest.raises(exactski.InputError):
            exactski.policy(3, 2, by_good_day=lambda k, answer=answer: answer).chances("1")


@pytest.mark.parametrize(
    "season", [{3: 0.1, 30: 0.9}, {3: 1 / 3, 30: 2 / 3}, {3.0: np.float32(0.1), 30: np.float32(0.9)}]
)
def test_design_takes_the_seasons_and_the_rent_that_audit_takes(season):
    best = exactski.design(B=1.1, rent=0.1, season=season)
    report = exactski.audit(B=1.1, rent=0.1, season=season, policy=best.policy)
    assert best.B == 11 and best.ratio == report.season_ratio == report.best_season_ratio
    assert exactski.frontier(B=8, rent=2, season=season) == exactski.frontier(B=4, season=best.season)


def test_rent_on_the_command_line(cli):
    for command in ("design", "frontier"):
        assert cli(f"{command} -B 8 --rent 2 --season 6") == cli(f"{command} -B 4 --season 6")
        assert "rent must be greater than 0" in cli(f"{command} -B 8 --rent 0").err


@pytest.mark.parametrize("T", [None, "inf", math.inf, np.inf, sympy.oo, "∞", "Infinity"])
def test_no_horizon_is_spelled_the_same_everywhere(T):
    value = Fraction(4, 3)
    for result in (exactski.solve(T, 2), exactski.design(T=T, B=2)):
        assert (result.T, result.ratio) == (math.inf, value)
    assert exactski.frontier(T=T, B=2).T == math.inf
    assert exactski.audit(T=T, B=2, policy=exactski.policy(T, 2, "worst-case")).ratio == value
    assert exactski.worst(T, 2).ratio == exactski.cost(T, 2, weather="111").ratio == value
    assert exactski.best_response(T, 2, {"1": 1}).ratio == 1
    assert exactski.payoff(T, 2, 1, "inf") == Fraction(3, 2)
    assert exactski.tree(T, 2).at("1").stop == Fraction(1, 3)
    assert exactski.table("ratio", [T], 2).rows == ((value,),)
    assert '"T": "inf"' in exactski.export("policy", T, 2)
    with pytest.raises(exactski.InputError, match="needs a last day"):
        exactski.prior(T, 2)
