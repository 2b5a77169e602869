"""The verdict on one proposition: proved if its obligations are, refuted by an exact instance, and otherwise failed."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import sympy

from exactski.model.evaluation import Values
from exactski.model.expressions import compare
from exactski.prover.export.sentences import Sentence, definitions, implication
from exactski.prover.export.wording import covered, said
from exactski.prover.results import Statement, Verdict
from exactski.prover.rules.obligations import Obligation, discharge
from exactski.prover.rules.proposition import Proposition
from exactski.prover.search import points
from exactski.prover.search.geometric import NoHint
from exactski.prover.search.hints import with_hints
from exactski.prover.search.plays import miss_in_any_play
from exactski.prover.search.vacuity import why_vacuous
from exactski.symbolic.cases import Case
from exactski.symbolic.decide import Unproved
from exactski.symbolic.printing import text
from exactski.symbolic.regions import Form


def judge(name: str, proposition: Proposition) -> tuple[Statement, Proposition, list[Obligation], Obligation | None]:
    """Also returns the proposition with its hints, the obligations that were shown, and the one that was not."""
    shown: list[Obligation] = []
    left_open, hinted = None, proposition
    hints: Iterable[Values] = ()

    def obligations() -> Iterator[Obligation]:
        nonlocal hinted
        yield from proposition.preliminaries()
        hinted = with_hints(proposition)
        yield from hinted.steps()

    try:
        for obligation in obligations():
            discharge(obligation.claim, obligation.given)
            shown.append(obligation)
        reason = why_vacuous(proposition)
    except NoHint as advice:
        reason = f"It was not attempted: {advice}."
    except Unproved as unproved:
        left_open, hints = obligation, points.samples(unproved.case)
        reason = f"Open: {written(obligation)}. Where {_region(unproved.case)}, {unproved.reason}."

    def statement(verdict: Verdict, obligations: list[Obligation]) -> Statement:
        names = tuple(each.text() for each in names_in(proposition, obligations))
        stated = said(proposition).text(), covered(proposition).text()
        return Statement(name, *stated, verdict, tuple(map(written, shown)), names)

    if reason is None:
        return statement("proved", shown), hinted, shown, None
    if found := points.counterexample(proposition.scope, partial(miss_in_any_play, proposition), hints):
        shown = []
        return replace(statement("refuted", []), counterexample=found), hinted, shown, left_open
    failed = statement("failed", [*shown, left_open] if left_open else shown)
    return replace(failed, reason=f"{reason} No counterexample was found."), hinted, shown, left_open


def names_in(proposition: Proposition, obligations: Iterable[Obligation]) -> list[Sentence]:
    nodes = [node for obligation in obligations for node in (obligation.claim, *obligation.given)]
    return definitions([*said(proposition).nodes(), *nodes])


def written(obligation: Obligation) -> str:
    return f"{obligation.name}: {implication(obligation.given, obligation.claim).text()}"


def _region(case: Case) -> str:
    def sides(form: Form, relation: str) -> str:
        terms = list(zip(form, [*case.variables, sympy.Integer(1)], strict=True))
        larger, smaller = ([side * weight * name for weight, name in terms if side * weight > 0] for side in (1, -1))
        return text(compare(sympy.Add(*larger), relation, sympy.Add(*smaller)))

    parts = [sides(form, "==") for _, form in case.region.equations]
    parts += [sides(form, ">" if strict else ">=") for form, strict in case.region.needed_facts()]
    parts += [text(each if truth else each.negated) for each, truth in case.assumed.items()]
    return " and ".join(dict.fromkeys(parts)) or "nothing is assumed"
