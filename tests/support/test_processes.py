"""Workers end with their parent, and the solvers that we call leave the caller's process as it was."""

import os
import signal
import subprocess
import sys

import pytest

from exactski.support.errors import InputError
from exactski.support.processes import run_all, worker_count

BUSY = """
import os, signal, time
from exactski.support.processes import run_all

def work(job):
    os.write(1, b"%d\\n" % os.getpid())
    end = time.monotonic() + 100
    while time.monotonic() < end:
        pass

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    run_all(work, range(6), 2, "jobs")
"""
OWN_SOLVE = """
import exactski, highspy

def own_solve():
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 5)
    solver.addVar(0, 1)
    assert solver.run() == highspy.HighsStatus.kOk

for _ in range(2):
    exactski.prior(9, "9/2")
    exactski.design(B=40, tail=(2, "1/10"))
    own_solve()
"""
INTERRUPTED = """
import os, signal, threading, time
import exactski

heard, lost = threading.Semaphore(0), []
signal.signal(signal.SIGINT, lambda *_: heard.release())

def interrupt():
    for _ in range(100):
        time.sleep(0.005)
        os.kill(os.getpid(), signal.SIGINT)
        if not heard.acquire(timeout=10):
            return lost.append(True)

exactski.formula("ratio")
(sender := threading.Thread(target=interrupt)).start()
while sender.is_alive():
    exactski.formula("algorithm")
assert not lost
"""


def python(tmp_path, code):
    (tmp_path / "mine.py").write_text(code)
    return [sys.executable, tmp_path / "mine.py"]


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL", "SIGINT"])
def test_busy_workers_end_with_their_parent(tmp_path, name):
    with subprocess.Popen(python(tmp_path, BUSY), stdout=subprocess.PIPE, stderr=subprocess.PIPE) as parent:
        workers = {int(parent.stdout.readline()) for _ in range(2)}
        parent.send_signal(getattr(signal, name))
        try:
            parent.communicate(timeout=30)  # The pipes close only when every process that shares them has ended.
        except subprocess.TimeoutExpired:
            for worker in workers:
                os.kill(worker, signal.SIGKILL)
            raise
    assert len(workers) == 2 and parent.returncode != 0


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_every_ctrl_c_during_a_formula_reaches_python(tmp_path):
    done = subprocess.run(python(tmp_path, INTERRUPTED), capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_script_with_no_main_guard_gets_one_error(tmp_path):
    code = """
import sys, exactski
try:
    exactski.plot(2, T=3, B=[2, 3], jobs=2)
except exactski.InputError as error:
    sys.exit(str(error))
"""
    done = subprocess.run(python(tmp_path, code), capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and '__name__ == "__main__"' in done.stderr


def test_a_worker_that_dies_is_not_blamed_on_the_main_guard():
    with pytest.raises(InputError, match="ended before its work was done"):
        run_all(os._exit, [1, 1], 2, "jobs")


def test_results_keep_their_order_and_errors_their_type():
    assert run_all(int, ["3", "1", "2"], 2, "jobs") == [3, 1, 2]
    with pytest.raises(ValueError, match="invalid literal"):
        run_all(int, ["3", "x", "2"], 2, "jobs")


def test_windows_gets_no_more_workers_than_its_pool_takes():
    assert [worker_count(100, 80, platform) for platform in ("win32", "linux")] == [61, 80]


def test_a_user_still_chooses_the_threads_of_highs(tmp_path):
    done = subprocess.run(python(tmp_path, OWN_SOLVE), capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
