"""Exact instances of a statement, small ones first: to refute it, or to see that it has any."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple, cast

from gmpy2 import mpq
from sympy import Basic, Expr, Rational
from sympy.logic.boolalg import Boolean

from exactski.exact.polynomials import value_at
from exactski.exact.rational_functions import Function
from exactski.exact.write import decimal, fraction, text
from exactski.model.evaluation import EULER, Undefined, Values, holds, value_of
from exactski.model.expressions import is_whole
from exactski.prover.results import Counterexample
from exactski.prover.rules.inputs import Scope
from exactski.prover.rules.symbols import B, T
from exactski.prover.solver import emptiness
from exactski.prover.solver.queries import Query, name_of
from exactski.support.errors import InputError
from exactski.symbolic import printing
from exactski.symbolic.cases import E_BETWEEN, Case

SEARCH_SECONDS = 3
POINTS_A_HORIZON = 1500
POINTS_SPREAD = 40
SAMPLE_SIZES = (8, 16, 32, 64, 128, 256, 10**4, 10**100)
HORIZONS = (*range(1, 13), 20, 40)
REALS = [mpq(value) for value in ["1", "1/2", "0", "2", "-1", "1/3", "2/3", "3/2", "1/10", "9/10", "3", "-1/2", "10"]]
_E = cast(mpq, Function.variable(value_of(E_BETWEEN[0], {}), value_of(E_BETWEEN[1], {})))
"""A comparison made with this number holds throughout a short interval around e, or else raises an ArithmeticError."""


class Miss(NamedTuple):
    """How a statement is false at a point."""

    how: str
    left: mpq | None = None
    right: mpq | None = None
    weather: str | None = None


Test = Callable[[Values], Miss | None]


def prices(days: int) -> list[mpq]:
    """Each multiple of 1/2 up to T + 1, simplest first; then near 1, near T and around the case boundary."""
    halves = sorted((mpq(n, 2) for n in range(1, 2 * days + 3)), key=lambda price: price.denominator)
    near = (edge + mpq(side, 10) for edge in (1, mpq(days, 2), mpq(days + 1, 2), days) for side in (-1, 1))
    return list(dict.fromkeys([*halves, *near]))


def small_points(symbols: Sequence[Expr]) -> Iterator[Values]:
    def choices(symbol: Expr, days: int) -> list[mpq]:
        if symbol == T:
            return [mpq(days)]
        if symbol == B:
            return prices(days)
        return [mpq(n) for n in (*range(days + 2), -1, -2)] if is_whole(symbol) else REALS

    names = [symbol.name for symbol in symbols]
    for days in HORIZONS if T in symbols else (3, HORIZONS[-1]):
        for values in islice(_simplest_first([choices(symbol, days) for symbol in symbols]), POINTS_A_HORIZON):
            yield dict(zip(names, values, strict=True))


def _simplest_first(choices: list[list[mpq]]) -> Iterator[list[mpq]]:
    """Every way to choose from each list, reaching no list's n-th entry before all use their earlier ones."""
    for last in range(max(map(len, choices), default=1)):
        for places in product(*(range(min(last + 1, len(values))) for values in choices)):
            if max(places, default=0) == last:
                yield [values[place] for values, place in zip(choices, places, strict=True)]


def spread(scope: Scope, known: Values, nodes: Iterable[Basic]) -> Iterator[Values]:
    """A few points of the scope: small ones, a known one, and that one with each symbol past each number written."""
    inside = (point for point in islice(small_points(scope.symbols), POINTS_A_HORIZON) if meets(scope.given, point))
    yield from islice(inside, POINTS_SPREAD)
    (known,) = completed(scope.symbols, [known])
    written = {abs(int(number)) + 2 for node in nodes for number in node.atoms(Rational)}
    for size in sorted({*written, 7, 20}):
        moved = [{**known, name: mpq(size)} for name in known]
        moved += [{**each, "T": mpq(size)} for each in moved]
        yield from (point for point in moved if meets(scope.given, point))
    yield known


def completed(symbols: Sequence[Expr], hints: Iterable[Values]) -> Iterator[Values]:
    """A hint may say nothing of some symbols."""
    for hint in hints:
        yield {symbol.name: hint.get(symbol.name, mpq(1)) for symbol in symbols}


def meets(conditions: Iterable[Boolean], point: Values) -> bool:
    try:
        return all(holds(condition, point) for condition in conditions)
    except Undefined:
        return False


def counterexample(scope: Scope, test: Test, hints: Iterable[Values]) -> Counterexample | None:
    """The first small point that fails the test, or else the first hint that does."""
    for tried in (small_points(scope.symbols), completed(scope.symbols, hints)):
        deadline = time.process_time() + SEARCH_SECONDS
        for point in tried:
            # A point where a side is undefined or too large to work out refutes nothing.
            with suppress(ArithmeticError, InputError):
                if meets(scope.given, point) and (miss := test({**point, EULER: _E})):
                    return described(point, miss)
            if time.process_time() > deadline:
                break
    return None


def described(point: Values, miss: Miss) -> Counterexample:
    values = {name: fraction(value) for name, value in point.items()}
    where = f"At {place(point)}" if point else "As it stands"
    left, right = (fraction(side) if isinstance(side, mpq) else None for side in (miss.left, miss.right))
    days = int(point["T"]) if "T" in point else None
    return Counterexample(days, values.get("B"), values, miss.weather, left, right, f"{where}, {miss.how}.")


def shown(value: mpq | Function) -> str:
    if isinstance(value, Function):
        near = value_of(E_BETWEEN[0], {})
        return f"about {decimal(value_at(value.top, near) / value_at(value.bottom, near), 6)}"
    return text(value)


def place(point: Values) -> str:
    return ", ".join(f"{name}={text(value)}" for name, value in point.items())


def false_part(parts: Iterable[Boolean], point: Values) -> Miss | None:
    for part in parts:
        if not holds(part, point):
            if not part.is_Relational:
                return Miss(f"{printing.text(part)} is false")
            left, right = value_of(part.lhs, point), value_of(part.rhs, point)
            return Miss(f"the sides of {printing.text(part)} are {shown(left)} and {shown(right)}", left, right)
    return None


def samples(case: Case) -> Iterator[dict[str, mpq]]:
    """Ever larger points in or near the case, as hints: powers are not held to their true values."""
    query = Query(case)
    names = {name_of(case.variables, symbol): symbol.name for symbol in case.variables if symbol.is_Symbol}
    for size in SAMPLE_SIZES:
        limits = [f"(<= (- {size}.0) {name} {size}.0)" for name in names]
        answer = emptiness.answer(query, [*query.known(), *limits], whole=True)
        if answer.verdict == "unknown":
            return
        if answer.verdict == "sat":
            values = {name.removesuffix("_whole"): value for name, value in answer.values.items()}
            yield {symbol: mpq(values.get(name, 0)) for name, symbol in names.items()}
