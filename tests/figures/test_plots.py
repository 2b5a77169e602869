"""Each figure's data is compared with the definitions, or with values found by an independent solver."""

import csv
import math
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import definitions
import pytest
import sympy
from matplotlib.figure import Figure

import exactski

OPENINGS = {"png": b"\x89PNG", "pdf": b"%PDF", "svg": b"<?xml"}
B, day, goods = sympy.symbols("B day goods")
BREAK_EVEN = sympy.Piecewise((1, goods >= B), (0, True))


def break_even(T, B):
    return exactski.policy(T, B, by_count=lambda day, goods: goods >= B)


@pytest.mark.parametrize(
    ("figure", "suffix"),
    [*zip([1, 2, 3, 4, 5, "ratio", "heatmap", "frontier"], ["png", "pdf", "svg"] * 3, strict=False)],
)
def test_each_figure_is_written_with_its_data(cli, figure, suffix):
    assert cli(f"plot {figure} -T 6 -B 2 7/2 -o f.{suffix} f.csv").status == 0
    assert Path(f"f.{suffix}").read_bytes().startswith(OPENINGS[suffix])
    rows = [row for row in csv.DictReader(Path("f.csv").read_text().splitlines()) if row["x"] != "never"]
    panels = exactski.plot(figure, T=6, B=[2, "7/2"])
    assert [Fraction(row["y"]) for row in rows] == [y for p in panels for s in p.series.values() for y in s.values()]
    assert {row["y_is"] for row in rows} == ({"exact", "upper bound"} if figure == 2 else {"exact"})


@pytest.mark.parametrize("figure", [1, 3])
def test_the_comparison_is_each_policy_against_the_worst_prior(figure):
    price, names = Fraction(5, 2), ["worst-case", "subgame", "resolving", "prior-independent"]
    (panel,) = exactski.plot(figure, T=5, B=price, policy=[*names, break_even])
    prior = exactski.prior(5, price, delta="1e-30").prior
    policies = {name: exactski.policy(5, price, name) for name in names} | {"custom": break_even(5, price)}
    for name, policy in policies.items():
        expected = sum(weight * definitions.iid_ratio(policy, 5, price, p) for p, weight in prior.items())
        assert abs(panel.series[name][price] - expected) < 1e-6


def test_jumps_are_found_at_whole_prices_and_between_them():
    early = sympy.Piecewise((1, goods >= 3 * B / 7), (0, True))
    (panel,) = exactski.plot(1, B="4..7:1/8", policy={"ours": "worst-case", "early": early})
    ((before, after),) = (jump for jump in panel.jumps["ours"] if jump.after[0] == 5)
    assert (round(float(before[1]), 3), round(float(after[1]), 3)) == (1.485, 1.429)
    price = Fraction(14, 3)
    assert any(before[0] <= price < after[0] < price + 2e-3 for before, after in panel.jumps["early"])


def test_no_line_is_drawn_across_a_jump():
    line = exactski.figure(1, B="4..6:1/10", policy="worst-case").axes[0].lines[0]
    assert any(4.999 < x < 5 and math.isnan(y) for x, y in line.get_xydata())
    assert exactski.figure(1, B="4..6", policy="worst-case").axes[0].lines[0].get_linestyle() == "None"


def test_the_optimal_ratios():
    prior, worst = exactski.plot(2, T=[5, 9], B=[3, "9/2"])
    assert worst.series["T = 5"][3] == definitions.lp_value(5, 3)
    assert worst.series["T = 9"][Fraction(9, 2)] == Fraction(59049, 39841)
    assert prior.lower["T = 9"][Fraction(9, 2)] <= Fraction("1.170025632084")
    assert 0 <= prior.series["T = 9"][Fraction(9, 2)] - Fraction("1.170025631457") < 2e-9
    assert abs(prior.series["T = 5"][3] - Fraction("1.183591127")) < 2e-9


@pytest.mark.parametrize(("figure", "weather"), [(4, "1" * 11), (5, "000" + "1" * 8)])
def test_stopping_days_and_the_chance_of_never_buying(figure, weather):
    for price, panel in zip((3, 7), exactski.plot(figure, B=[3, 7]), strict=True):
        for name, series in panel.series.items():
            chances = exactski.policy(11, price, name).chances(weather)
            renting = [definitions.play(price, weather[:days], chances[:days])[0] for days in range(12)]
            assert [series.get(day, 0) for day in range(1, 12)] == [renting[n] - renting[n + 1] for n in range(11)]
            assert panel.never[name] == renting[-1]


def test_never_has_a_bar():
    axes = exactski.figure(4, B=7, policy="subgame").axes[0]
    assert (axes.get_xticklabels()[-1].get_text(), round(axes.patches[-1].get_height(), 2)) == ("never", 0.62)


def test_the_ratio_over_p():
    (panel,) = exactski.plot("ratio", T=5, B=3, policy=["subgame", BREAK_EVEN])
    for name, policy in {"subgame": exactski.policy(5, 3, "subgame"), "custom": break_even(5, 3)}.items():
        for p in (Fraction(1, 200), Fraction(1, 2), Fraction(1)):
            assert panel.series[name][p] == definitions.iid_ratio(policy, 5, 3, p)


def test_bounds_are_labelled_where_the_exact_cost_is_too_long(tmp_path):
    # It names the day, so it is costed as a general policy; its twin, which does not, has a short exact cost.
    general, twin = sympy.Piecewise((1 / (goods + 2), day > 0), (0, True)), 1 / (goods + 2)
    (panel,) = exactski.plot("ratio", tmp_path / "f.csv", T=90, B=20, policy={"general": general, "twin": twin})
    for p, exact in panel.series["twin"].items():
        assert exact - 1e-12 < panel.lower["general"][p] <= exact <= panel.series["general"][p] < exact + 1e-12
    rows = csv.DictReader((tmp_path / "f.csv").read_text().splitlines())
    assert {(row["series"], row["y_is"]) for row in rows} == {("general", "upper bound"), ("twin", "exact")}


def test_the_heat_map():
    (heat,) = exactski.plot("heatmap", T=5, B=3)
    # With four days left after one bad day, the chance on day 2 comes from the game with T = 4.
    assert heat.series["1"][2] == (definitions.lp_value(4, 3) - 1) / (3 - 1)
    assert heat.series["2"][2] == Fraction(2, 5)


@pytest.mark.parametrize("policy", [BREAK_EVEN, break_even])
def test_a_users_policy_with_no_horizon(policy):
    (bars,), (heat,) = (exactski.plot(name, T="inf", B=3, policy=policy) for name in (5, "heatmap"))
    assert (bars.series["custom"], bars.never) == ({1: 0, 2: 0, 3: 0, 4: 0, 5: 0, 6: 1}, {"custom": 0})
    assert [heat.series[str(goods)][4] for goods in range(1, 5)] == [0, 0, 1, 1]


def height(series, x):
    left, right = max(key for key in series if key <= x), min(key for key in series if key > x)
    return series[left] + (series[right] - series[left]) * (x - left) / (right - left)


def test_the_frontier_with_rules_marked():
    report = SimpleNamespace(consistency=Fraction(7, 5), robustness=Fraction(29, 10))
    (panel,) = exactski.plot("frontier", B=10, rules={"deterministic": report, "mine": (1.25, "5/2")})
    assert panel.marks == {"deterministic": (Fraction(29, 10), Fraction(7, 5)), "mine": (2.5, 1.25)}
    assert height(panel.series["best possible"], Fraction(29, 10)) == Fraction(381883, 328050)
    assert height(panel.series["best possible"], Fraction(100000, 40951)) == Fraction(50000, 40951)
    (one,) = exactski.plot("frontier", B=10, season=15)
    assert height(one.series["best possible"], 2) == Fraction(77147, 59049)


def test_a_frontier_with_too_many_corners_is_sampled_exactly():
    (panel,) = exactski.plot("frontier", B=300)
    points = list(panel.series["best possible"].items())
    assert points[0] == (1 / (1 - Fraction(299, 300) ** 300),) * 2
    assert points[-1][1] == 1
    assert exactski.figure("frontier", B=30).axes[0].get_xscale() == "log"


def test_a_figure_goes_on_a_users_axes_with_their_labels():
    own = Figure()
    both = own.subplots(1, 2)
    labels = {"subgame": "SG", "day": "$t$", "never": "$\\infty$"}
    assert exactski.figure(4, policy=["subgame", BREAK_EVEN], labels=labels, ax=both) is own
    assert [text.get_text() for text in both[1].get_legend().get_texts()] == ["SG", "custom"]
    assert (both[0].get_xlabel(), both[0].get_xticklabels()[-1].get_text()) == ("$t$", "$\\infty$")
    with pytest.raises(exactski.InputError, match="2 panels"):
        exactski.figure(4, ax=both[0])


@pytest.mark.parametrize(
    "line",
    [
        "2 --policy subgame",
        "1 -T inf",
        "4 --season 3",
        "frontier -T 5 --season 9",
        "frontier --rule mine 1 inf",
        "heatmap --policy resolving",
        r"4 --label day $\nonsense$",
    ],
)
def test_bad_figures_are_refused_and_leave_no_file(cli, line):
    assert (cli(f"plot {line} -o f.csv f.pdf").status, list(Path().iterdir())) == (2, [])


def test_a_long_figure_says_so_first(monkeypatch, capsys):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("exactski.figures.data.run_all", stop)
    with pytest.raises(KeyboardInterrupt):
        exactski.plot(2, T=2000)
    assert "may take" in capsys.readouterr().err


@pytest.mark.parametrize("figure", [4, "ratio"])
def test_a_label_may_start_with_an_underscore(figure):
    given = {"T": 3, "B": 2, "policy": {"_a": "subgame", "b": "subgame", "c": "worst-case"}, "labels": {"c": "_c"}}
    (legend,) = exactski.figure(figure, **given).legends
    assert [text.get_text() for text in legend.get_texts()] == ["_a", "b", "_c"]
    axes = Figure().subplots()
    axes.plot([0, 1], label="theirs")
    axes.plot([0, 1], label="_hidden")
    exactski.figure(figure, **given, ax=axes)
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["theirs", "_a", "b", "_c"]
