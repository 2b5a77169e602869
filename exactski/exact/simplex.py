"""Linear programmes, solved exactly: minimise costs·x, for x ≥ 0 and rows·x ≤ bounds.

The simplex method may start from any basis, so a guess made in floats only saves it steps. It stops at a basis whose
primal and dual solutions are both exactly feasible, which by duality makes both optimal.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat
from gmpy2 import mpq
lazy import highspy
lazy import numpy as np
lazy from highspy import Highs

from exactski.support.progress import progress

_MOST_GUESSES = 8
_LARGE = 10**7  # HiGHS is given no number beyond this.


class Programme(NamedTuple):
    """In whole numbers, and with some feasible x and no negative cost, so that there is a minimum."""

    costs: Sequence[int]
    rows: Sequence[Sequence[int]]
    bounds: Sequence[int]


class Basis(NamedTuple):
    """The rows that hold with equality, and as many columns, outside which x is 0."""

    rows: tuple[int, ...] = ()
    columns: tuple[int, ...] = ()

    def transposed(self) -> Basis:
        return Basis(self.columns, self.rows)


class Vertex(NamedTuple):
    """An optimal x, and each row's dual variable: how fast the minimum falls as its bound rises."""

    x: list[mpq]
    duals: list[mpq]
    basis: Basis


def minimise(programme: Programme, start: Basis | None = None, *, guess: bool = False) -> Vertex:
    """With `guess`, which pays on all but small programmes, HiGHS chooses the start."""
    primal = _System(fmpz_mat(programme.rows))
    dual = _System(-primal.matrix.transpose())
    costs, bounds = tuple(programme.costs), tuple(programme.bounds)
    basis = _guessed(programme, primal, dual) if guess else start or Basis()
    # First reach a feasible basis, under nearby costs for which the start would be optimal.
    basis = _repaired(primal, dual, bounds, dual.bounds_near(costs, basis.transposed()), basis)
    # Making the dual feasible too, in the same way, keeps the primal so. Then both are optimal.
    basis = _repaired(dual, primal, costs, bounds, basis.transposed()).transposed()
    return Vertex(primal.point(bounds, basis), dual.point(costs, basis.transposed()), basis)


type _Vector = tuple[int | fmpz, ...]


class _System:
    """matrix·x + slacks = bounds. Its variables are numbered: first x's entries, then the slacks."""

    def __init__(self, matrix: fmpz_mat) -> None:
        self.matrix, self.rows = matrix, matrix.tolist()
        self.height, self.width = matrix.nrows(), matrix.ncols()
        self.values = lru_cache(4)(self._values)

    def _values(self, bounds: _Vector, basis: Basis) -> tuple[list[fmpz], fmpz]:
        """Every variable at this basis: the numerators, and their positive denominator."""
        x, denominator = fmpz_mat(self.width, 1), fmpz(1)
        if basis.rows:
            square = fmpz_mat([[self.rows[i][j] for j in basis.columns] for i in basis.rows])
            solution = square.solve(_column(bounds[i] for i in basis.rows))
            assert isinstance(solution, fmpq_mat)
            numerators, denominator = solution.numer_denom()
            for j, numerator in zip(basis.columns, numerators.entries(), strict=True):
                x[j, 0] = numerator
        slacks = _column(bounds) * denominator - self.matrix * x
        return x.entries() + slacks.entries(), denominator

    def point(self, bounds: _Vector, basis: Basis) -> list[mpq]:
        numerators, denominator = self.values(bounds, basis)
        return [mpq(int(numerator), int(denominator)) for numerator in numerators[: self.width]]

    def bounds_near(self, bounds: _Vector, basis: Basis) -> _Vector:
        """A multiple of nearly these bounds, under which every variable of the basis is positive."""
        values, _ = self.values(bounds, basis)
        lifted = [value + 1 if value > 0 else 1 for value in values]
        x = _column(lifted[j] if j in basis.columns else 0 for j in range(self.width))
        slacks = _column(0 if i in basis.rows else lifted[self.width + i] for i in range(self.height))
        return tuple((self.matrix * x + slacks).entries())


def _column(entries: Iterable[int | fmpz]) -> fmpz_mat:
    return fmpz_mat([[entry] for entry in entries])


def _repaired(primal: _System, dual: _System, bounds: _Vector, costs: _Vector, basis: Basis) -> Basis:
    """The dual simplex method: from a basis with no negative reduced cost, to one that is feasible as well."""
    stalled = False
    for _ in progress(count(), "exact pivots"):
        values, _denominator = primal.values(bounds, basis)
        negative = [variable for variable, value in enumerate(values) if value < 0]
        if not negative:
            break
        # While the cost stands still, Bland's rule of the lowest number keeps the method from cycling.
        leaving = negative[0] if stalled else min(negative, key=values.__getitem__)
        if leaving < primal.width:
            in_terms_of_x = tuple(fmpz(int(j == leaving)) for j in range(primal.width))
        else:
            in_terms_of_x = tuple(-entry for entry in primal.rows[leaving - primal.width])
        rates, reduced_costs = _rates(dual, in_terms_of_x, basis), _rates(dual, costs, basis)
        steps = [(fmpq(reduced_costs[variable], rate), variable) for variable, rate in rates.items() if rate > 0]
        if not steps:
            raise ArithmeticError("the linear programme has no feasible point")
        step, entering = min(steps)
        stalled = step == 0
        basis = _exchanged(basis, leaving, entering, primal.width)
    return basis


def _rates(dual: _System, weights: _Vector, basis: Basis) -> dict[int, fmpz]:
    """How fast weights·x rises with each variable outside the basis, up to one positive factor."""
    values, _ = dual.values(weights, basis.transposed())
    by_slack, by_column = values[: dual.width], values[dual.width :]
    rates = {j: rate for j, rate in enumerate(by_column) if j not in basis.columns}
    return rates | {dual.height + i: by_slack[i] for i in basis.rows}


def _exchanged(basis: Basis, leaving: int, entering: int, width: int) -> Basis:
    rows, columns = list(basis.rows), list(basis.columns)
    if leaving < width:
        columns.remove(leaving)
    else:
        rows.append(leaving - width)
    if entering < width:
        columns.append(entering)
    else:
        rows.remove(entering - width)
    return Basis(tuple(rows), tuple(columns))


def _guessed(programme: Programme, primal: _System, dual: _System) -> Basis:
    """HiGHS's best basis. While that is not exactly optimal, HiGHS is shown the errors magnified, and tries again.

    Its unknowns are the changes to x and to the slacks. This is Gleixner, Steffy and Wolter's iterative refinement.
    """
    height, width, size = primal.height, primal.width, primal.height + primal.width
    scales = [max(map(abs, row)) or 1 for row in programme.rows]
    scaled = [[entry / scale for entry in row] for row, scale in zip(programme.rows, scales, strict=True)]
    table = np.hstack([np.array(scaled), np.eye(height)])
    rows, columns = np.nonzero(table)
    starts, zeros, everything = np.searchsorted(rows, np.arange(height)), np.zeros(height), np.arange(size)
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("presolve", "off")
    solver.addVars(size, np.zeros(size), np.full(size, np.inf))
    solver.addRows(height, zeros, zeros, len(rows), starts, columns, table[rows, columns])

    basis, units = Basis(), [1] * width + scales
    for _ in range(_MOST_GUESSES):
        values, _ = primal.values(tuple(programme.bounds), basis)
        duals, _ = dual.values(tuple(programme.costs), basis.transposed())
        reduced_costs = duals[height:] + duals[:height]
        if min(values) >= 0 and min(reduced_costs) >= 0:
            break
        room = _magnified([mpq(int(value), unit) for value, unit in zip(values, units, strict=True)])
        costs = _magnified([mpq(int(cost) * unit) for cost, unit in zip(reduced_costs, units, strict=True)])
        solver.changeColsBounds(size, everything, -np.array(room), np.full(size, np.inf))
        solver.changeColsCost(size, everything, np.array(costs))
        run_isolated(solver)
        found, basic = solver.getBasis(), highspy.HighsBasisStatus.kBasic
        inside = [status == basic for status in found.col_status]
        slack = [inside[width + i] or status == basic for i, status in enumerate(found.row_status)]
        guess = Basis(tuple(i for i in range(height) if not slack[i]), tuple(j for j in range(width) if inside[j]))
        try:
            primal.values(tuple(programme.bounds), guess)
        except ValueError, ZeroDivisionError:  # It is not square, or it is singular.
            break
        basis = guess
        if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            break
    return basis


def _magnified(values: list[mpq]) -> list[float]:
    """Scaled so that the most negative is -1 or, if none is negative, the largest is 1."""
    unit = -min(values) if min(values) < 0 else max(values) or 1
    return [float(min(value / unit, mpq(_LARGE))) for value in values]


def run_isolated(solver: Highs) -> None:
    """Runs HiGHS on one thread, and leaves the number of threads open for the next solve.

    HiGHS keeps a scheduler for each calling thread. The first solve fixes its number of threads, and until it is
    reset, a solve that asks for another number fails.
    """
    solver.setOptionValue("threads", 1)
    solver.resetGlobalScheduler(True)
    try:
        solver.run()
    finally:
        solver.resetGlobalScheduler(True)
