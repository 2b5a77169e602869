"""The public calls are typed and documented."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import api_page
import pytest

import exactski

CALLS = api_page.public(inspect.isfunction)
SCRIPT = """\
from fractions import Fraction

import numpy as np

import exactski
from exactski.testing import assert_optimal

ratio: Fraction = exactski.solve(T=np.int64(5), B=Fraction(9, 2)).ratio
mine = exactski.policy(5, "9/2", by_count=lambda day, goods: goods > 2)
exactski.worst(5, 4.5, mine, against="subgame")
exactski.worst_p(5, 3, lambda T, B: exactski.policy(T, B, by_good_day=lambda k: k >= B))
exactski.prior_response(5, 3, {Fraction(1, 2): 1})
exactski.audit(B=10, buy_day=10, first_day=1, objective="deterministic")
exactski.design(B=10, season=15, robustness=2).ratio
exactski.audit(B=10, buyday=3)  # rejected
exactski.audit(B=10, buy_day=3, objective="nonsense")  # rejected
assert_optimal(B=10, buyday=3)  # rejected
exactski.solve(T=[5], B=3)  # rejected
exactski.worst(5, 3, policy="best")  # rejected
exactski.subgame(5, 3, reading="literal")  # rejected
exactski.solve(5, 3).value  # rejected
exactski.slove(5, 3)  # rejected
"""


def test_mypy_rejects_a_users_mistakes_and_nothing_else(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(SCRIPT)
    monkeypatch.setenv("MYPYPATH", str(Path(exactski.__file__).parent.parent))
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "mine.py"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    marked = {number for number, line in enumerate(SCRIPT.splitlines(), 1) if line.endswith("# rejected")}
    assert set(map(int, re.findall(r"(?m)^mine.py:(\d+): error", said))) == marked, said


@pytest.mark.parametrize("name", CALLS)
def test_each_call_is_documented(name):
    assert inspect.getdoc(CALLS[name])


def test_the_reference_page_is_current():
    """Its examples run with those of the other pages."""
    assert api_page.PAGE.read_text(encoding="utf-8") == api_page.current_page(), "run tests/api_page.py"


def test_importing_loads_neither_sympy_nor_numpy():
    code = "import sys, exactski, exactski.testing; sys.exit(bool({'sympy', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
