from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import exactski
from exactski import InputError
from exactski.files.season_argument import season_weights
from exactski.files.season_files import read_season


@pytest.mark.parametrize(
    "content",
    [
        "3\n30\n30\n30\n",
        "\ufeffSessions in March\nlength\r\n\r\n30\r\n3.0\r\n0\r\n# checked\r\n3e1\r\n30,\r\n",
        "Observed season\nlength\n3\n30\n30\n30\n",
        "length,count\n3,1\n30,3\n",
        "Length by count\nCount;Season length\n2;3\n;\n4;30\n2;30\n",
        "days\tprobability\n3\t0,25\n30\t75%\n",
        "length count\n3 1\n30 3\n",
        ",length\n0,3\n1,30\n2,30\n3,30\n",
        "user,days,spent\nann,3,7\nbo,30,8\ncy,30,9\ndi,30,1\n",
        "season,skier,days\n2020,Ann,3\n2020,Max,30\n2021,Ann,30\n2021,Max,30\n",
        "year,days,snow\n2020,3,average\n2021,30,good\n2022,30,\n2023,30,good\n",
        '"","length"\n"1",3\n"2",30\n"3",30\n"4",30\n',
        ",skier,days\n7,Ann,30\n2,Bo,30\n9,Cy,30\n4,Di,3\n",
        "#,length\n1,3\n# checked, twice\n2,30\n3,30\n4,30\n",
        "length,count\n3,1\n#4,9\n30,3\n",
        "Exported 2025-03-16\n3\n30\n30\n30\n",
        "season\n3\n30\n30\n30\n",
        "season,count\n3,1\n30,3\n",
        "days_skied\n03\n30\n30\n30\n",
        "length,probability\n3,25\n30,75\n",
        "length,weight\n3,.1\n30,.3\n",
        '{"0": 5, "3": 1, "30": 3}',
        "[3, 30, 30, 30]",
        '{"3": "1/4", "30": 0.75}',
        '[{"length": 3, "count": 1}, {"length": 30, "count": 3}]',
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    (tmp_path / "season").write_bytes(content.encode())
    assert read_season(tmp_path / "season").chances == {3: Fraction(1, 4), 30: Fraction(3, 4)}


@pytest.mark.parametrize("cell", ["2020-01-02", "2/1/2020", "2020/21", "09:30", "$30"])
def test_dates_and_money_are_no_counts(tmp_path, cell):
    (tmp_path / "season").write_text(f"length,other\n3,{cell}\n30,{cell}\n")
    assert read_season(tmp_path / "season").chances == {3: Fraction(1, 2), 30: Fraction(1, 2)}


@pytest.mark.parametrize("header", ["year,length", "season,length", "Season,Days", "ID,duration"])
def test_a_column_that_names_the_observations_is_no_count(tmp_path, header):
    (tmp_path / "season").write_text(f"{header}\n2021,3\n2022,30\n")
    assert read_season(tmp_path / "season").chances == {3: Fraction(1, 2), 30: Fraction(1, 2)}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no season"),
        ("length\n0\n", "no season"),
        ("3\n4.5\n", "line 2: length '4.5'"),
        ("3\n-4\n", "line 2"),
        ("3\nn/a\n4\n", "line 2"),
        ("NaN\n4\n", "line 1"),
        ("length\nabout 3\n4\n", "line 2"),
        ("#REF!\n4\n", "line 1"),
        ("1.000\n", "line 1"),
        ("3,1\n30,3\n", "no header names them"),
        ("length,n\n3,1\n30,3\n", "'n' may hold counts"),
        ("length,days\n3,1\n", "unclear which columns"),
        ("season,skier,days_skied\n2020,Ann,3\n2020,Bo,30\n", "'season', 'skier', 'days_skied'"),
        ("season,skier,days_skied\n7,Ann,3\n7,Bo,30\n", "may name the seasons"),
        ("season,count\n2020,3\n2022,30\n", "may name the seasons"),
        ("season,count\n1,3\n2,30\n", "may name the seasons"),
        ("season\n2020\n2021\n", "may name the seasons"),
        ("skier,days_skied\nAnn,3\nBo,30\n", "no column is headed length in 'skier,days_skied'"),
        ("year,days_skied\n2020,3\n", "no column is headed length in 'year,days_skied'"),
        ("count\n2\n1\n", "no column is headed length"),
        ("year,days\n2020,\n2021,\n", "line 2: length ''"),
        ("year,days\n2020,3\n2021,9\nTotal,12\n", "line 4 has 'Total' in column 'year'"),
        ("year,days\n2020,3\n2021,5\nAverage,4\n", "line 4 has 'Average'"),
        ("year,days\n2020,3\n2021,5\nMoyenne,4\n", "line 4"),
        ("skier,days\nAnn,3\nBo,9\nGrand total:,12\n", "line 4"),
        ("skier,days\nAnn,3\nBo,9\n,12\n", "line 4"),
        ("days,note\n3,\n9,\n12,sum\n", "line 4"),
        (",days\ncount,2\nmean,6\n", "line 2"),
        ('[{"year": 2020, "days": 3}, {"year": "Total", "days": 3}]', "row 2"),
        ("length,share\n3,.9\n30,.1\n", "'share' may hold counts of the lengths in column 'length'"),
        ("length,share\n3,90 %\n30,10 %\n", "'share' may hold counts"),
        ("length,n\n3,9\n4,\n30,1\n", "'n' may hold counts"),
        ("length,seen\n3,9 times\n30,once\n", "'seen' may hold counts"),
        ("resort,length,n\nA,3,9\nA,30,1\nB,3,2\n", "'n' may hold counts"),
        ("length,,note\n3,9,a\n30,1,b\n", "'no. 2' may hold counts"),
        ('[{"length": 3}, {"length": 30, "count": 9}]', "row 1 has no count"),
        ("id,length\n#1,3\n#2,30\n3,4\n", "line 2 may be a comment, or a row"),
        (",length\n3,2\n30,1\n", "first column has no name"),
        (",length\n1,50\n2,30\n3,10\n", "first column has no name"),
        (",length\n3,1\n30,2\n", "first column has no name"),
        ('{"0":3,"1":30,"2":30}', "row numbers"),
        ('{"0":3.0,"2":30.0}', "row numbers"),
        ('{"2020": 3, "2021": 30}', "years"),
        ("3,1\nlength,count\n30,3\n", "line 1 holds numbers above the header"),
        ("length,probability\n3,0.25\n30,1\n", "sum to 1.25"),
        ("length,count\n3,90%\n30,10\n", "sum to 10.9"),
        ("101\n011\n", "weather"),
        ("length\n12/1\n", "line 2"),
        ("about 3\n4\n", "'about 3' may be a title or a length"),
        ("year,skier,days\n2020,Ann,3\n2020,Bo,4\n2020,Total,7\n", "line 4 has 'Total' in column 'skier'"),
        ("None\n4\n", "line 1"),
        ("length,count\n3,-1\n", "0 or more"),
        ("length,count\n3,\n", "no count"),
        ('length,count\n3,"1,200"\n4,7\n', "thousands"),
        ("length;count\n3;1.200\n4;7\n", "thousands"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_refused(tmp_path, content, message):
    (tmp_path / "season").write_text(content)
    with pytest.raises(InputError, match=message):
        read_season(tmp_path / "season")


@pytest.mark.parametrize(
    ("season", "message"),
    [
        (np.array([3, 30], "timedelta64[D]").astype("timedelta64[ns]"), "span of time"),
        ({np.timedelta64(3, "ns"): 1}, "span of time"),
        (["101", "011"], "weather"),
        (["101", "110"], "weather"),
        ({"011": 1}, "weather"),
        ("0110", "weather"),
        ({0: 3, 1: 30, 2: 30}, "row numbers"),
        (b"30", "rational number"),
    ],
)
def test_an_argument_with_two_readings_is_refused(season, message):
    with pytest.raises(InputError, match=message):
        exactski.design(B=10, season=season)
    with pytest.raises(InputError, match=message):
        exactski.audit(B=10, buy_day=10, first_day=1, season=season)


@pytest.mark.parametrize(
    ("season", "lengths"),
    [("10", [10]), (["10", "30"], [10, 30]), ({"10": 1}, [10]), (Counter([0, 1, 2]), [1, 2]), (np.array([3]), [3])],
)
def test_an_argument_with_one_reading_is_read(season, lengths):
    assert list(exactski.design(B=10, season=season).season) == lengths


@pytest.mark.parametrize(
    ("content", "summary"),
    [
        ("3\n", "the only column: 1 season, shortest 3, longest 3"),
        ("Trips\nnights\n3\n30\n", "column 'nights': 2 seasons, shortest 3, longest 30"),
        ("[0, 3, 3]", "the list: 2 seasons, shortest 3, longest 3; those of 0 days are left out"),
        ("days,count\n3,4\n30,1\n", "column 'days', weighted by column 'count': 5 seasons, shortest 3, longest 30"),
        ('{"3": 0.5, "30": 0.5}', "the keys, weighted by the values: 2 lengths, shortest 3, longest 30"),
    ],
)
def test_the_summary_says_what_was_read(tmp_path, content, summary):
    (tmp_path / "season").write_text(content)
    assert read_season(tmp_path / "season").summary == summary


@pytest.mark.parametrize("content", ["inf\n3\n", "length,count\n3,1\nInfinity,1\n", "[3, Infinity]"])
def test_inf_is_the_length_that_stands_for_an_endless_season(tmp_path, content):
    (tmp_path / "season").write_text(content)
    assert read_season(tmp_path / "season").summary.endswith("2 seasons, shortest 3, longest inf")
    assert season_weights(tmp_path / "season", endless=99) == {3: Fraction(1, 2), 99: Fraction(1, 2)}
    assert season_weights([3, np.inf, "inf", 99], endless=99) == {3: 1, 99: 3}


@pytest.mark.parametrize("command", ["design", "frontier", "audit rule.csv --at-most 2"])
def test_every_command_prints_what_it_read(cli, command):
    Path("rule.csv").write_text("day,probability\n10,1\n")
    Path("seen.csv").write_text("year,days\n2020,3\n2021,30\n2022,8\n")
    summary = "column 'days': 3 seasons, shortest 3, longest 30"
    assert cli(f"{command} -B 10 --season seen.csv").out.splitlines()[0] == f"Season read from {summary}."
    assert cli(f"{command} -B 10 --season seen.csv --json").json["season_read"] == summary


def test_a_season_that_was_read_is_still_guarded_as_an_input(cli):
    Path("seen.json").write_text("[3, 30]")
    assert cli("design -B 10 --season seen.json --certificate seen.json").status == 2
    assert Path("seen.json").read_text() == "[3, 30]"


@pytest.mark.parametrize("T", ["inf", 40])
def test_a_season_may_never_end(T):
    season = [3, np.inf]
    assert exactski.design(B=10, T=T, season=season).ratio == Fraction(3 + 13, 3 + 10)
    report = exactski.audit(B=10, T=T, buy_day=10, first_day=1, season=season)
    assert (report.season_ratio, report.best_season_ratio) == (Fraction(3 + 19, 13), Fraction(16, 13))
    may_not_buy = exactski.audit(B=10, T=T, probabilities={1: "1/2", "never": "1/2"}, first_day=1, season=season)
    assert may_not_buy.season_ratio == (np.inf if T == "inf" else Fraction(10 + 10 + 3 + 40, 2 * 13))


def test_an_endless_season_is_unbounded_or_unknown_for_a_rule_that_may_not_buy():
    assert exactski.audit(B=10, buy_time={0: 0.5, np.inf: 0.5}, season=np.inf).season_ratio == np.inf
    with pytest.raises(InputError, match="endless season is unknown"):
        exactski.audit(B=10, hazard=lambda day: 0.1, first_day=1, season=np.inf)
