import json
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from exactski.cli.main import run

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

collect_ignore = ["peers"]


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
