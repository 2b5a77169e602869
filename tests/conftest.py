import json
import shutil
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from exactski.cli.main import run

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

collect_ignore = ["peers"]


def pytest_addoption(parser):
    parser.addoption("--every-claim", action="store_true", help="have Lean check every claim, and not only a few")


def pytest_configure(config):
    if config.getoption("--every-claim") and not shutil.which("lean"):
        raise pytest.UsageError("--every-claim needs `lean` on the path; see docs/lean.md")


def pytest_runtest_setup(item):
    if item.get_closest_marker("lean") and not shutil.which("lean"):
        pytest.skip("`lean` is not on the path")


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda line: Ran(run(line.split()), *capsys.readouterr())
