"""Lean accepts what is exported. `--every-claim` widens a quick choice of claims to all of them."""

import re
from pathlib import Path

import pytest
from not_in_lean import NOT_IN_LEAN
from running import assert_accepted

import exactski
from exactski.prover.catalogue import CLAIMS

ROOT = Path(__file__).parents[2]
QUICK = ("lemma-25-gap", "karlin")


def pytest_generate_tests(metafunc):
    if "claim" in metafunc.fixturenames:
        metafunc.parametrize("claim", proved() if metafunc.config.getoption("--every-claim") else QUICK)


def proved():
    """Read from the claims page, which another test holds to a run."""
    page = (ROOT / "docs" / "claims.md").read_text(encoding="utf-8")
    return re.findall(r"(?m)^\| \[([\w-]+)\]\S+ \| proved", page)


def test_the_lists_name_proved_claims():
    assert {*QUICK, *NOT_IN_LEAN} <= set(proved()) <= set(CLAIMS)
    assert not set(QUICK) & set(NOT_IN_LEAN)


@pytest.mark.lean
def test_lean_accepts_a_claim_unless_it_is_listed_as_too_large(claim, tmp_path):
    report = exactski.prove(claim, lean=tmp_path)
    assert report.claims[0].verdict == "proved"
    assert not report.not_exported, report
    if claim not in NOT_IN_LEAN:
        assert_accepted(tmp_path / f"{claim}.lean")
