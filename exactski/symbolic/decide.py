"""Shows that a claim holds at every point where its assumptions do.

The space is split into cases until, in each, an assumption fails or the claim holds. Any other case must be shown to be
empty. The prover asks Z3 for that; other callers leave such a case open.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from exactski.model.expressions import Given, parts_of
from exactski.symbolic.cases import Case, Impossible, Split, Stuck, whole_space
from exactski.symbolic.regions import Fact

MAX_CASES = 20_000
SECONDS_AN_OBLIGATION = 30
HARD_CASES_BEFORE_LOOKING_EARLY = 4

type EmptinessTest = Callable[[Case, bool], object]
"""Returns why a case holds no point, or None if it cannot show that. Unless told to be thorough, it gives up soon.

It may also raise Split, to have the case looked at in two halves.
"""


class Step(NamedTuple):
    """A case that was looked at. `emptiness` is why it is empty, if that had to be shown.

    If it was `split`, its halves follow it, in the order of `Case.halves`.
    """

    case: Case
    emptiness: object = None
    split: Fact | Relational | None = None


@dataclass
class Unproved(Exception):
    reason: str
    case: Case


@lru_cache(4096)
def decide(claim: Boolean, given: Given, shown_empty: EmptinessTest | None = None) -> tuple[Step, ...]:
    """The cases, each before its halves. Raises Unproved at the first that stays open."""
    space = whole_space([claim, *given], relate_bases=True)
    if space.factors:
        # That hides what is known of each base alone, so they are also tried as they are written.
        with suppress(Unproved):
            return _cases(claim, given, space, shown_empty)
        space = whole_space([claim, *given])
    return _cases(claim, given, space, shown_empty)


def _cases(claim: Boolean, given: Given, space: Case, shown_empty: EmptinessTest | None) -> tuple[Step, ...]:
    steps: list[Step] = []
    waiting, hard_cases = [(space, False)], 0
    deadline = time.monotonic() + SECONDS_AN_OBLIGATION
    while waiting:
        (case, is_doubtful), emptiness = waiting.pop(), None
        if len(steps) >= MAX_CASES or time.monotonic() > deadline:
            limits = f"{MAX_CASES:,} cases or {SECONDS_AN_OBLIGATION} seconds"
            raise Unproved(f"it reached the limit of {limits}; state it in smaller parts", case)
        try:
            try:
                if case.refutes(parts_of(claim), given):
                    raise Stuck("it was not shown")
            except Split:
                # A nonlinear split often leaves an empty half. Once many cases were hard, it pays to look at once.
                is_worth_a_look = is_doubtful and hard_cases >= HARD_CASES_BEFORE_LOOKING_EARLY
                if not (emptiness := shown_empty and is_worth_a_look and shown_empty(case, False)):
                    raise
            except Stuck as stuck:
                hard_cases += 1
                if not (emptiness := shown_empty and shown_empty(case, True)):
                    if fact := case.open_exponent():
                        raise Split(fact) from None
                    raise Unproved(str(stuck), case) from None
        except Split as split:
            steps.append(Step(case, split=split.on))
            waiting += ((half, not isinstance(split.on, Fact)) for half in reversed(list(case.halves(split.on))))
        except Impossible:
            steps.append(Step(case))
        else:
            steps.append(Step(case, emptiness))
    return tuple(steps)


def follows(claim: Boolean, given: Given, shown_empty: EmptinessTest | None = None) -> bool:
    """False means only that it was not shown."""
    try:
        decide(claim, given, shown_empty)
    except Unproved:
        return False
    return True
