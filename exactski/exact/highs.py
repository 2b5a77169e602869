"""Running HiGHS without disturbing a user's own use of it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from highspy import Highs


def run_isolated(solver: "Highs") -> None:
    """Solves on a new thread.

    The first solve on a thread fixes how many threads HiGHS uses there, and a later solve that asks for another
    number fails. So ours never run on the caller's thread.
    """
    from concurrent.futures import ThreadPoolExecutor

    solver.setOptionValue("threads", 1)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(solver.run).result()
