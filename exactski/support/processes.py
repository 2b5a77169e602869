"""Independent jobs on several cores."""

import os
import signal
import sys
from collections.abc import Callable, Sequence
from threading import Thread
lazy from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
lazy from multiprocessing import Pipe, current_process, get_context
lazy from multiprocessing.connection import Connection, wait

from exactski.support.errors import InputError
from exactski.support.progress import progress, silence

MAX_WINDOWS_WORKERS = 61  # ProcessPoolExecutor refuses more there.

_NOT_STARTED = (
    "a worker process could not start; with jobs above 1, the call must be in a file, "
    'under `if __name__ == "__main__":`'
)
_KILLED = "a worker process ended before its work was done, perhaps for lack of memory; use fewer jobs"


def worker_count(cores: int, jobs: int, platform: str = sys.platform) -> int:
    return min(cores, jobs, MAX_WINDOWS_WORKERS) if platform == "win32" else min(cores, jobs)


def run_all[Job, Done](
    work: Callable[[Job], Done], jobs: Sequence[Job], cores: int, label: str, even: bool = True
) -> list[Done]:
    workers = worker_count(cores, len(jobs))
    if workers <= 1:
        return [work(job) for job in progress(jobs, label, len(jobs), even=even)]
    if getattr(current_process(), "_inheriting", False):
        # This is a new worker, running a script that has no main guard. Its parent says so, with no traceback.
        os._exit(1)
    # Only this process holds the pipe's writing end, so the workers see it close however this process ends.
    lifeline, held = Pipe(duplex=False)
    # Spawned, not forked: HiGHS and BLAS may already hold threads.
    with lifeline, held, ProcessPoolExecutor(workers, get_context("spawn"), _become_worker, (lifeline,)) as pool:
        started = False
        try:
            started = pool.submit(bool, True).result()
            # Not pool.map: on Ctrl-C it cancels jobs as the workers die, which can end in a traceback.
            try:
                futures = [pool.submit(work, job) for job in jobs]
            except (OSError, ValueError) as error:  # A pool that breaks as it starts a worker closes its pipes first.
                raise BrokenProcessPool from error
            return [future.result() for future in progress(futures, label, len(jobs), even=even)]
        except BrokenProcessPool:
            raise InputError(_KILLED if started else _NOT_STARTED) from None
        except Exception:
            pool.shutdown(cancel_futures=True)
            raise
        except BaseException:
            held.close()  # An interrupt may have reached this process alone, as it does in a notebook.
            raise


def _become_worker(lifeline: Connection) -> None:
    """Ctrl-C ends a worker without a traceback, and the parent alone draws progress."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    silence.set(True)
    Thread(target=_exit_when_closed, args=(lifeline,), daemon=True).start()


def _exit_when_closed(lifeline: Connection) -> None:
    wait([lifeline])
    os._exit(1)
