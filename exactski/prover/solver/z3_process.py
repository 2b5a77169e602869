"""Z3 in a process of its own, since its own timeout is only a request that it may not heed."""

import atexit
import json
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

SECONDS_OF_GRACE = 1.0
SECONDS_TO_START = 60

_idle: defaultdict[int, list[subprocess.Popen[bytes]]] = defaultdict(list)
"""Workers with no query outstanding, by the process that started them: a forked child must not share its parent's."""


class Answer(NamedTuple):
    """As `z3_worker.answer` gives it."""

    verdict: str
    values: dict[str, str]
    needed: list[int]


def ask(text: str, whole: bool, milliseconds: int, tracked: int = 0) -> Answer:
    idle = _idle[os.getpid()]
    try:
        worker = idle.pop()
    except IndexError:
        worker = _started()
    reply = _exchange(worker, [milliseconds / 1000 + SECONDS_OF_GRACE, text, whole, milliseconds, tracked])
    if reply is None:
        return Answer("unknown", {}, [])
    idle.append(worker)
    return Answer(*json.loads(reply))


def _exchange(worker: subprocess.Popen[bytes], query: list[object]) -> bytes | None:
    """The reply that names this query. Anything else that the worker's Python prints is passed over."""
    assert worker.stdin and worker.stdout
    name, reply = os.urandom(16).hex(), None
    try:
        worker.stdin.write(f"{json.dumps([name, *query])}\n".encode())
        worker.stdin.flush()
        reply = next((line[len(name) :] for line in worker.stdout if line.startswith(name.encode())), None)
    except OSError:
        pass  # It was ended from outside while idle, which leaves this query unanswered.
    finally:
        if reply is None:
            _stop(worker)
    return reply


def _started() -> subprocess.Popen[bytes]:
    """It imports from where this process does. Ctrl-C is for this process to handle."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("z3_worker.py"))]
    folders = [entry for entry in sys.path if entry and isinstance(entry, str)]  # Imports ignore the other entries.
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(folders)}
    worker = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, start_new_session=True
    )
    if _exchange(worker, [SECONDS_TO_START, "", False, 1000, 0]) is None:
        raise ImportError("Z3 did not start; install z3-solver again")
    return worker


def _stop(worker: subprocess.Popen[bytes]) -> None:
    worker.kill()
    worker.communicate()


@atexit.register
def _stop_all() -> None:
    for worker in _idle.pop(os.getpid(), []):
        _stop(worker)
