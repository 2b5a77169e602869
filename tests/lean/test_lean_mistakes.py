"""A mistake in our prover can prove a false claim, but cannot get it past Lean."""

import subprocess
import sys

import mistakes
import pytest
from mistakes import MISTAKES, exported
from running import assert_accepted, lean

CAUGHT_BY_THE_EXPORTER = "a strict sign in a case"


def prove_the_false_claim(name, folder):
    assert exported(MISTAKES[name].false, folder).claims[0].verdict == "refuted"
    done = subprocess.run([sys.executable, mistakes.__file__, name, folder], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stdout) == (0, "proved\n"), done.stderr


@pytest.mark.lean
@pytest.mark.parametrize("name", [name for name in MISTAKES if name != CAUGHT_BY_THE_EXPORTER])
def test_a_file_is_written_and_lean_rejects_it(name, tmp_path):
    prove_the_false_claim(name, tmp_path)
    done = lean(tmp_path / "check.lean")
    assert done.returncode == 1 and "sorryAx" in done.stdout, done.stdout[:4000]


@pytest.mark.lean
def test_lean_accepts_the_true_claim_beside_each(tmp_path):
    """Otherwise a rejection might only show that claims of its kind never pass."""
    assert exported(lambda proof: [mistake.true(proof) for mistake in MISTAKES.values()], tmp_path)
    assert_accepted(tmp_path / "check.lean")


def test_the_exporter_itself_refuses_a_wrong_strict_sign_in_a_case(tmp_path):
    prove_the_false_claim(CAUGHT_BY_THE_EXPORTER, tmp_path)
    assert not list(tmp_path.iterdir())
    assert exported(MISTAKES[CAUGHT_BY_THE_EXPORTER].true, tmp_path)
