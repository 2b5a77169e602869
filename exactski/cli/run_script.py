"""Running a proof script by `python FILE.py`."""

import sys

from exactski.cli.main import main
from exactski.exact.argument_types import FileName


def run_script(file: FileName) -> None:
    """Does what `exactski prove FILE` does, with the options on the command line, and exits with its status.

    Args:
        file: The script, which passes its own `__file__`.

    Returns:
        It does not return.

    Raises:
        SystemExit: Always: 0 if the script's statements hold, 1 if not, and 2 for bad input.

    Example:
        >>> if __name__ == "__main__" and "check" in globals():
        ...     exactski.run_script(__file__)
    """
    main(["prove", str(file), *sys.argv[1:]])
