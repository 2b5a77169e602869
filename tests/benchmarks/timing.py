"""Times calls and commands, and prints the rows of a Markdown table."""

import subprocess
import sys
import time
from functools import partial


def timed(prepare, most=5):
    """The answer, and the best of up to `most` runs. `prepare()` gives the call and is not timed."""
    times = []
    while len(times) < most and sum(times) < 4:
        call, start = prepare(), time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
    return answer, min(times)


def call(function, *arguments, **options):
    return lambda: partial(function, *arguments, **options)


def command(line, statuses=(0,)):
    done = subprocess.run([sys.executable, "-m", "exactski", *line.split()], capture_output=True)
    assert done.returncode in statuses, done.stderr
    return done.stdout


def in_a_new_process(call):
    """The time of `exactski.<call>`, after its own module has loaded, and with nothing cached."""
    name = call.partition("(")[0]
    code = f"import exactski, time; exactski.{name}; start = time.perf_counter(); exactski.{call}"
    return float(subprocess.check_output([sys.executable, "-c", f"{code}; print(time.perf_counter() - start)"]))


def peak_megabytes(line):
    # A child's peak starts at its parent's size, so a small process in between does the measuring.
    code = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)"
    )
    return int(subprocess.check_output([sys.executable, "-c", code, sys.executable, "-m", "exactski", *line.split()]))


def show(*cells):
    texts = (f"{cell:.3g} s" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def heading(*names):
    print()
    show(*names)
    show(*["---"] * len(names))


def race(job, ours, rival, theirs, agree=lambda ours, theirs: ours == theirs):
    (answer, seconds), (other, other_seconds) = timed(ours), timed(theirs)
    assert agree(answer, other), job
    show(job, seconds, rival, other_seconds, f"{float(f'{other_seconds / seconds:.2g}'):g}x")
