"""Linear programmes, solved exactly: minimise costs·x, for x ≥ 0 and rows·x ≤ bounds.

The simplex method may start from any basis, so a guess made in floats only saves it steps.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from flint import fmpq, fmpz, fmpz_mat
from gmpy2 import mpq


class Programme(NamedTuple):
    """In whole numbers, and with no negative cost, so that there is a minimum if any x is feasible."""

    costs: Sequence[int]
    rows: Sequence[Sequence[int]]
    bounds: Sequence[int]


class Basis(NamedTuple):
    """The rows that hold with equality, and as many columns, outside which x is 0."""

    rows: tuple[int, ...] = ()
    columns: tuple[int, ...] = ()

    def transposed(self) -> "Basis":
        return Basis(self.columns, self.rows)


class Vertex(NamedTuple):
    """An optimal x, and each row's price: how fast the minimum falls as its bound rises."""

    x: list[mpq]
    prices: list[mpq]
    basis: Basis


class Infeasible(Exception):
    """No x meets all the rows."""


def minimise(programme: Programme, start: Basis | None = None) -> Vertex:
    primal = _System(fmpz_mat(programme.rows))
    dual = _System(-primal.matrix.transpose())
    basis = start or Basis()
    # First reach a feasible basis, under made-up costs for which the start would be optimal.
    basis = _repaired(primal, dual, programme.bounds, dual.bounds_met_by(basis.transposed()), basis)
    # Making the dual feasible too, in the same way, keeps the primal so. Then both are optimal.
    basis = _repaired(dual, primal, programme.costs, programme.bounds, basis.transposed()).transposed()
    return Vertex(primal.point(programme.bounds, basis), dual.point(programme.costs, basis.transposed()), basis)


def guess_basis(programme: Programme) -> Basis:
    """The basis that HiGHS finds best in floats. It proves nothing."""
    import highspy
    import numpy as np

    table = np.array([_scaled([*row, bound]) for row, bound in zip(programme.rows, programme.bounds, strict=True)])
    matrix, bounds = table[:, :-1], table[:, -1]
    height, width = matrix.shape
    rows, columns = np.nonzero(matrix)
    starts = np.searchsorted(rows, np.arange(height))
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("presolve", "off")
    solver.addVars(width, np.zeros(width), np.full(width, np.inf))
    solver.changeColsCost(width, np.arange(width), np.array(_scaled(programme.costs)))
    solver.addRows(height, np.full(height, -np.inf), bounds, len(rows), starts, columns, matrix[rows, columns])
    solver.run()
    found, basic = solver.getBasis(), highspy.HighsBasisStatus.kBasic
    basis = Basis(
        tuple(i for i, status in enumerate(found.row_status) if status != basic),
        tuple(j for j, status in enumerate(found.col_status) if status == basic),
    )
    square = fmpz_mat([[programme.rows[i][j] for j in basis.columns] for i in basis.rows])
    return basis if square.rank() == len(basis.rows) == len(basis.columns) else Basis()


def _scaled(numbers: Sequence[int]) -> list[float]:
    largest = max(map(abs, numbers)) or 1
    return [number / largest for number in numbers]


class _System:
    """matrix·x + slacks = bounds. Its variables are numbered: first x's entries, then the slacks."""

    def __init__(self, matrix: fmpz_mat) -> None:
        self.matrix, self.rows = matrix, matrix.tolist()
        self.height, self.width = matrix.nrows(), matrix.ncols()

    def values(self, bounds: Sequence[int | fmpz], basis: Basis) -> tuple[list[fmpz], fmpz]:
        """Every variable at this basis: the numerators, and their positive denominator."""
        x, denominator = fmpz_mat(self.width, 1), fmpz(1)
        if basis.rows:
            square = fmpz_mat([[self.rows[i][j] for j in basis.columns] for i in basis.rows])
            numerators, denominator = square.solve(_column(bounds[i] for i in basis.rows)).numer_denom()
            for j, numerator in zip(basis.columns, numerators.entries(), strict=True):
                x[j, 0] = numerator
        slacks = _column(bounds) * denominator - self.matrix * x
        return x.entries() + slacks.entries(), denominator

    def point(self, bounds: Sequence[int], basis: Basis) -> list[mpq]:
        numerators, denominator = self.values(bounds, basis)
        return [mpq(int(numerator), int(denominator)) for numerator in numerators[: self.width]]

    def bounds_met_by(self, basis: Basis) -> list[fmpz]:
        """Bounds under which each variable of the basis is 1."""
        x = _column(int(j in basis.columns) for j in range(self.width))
        slacks = _column(int(i not in basis.rows) for i in range(self.height))
        return (self.matrix * x + slacks).entries()


def _column(entries: Iterable[int | fmpz]) -> fmpz_mat:
    return fmpz_mat([[entry] for entry in entries])


def _repaired(
    primal: _System, dual: _System, bounds: Sequence[int | fmpz], costs: Sequence[int | fmpz], basis: Basis
) -> Basis:
    """The dual simplex method: from a basis with no negative reduced cost, to one that is feasible as well."""
    stalled = False
    while True:
        values, _ = primal.values(bounds, basis)
        negative = [variable for variable, value in enumerate(values) if value < 0]
        if not negative:
            return basis
        # While the cost stands still, Bland's rule of the lowest number keeps the method from cycling.
        leaving = negative[0] if stalled else min(negative, key=values.__getitem__)
        if leaving < primal.width:
            in_terms_of_x = [fmpz(int(j == leaving)) for j in range(primal.width)]
        else:
            in_terms_of_x = [-entry for entry in primal.rows[leaving - primal.width]]
        rates, reduced_costs = _rates(dual, in_terms_of_x, basis), _rates(dual, costs, basis)
        steps = [(fmpq(reduced_costs[variable], rate), variable) for variable, rate in rates.items() if rate > 0]
        if not steps:
            raise Infeasible
        step, entering = min(steps)
        stalled = step == 0
        basis = _exchanged(basis, leaving, entering, primal.width)


def _rates(dual: _System, weights: Sequence[int | fmpz], basis: Basis) -> dict[int, fmpz]:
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
