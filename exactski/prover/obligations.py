"""Shows that a claim holds at every point where its assumptions do.

The space is split into cases until, in each, an assumption fails or the claim holds. Any other case must be empty,
and Z3 is asked to show that.
"""

import time
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from sympy.logic.boolalg import Boolean

from exactski.prover import solver
from exactski.prover.cases import Case, Split, Stuck, Unreal, whole_space
from exactski.prover.symbols import Given, parts_of

MAX_CASES = 20_000
SECONDS_AN_OBLIGATION = 30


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
    steps: list[Step] = []
    waiting = [whole_space([claim, *given])]
    deadline = time.monotonic() + SECONDS_AN_OBLIGATION
    while waiting:
        case, emptiness = waiting.pop(), None
        if len(steps) >= MAX_CASES or time.monotonic() > deadline:
            limits = f"{MAX_CASES:,} cases or {SECONDS_AN_OBLIGATION} seconds"
            raise Unproved(f"it reached the limit of {limits}; state it in smaller parts", case)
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
    return tuple(steps)


def follows(claim: Boolean, given: Given) -> bool:
    try:
        discharge(claim, given)
    except Unproved:
        return False
    return True
