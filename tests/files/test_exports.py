"""Exports are loaded in the real tools. Gambit's and QSopt_ex's turn comes in tests/peers."""

import re
import shutil
import subprocess
from fractions import Fraction

import definitions
import highspy
import pytest
import z3

import exactski
from exactski.testing import EDGE_CASES

SMALL = [case for case in EDGE_CASES if case.T <= 7]


@pytest.mark.parametrize(("T", "B"), EDGE_CASES)
def test_highs_solves_the_lp_to_the_games_value(T, B, tmp_path):
    exactski.export("lp", T, B, output=tmp_path / "game.lp")
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    assert solver.readModel(str(tmp_path / "game.lp")) == solver.run() == highspy.HighsStatus.kOk
    assert solver.getObjectiveValue() == pytest.approx(exactski.solve(T, B).ratio, abs=1e-8)


@pytest.mark.parametrize("digits", [*range(10, 17), 200])
def test_an_lp_with_a_long_price_loads_or_is_refused(digits, tmp_path):
    B = "3." + ("14159265358979" * 15)[:digits]
    if digits > 13:
        with pytest.raises(exactski.InputError, match="1e15"):
            exactski.export("lp", 10, B)
        return
    lines = exactski.export("lp", 10, B, output=tmp_path / "game.lp").splitlines()
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    assert solver.readModel(str(tmp_path / "game.lp")) == highspy.HighsStatus.kOk
    assert max(map(len, lines)) < 560


def decide(text):
    solver = z3.Solver()
    solver.from_string(text)
    return solver.check()


@pytest.mark.parametrize(("T", "B"), SMALL)
@pytest.mark.parametrize("policy", ["worst-case", "resolving"])
def test_z3_confirms_the_smt_claim_and_no_other_value(T, B, policy):
    text = exactski.export("smt", T, B, policy)
    assert decide(text) == z3.unsat
    for nudge in ("0.000001", "(- 0.000001)"):
        assert decide(re.sub(r"(v \(\) Real) (.*)\)", rf"\1 (+ \2 {nudge}))", text)) == z3.sat


def test_z3_rejects_a_policy_that_is_not_optimal():
    assert decide(exactski.export("smt", 5, "5/2", "prior-independent")) == z3.sat


def test_golden_vectors_follow_the_definitions(cli):
    cases = cli("export vectors -T 1..4 -B 1/2..3:1/2").json["cases"]
    assert len(cases) == 24 and len(cli("export vectors").json["cases"]) == len(EDGE_CASES)
    for case in cases:
        T, B = case["T"], Fraction(case["B"])
        assert Fraction(case["ratio"]) == definitions.lp_value(T, B)
        for row in case["costs"]:
            chances = exactski.policy(T, B, row["policy"]).chances(row["weather"])
            assert Fraction(row["cost"]) == definitions.play(B, row["weather"], chances)[1]


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_the_tree():
    source = exactski.tree(4, "5/2", reading="conditional").render("dot")
    drawn = subprocess.run(["dot", "-Tplain"], input=source, capture_output=True, text=True, check=True).stdout
    assert (drawn.count("\nnode "), drawn.count("\nedge ")) == (31, 30)
