import csv
from fractions import Fraction
from pathlib import Path

import definitions
import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactski
from exactski.testing.strategies import instances, policies

COIN = "day,probability\n8,0.5\n10,0.5\n"


@pytest.mark.parametrize(
    "content",
    [
        COIN,
        "Probability per day\n" + COIN,
        "\ufeffDay;Probability\r\n8;0,5\r\n10;0,5\r\n;\r\n",
        "sep=;\nMy rule;\n\n DAY ; PROBABILITY ;note\n10;1/2;last\n\n8,00;50%;first\nNever;0;\n",
        'probability\tday\r"5E-01"\t"8"\r.5\t10',
        ",day,probability\n0,8,0.5\n1,10,0.5\n",
        "# day,probability\n8.000000e+00,5.000000e-01\n# as numpy writes it\n1.000000e+01,5.000000e-01\n",
        "day eta\n8 0.5\n10 1\n",
        "Probability per day\n\nday probability\n8 0.5\n10 0.5\n",
        "Day, probability, and notes\nday;probability\n8;0,5\n10;0,5\n",
        '{"probability": {"8": 0.5, "10": "1/2"}}',
        '{"eta": [0, 0, 0, 0, 0, 0, 0, 0.5, 0, 1]}',
        '[{"Day": 8, "Probability": 0.5}, {"day": 10, "probability": 0.5}]',
    ],
)
def test_files_as_people_save_them(cli, content):
    Path("rule").write_bytes(content.encode())
    ran = cli("audit rule -B 10 --json")
    assert (ran.status, ran.json["ratio"], ran.json["optimal"], ran.json["witness"]) == (1, "9/5", False, 10)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no header"),
        (b"8,0.5\n10,0.5\n", "no header"),
        (b"day,probability\n", "no rows"),
        (b"day,probability\n8,0,5\n10,0,5\n", "line 2 has more cells"),
        (b"day,eta\n#REF!,0.5\n10,1\n", "line 2: day '#REF!'"),
        (b"day,probability\n1.000,1\n", "whole number"),
        (b"day,probability\n0,1\n", "counted from 1"),
        (b"day,probability\n8,0.5\n8,0.5\n", "repeats day 8"),
        (b"day,probability\n8,0.5\n10,\n", "line 3 has no chance"),
        (b"day,probability\n8,=1/2\n", "not a finite number"),
        (b"day,probability\n8,1e999999999\n", "limit"),
        (b"day,probability\n8,0.5\n10,0.4\n", "sum to 0.9"),
        (b"day,probability,eta\n8,1,1\n", "more than one column"),
        (b"day,good_days,probability\n8,2,1\n", "day, good_days, probability"),
        (b'[{"day": 8, "eta": 0.5}, {"day": 10, "good_days": 2, "eta": 1}]', "the JSON must look like"),
        (b"8,0.5\nday,eta\n10,1\n", "line 1 holds numbers above the header"),
        (b"id,day,eta\n#1,8,0.5\n2,10,1\n", "line 2 may be a comment"),
        (b"day,eta\n8/1,1\n", "whole number"),
        (b"day,good_days,eta\n2,1,1\n", "give T"),
        (COIN.encode("utf-16"), "UTF-8"),
        (b'{"probability": {"8": NaN}}', "not a finite number"),
        (b'{"probability": {"8": 1', "not valid JSON"),
        pytest.param(b"[" * 100_000, "not valid JSON", id="deep"),
        (b'{"format": "exactski-policy/2", "rows": []}', "exactski-policy/1"),
    ],
)
def test_bad_files_get_one_line(cli, content, message):
    Path("rule").write_bytes(content)
    ran = cli("audit rule -B 10")
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert message in ran.err


@pytest.mark.parametrize(
    ("game", "policy", "suffix", "objective"),
    [
        ("-B 9/2", "worst-case", "csv", "worst-case"),
        ("-B 1", "worst-case", "csv", "worst-case"),
        ("-T 6 -B 4", "worst-case", "csv", "worst-case"),
        ("-T 3 -B 7", "subgame", "json", "worst-case"),
        ("-T 6 -B 5/2", "subgame", "csv", "reordered"),
        ("-T 6 -B 5/2", "resolving", "json", "committed"),
        ("-T 9 -B 9/2", "prior-independent", "csv", "prior-independent"),
    ],
)
def test_our_policies_pass_when_read_back(cli, game, policy, suffix, objective):
    assert cli(f"export policy {game} --policy {policy} -o rule.{suffix}").status == 0
    ran = cli(f"audit rule.{suffix} {game} --objective {objective}")
    assert (ran.status, ran.out.split()[:2]) == (0, ["verdict", "optimal" + "," * (policy != "prior-independent")])


@given(instances(max_T=5), st.data())
def test_any_policy_has_the_same_report_from_its_file(tmp_path_factory, instance, data):
    file, policy = tmp_path_factory.getbasetemp() / "rule.json", data.draw(policies(*instance))
    exactski.export("policy", *instance, policy, output=file)
    read, direct = exactski.audit(file, B=instance.B), exactski.audit(T=instance.T, B=instance.B, policy=policy)
    assert (read.ratio, read.witness, read.optimal) == (direct.ratio, direct.witness, direct.optimal)


@pytest.mark.parametrize(
    "file", sorted(Path(__file__).parent.parent.glob("fixtures/policy-*")), ids=lambda file: file.name
)
def test_stored_policy_files_still_open(file):
    assert exactski.audit(file, T=5, B="5/2").ratio == definitions.lp_value(5, Fraction(5, 2))


@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_our_export_is_read_however_long_its_chances(tmp_path, suffix):
    B, limit = "5." + "3" * 23_000, csv.field_size_limit()
    exactski.export("policy", B=B, output=tmp_path / f"rule.{suffix}")
    assert exactski.audit(tmp_path / f"rule.{suffix}", B=B).gap == 0
    assert csv.field_size_limit() == limit
