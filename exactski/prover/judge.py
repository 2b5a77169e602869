"""The verdict on one argument: proved if its obligations are, refuted by an exact instance, and otherwise failed."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

import sympy

from exactski.model.evaluation import Values
from exactski.model.expressions import compare
from exactski.prover import search, solver
from exactski.prover.notation import Sentence, definitions, implication
from exactski.prover.obligations import Obligation, discharge
from exactski.prover.results import Statement, Verdict
from exactski.prover.rules.argument import Argument
from exactski.prover.rules.guesses import NoGuess
from exactski.symbolic.cases import Case
from exactski.symbolic.decide import Unproved
from exactski.symbolic.printing import text
from exactski.symbolic.regions import Form


def judge(name: str, argument: Argument) -> tuple[Statement, list[Obligation], Obligation | None]:
    """Also returns the obligations that were shown, and the one that was not."""
    shown: list[Obligation] = []
    left_open = None
    hints: Iterable[Values] = ()
    try:
        for obligation in argument.obligations():
            discharge(obligation.claim, obligation.given)
            shown.append(obligation)
        reason = _why_vacuous(argument)
    except NoGuess as advice:
        reason = f"It was not attempted: {advice}."
    except Unproved as unproved:
        left_open, hints = obligation, solver.samples(unproved.case)
        reason = f"Open: {written(obligation)}. Where {_region(unproved.case)}, {unproved.reason}."

    def statement(verdict: Verdict, obligations: list[Obligation]) -> Statement:
        names = tuple(each.text() for each in names_in(argument, obligations))
        stated = argument.statement.text(), argument.covered().text()
        return Statement(name, *stated, verdict, tuple(map(written, shown)), names)

    if reason is None:
        return statement("proved", shown), shown, None
    if found := search.counterexample(argument.scope, argument.test, hints):
        shown = []
        return replace(statement("refuted", []), counterexample=found), shown, left_open
    failed = statement("failed", [*shown, left_open] if left_open else shown)
    return replace(failed, reason=f"{reason} No counterexample was found."), shown, left_open


def names_in(argument: Argument, obligations: Iterable[Obligation]) -> list[Sentence]:
    nodes = [node for obligation in obligations for node in (obligation.claim, *obligation.given)]
    return definitions([*argument.statement.nodes(), *nodes])


def written(obligation: Obligation) -> str:
    return f"{obligation.name}: {implication(obligation.given, obligation.claim).text()}"


def _why_vacuous(argument: Argument) -> str | None:
    """A statement about nothing is true, but is not what its author meant."""
    if next(_instances(argument), None) is None:
        return "No point was found that meets its assumptions."
    if argument.why_empty:
        for point in search.spread(argument.scope, next(_instances(argument)), argument.statement.nodes()):
            if why := argument.why_empty(point):
                return f"It is vacuous: at {search.place(point)}, {why}."
    return None


def _instances(argument: Argument) -> Iterator[Values]:
    conditions = (*argument.scope.given, *argument.instance)
    extra = set().union(*(condition.free_symbols for condition in conditions)) - set(argument.scope.symbols)
    symbols = [*argument.scope.symbols, *sorted(extra, key=str)]
    symbols = [symbol for symbol in symbols if any(symbol in condition.free_symbols for condition in conditions)]

    def hints() -> Iterator[Values]:
        try:
            discharge(sympy.false, conditions)
        except Unproved as unproved:
            yield from solver.samples(unproved.case)

    points = chain(search.small_points(symbols), search.completed(symbols, hints()))
    return (point for point in points if search.meets(conditions, point))


def _region(case: Case) -> str:
    def sides(form: Form, relation: str) -> str:
        terms = list(zip(form, [*case.variables, sympy.Integer(1)], strict=True))
        larger, smaller = ([side * weight * name for weight, name in terms if side * weight > 0] for side in (1, -1))
        return text(compare(sympy.Add(*larger), relation, sympy.Add(*smaller)))

    parts = [sides(form, "==") for _, form in case.region.equations]
    parts += [sides(form, ">" if strict else ">=") for form, strict in case.region.needed_facts()]
    parts += [text(each if truth else each.negated) for each, truth in case.assumed.items()]
    return " and ".join(dict.fromkeys(parts)) or "nothing is assumed"
