"""Checking a certificate."""

from exactski.exact.argument_types import FileName
from exactski.files.certificates import Verification, check_certificate
from exactski.support.errors import flag


def verify(file: FileName, no_limit: bool = False) -> Verification:
    """Checks a certificate from the game's definitions, with none of the code that wrote it.

    Args:
        file: Written by `certificate=`, or by `prove`.
        no_limit: Take as long as the file needs, however small it is.

    Returns:
        A `Verification`, which is true if the certificate holds.

    Raises:
        InputError: The file cannot be read, is no certificate, or would take too much work for its size.

    Example:
        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     _ = exactski.solve(T=5, B=3, certificate=f"{folder}/solution.json")
        ...     exactski.verify(f"{folder}/solution.json").valid
        True
    """
    return check_certificate(file, limit=not flag(no_limit, "no_limit"))
