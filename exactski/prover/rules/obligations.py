"""An obligation is a condition on numbers that a rule needs. It is decided by cases, with Z3 for the hard ones."""

from typing import NamedTuple

from sympy.logic.boolalg import Boolean

from exactski.model.expressions import Given
from exactski.prover.solver import emptiness
from exactski.symbolic import decide


class Obligation(NamedTuple):
    name: str
    claim: Boolean
    given: Given


def discharge(claim: Boolean, given: Given) -> tuple[decide.Step, ...]:
    return decide.decide(claim, given, emptiness.shown_empty)


def follows(claim: Boolean, given: Given) -> bool:
    return decide.follows(claim, given, emptiness.shown_empty)
