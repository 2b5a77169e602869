"""What Z3 is asked where the sign rules give up. It is started only then."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gmpy2 import mpq

from exactski.prover.queries import Query, name_of
from exactski.prover.z3_process import Answer, ask
from exactski.symbolic.cases import Case

MILLISECONDS_A_QUERY = 4000
MILLISECONDS_TO_SHORTEN = 200
SAMPLE_SIZES = (8, 16, 32, 64, 128, 256, 10**4, 10**100)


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

    return next((attempt for attempt in attempts() if _answer(query, *attempt).verdict == "unsat"), None)


def shortened(query: Query, found: Contradiction) -> Contradiction:
    """Without the assertions that it does not need, which would only slow a reader or another solver down."""

    def core(assertions: list[str]) -> list[str]:
        answer = ask(query.text(assertions, found.whole), found.whole, MILLISECONDS_TO_SHORTEN, len(assertions))
        return [assertions[index] for index in answer.needed]

    kept = list(dict.fromkeys(found.assertions))
    kept = core(kept) or kept
    for assertion in sorted(kept, key=len, reverse=True):
        if assertion in kept:
            kept = core([other for other in kept if other != assertion]) or kept
    return found._replace(assertions=tuple(kept))


def samples(case: Case) -> Iterator[dict[str, mpq]]:
    """Ever larger points in or near the case, as hints: powers are not held to their true values."""
    query = Query(case)
    names = {name_of(case.variables, symbol): symbol.name for symbol in case.variables if symbol.is_Symbol}
    for size in SAMPLE_SIZES:
        limits = [f"(<= (- {size}.0) {name} {size}.0)" for name in names]
        answer = _answer(query, [*query.known(), *limits], whole=True)
        if answer.verdict == "unknown":
            return
        if answer.verdict == "sat":
            values = {name.removesuffix("_whole"): value for name, value in answer.values.items()}
            yield {symbol: mpq(values.get(name, 0)) for name, symbol in names.items()}


def _answer(query: Query, assertions: Iterable[str], whole: bool) -> Answer:
    return ask(query.text(assertions, whole), whole, MILLISECONDS_A_QUERY)
