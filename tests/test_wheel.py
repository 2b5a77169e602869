import json
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from exactski.prover.catalogue import CLAIMS

ROOT = Path(__file__).parent.parent


def test_the_wheel_proves_outside_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        names = set(archive.namelist())
    assert {name.partition("/")[0] for name in names if ".dist-info" not in name} == {"exactski"}
    assert {"exactski/py.typed", *(f"exactski/proofs/{claim.replace('-', '_')}.py" for claim in CLAIMS)} <= names
    library = {file.relative_to(ROOT).as_posix() for file in ROOT.glob("exactski/**/*.lean")}
    assert "exactski/prover/lean/library/game.lean" in library and library <= names

    # -S skips the .pth file that points at the checkout.
    paths = [str(tmp_path / "site"), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]
    code = f"import sys; sys.path += {paths}; from exactski.cli.main import main; main()"
    command = [sys.executable, "-I", "-S", "-c", code, "prove", "dominance", "lemma-25", "--json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert [claim["verdict"] for claim in json.loads(done.stdout)["claims"]] == ["proved", "refuted"]
