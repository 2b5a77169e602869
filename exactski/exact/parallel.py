"""Independent jobs on several cores."""

import signal
from collections.abc import Callable, Sequence
from typing import TypeVar

from exactski.exact.progress import progress, silence

Job = TypeVar("Job")
Done = TypeVar("Done")


def run_all(work: Callable[[Job], Done], jobs: Sequence[Job], cores: int, label: str) -> list[Done]:
    if min(cores, len(jobs)) <= 1:
        return [work(job) for job in progress(jobs, label, len(jobs))]
    import multiprocessing

    # Spawned, not forked: HiGHS and BLAS may already hold threads.
    with multiprocessing.get_context("spawn").Pool(min(cores, len(jobs)), _become_worker) as pool:
        return list(progress(pool.imap(work, jobs), label, len(jobs)))


def _become_worker() -> None:
    """The parent alone answers Ctrl-C and draws progress."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    silence.set(True)
