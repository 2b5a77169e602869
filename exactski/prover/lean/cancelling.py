"""Products of inequalities that add up to 0, found by a linear programme in floats and then solved for exactly."""

from collections import defaultdict
from itertools import accumulate, combinations

from flint import fmpq, fmpq_mat, fmpq_mpoly
lazy import highspy
lazy import numpy as np

from exactski.exact.simplex import run_isolated
from exactski.prover.lean.inequalities import Inequality, Product
from exactski.prover.lean.known import Known, relation_of

MOST_PRODUCTS = 1200
EXTRA_DEGREES = 3

type Column = tuple[Product, fmpq_mpoly]
"""A product, and its value."""


def variables_in(*rows: Inequality) -> set[int]:
    return {index for row in rows for index, degree in enumerate(row.value.top.degrees()) if degree > 0}


def cancelling(known: Known, rows: list[Inequality]) -> list[Product] | None:
    """One of the products is strict."""
    highest = max(int(row.value.top.total_degree()) for row in rows)
    for degree in range(highest, highest + EXTRA_DEGREES + 1):
        if (columns := _columns(known, rows, degree)) is None:
            break
        if products := _solved([columns[index] for index in _support(columns)]):
            return products
    return None


def _columns(known: Known, rows: list[Inequality], degree: int) -> list[Column] | None:
    """None if there are too many."""
    one, variables = known.one, [known.signs.generators[index] for index in sorted(variables_in(*rows))]
    plain: list[Column] = [(Product(fmpq(1), ()), one)]
    for row in (row for row in rows if row.relation in (">", ">=")):
        for product, value in list(plain):
            for times in range(1, (degree - value.total_degree()) // row.value.top.total_degree() + 1):
                more = product._replace(factors=(*product.factors, (row, times)))
                plain.append((more, value * row.value.top**times))
        if len(plain) > MOST_PRODUCTS:
            return None
    roots = [*variables, *(first - second for first, second in combinations([*variables, one], 2))]
    low = [(product, value) for product, value in plain if value.total_degree() <= degree - 2]
    squares = [(product._replace(square=root), value * root**2) for root in roots for product, value in low]
    columns = plain + (squares if len(squares) <= MOST_PRODUCTS else [])
    for row in (row for row in rows if row.relation == "=="):
        every_monomial = sum(variables, one) ** (degree - row.value.top.total_degree())
        for exponents in every_monomial.monoms():
            for multiplier in (known.signs.context.from_dict({exponents: side}) for side in (1, -1)):
                columns.append((Product(fmpq(1), ((row, 1),), multiplier=multiplier), row.value.top * multiplier))
    return columns if len(columns) <= 3 * MOST_PRODUCTS else None


def _support(columns: list[Column]) -> list[int]:
    """The columns that HiGHS uses to cancel every monomial, with weights on the strict ones that add up to 1."""
    places: dict[object, int] = defaultdict(lambda: len(places) + 1)
    entries = []
    for product, value in columns:
        scale = max(map(abs, value.coeffs()))
        entries.append({places[monomial]: float(weight / scale) for monomial, weight in value.terms()})
        entries[-1] |= {0: 1.0} if relation_of(product) == ">" else {}
    sums, size = np.array([1.0] + [0.0] * len(places)), len(columns)
    starts = np.array([0, *accumulate(map(len, entries))])
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("time_limit", 1.0)
    solver.addRows(len(sums), sums, sums, 0, [], [], np.zeros(0))
    costs = np.array([1.0 + int(value.total_degree()) for _, value in columns])
    indices = np.array([place for entry in entries for place in entry])
    weights = np.array([weight for entry in entries for weight in entry.values()])
    solver.addCols(size, costs, np.zeros(size), np.full(size, np.inf), len(indices), starts[:-1], indices, weights)
    run_isolated(solver)
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return []
    return [index for index, weight in enumerate(solver.getSolution().col_value) if weight > 1e-12]


def _solved(columns: list[Column]) -> list[Product] | None:
    if not columns:
        return None
    terms = [value.to_dict() for _, value in columns]
    monomials = {monomial for each in terms for monomial in each}
    table = [[*(each.get(monomial, fmpq(0)) for each in terms), fmpq(0)] for monomial in monomials]
    table.append([*(fmpq(int(relation_of(product) == ">")) for product, _ in columns), fmpq(1)])
    echelon, rank = fmpq_mat(table).rref()
    weights = {next(at for at, entry in enumerate(line) if entry): line[-1] for line in echelon.tolist()[:rank]}
    if len(columns) in weights or min(weights.values()) < 0:
        return None
    return [columns[index][0]._replace(coefficient=weight) for index, weight in weights.items() if weight]
