"""Fills in the hints that a script leaves out."""

from dataclasses import replace

from exactski.prover.rules.algebra import ClosedSum
from exactski.prover.rules.lower_bound import LowerBound, Tails
from exactski.prover.rules.proposition import Proposition
from exactski.prover.rules.roots import OPENING
from exactski.prover.rules.symbols import day
from exactski.prover.rules.upper_bound import UpperBound
from exactski.prover.search import closed_forms
from exactski.prover.search.closed_forms import NoHint


def with_hints(stated: Proposition) -> Proposition:
    """Raises NoHint if the script must supply one."""
    given = stated.scope.given
    match stated:
        case ClosedSum(partial=None):
            return replace(stated, partial=closed_forms.partial_sum(stated.term, stated.index, stated.first, given))
        case UpperBound(potential=None) if day in stated.policy.free_symbols:
            return replace(stated, potential=closed_forms.potential(stated.policy))
        case UpperBound(potential=None):
            renting, cost = closed_forms.renting_and_cost(stated.policy, stated.start.answered(0).goods + 1, given)
            return replace(stated, schedule=(renting, cost))
        case LowerBound(deterministic=False, adversary=None):
            raise NoHint("give `adversary`, the chance of a season of k good days")
        case LowerBound(deterministic=False, tails=None):
            if stated.start != OPENING:
                raise NoHint("give `tails`, which are not derived in a subgame")
            return replace(stated, tails=Tails(*closed_forms.tails(stated.adversary, stated.ratio, given)))
    return stated
