"""Shows that a claim holds at every point where its assumptions do.

The space is split into cases until, in each, an assumption fails or the claim holds. Any other case must be empty,
and Z3 is asked to show that.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from sympy.logic.boolalg import Boolean

from exactski.exact.errors import within
from exactski.prover import solver
from exactski.prover.cases import Case, Split, Stuck, Unreal, whole_space
from exactski.prover.symbols import Given, parts_of

MAX_CASES = 20_000


class Obligation(NamedTuple):
    name: str
    claim: Boolean
    given: Given


class Step(NamedTuple):
    """A case that was looked at. `emptiness` is why it is empty, if Z3 showed that."""

    case: Case
    emptiness: solver.Contradiction | None = None


@dataclass
class Unproved(Exception):
    reason: str
    case: Case


@lru_cache(1024)
def discharge(claim: Boolean, given: Given) -> tuple[Step, ...]:
    steps, waiting = [], [whole_space([claim, *given])]
    while waiting:
        case, emptiness = waiting.pop(), None
        try:
            if case.refutes(parts_of(claim), given):
                raise Stuck("it does not follow")
        except Split as split:
            waiting += reversed(list(case.halves(split.on)))
        except Unreal:
            pass
        except Stuck as stuck:
            if not (emptiness := solver.shown_empty(case)):
                if not (fact := case.open_exponent()):
                    raise Unproved(str(stuck), case) from None
                waiting += case.halves(fact)
        steps.append(Step(case, emptiness))
        within(len(steps), MAX_CASES, "the number of cases in one obligation", "state it in smaller parts")
    return tuple(steps)


def follows(claim: Boolean, given: Given) -> bool:
    try:
        discharge(claim, given)
    except Unproved:
        return False
    return True
