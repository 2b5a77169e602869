"""Writing files: each whole or not at all, several all or none, and never over an input."""

import errno
import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from itertools import product
from pathlib import Path

from exactski.exact.argument_types import FileName
from exactski.support.errors import InputError

_MOST_LINKS = 40

_held_back: ContextVar[list[tuple[FileName, bytes]] | None] = ContextVar("held_back", default=None)


def protect_inputs(inputs: Iterable[object], outputs: Iterable[object]) -> None:
    """Refuses an output that is one of the inputs, by any name or link. Values that name no file are passed over."""
    for source, target in product(_existing(inputs), _existing(outputs)):
        if os.path.samefile(source, target):
            raise InputError(f"writing {target!r} would overwrite the input {source!r}; choose another path")


def write_file(name: FileName, content: str | bytes) -> None:
    file = (name, content.encode() if isinstance(content, str) else content)
    if (held_back := _held_back.get()) is None:
        _write_all([file])
    else:
        held_back.append(file)


@contextmanager
def all_or_none() -> Iterator[None]:
    """Holds back each `write_file` until the block ends. If the block fails or one cannot be written, none is."""
    files: list[tuple[FileName, bytes]] = []
    token = _held_back.set(files)
    try:
        yield
    finally:
        _held_back.reset(token)
    _write_all(files)


def _write_all(files: Sequence[tuple[FileName, bytes]]) -> None:
    """Every step that is likely to fail comes before the first file is replaced."""
    drafts, streams = [], []
    planned: dict[str, bytes] = {}
    with ExitStack() as cleanup:
        for name, data in files:
            with _blaming(name):
                path = _followed(Path(name))
                if _is_stream(path):
                    streams.append((name, path, data))
                    continue
                if planned.setdefault(os.path.realpath(path), data) != data:
                    raise InputError(f"two outputs would both go to {os.fspath(name)!r}; give each its own path")
                drafts.append((name, path, cleanup.enter_context(_draft(path, data))))
        for name, path, data in streams:
            # Opened by name, a descriptor such as /dev/stdout would lose what the file behind it already holds.
            borrowed = _is_descriptor(path)
            with _blaming(name), open(int(path.name) if borrowed else path, "wb", closefd=not borrowed) as stream:
                stream.write(data)
        for name, path, draft in drafts:
            with _blaming(name):
                draft.replace(path)


@contextmanager
def _blaming(name: FileName) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {os.fspath(name)!r}: {error.strerror}; choose another path") from None


def _existing(values: Iterable[object]) -> list[str]:
    """Each is read as a Path, as the readers and writers do, for which "x.json/" is x.json too."""
    names = (os.fspath(Path(value)) for value in values if isinstance(value, str | os.PathLike))
    return list(filter(os.path.isfile, names))


def _is_stream(path: Path) -> bool:
    """An open descriptor, a pipe or a device is written to, and must not be replaced."""
    try:
        return _is_descriptor(path) or not stat.S_ISREG(path.stat().st_mode)
    except FileNotFoundError:
        return False


def _is_descriptor(path: Path) -> bool:
    return path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd")


def _followed(path: Path) -> Path:
    """Where the links lead, stopping at an open descriptor."""
    for _ in range(_MOST_LINKS):
        if _is_descriptor(path) or not path.is_symlink():
            return path
        path = path.parent / path.readlink()
    raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))


@contextmanager
def _draft(path: Path, data: bytes) -> Iterator[Path]:
    """A finished file beside `path`, ready to take its place. It is removed if it has not."""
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
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def unreadable(name: FileName, error: OSError) -> InputError:
    return InputError(f"cannot read {os.fspath(name)!r}: {error.strerror}; check the path")
