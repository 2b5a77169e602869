"""Running a user's script: its verdict, scope and status, and the files that let others re-check it."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest
import user_script
from recheck import by_cvc5, by_z3

import exactski
from exactski.prover import B, Failure, Proof, k, scripts
from exactski.prover.catalogue import script

HEAD = "from sympy import Eq; import exactski\nfrom exactski.prover import B, T, Failure, k\n\ndef check(proof):\n"
TAIL = '\nif __name__ == "__main__":\n    exactski.run_script(__file__)\n'


def write(*lines, name="mine.py"):
    Path(name).write_text(HEAD + "".join(f"    {line}\n" for line in lines) + TAIL, encoding="utf-8")


@pytest.mark.parametrize(
    ("lines", "status", "verdict", "scope"),
    [
        (["proof.equal('every T, every real B', 1, 1)", "return 'proved for all'"], 0, "proved", "no symbols"),
        (["proof.at_most('a', B, B**2, B >= 1)"], 0, "proved", "every real B ≥ 1"),
        (
            ["proof.at_most('a', 1, B, B > 2)", "proof.below('b', 1, T, (B > 2) & (T > B))"],
            0,
            "proved",
            "every real B > 2; every T, every real B > 2, with T > B",
        ),
        (
            ["for n in range(4): proof.below('a', n, B, (B > n) & (T > B))"],
            0,
            "proved",
            "4 scopes, given with the statements",
        ),
        (
            ["for n in range(1, 5): proof.at_most('a', T, 4, Eq(T, n))"],
            0,
            "proved",
            "4 scopes, given with the statements",
        ),
        (["for n in (1, 2): proof.at_most('a', T, 4, Eq(T, n))"], 0, "proved", "T = 1; T = 2"),
        (
            ["for n in range(4): proof.at_most('a', T, 9, (k >= T) & (k <= n + 1))"],
            0,
            "proved",
            "4 scopes, given with the statements",
        ),
        (
            ["for n in range(4): proof.at_most('a', 0, k * T, k >= n * T)"],
            0,
            "proved",
            "4 scopes, given with the statements",
        ),
        (
            ["for n in range(4): proof.at_most('a', k, T, (k <= T) & (k >= -n))"],
            0,
            "proved",
            "every T, where stated",
        ),
        (
            ["proof.uses('theorem-10')", "proof.at_most('a', 0, B)"],
            1,
            "failed",
            "every real B > 0; rests on theorem-10, proved for every T, every real B > 1, where stated",
        ),
        (["proof.uses('theorem-10')", "proof.at_most('a', 0, B, B >= 2)"], 0, "proved", "every real B ≥ 2"),
        (["proof.at_most('a', B, B**2)"], 1, "refuted", "every real B > 0"),
        (["proof.at_most('a', k**3, 3**k, k >= 3)"], 1, "failed", "every whole k ≥ 3"),
        (["try: proof.equal('a', 1, 2)", "except Failure: proof.equal('b', 1, 1)"], 1, "refuted", "no symbols"),
        (["proof.equal('a', B, B)", "proof.verify('b', lambda T, B: True, 2)"], 0, "verified", "T ≤ 2, grid of B"),
        (["proof.equal('a', B, B)", "proof.cross_check('b', lambda T, B: B < 3, 2)"], 1, "refuted", "T=2, B=3"),
        (["proof.refute('a', lambda T, B: B < 3, 2)"], 1, "refuted", "T=2, B=3"),
        (["proof.refute('a', lambda T, B: True, [(2, 1)])"], 1, "failed", "T=2, B=1"),
        (
            ["proof.uses('lemma-14')", "proof.equal('a', 1, 1)"],
            0,
            "verified",
            "no symbols; rests on lemma-14, verified for T ≤ 6, grid of B",
        ),
        (
            ["proof.uses('lemma-25')", "proof.equal('a', 1, 1)"],
            1,
            "failed",
            "no symbols; rests on lemma-25, refuted for T=4, B=5/2",
        ),
    ],
)
def test_the_verdict_and_scope_are_computed(cli, lines, status, verdict, scope):
    write(*lines)
    ran = cli("prove mine.py --json")
    (claim,) = ran.json["claims"]
    assert (ran.status, claim["verdict"], claim["scope"]) == (status, verdict, scope)
    assert ran.json["version"] == exactski.__version__


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("pass", "mine.py states nothing"),
        ("proof.cross_check('a', lambda T, B: True, 2)", "mine.py states nothing"),
        ("proof.equal('a', 1, nothing)", "mine.py, line 5: NameError"),
        ("proof.equal('a', 1, 1); raise SystemExit(0)", "mine.py, line 5: SystemExit"),
        ("proof.equal('a', 0.1 * B, 1)", "mine.py, line 5: 0.1 is a float"),
        ("proof.verify('a', lambda T, B: None, 2)", "must return True or False"),
        ("proof.verify('a', lambda T, B: True, [])", "no game to try"),
        ("proof.equal('a', 1, 1); yield", "mine.py states nothing"),
        ("proof.at_most('a', 1, B, B > 1 and T > 2)", "write (B > 1) & (T > 2)"),
        ("proof.attach(5)", "certificate"),
        ("def (", "SyntaxError"),
    ],
)
def test_a_script_that_cannot_run_is_bad_input(cli, line, message):
    write(line)
    ran = cli("prove mine.py")
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert message in ran.err


@pytest.mark.parametrize("name", ["missing.py", "lemma-99"])
def test_an_unknown_claim_is_bad_input(cli, name):
    assert cli(f"prove {name}").status == 2


def test_the_file_given_is_the_file_run(tmp_path):
    source = script("dominance").read_text(encoding="utf-8")
    (tmp_path / "dominance.py").write_text(source.replace('F^k", cell,', 'F^k", cell + 100,'), encoding="utf-8")
    done = subprocess.run([sys.executable, "dominance.py"], capture_output=True, encoding="utf-8", cwd=tmp_path)
    assert done.returncode == 1
    assert "Refuted. At T=1, B=1, k=1, l=0" in done.stdout


def test_a_script_imports_the_modules_beside_it(tmp_path):
    (tmp_path / "beside_it.py").write_text("ONE = 1")
    (tmp_path / "mine.py").write_text("from beside_it import ONE\ndef check(proof): proof.equal('a', ONE, 1)")
    assert exactski.prove(tmp_path / "mine.py")


def test_a_failed_assertion_shows_the_counterexample():
    report = exactski.prove(lambda proof: proof.at_most("a", B, B**2))
    assert not report
    assert "At B=1/2, the sides of B ≤ B^2 are 1/2 and 1/4." in repr(report)
    assert b"refuted  every real B > 0" in str(report).encode("ascii")
    assert b"B >= 1" in str(exactski.prove(lambda proof: proof.at_most("a", B, B**2, B >= 1))).encode("ascii")
    assert pickle.loads(pickle.dumps(report)) == report
    with pytest.raises(Failure, match="At B=1/2") as caught:
        Proof().at_most("a", B, B**2)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.statement, str(copy)) == (caught.value.statement, str(caught.value))


def test_each_claim_runs_once(monkeypatch):
    ran, run = [], scripts.run
    monkeypatch.setattr("exactski.prover.runner.run", lambda source, *rest: ran.append(source) or run(source, *rest))
    assert [claim.id for claim in exactski.prove(["property-4", "theorem-10-range"], max_T=2).claims] == ran[:2]
    assert sorted(ran) == ["property-4", "theorem-10", "theorem-10-range"]


@pytest.mark.parametrize("name", ["break_even", "bounds_on_the_value", "algebra", "predictions", "mixes", "sums"])
def test_both_solvers_answer_unsat(name, tmp_path):
    assert exactski.prove(getattr(user_script, name), smtlib=tmp_path)
    texts = [file.read_text(encoding="utf-8") for file in (tmp_path / name).glob("*.smt2")]
    assert {solve(text) for text in texts for solve in (by_z3, by_cvc5)} == {"unsat"}


def test_the_files_would_show_a_gap_or_a_false_step(tmp_path):
    def check(proof):
        proof.at_most("a", k, k**2)

    exactski.prove(check, smtlib=tmp_path)
    main, lemma = ((tmp_path / f"check/1-1-{part}.smt2").read_text(encoding="utf-8") for part in ("main", "lemma-1"))
    assert by_z3("\n".join(main.splitlines()[:-2])) == "sat"
    assert by_z3(lemma.replace("(assert (>=", "(assert (<")) == "sat"


def test_a_trusted_step_is_marked_and_passed_on(cli, monkeypatch):
    write("proof.equal('a', B, B)", "proof.trust('the rest')")
    write("proof.equal('a', B, B)", "proof.uses('dominance')", name="user.py")
    write("proof.equal('a', B, B)", name="whole.py")
    monkeypatch.setattr(scripts, "script", lambda claim: Path("mine.py"))
    out = cli("prove mine.py user.py whole.py --max-T 2").out
    assert [line.split()[1] for line in out.splitlines()[1:4]] == ["proved*", "proved*", "proved"]
    assert "Left to the reader: the rest." in out and "the step that dominance leaves open" in out


def test_a_counterexample_without_a_certificate_says_so(cli):
    write("proof.at_most('a', B, 1)")
    assert "No certificate was written" in cli("prove mine.py --certificates found").out
    assert "No certificate" not in cli("prove mine.py").out


def test_the_files_of_a_claim_that_is_not_proved_are_not_all_unsat(cli):
    write("proof.competitive(1, '1999/1000', Eq(B, 2))")
    cli("prove mine.py --smtlib smt")
    answers = {file.name: by_z3(file.read_text(encoding="utf-8")) for file in Path("smt/mine").iterdir()}
    assert answers["not-proved.smt2"] == answers["1-open.smt2"] == "sat"
    write("proof.competitive(1, 2, Eq(B, 2))")
    cli("prove mine.py --smtlib smt")
    assert {by_z3(file.read_text(encoding="utf-8")) for file in Path("smt/mine").iterdir()} == {"unsat"}


def test_no_option_is_ignored_and_no_script_is_overwritten(cli):
    assert cli("prove --list --latex a.tex").status == 2
    with pytest.raises(exactski.InputError, match="another process"):
        exactski.prove(user_script.algebra, jobs=2)
    write("proof.equal('a', 1, 1)")
    with pytest.raises(exactski.InputError, match="overwrite"):
        exactski.prove("mine.py", latex="./mine.py")
