"""Shows that a case is empty by sums of products of its facts, which Lean can check.

Z3 only guides the search, by naming the few facts that matter. Their variables are eliminated one by one, as in
Fourier-Motzkin with polynomial coefficients, and a linear programme tries what is left. Else the case is split.
"""

from collections.abc import Iterator
from itertools import product

from flint import fmpq, fmpq_mpoly
from sympy.core.relational import Relational

from exactski.prover.lean.cancelling import cancelling, variables_in
from exactski.prover.lean.inequalities import Inequality, Product
from exactski.prover.lean.known import Empty, Known, factors_of, relation_of
from exactski.prover.lean.splits import in_the_middle, on_a_fraction, on_the_sign
from exactski.prover.solver.emptiness import MILLISECONDS_A_GLANCE, MILLISECONDS_A_QUERY, Contradiction, shown_empty
from exactski.prover.solver.queries import RELATIONS, Query, declared
from exactski.prover.solver.z3_process import Answer, ask
from exactski.symbolic.cases import Case, Split
from exactski.symbolic.regions import Fact

MILLISECONDS_TO_SHORTEN = 30
MOST_DIVISORS = 6
MOST_SPLITS = 100
"""A case with this many facts and assumed comparisons is not split again, so that the search ends."""


def certified_empty(case: Case, thorough: bool) -> Inequality | None:
    """0 > 0, with its reasons. If `thorough`, it may raise Split instead."""
    query, contradiction = Query(case), None
    try:
        search = _Search(query, MILLISECONDS_A_QUERY if thorough else MILLISECONDS_A_GLANCE)
        if not search.refute(frozenset()) and thorough and (contradiction := shown_empty(case, True)):
            search.known.add_laws(contradiction.laws)
            search.refute(frozenset())
    except Empty as empty:
        return empty.proof
    if thorough and len(case.region.facts) + len(case.assumed) < MOST_SPLITS:
        for split in search.splits(contradiction):
            if split is not None:
                raise Split(split)
    return None


class _Search:
    """`wanted` has the factors whose signs would let it go further."""

    def __init__(self, query: Query, milliseconds: int) -> None:
        self.query, self.known, self._milliseconds = query, Known(query), milliseconds
        self.wanted: list[fmpq_mpoly] = []
        self.last_core: list[Inequality] = []
        self._assertions: dict[Inequality, str] = {}

    def refute(self, gone: frozenset[int]) -> bool:
        """Raises Empty if it succeeds without the variables that are `gone`. False if Z3 does not expect it to."""
        rows = [row for row in self.known.rows.values() if not variables_in(row) & gone]
        if not (core := self._core(rows)):
            return False
        self.last_core = core
        tangled = [row.value.top for row in core if row.relation == "!=" or len(factors_of(row.value.top)) > 1]
        self.wanted += self.unsettled(*tangled)
        choices = sorted(self._choices(core), key=lambda choice: (sum(map(len, choice[1])), choice[2]))
        for variable, _, _ in choices:
            if self._eliminate(core, variable) and self.refute(gone | {variable}):
                break
        else:
            self.wanted += [factor for _, unsettled, _ in choices for factor in unsettled]
            self._divide(core)
        linear = [row for row in rows if row.value.top.total_degree() == 1 and row not in core]
        bounds = [row for row in linear if len(variables_in(row)) == 1 and variables_in(row) <= variables_in(*core)]
        if products := cancelling(self.known, core + bounds):
            self.known.add(self.known.combined(*products))
        return True

    def splits(self, contradiction: Contradiction | None) -> Iterator[Fact | Relational | None]:
        """The most promising first. Without a core, what is missing is a law's strictness or a variable's wholeness."""
        case, laws = self.query.case, contradiction.laws if contradiction else ()
        gaps = (law.strict_unless.top for law in laws if law.strict_unless)
        for factor in self.wanted if self.last_core else self.unsettled(*gaps):
            yield on_the_sign(case, factor, self.known.sign(factor))
        if self.last_core:
            yield in_the_middle(case, variables_in(*self.last_core))
        elif contradiction and contradiction.whole:
            yield on_a_fraction(case, self.query.point(self.answer(list(self.known.rows.values())).values))

    def unsettled(self, *polys: fmpq_mpoly) -> list[fmpq_mpoly]:
        factors = (factor for poly in polys for factor in factors_of(poly))
        return sorted((factor for factor in factors if not self.known.is_settled(factor)), key=len)

    def _choices(self, core: list[Inequality]) -> Iterator[tuple[int, list[fmpq_mpoly], int]]:
        """Each variable that could go, the signs that this needs, and the size of the coefficients."""
        for variable in sorted(variables_in(*core)):
            rows = [row for row in core if variable in variables_in(row)]
            rows = _pivots(rows, variable)[:1] or rows
            if all(row.value.top.degrees()[variable] == 1 and row.relation != "!=" for row in rows):
                slopes = [row.value.top.derivative(variable) for row in rows]
                yield variable, self.unsettled(*slopes), sum(len(slope) + slope.total_degree() for slope in slopes)

    def _eliminate(self, core: list[Inequality], variable: int) -> bool:
        """Adds what follows without this variable. False if the sign of a coefficient is unknown."""
        known, rows = self.known, [row for row in core if variable in variables_in(row)]
        pivots = _pivots(rows, variable)[:1]
        slopes: dict[Inequality, Product] = {}
        for row in pivots or rows:
            slope = known.as_product(known.quotient(row.value.top.derivative(variable)))
            if slope is None or relation_of(slope) == "!=":
                return False
            slopes[row] = slope
        if flat := [row for row, slope in slopes.items() if relation_of(slope) == "=="]:
            for row in flat:
                term = slopes[row]._replace(multiplier=-known.signs.generators[variable])
                known.add(known.combined(Product(fmpq(1), ((row, 1),)), term))
        elif pivots:
            for row in (row for row in rows if row.relation != "!=" and row not in pivots):
                known.add(self._substituted(row, pivots[0], slopes[pivots[0]], variable))
        else:
            for low, high in product(rows, repeat=2):
                if slopes[low].coefficient > 0 > slopes[high].coefficient:
                    known.add(known.combined(_times(low, slopes[high]), _times(high, slopes[low])))
        return True

    def _divide(self, core: list[Inequality]) -> None:
        """Looks for the opposite sign of the longest row, by dividing it by the others."""
        *others, longest = sorted(core, key=lambda row: len(row.value.top))
        bounds = [
            (row, variable)
            for row in others
            for variable in sorted(variables_in(row))
            if row.relation in (">", ">=") and row.value.top.derivative(variable).is_constant()
        ]
        bounds.sort(key=lambda bound: bound[0].value.top.total_degree(), reverse=True)
        if longest.relation in (">", ">=") and (opposite := self._positive(-longest.value.top, bounds[:MOST_DIVISORS])):
            self.known.add(self.known.combined(Product(fmpq(1), ((longest, 1),)), *opposite))

    def _positive(self, poly: fmpq_mpoly, bounds: list[tuple[Inequality, int]]) -> list[Product] | None:
        """Products that add up to it. It is quotient·bound + remainder, where the remainder lacks a variable."""
        known = self.known
        if poly.is_zero():
            return []
        if (whole := known.as_product(known.quotient(poly))) and relation_of(whole) != "!=":
            return [whole] if whole.coefficient > 0 else None
        for place, (row, variable) in enumerate(bounds):
            if poly.degrees()[variable] > 0:
                point = list(known.signs.generators)
                point[variable] -= row.value.top / row.value.top.derivative(variable)
                remainder = poly.compose(*point)
                if (rest := self._positive(remainder, bounds[place + 1 :])) is not None and (
                    quotient := self._positive((poly - remainder) / row.value.top, bounds[place:])
                ):
                    return [*rest, *(each._replace(factors=(*each.factors, (row, 1))) for each in quotient)]
        return None

    def _substituted(self, row: Inequality, equation: Inequality, slope: Product, variable: int) -> Inequality:
        """Takes multiples of the equation from the row, until the variable has gone."""
        while (degree := row.value.top.degrees()[variable]) > 0:
            highest, _ = divmod(row.value.top, self.known.signs.generators[variable] ** degree)
            multiplier = highest * self.known.signs.generators[variable] ** (degree - 1)
            taken = Product(fmpq(-1 if slope.coefficient > 0 else 1), ((equation, 1),), multiplier=multiplier)
            row = self.known.combined(_times(row, slope), taken)
        return row

    def _core(self, rows: list[Inequality]) -> list[Inequality]:
        """Rows that Z3 finds contradictory, with none to spare. Empty if it finds none."""

        def needed(some: list[Inequality], milliseconds: int) -> list[Inequality]:
            return [some[index] for index in self.answer(some, milliseconds, len(some)).needed]

        core = needed(rows, self._milliseconds)
        for row in sorted(core, key=lambda row: len(row.value.top), reverse=True):
            if row in core:
                core = needed([other for other in core if other is not row], MILLISECONDS_TO_SHORTEN) or core
        return core

    def answer(self, rows: list[Inequality], milliseconds: int = MILLISECONDS_A_QUERY, tracked: int = 0) -> Answer:
        names = [*self.query.variables, *self.query.powers]
        for row in rows:
            if row not in self._assertions:
                self._assertions[row] = f"(assert ({RELATIONS[row.relation]} {self.query.written(row.value.top)} 0.0))"
        lines = [*(declared(name, False) for name in names), *(self._assertions[row] for row in rows)]
        return ask("\n".join(lines), False, milliseconds, tracked)


def _pivots(rows: list[Inequality], variable: int) -> list[Inequality]:
    """The equations that are linear in this variable."""
    return [row for row in rows if row.relation == "==" and row.value.top.degrees()[variable] == 1]


def _times(row: Inequality, slope: Product) -> Product:
    """The row times the size of the slope."""
    return Product(abs(slope.coefficient), ((row, 1), *slope.factors))
