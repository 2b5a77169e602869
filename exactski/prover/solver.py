"""What Z3 is asked where the sign rules give up. It is loaded only then."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from gmpy2 import mpq

from exactski.prover.cases import Case
from exactski.prover.queries import Query, name_of

if TYPE_CHECKING:
    from z3 import ExprRef, Solver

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

    return next((attempt for attempt in attempts() if _answer(query, *attempt)[0] == "unsat"), None)


def shortened(query: Query, found: Contradiction) -> Contradiction:
    """Without the assertions that it does not need, which would only slow a reader or another solver down."""
    import z3

    def core(assertions: list[str]) -> list[str] | None:
        parsed = list(z3.parse_smt2_string(query.text(assertions, found.whole)))
        solver, declarations = _solver(found.whole, MILLISECONDS_TO_SHORTEN), len(parsed) - len(assertions)
        solver.set(unsat_core=True)
        solver.add(parsed[:declarations])
        for index, assertion in enumerate(parsed[declarations:]):
            solver.assert_and_track(assertion, str(index))
        if solver.check() != z3.unsat:
            return None
        return [assertions[index] for index in sorted(int(str(name)) for name in solver.unsat_core())]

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
        limits = [f"(<= (- {size}) {name} {size})" for name in names]
        answer, solver = _answer(query, [*query.known(), *limits], whole=True)
        if answer == "unknown":
            return
        if answer == "sat":
            model = solver.model()
            found = {constant.name(): _rational(model[constant]) for constant in model if constant.name() in names}
            yield {symbol: found.get(name, mpq(0)) for name, symbol in names.items()}


def _answer(query: Query, assertions: Iterable[str], whole: bool) -> tuple[str, "Solver"]:
    solver = _solver(whole, MILLISECONDS_A_QUERY)
    solver.from_string(query.text(assertions, whole))
    return str(solver.check()), solver


def _solver(whole: bool, milliseconds: int) -> "Solver":
    import z3

    solver = z3.Solver() if whole else z3.Tactic("qfnra-nlsat").solver()
    solver.set(timeout=milliseconds)
    return solver


def _rational(value: "ExprRef") -> mpq:
    """An irrational value gives way to a rational one near it."""
    return mpq((value.approx(6) if hasattr(value, "approx") else value).as_string())
