"""Exact instances of a statement, small ones first: to refute it, or to see that it has any."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, product
from typing import NamedTuple

from gmpy2 import mpq
from sympy import Basic, Expr, Rational
from sympy.logic.boolalg import Boolean

from exactski.exact.balls import Ball, Undecided, precision, rational_below
from exactski.exact.write import decimal, fraction, text
from exactski.model.evaluation import REAL, Undefined, Values, holds, value_of
from exactski.model.expressions import is_whole
from exactski.prover.results import Counterexample
from exactski.prover.rules.inputs import Scope
from exactski.prover.rules.symbols import B, T
from exactski.prover.solver import emptiness
from exactski.prover.solver.queries import Query, name_of
from exactski.support.errors import InputError
from exactski.symbolic import printing
from exactski.symbolic.cases import Case

SEARCH_SECONDS = 3
POINTS_A_HORIZON = 1500
POINTS_AT_A_GLANCE = 20
POINTS_SPREAD = 40
SAMPLE_SIZES = (8, 16, 32, 64, 128, 256, 10**4, 10**100)
HORIZONS = (*range(1, 13), 20, 40)
REALS = [mpq(value) for value in ["1", "1/2", "0", "2", "-1", "1/3", "2/3", "3/2", "1/10", "9/10", "3", "-1/2", "10"]]
SIZES = [2**power for power in range(2, 14)]
MAX_RAYS = 300
BALL_BITS = 256
LONGEST_EXACT = 24
"""In characters. A longer fraction is shown as a decimal."""

type Ray = Callable[[int], Values]
"""A point for each size, such as B = size, T = 2·size and λ = 1/2."""


class Miss(NamedTuple):
    """How a statement is false at a point."""

    how: str
    left: mpq | None = None
    right: mpq | None = None
    weather: str | None = None


type Test = Callable[[Values], Miss | None]
"""Returns None where the statement holds, and raises where it says nothing or cannot be worked out."""


class Search(NamedTuple):
    """`held` counts the points of the scope where the statement was evaluated and held.

    `largest_T` and `largest_B` are the largest among those, not always at one point, or None if there is none.
    """

    counterexample: Counterexample | None
    held: int = 0
    largest_T: int | None = None
    largest_B: mpq | None = None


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


def _simplest_first[Choice](choices: list[list[Choice]]) -> Iterator[list[Choice]]:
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
        return all(holds(condition, point, REAL) for condition in conditions)
    except Undefined, Undecided:
        return False


def search(scope: Scope, test: Test, hints: Iterable[Values]) -> Search:
    """Tries the smallest points, then ever larger ones, then the hints, and then the small points that are left."""
    trials, small = _Trials(scope, test), small_points(scope.symbols)
    with precision(BALL_BITS):
        found = (
            trials.first_miss(_very_smallest(scope))
            or trials.first_miss(_for_at_most(SEARCH_SECONDS / 6, small))
            or trials.miss_on_a_ray(SEARCH_SECONDS)
            or trials.first_miss(_for_at_most(SEARCH_SECONDS, completed(scope.symbols, hints)))
            or trials.first_miss(_for_at_most(SEARCH_SECONDS / 2, small))
        )
    days, price = (max((point[name] for point in trials.held if name in point), default=None) for name in "TB")
    counterexample = described(*found) if found else None
    return Search(counterexample, len(trials.held), None if days is None else int(days), price)


def glance(scope: Scope, test: Test) -> Counterexample | None:
    """Tries the very smallest points only."""
    with precision(BALL_BITS):
        found = _Trials(scope, test).first_miss(_very_smallest(scope))
    return described(*found) if found else None


def _very_smallest(scope: Scope) -> Iterator[Values]:
    """These are counted and not timed, so a counterexample among them is found on any machine."""
    grid = islice(small_points(scope.symbols), POINTS_AT_A_GLANCE * 200)
    return islice((point for point in grid if meets(scope.given, point)), POINTS_AT_A_GLANCE)


class _Trials:
    """Tests each point once."""

    def __init__(self, scope: Scope, test: Test) -> None:
        self.symbols, self.given, self.test = scope.symbols, scope.given, test
        self.held: list[Values] = []
        self._misses: dict[tuple[mpq, ...], Miss | None] = {}

    def miss(self, point: Values) -> Miss | None:
        if (key := tuple(point.values())) not in self._misses:
            self._misses[key] = None
            # A point where a side is undefined, undecided or too large to work out shows nothing either way.
            with suppress(ArithmeticError, InputError):
                if meets(self.given, point):
                    self._misses[key] = self.test(point)
                    if not self._misses[key]:
                        self.held.append(point)
        return self._misses[key]

    def first_miss(self, tried: Iterable[Values]) -> tuple[Values, Miss] | None:
        for point in tried:
            if miss := self.miss(point):
                return point, miss
        return None

    def miss_on_a_ray(self, seconds: float) -> tuple[Values, Miss] | None:
        """The work at a point is about its T, and the simplest rays get the most of it."""
        proposed = _for_at_most(seconds / 5, _rays(self.symbols))
        entering = (ray for ray in proposed if any(meets(self.given, ray(size)) for size in SIZES[2::4]))
        rays, steps = list(islice(entering, MAX_RAYS)), []
        for size in _for_at_most(seconds, SIZES):
            inside = (ray for ray in rays if meets(self.given, ray(size)))
            steps += [(rank * max(size, ray(size).get("T", 0)), size, ray) for rank, ray in enumerate(inside, 1)]
        for _, size, ray in _for_at_most(seconds, sorted(steps, key=lambda step: step[:2])):
            if self.miss(ray(size)):
                return self._smallest(ray, size)
        return None

    def _smallest(self, ray: Ray, size: int) -> tuple[Values, Miss] | None:
        point = self._bisected(ray, size)
        shortest = self._bisected(lambda days: {**point, "T": mpq(days)}, int(point["T"])) if "T" in point else point
        return self.first_miss([shortest])

    def _bisected(self, ray: Ray, failing: int) -> Values:
        """A point of the ray that fails, where the one before does not."""
        passing = 0
        while failing - passing > 1:
            middle = (passing + failing) // 2
            passing, failing = (passing, middle) if self.miss(ray(middle)) else (middle, failing)
        return ray(failing)


def _for_at_most[Choice](seconds: float, items: Iterable[Choice]) -> Iterator[Choice]:
    deadline = time.process_time() + seconds
    for item in items:
        yield item
        if time.process_time() > deadline:
            return


def _rays(symbols: Sequence[Expr]) -> Iterator[Ray]:
    """Each symbol stays small, or follows the size, or keeps to an edge that moves with it."""

    def choices(symbol: Expr, size: int) -> list[mpq | int]:
        half, step = mpq(1, 2), mpq(1, size)
        if symbol == T:
            return [2 * size, 1, size, 3 * size + 2, size + 1, 10 * size, size**2]
        if symbol == B:
            return [size, size + half, 2, 1 + step]
        if is_whole(symbol):
            return [size, 2 * size, 1, size - 1, size // 2, size + 1, 2, 0, 2 * size + 1, -size]
        simple: list[mpq | int] = [half, 2, size, mpq(9, 10), mpq(7, 4), mpq(1, 10), 2 * size, 1 + half, 3]
        return [*simple, 2 * step, 1 - step, step, 1 + step, -size]

    table = {size: [choices(symbol, size) for symbol in symbols] for size in SIZES}

    def point(places: list[int], size: int) -> Values:
        rows = table.get(size) or [choices(symbol, size) for symbol in symbols]
        return {symbol.name: mpq(row[place]) for symbol, row, place in zip(symbols, rows, places, strict=True)}

    ways = _simplest_first([list(range(len(row))) for row in table[SIZES[0]]])
    return (partial(point, places) for places in ways)


def described(point: Values, miss: Miss) -> Counterexample:
    values = {name: fraction(value) for name, value in point.items()}
    where = f"At {place(point)}" if point else "As it stands"
    left, right = (fraction(side) if isinstance(side, mpq) else None for side in (miss.left, miss.right))
    days = int(point["T"]) if "T" in point else None
    return Counterexample(days, values.get("B"), values, miss.weather, left, right, f"{where}, {miss.how}.")


def shown(value: Ball | mpq, unlike: Ball | mpq | None = None) -> str:
    """Exact if it is short, and otherwise with enough digits to tell it from the other side."""
    if not isinstance(value, Ball) and len(exact := text(value)) <= LONGEST_EXACT:
        return exact
    near, digits = rational_below(value), 7
    if unlike is not None and (gap := abs(near - rational_below(unlike))):
        digits = max(digits, len(text(mpq(abs(near) // gap))) + 2)
    return f"about {decimal(near, digits)}"


def place(point: Values) -> str:
    return ", ".join(f"{name}={text(value)}" for name, value in point.items())


def false_part(parts: Iterable[Boolean], point: Values) -> Miss | None:
    """Raises if no part is false and one is undecided."""
    undecided = None
    for part in parts:
        try:
            true = holds(part, point, REAL)
        except Undecided as error:
            undecided = error
            continue
        if not true:
            if not part.is_Relational:
                return Miss(f"{printing.text(part)} is false")
            left, right = value_of(part.lhs, point, REAL), value_of(part.rhs, point, REAL)
            sides = f"{shown(left, right)} and {shown(right, left)}"
            return Miss(f"the sides of {printing.text(part)} are {sides}", left, right)
    if undecided:
        raise undecided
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
