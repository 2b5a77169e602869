"""Why a statement failed, and what would help. It says only what was seen."""

import sympy

from exactski.model.evaluation import Undefined, Values
from exactski.model.expressions import compare, parts_of
from exactski.prover.export.sentences import implication
from exactski.prover.rules.algebra import ClosedSum
from exactski.prover.rules.each_day import AfterEachDay
from exactski.prover.rules.expectation import InExpectation
from exactski.prover.rules.inputs import Scope
from exactski.prover.rules.lower_bound import LowerBound
from exactski.prover.rules.obligations import Obligation
from exactski.prover.rules.proposition import Proposition
from exactski.prover.rules.roots import ROOT_IS_REACHED
from exactski.prover.rules.symbols import B, T
from exactski.prover.rules.upper_bound import UpperBound
from exactski.prover.search import points
from exactski.prover.search.points import Miss, Search
from exactski.symbolic.cases import Case
from exactski.symbolic.decide import Unproved
from exactski.symbolic.printing import text
from exactski.symbolic.regions import Form

FEW_POINTS = 20
_A_ROOT_NEEDS = "A root needs whole numbers with 0 ≤ goods ≤ day ≤ T, and a `spent` that goes with its `alive`."
_SMALLER_STEPS = "To help, state a step of it on its own first, and pass that in `using`."


def written(obligation: Obligation) -> str:
    return f"{obligation.name}: {implication(obligation.given, obligation.claim).text()}"


def evidence(tried: Search) -> str:
    """For a statement to which no counterexample was found."""
    if not tried.held:
        return "Nothing is known of it, since it could not be worked out at any point."
    largest = [f"{name} = {size}" for name, size in (("T", tried.largest_T), ("B", tried.largest_B)) if size]
    reach = f", up to {' and '.join(largest)}" if largest else ""
    if tried.held < FEW_POINTS:
        return f"It holds at the {tried.held} of its points that were tried{reach}."
    return f"It is probably true: it holds at all {tried.held:,} points tried{reach}."


def why_open(stated: Proposition, obligation: Obligation, unproved: Unproved, is_a_step: bool, tried: Search) -> str:
    """A step may rest on a hint. Any other obligation is part of what the statement means."""
    left_open = f"Open: {written(obligation)}. Where {_region(unproved.case)}, {unproved.reason}."
    if (found := _false_at(obligation, unproved.case)) is None:
        is_beyond_it = any(words in unproved.reason for words in ("cannot work with", "the exponent"))
        return f"{evidence(tried)} {left_open}" + ("" if is_beyond_it else f" {_SMALLER_STEPS}")
    if obligation.name == ROOT_IS_REACHED:
        return f"It is not true that {ROOT_IS_REACHED}. {found} {_A_ROOT_NEEDS}"
    if not is_a_step or not (advice := _hint_to_give(stated)):
        return f"It cannot be proved as it stands. {found} {left_open}"
    return f'{evidence(tried)} But the step "{obligation.name}" is not true. {found} {advice}'


def _false_at(obligation: Obligation, case: Case) -> str | None:
    def test(point: Values) -> Miss | None:
        try:
            return points.false_part(parts_of(obligation.claim), point)
        except Undefined as undefined:
            if "rational" in str(undefined):
                raise  # It may well have a value, of a kind that the search cannot compute.
            return Miss(str(undefined))

    written_in = {symbol for node in (obligation.claim, *obligation.given) for symbol in node.free_symbols}
    scope = Scope(
        tuple(sorted(written_in, key=lambda symbol: (symbol != T, symbol != B, symbol.name))), obligation.given
    )
    found = points.search(scope, test, points.samples(case)).counterexample
    return found.text if found else None


def _hint_to_give(stated: Proposition) -> str | None:
    match stated:
        case UpperBound():
            return _mend_or_give("potential", stated.potential is not None, "a bound on the cost to come")
        case LowerBound(deterministic=False, adversary=None):
            return "Give `adversary`, the chance of a season of k good days."
        case LowerBound(deterministic=False):
            return "Mend `adversary` or its `tails`, or leave them out to have them derived."
        case ClosedSum():
            return _mend_or_give("partial", stated.partial is not None, "the sum up to the index")
        case AfterEachDay() | InExpectation():
            return _mend_or_give("invariant", stated.invariant != stated.claim, "a stronger claim that each day keeps")
    return None


def _mend_or_give(keyword: str, was_given: bool, meaning: str) -> str:
    return f"Mend `{keyword}` there." if was_given else f"Give `{keyword}`, {meaning}."


def _region(case: Case) -> str:
    def sides(form: Form, relation: str) -> str:
        terms = list(zip(form, [*case.variables, sympy.Integer(1)], strict=True))
        larger, smaller = ([side * weight * name for weight, name in terms if side * weight > 0] for side in (1, -1))
        return text(compare(sympy.Add(*larger), relation, sympy.Add(*smaller)))

    parts = [sides(form, "==") for _, form in case.region.equations]
    parts += [sides(form, ">" if strict else ">=") for form, strict in case.region.needed_facts()]
    parts += [text(each if truth else each.negated) for each, truth in case.assumed.items()]
    return " and ".join(dict.fromkeys(parts)) or "nothing is assumed"
