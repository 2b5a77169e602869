"""What Z3 is asked where the sign rules give up. It is loaded only then."""

from collections.abc import Iterator
from typing import Any

from gmpy2 import mpq

from exactski.prover.cases import Case
from exactski.prover.queries import Query, name_of

MILLISECONDS_A_QUERY = 4000
SAMPLE_SIZES = (8, 16, 32, 64, 128, 256, 10**4, 10**100)


def shown_empty(case: Case) -> str | None:
    """The first of a few queries, each knowing more than the last, that Z3 finds impossible."""
    query = Query(case)
    attempts = [query.text(query.known())]
    if case.powers:
        attempts.append(query.text([*query.known(), *query.growth_of_powers()]))
    if case.region.reals < len(case.variables):
        attempts.append(query.text(query.known(), whole=True))
    return next((text for text in attempts if _answer(text)[0] == "unsat"), None)


def samples(case: Case) -> Iterator[dict[str, mpq]]:
    """Ever larger points in or near the case, as hints: powers are not held to their true values."""
    query = Query(case)
    names = {name_of(case.variables, symbol): symbol.name for symbol in case.variables if symbol.is_Symbol}
    for size in SAMPLE_SIZES:
        limits = [f"(<= (- {size}) {name} {size})" for name in names]
        answer, solver = _answer(query.text([*query.known(), *limits], whole=True))
        if answer == "unknown":
            return
        if answer == "sat":
            model = solver.model()
            found = {constant.name(): _rational(model[constant]) for constant in model if constant.name() in names}
            yield {symbol: found.get(name, mpq(0)) for name, symbol in names.items()}


def _answer(text: str) -> tuple[str, Any]:
    import z3

    solver = z3.Solver() if " Int)" in text else z3.Tactic("qfnra-nlsat").solver()
    solver.set(timeout=MILLISECONDS_A_QUERY)
    solver.from_string(text)
    return str(solver.check()), solver


def _rational(value: Any) -> mpq:
    """An irrational value gives way to a rational one near it."""
    return mpq((value.approx(6) if hasattr(value, "approx") else value).as_string())
