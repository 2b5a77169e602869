import re
import subprocess
import sys
from contextvars import ContextVar
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

import exactski
from exactski.cli.main import NAMES, run
from exactski.support import progress

EXACTSKI = [sys.executable, "-m", "exactski"]


@pytest.mark.parametrize("command", NAMES)
def test_each_help_has_an_example_that_works(cli, capsys, command):
    cli("export policy -B 10 -o rule.csv")
    cli("solve -T 5 -B 3 --certificate certificate.json")
    Path("rents.csv").write_text("paid,rent,eta\n0,5,0\n5,5,1\n")
    Path("predictions.csv").write_text("prediction,day,probability\n3,10,1\n20,5,1\n", encoding="utf-8")
    with pytest.raises(SystemExit):
        run([command, "--help"])
    example = capsys.readouterr().out.split("example:\n  exactski ")[1]
    assert example.startswith(command) and cli(example).status == 0


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("solve -T 5 -B 3", {"ratio": "27/19", "algorithm": {"0": "4/19", "1": "6/19", "5": "9/19"}}),
        ("solve -T inf -B 2", {"adversary": {"1": "1/3", "inf": "2/3"}, "eta": {"1": "1/3", "2": "1"}}),
        ("cost -T 5 -B 3 --policy subgame --weather 01111", {"cost": "27/7", "hindsight": "3", "ratio": "9/7"}),
        ("subgame -T 5 -B 3 --history 1", {"value": "3/2", "policy_ratio": "23/15"}),
        ("prior -T 3 -B 2", {"lower": "6/5", "upper": "6/5"}),
        ("worst -T 5 -B 3 --against subgame", {"ratio": "27/19", "against": "subgame"}),
    ],
)
def test_json_keys(cli, line, expected):
    assert cli(f"{line} --json").json.items() >= expected.items()


def test_a_misspelt_option_points_to_the_commands_own_help(cli):
    assert "`exactski design --help`" in cli("design -B 7 --robusness 2").err


def test_the_version(capsys):
    with pytest.raises(SystemExit):
        run(["--version"])
    assert capsys.readouterr().out == f"exactski {exactski.__version__}\n"


def test_prove_as_json(cli):
    (claim,) = cli("prove lemma-25 --json").json["claims"]
    assert (claim["id"], claim["verdict"]) == ("lemma-25", "refuted") and "T=4, B=5/2" in claim["scope"]


@pytest.mark.parametrize(
    "line",
    [
        "",
        "solve -T 5",
        *(f"solve -T 5 -B {B}" for B in ("nan", "0", "-1", "-1/2", "2,5", "1/0", "1e999999999", "inf", "2**9")),
        *(f"solve -T {T} -B 3" for T in ("0", "2.5", "1e999", "five")),
        "solve -T 1e17 -B 1e16",
        "solve -T 5 -B 3 --certificate missing/folder.json",
        "cost -T 5 -B 3 --weather 0111",
        "cost -T 3 -B 2 --weather yes",
        "cost -T 3 -B 2 --weather 111 --policy best",
        "worst -T 40 -B 9 --policy resolving",
        "worst -T 5000 -B 9 --policy subgame",
        "tree -T 60 -B 9",
        "subgame -T 3 -B 2 --history 1111",
        "subgame -T inf -B 2",
        "prior -T 1e6 -B 9",
        "prior -T 9 -B 3 --eps 0",
        "prior -T 9 -B 3 --delta 2",
        "prove lemma-99",
        "prove --max-T 99",
        "formula __import__('os')",
        "formula ratio -B T+1",
        "formula eta --policy resolving",
        "table ratio -T 1..1e9 -B 2",
        "plot 1 -o figure.bmp",
        "plot 4 -T 1e9 -o figure.csv",
        "export efg -T 30 -B 2",
        "export vectors -T 1..201 -B 2..40",
        "audit missing.csv -B 3",
        "verify .",
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_file(cli, line):
    ran = cli(line)
    assert (ran.status, ran.out, list(Path().iterdir())) == (2, "", [])
    assert re.fullmatch(r"exactski: .{15,}\n", ran.err)


def test_numeric_commands_load_neither_sympy_nor_numpy(tmp_path):
    lines = ["solve", "cost --weather 01111", "worst", "tree", "subgame --certificate c", "export policy -o p"]
    lines = [f"{line} -T 5 -B 3" for line in lines] + ["audit p -B 3", "verify c", "table ratio -T 5 -B 3"]
    code = f"""
import sys
import exactski
import exactski
from exactski.cli.main import NAMES, run
assert not any(run(line.split()) for line in {lines})
assert not {{"sympy", "numpy"}} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_closed_pipe_ends_quietly():
    with subprocess.Popen([*EXACTSKI, "tree", "-T12", "-B3"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as tree:
        tree.stdout.close()
        assert (tree.stderr.read(), tree.wait()) == (b"", 141)


def test_ctrl_c_ends_quietly():
    code = """
import os, signal, threading
import exactski
from exactski.cli.main import main
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
main(["prove", "--max-T", "20", "--jobs", "1"])
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"")


def test_long_work_shows_progress_on_a_terminal_only(monkeypatch, capsys):
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=count().__next__))
    for terminal in (False, True):
        monkeypatch.setattr(progress, "_ON_TERMINAL", terminal)
        assert list(progress.progress(range(5), "counting", 5)) == [0, 1, 2, 3, 4]
        assert ("counting" in capsys.readouterr().err) == terminal


@pytest.mark.parametrize(("steps", "notices"), [(20, 0), (600, 1)])
def test_work_that_is_heading_for_minutes_says_so_once(monkeypatch, capsys, steps, notices):
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=count().__next__))
    monkeypatch.setattr(progress, "_warned_until", ContextVar("fresh", default=0))
    assert sum(1 for _ in progress.progress(range(steps), "counting", steps)) == steps
    assert capsys.readouterr().err.count("(counting) may take 10 min") == notices
