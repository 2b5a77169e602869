"""Fills in the hints that a script leaves out."""

from dataclasses import replace

from exactski.model.policy import ZERO
from exactski.prover.rules.algebra import ClosedSum
from exactski.prover.rules.lower_bound import LowerBound, Tails
from exactski.prover.rules.obligations import follows
from exactski.prover.rules.proposition import Proposition
from exactski.prover.rules.roots import OPENING
from exactski.prover.rules.symbols import day
from exactski.prover.rules.upper_bound import UpperBound
from exactski.prover.search import adversaries, closed_forms
from exactski.prover.search.geometric import NoHint
from exactski.prover.search.vacuity import an_instance


def with_hints(stated: Proposition) -> Proposition:
    """Raises NoHint if the script must supply one."""
    given = stated.scope.given
    match stated:
        case ClosedSum(partial=None):
            return replace(stated, partial=closed_forms.partial_sum(stated.term, stated.index, stated.first, given))
        case UpperBound(potential=None) if day in stated.policy.free_symbols:
            return replace(stated, potential=closed_forms.potential(stated.policy))
        case UpperBound(potential=None):
            first, sample = stated.start.answered(0).goods + 1, {**(an_instance(stated) or {}), "goods": ZERO}
            renting, cost = closed_forms.renting_and_cost(stated.policy, first, given, sample)
            return replace(stated, schedule=(renting, cost))
        case LowerBound(deterministic=False, adversary=None):
            found = adversaries.candidates(stated, an_instance(stated) or {})
            tried = [replace(stated, adversary=mix, tails=tails) for mix, tails in found]
            return next((each for each in tried if len(tried) == 1 or _forces_the_ratio(each)), tried[0])
        case LowerBound(deterministic=False, tails=None):
            if stated.start != OPENING:
                raise NoHint("`tails`, which are not derived for your own adversary in a subgame")
            return replace(stated, tails=Tails(*closed_forms.tails(stated, given)))
    return stated


def _forces_the_ratio(stated: LowerBound) -> bool:
    *_, last = stated.steps()
    return follows(last.claim, last.given)
