from fractions import Fraction

import definitions
import pytest
import sympy

import exactski

# Bounds on the prior-independent ratio at T = 9, from an independent solver.
PRIOR = {"2": "1.167176205", "9/2": "1.170025632", "7": "1.142857143"}


def test_a_cell_is_empty_where_its_formula_does_not_apply():
    table = exactski.table("ratio-short", "3..4", ["5/2", 4])
    assert table.rows == ((definitions.lp_value(3, Fraction(5, 2)), None), (Fraction(100, 73), None))
    assert table.render("csv") == "T,B=5/2,B=4\n3,20/17,\n4,100/73,\n"


def test_rounded_cells_have_equal_places_and_the_table_says_so():
    table = exactski.table("ratio", "2..3", ["1", "3/2"])
    assert table.render("csv", digits=4) == "T,B=1,B=3/2 (rounded)\n2,1.000,1.200\n3,1.000,1.286\n"
    assert "Rounded to 3 decimal places" in table.render("booktabs", digits=4)
    assert r"$B = 1$ & $B = 3/2$" in table.render("booktabs", digits=4)
    assert "ounded" not in exactski.table("ratio", 2, "3/2").render("booktabs", digits=4)


def test_the_prior_independent_ratio_shows_certified_digits_only():
    table = exactski.table("prior-ratio", 9, list(PRIOR))
    assert table.render("csv").splitlines()[1] == "9,1.16718,1.17003,1.14286"
    cells = table.render("csv", digits=30).splitlines()[1].split(",")[1:]
    places = len(cells[0]) - 2
    assert 6 <= places < 12
    for cell, lower, upper, known in zip(cells, table.rows[0], table.upper[0], PRIOR.values(), strict=True):
        assert round(lower, places) == round(upper, places) == Fraction(cell)
        assert abs(lower - Fraction(known)) < 2e-9


def test_any_policys_ratio():
    B, goods = sympy.symbols("B goods")
    break_even = sympy.Piecewise((1, goods >= B), (0, True))
    assert exactski.table("ratio", [2, 9, "inf"], 3, policy=break_even).rows == ((1,), *[(Fraction(5, 3),)] * 2)
    policy = exactski.policy(5, 3, "prior-independent")
    worst = max(definitions.ratio(policy, 3, weather) for weather in definitions.sequences(5))
    assert exactski.table("ratio", 5, 3, policy="prior-independent").rows == ((worst,),)


@pytest.mark.parametrize(
    "line", ["eta -T 5 -B 3", "eta -T 5 -B 3 -k 1 --policy subgame", "prior-ratio -T inf -B 3", "ratio -T 5 -B 3 -k 1"]
)
def test_bad_tables_are_refused(cli, line):
    assert cli(f"table {line}").status == 2
