"""Running HiGHS without disturbing a user's own use of it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from highspy import Highs


def run_isolated(solver: "Highs") -> None:
    """Solves on one thread, and leaves the number of threads open for the next solve.

    HiGHS keeps a scheduler for each calling thread. The first solve fixes its number of threads, and until it is
    reset, a solve that asks for another number fails.
    """
    solver.setOptionValue("threads", 1)
    solver.resetGlobalScheduler(True)
    try:
        solver.run()
    finally:
        solver.resetGlobalScheduler(True)
