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
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Spawned, not forked: HiGHS and BLAS may already hold threads.
    with ProcessPoolExecutor(min(cores, len(jobs)), get_context("spawn"), _become_worker) as pool:
        # Not pool.map: on Ctrl-C it cancels jobs as the workers die, which Python 3.11 answers with a traceback.
        futures = [pool.submit(work, job) for job in jobs]
        try:
            return [future.result() for future in progress(futures, label, len(jobs))]
        except Exception:
            pool.shutdown(cancel_futures=True)
            raise


def _become_worker() -> None:
    """Ctrl-C ends a worker without a traceback, and the parent alone draws progress."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    silence.set(True)
