"""What Z3 is asked where the sign rules give up. It is started only then.

It is first told what the case knows. While it finds a point, it is told a few more laws that the point breaks. Which
laws are chosen affects only whether the case is closed, since all of them are true.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

from flint import fmpq

from exactski.prover.solver import laws
from exactski.prover.solver.laws import ExpBound, Law
from exactski.prover.solver.queries import Query
from exactski.prover.solver.z3_process import Answer, ask
from exactski.symbolic.cases import Case, Split, Stuck
from exactski.symbolic.quotients import Quotient

MILLISECONDS_A_QUERY = 4000
MILLISECONDS_A_GLANCE = 100
MOST_ROUNDS = 40
LAWS_A_ROUND = 2
LARGEST_EXPONENT = 1000


class Contradiction(NamedTuple):
    """Assertions about a case that cannot all hold, for real variables or, if `whole`, as they are declared."""

    assertions: tuple[str, ...]
    whole: bool = False
    laws: tuple[Law, ...] = ()


def shown_empty(case: Case, thorough: bool) -> Contradiction | None:
    query, told = Query(case), list[Law]()
    known = query.known()
    if not thorough:
        return (
            Contradiction(tuple(known))
            if ask(query.text(known), False, MILLISECONDS_A_GLANCE).verdict == "unsat"
            else None
        )
    deadline = time.monotonic() + 2 * MILLISECONDS_A_QUERY / 1000
    for whole in (False, True) if case.region.reals < len(case.variables) else (False,):
        for rounds in range(MOST_ROUNDS):
            assertions = (*known, *query.linear(query.facts()), *map(query.law, told))
            found = answer(query, assertions, whole)
            if found.verdict == "unsat":
                return Contradiction(assertions, whole, tuple(told))
            if found.verdict != "sat" or time.monotonic() > deadline:
                break
            if not (more := _broken_laws(case, query.point(found.values), told, rounds)):
                break
            told += more
    return None


def answer(query: Query, assertions: Iterable[str], whole: bool) -> Answer:
    return ask(query.text(assertions, whole), whole, MILLISECONDS_A_QUERY)


def _broken_laws(case: Case, point: list[fmpq], told: list[Law], rounds: int) -> list[Law]:
    """The simplest, from the first family that has any."""
    with suppress(Split, Stuck):  # Only in an empty case can a variable lose its meaning.
        for family in _families(case, point, rounds):
            broken = [law for law in family if _is_broken(law, point) and all(law[2:] != old[2:] for old in told)]
            if broken:
                broken.sort(key=lambda law: (law.value.top.total_degree(), len(law.value.top)))
                distinct = (
                    law for place, law in enumerate(broken) if all(law[2:] != old[2:] for old in broken[:place])
                )
                return list(islice(distinct, LAWS_A_ROUND))
    return []


def _families(case: Case, point: list[fmpq], rounds: int) -> Iterator[Iterable[Law]]:
    yield laws.bernoulli(case)
    bounds = laws.exp_bounds(case)
    anchors = [anchor for bound in bounds if _is_constant(bound.x) for anchor in _near(case, bound, point, 0)]
    yield _tangents_in_doubt(case, [*bounds, *anchors], point)
    yield laws.cubics(case, bounds)
    for closer, bound in product((0, 8, 24, 48), bounds):
        yield _tangents_in_doubt(case, [bound, *_near(case, bound, point, rounds + closer)], point)


def _tangents_in_doubt(case: Case, bounds: list[ExpBound], point: list[fmpq]) -> Iterator[Law]:
    """A law is slow to build, so those that the point keeps with room to spare are passed over first."""
    at_point = [(bound, _at(bound.x, point), _at(bound.value, point)) for bound in bounds]
    for (upper, x, above), (lower, y, below) in product(at_point, repeat=2):
        if not upper.above or lower.above:
            continue
        if x is None or y is None or above is None or below is None or above <= below * (1 + x - y):
            yield laws.tangent(case, upper, lower)


def _near(case: Case, bound: ExpBound, point: list[fmpq], rounds: int) -> list[ExpBound]:
    """Bounds on exp at a number near this bound's x. They are closer in later rounds."""
    x, bits = _at(bound.x, point), 12 + 4 * rounds
    if x is None or x == 0 or abs(x) > LARGEST_EXPONENT:
        return []
    grid = 2 ** (2 + rounds)
    return laws.at_a_number(case, x if _is_constant(bound.x) else fmpq((x * grid).round(), grid), bits)


def _is_constant(value: Quotient) -> bool:
    return value.top.is_constant() and value.bottom.is_constant()


def _is_broken(law: Law, point: list[fmpq]) -> bool:
    value = _at(law.value, point)
    return value is not None and (
        value < 0 or (value == 0 and bool(law.strict_unless and _at(law.strict_unless, point)))
    )


def _at(value: Quotient, point: list[fmpq]) -> fmpq | None:
    bottom = value.bottom(*point)
    return value.top(*point) / bottom if bottom else None
