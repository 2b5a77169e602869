"""A progress bar for work that lasts, on a terminal only."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

silence = ContextVar("silence", default=False)
_LONG_SECONDS = 30  # Half a minute, since estimates are rough and machines differ.
_ON_TERMINAL = bool(sys.stderr and sys.stderr.isatty())


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    return _with_bar(iter(items), label, total) if _ON_TERMINAL and not silence.get() else items


def _with_bar(items: Iterator[Item], label: str, total: int | None) -> Iterator[Item]:
    # tqdm has a delay of its own, but importing it would double the time of a short command.
    start = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() - start > 1:
            from tqdm import tqdm

            yield from tqdm(items, label, total, leave=False, initial=done)
            return


def forewarn(seconds: float, job: str) -> None:
    """Says so before work that may take about a minute or more. `seconds` is a rough estimate for one core."""
    if seconds >= _LONG_SECONDS and not silence.get():
        minutes = max(1, round(seconds / 60))
        print(f"exactski: {job} may take {minutes:,} min or more", file=sys.stderr, flush=True)
