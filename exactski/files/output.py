"""Writing a file so that it is either whole or untouched."""

import errno
import os
import stat
from pathlib import Path

from exactski.exact.errors import InputError
from exactski.exact.kinds import FileName

_MOST_LINKS = 40


def write_file(name: FileName, content: str | bytes) -> None:
    data = content.encode() if isinstance(content, str) else content
    try:
        path = _followed(Path(name))
        if _is_descriptor(path):
            # Such as /dev/stdout. Opened by name, it would lose what the file behind it already holds.
            with open(int(path.name), "wb", closefd=False) as stream:
                stream.write(data)
        elif path.exists() and not path.is_file():
            path.write_bytes(data)  # A pipe or a device must not be replaced.
        else:
            _replace(path, data)
    except OSError as error:
        raise InputError(f"cannot write {os.fspath(name)!r}: {error.strerror}; choose another path") from None


def _is_descriptor(path: Path) -> bool:
    return path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd")


def _followed(path: Path) -> Path:
    """Where the links lead, stopping at an open descriptor."""
    for _ in range(_MOST_LINKS):
        if _is_descriptor(path) or not path.is_symlink():
            return path
        path = path.parent / path.readlink()
    raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))


def _replace(path: Path, data: bytes) -> None:
    if path.exists() and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))  # A rename would override the protection.
    draft = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with draft.open("xb") as file:
            if path.exists():
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def unreadable(name: FileName, error: OSError) -> InputError:
    return InputError(f"cannot read {os.fspath(name)!r}: {error.strerror}; check the path")
