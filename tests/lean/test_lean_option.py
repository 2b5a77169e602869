"""What `--lean` writes, removes and reports. None of this needs Lean."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from running import last_theorem

import exactski
from exactski.prover import B, T, integer, runner
from exactski.prover.lean import theorems
from exactski.prover.lean.terms import NotExportable

TRUE = "proof.at_most('a square', 2 * B, B**2 + 1)"
FALSE = "proof.at_most('a square', 3 * B, B**2 + 1)"


def script(name, *lines):
    Path(name).parent.mkdir(exist_ok=True)
    body = "".join(f"    {line}\n" for line in lines)
    Path(name).write_text(f"from exactski.prover import B\n\ndef check(proof):\n{body}", encoding="utf-8")


def written():
    return sorted(file.name for file in Path("out").glob("*"))


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_claim_gets_a_file(cli, jobs):
    script("mine.py", TRUE)
    script("deep/my_other.py", TRUE)
    assert cli(f"prove mine.py deep/my_other.py --lean out --jobs {jobs}").status == 0
    assert written() == ["mine.lean", "my_other.lean"]
    assert last_theorem(Path("out/my_other.lean").read_text(encoding="utf-8"))[0] == "myOther"


def test_a_function_is_exported_under_its_name(tmp_path):
    def square(proof):
        proof.at_most("a square", 2 * B, B**2 + 1)

    assert exactski.prove(square, lean=tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["square.lean"]


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        (FALSE, "refuted"),
        ("proof.at_most('vacuous', B, 1, B < 0)", "failed"),
        ("proof.verify('small games', lambda T, B: True, 2)", "verified"),
        ("proof.uses('lemma-25')", "failed"),
    ],
)
def test_a_claim_that_is_not_proved_loses_its_file(cli, line, verdict):
    script("mine.py", TRUE)
    script("other.py", TRUE)
    assert cli("prove mine.py --lean out").status == 0
    script("mine.py", TRUE, line)
    ran = cli("prove mine.py other.py --lean out")
    assert (ran.status, written()) == (1, ["other.lean"])
    assert f"No Lean file for mine.py: its verdict is {verdict}" in ran.out


def test_what_cannot_be_exported_is_named_and_the_rest_is_written(cli, monkeypatch):
    def refusing(claim, *rest, export=theorems.lean_file):
        if claim == "mine":
            raise NotExportable("statement 1 (a square): too hard")
        return export(claim, *rest)

    script("mine.py", TRUE)
    script("other.py", TRUE)
    assert cli("prove mine.py --lean out").status == 0
    monkeypatch.setattr("exactski.prover.scripts.lean_file", refusing)
    ran = cli("prove mine.py other.py --lean out")
    assert (ran.status, written()) == (1, ["other.lean"])
    assert "No Lean file for mine.py: statement 1 (a square): too hard." in ran.out
    ran = cli("prove mine.py --lean out --json")
    assert (ran.status, ran.json["not_exported"]) == (1, {"mine.py": "statement 1 (a square): too hard"})
    assert ran.json["claims"][0]["verdict"] == "proved"


def test_the_whole_paper_skips_what_is_not_proved_and_a_named_claim_does_not(cli, monkeypatch):
    monkeypatch.setattr(runner, "CLAIMS", ("dominance", "lemma-14", "lemma-25"))
    ran = cli("prove --lean out --jobs 1")
    assert (ran.status, written()) == (0, ["dominance.lean"])
    assert "skipped: lemma-14, lemma-25." in ran.out
    assert [cli(f"prove {claim} --lean out").status for claim in ("lemma-14", "lemma-25")] == [1, 1]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("mine.py deep/mine.py --lean out", "two scripts have one name"),
        ("mine.py --lean mine.py", "cannot make the folder"),
        ("mine.py --lean out --latex missing/proof.tex", "cannot write"),
        ("mine.py --lean out --latex out/mine.lean", "two outputs"),
        ("--list --lean out", "--list runs nothing"),
    ],
)
def test_a_refused_run_writes_nothing(cli, line, said):
    script("mine.py", TRUE)
    script("deep/mine.py", TRUE)
    ran = cli(f"prove {line}")
    assert (ran.status, written()) == (2, []) and said in ran.err


def test_the_exporter_is_loaded_only_when_asked_for():
    code = "import sys, exactski; assert exactski.prove('dominance'); assert 'exactski.prover.lean' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_readme_shows_the_theorem_as_it_is_exported(cli):
    readme = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
    Path("mine.py").write_text(re.search(r'(?s)title="mine.py"\n(.*?)```', readme)[1], encoding="utf-8")
    assert cli("prove mine.py --lean out").status == 0
    text = Path("out/mine.lean").read_text(encoding="utf-8")
    *definitions, theorem = re.search(r"(?s)```lean\n(.*?)```", readme)[1].split("\n\n")
    assert theorem.split() == "theorem {} : {}".format(*last_theorem(text)).split()
    assert all(" ".join(each.split()) in " ".join(text.split()) for each in definitions)


@pytest.mark.parametrize("name", ["k_", "day_", "goods_", "T_", "B_"])
def test_a_symbol_never_takes_the_name_of_one_of_the_games(name, tmp_path):
    own = integer(name)

    def check(proof):
        proof.competitive(0, 1 + own, (B >= T) & (own >= 0))

    assert exactski.prove(check, lean=tmp_path)
    theorem = (tmp_path / "check.lean").read_text(encoding="utf-8").split("## The theorem")[1]
    assert f"({name[:-1]}' + 1) * hindsight B k" in theorem


def test_a_title_that_mentions_log_adds_no_assumption(tmp_path):
    def check(proof):
        proof.at_most("log of nothing", 0, B)
        proof.at_most("exp of nothing", 0, T)

    assert exactski.prove(check, lean=tmp_path)
    assert "variable [Exp R]" not in (tmp_path / "check.lean").read_text(encoding="utf-8")
