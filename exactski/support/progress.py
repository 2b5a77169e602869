"""Long work makes itself known: by a bar on a terminal, and anywhere by a notice before it takes a minute."""

import math
import sys
import time
from collections.abc import Iterable, Iterator
from contextvars import ContextVar

lazy from tqdm import tqdm

silence = ContextVar("silence", default=False)
_ON_TERMINAL = bool(sys.stderr and sys.stderr.isatty())
_LONG_SECONDS = 30  # Half a minute, since estimates are rough and machines differ.
_TRIAL_SECONDS = 12  # The first items are often the slowest, so the pace is not judged sooner.
_warned_until = ContextVar("warned_until", default=-math.inf)


def progress[Item](items: Iterable[Item], label: str, total: int | None = None, *, even: bool = True) -> Iterable[Item]:
    """Unless the items take an `even` time, the pace so far says nothing of those to come."""
    return items if silence.get() else _watched(iter(items), label, total, even)


def notify(message: str) -> None:
    print(f"exactski: {message}", file=sys.stderr, flush=True)


def forewarn(seconds: float, job: str) -> None:
    """Says so before work that may take about a minute or more. `seconds` is a rough estimate for one core."""
    if seconds >= _LONG_SECONDS and not silence.get():
        notify(f"{job} may take {max(1, round(seconds / 60)):,} min or more")
        _warned_until.set(time.monotonic() + 2 * seconds)


def _watched[Item](items: Iterator[Item], label: str, total: int | None, even: bool) -> Iterator[Item]:
    """Without a terminal, the pace so far tells whether a notice is due. That covers users' slow code too."""
    start = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        now = time.monotonic()
        # tqdm has a delay of its own, but loading it would double the time of a short command.
        if _ON_TERMINAL and now - start > 1:
            yield from tqdm(items, label, total, leave=False, initial=done)
            return
        if now - start > _TRIAL_SECONDS and now > _warned_until.get():
            forewarn((now - start) * (total / done if total and even else 1), f"this step ({label})")


class Pace:
    """Warns once, when work of unknown length has taken long and is not done."""

    def __init__(self, job: str = "sampling until the verdict is settled") -> None:
        self._job, self._start, self._warned = job, time.monotonic(), False

    def forewarn(self) -> None:
        spent = time.monotonic() - self._start
        if spent > 10 and not self._warned:
            self._warned = True
            forewarn(6 * spent, self._job)
