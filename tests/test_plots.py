import csv
from fractions import Fraction
from pathlib import Path

import definitions
import pytest

import exactski

OPENINGS = {"png": b"\x89PNG", "pdf": b"%PDF", "svg": b"<?xml"}


@pytest.mark.parametrize(
    ("figure", "suffix"),
    [("1", "png"), ("2", "pdf"), ("3", "svg"), ("4", "png"), ("5", "pdf"), ("ratio", "svg"), ("heatmap", "png")],
)
def test_each_figure_is_drawn_with_its_data(cli, figure, suffix):
    assert cli(f"plot {figure} -T 6 -B 2 7/2 -o f.{suffix} f.csv").status == 0
    assert Path(f"f.{suffix}").read_bytes().startswith(OPENINGS[suffix])
    rows = list(csv.DictReader(Path("f.csv").read_text().splitlines()))
    panels = exactski.plot(figure, T=6, B=[2, "7/2"])
    assert [Fraction(row["y"]) for row in rows] == [y for p in panels for s in p.series.values() for y in s.values()]


def test_the_comparison_is_each_policy_against_the_worst_prior():
    B, names = Fraction(5, 2), ["worst-case", "subgame", "resolving", "prior-independent"]
    (panel,), prior = exactski.plot(1, T=5, B=B, policy=names), exactski.prior(5, B, delta="1e-30").prior
    for name in names:
        policy = exactski.policy(5, B, name)
        expected = sum(weight * definitions.iid_ratio(policy, 5, B, p) for p, weight in prior.items())
        assert abs(panel.series[name][B] - expected) < 1e-6


def test_stopping_days_and_heat_map_show_the_policy():
    (bars,), (heat,) = exactski.plot(4, T=5, B=3, policy="subgame"), exactski.plot("heatmap", T=5, B=3)
    assert bars.series["subgame"] == {1: Fraction(4, 19), 2: Fraction(6, 19)}
    assert heat.series["2"][2] == Fraction(2, 5)
