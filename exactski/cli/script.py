"""Running a proof script by `python FILE.py`."""

import sys
from pathlib import Path

from exactski.cli.main import main


def run_script(file: str) -> None:
    """What `python proofs/NAME.py` does."""
    main(["prove", Path(file).stem.replace("_", "-"), *sys.argv[1:]])
