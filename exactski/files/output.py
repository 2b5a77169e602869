"""Writing a file so that it is either whole or untouched."""

import os
from pathlib import Path

from exactski.exact.errors import InputError
from exactski.exact.kinds import FileName


def write_file(name: FileName, content: str | bytes) -> None:
    data = content.encode() if isinstance(content, str) else content
    try:
        if Path(name).exists() and not Path(name).is_file():
            Path(name).write_bytes(data)  # A pipe or a device must not be replaced.
        else:
            _replace(Path(name).resolve(), data)
    except OSError as error:
        raise InputError(f"cannot write {os.fspath(name)!r}: {error.strerror}; choose another path") from None


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with draft.open("xb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def unreadable(name: FileName, error: OSError) -> InputError:
    return InputError(f"cannot read {os.fspath(name)!r}: {error.strerror}; check the path")
