"""Needs the `peers` extra and Debian's qsopt-ex. Run with: pytest tests/peers"""

import re
import subprocess
from fractions import Fraction

import pygambit
import pytest

import exactski
from exactski.testing import EDGE_CASES


def adversarys_payoff(game):
    return Fraction(str(pygambit.nash.lp_solve(game, rational=True).equilibrium.payoffs["Adversary"]))


@pytest.mark.parametrize(("T", "B"), EDGE_CASES)
def test_gambit_solves_the_reduced_game(T, B, tmp_path):
    exactski.export("nfg", T, B, output=tmp_path / "game.nfg")
    assert adversarys_payoff(pygambit.read_nfg(str(tmp_path / "game.nfg"))) == exactski.solve(T, B).ratio


# At T = B = 1 every move ties, and pygambit 17.0.0b2's sequence-form LP returns a profile of zeros.
@pytest.mark.parametrize(("T", "B"), [case for case in EDGE_CASES if case.T <= 4 and case != (1, 1)])
def test_gambit_solves_the_full_game(T, B, tmp_path):
    exactski.export("efg", T, B, output=tmp_path / "game.efg")
    assert adversarys_payoff(pygambit.read_efg(str(tmp_path / "game.efg"))) == exactski.solve(T, B).ratio


@pytest.mark.parametrize(("T", "B"), [*EDGE_CASES, (60, "71/3")])
def test_qsopt_ex_solves_the_lp_exactly(T, B, tmp_path):
    exactski.export("lp", T, B, output=tmp_path / "game.lp")
    subprocess.run(["esolver", "-L", "-O", "solution", "game.lp"], cwd=tmp_path, capture_output=True, check=True)
    assert Fraction(re.search(r"Value = (\S+)", (tmp_path / "solution").read_text())[1]) == exactski.solve(T, B).ratio
