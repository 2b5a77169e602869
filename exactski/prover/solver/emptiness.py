"""What Z3 is asked where the sign rules give up. It is started only then."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from exactski.prover.solver.queries import Query
from exactski.prover.solver.z3_process import Answer, ask
from exactski.symbolic.cases import Case

MILLISECONDS_A_QUERY = 4000


class Contradiction(NamedTuple):
    """Assertions about a case that cannot all hold, for real variables or, if `whole`, as they are declared."""

    assertions: tuple[str, ...]
    whole: bool = False


def shown_empty(case: Case) -> Contradiction | None:
    """The first of a few queries, each knowing more than the last, that Z3 finds impossible."""
    query = Query(case)
    known = tuple(query.known())

    def attempts() -> Iterator[Contradiction]:
        yield Contradiction(known)
        if case.powers:
            yield Contradiction((*known, *query.growth_of_powers()))
        if case.region.reals < len(case.variables):
            yield Contradiction(known, whole=True)

    return next((attempt for attempt in attempts() if answer(query, *attempt).verdict == "unsat"), None)


def answer(query: Query, assertions: Iterable[str], whole: bool) -> Answer:
    return ask(query.text(assertions, whole), whole, MILLISECONDS_A_QUERY)
