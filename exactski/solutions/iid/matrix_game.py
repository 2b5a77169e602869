"""Optimal mixes of a small matrix game, in which the row player minimises."""

from collections.abc import Sequence

from gmpy2 import mpq
lazy import highspy
lazy import numpy as np

from exactski.exact.simplex import Programme, minimise, run_isolated
from exactski.model.mix import over_one_denominator

type Matrix = Sequence[Sequence[mpq]]
type Mixes = tuple[list[mpq], list[mpq]]


def exact_mixes(matrix: Matrix) -> Mixes:
    """With payoffs made positive, the columns' mix is in proportion to the least y that pays each row 1 or more."""
    lift = 1 - min(map(min, matrix))
    # Each column has a denominator of its own, which its variable takes up.
    columns = [over_one_denominator(mpq(payoff + lift) for payoff in column) for column in zip(*matrix, strict=True)]
    scales = [int(scale) for _, scale in columns]
    rows = [[-int(payoffs[i]) for payoffs, _ in columns] for i in range(len(matrix))]
    vertex = minimise(Programme(scales, rows, [-1] * len(rows)))
    total = sum(vertex.duals)
    weights = [y * scale / total for y, scale in zip(vertex.x, scales, strict=True)]
    return [dual / total for dual in vertex.duals], weights


def float_mixes(matrix: Sequence[Sequence[float]]) -> tuple[list[float], list[float]]:
    """By HiGHS, for searching only."""
    payoffs = np.array(matrix)
    rows, columns = payoffs.shape
    # Centring and stretching puts differences of 1e-13 above the solver's tolerances.
    payoffs = (payoffs - payoffs.max(axis=1).min()) * 1e4
    table = np.block([[payoffs.T, -np.ones((columns, 1))], [np.ones((1, rows)), np.zeros((1, 1))]])
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("presolve", "off")
    solver.setOptionValue("primal_feasibility_tolerance", 1e-9)
    solver.setOptionValue("dual_feasibility_tolerance", 1e-9)
    solver.addVars(rows + 1, np.append(np.zeros(rows), -np.inf), np.full(rows + 1, np.inf))
    solver.changeColCost(rows, 1)
    lower, upper = np.append(np.full(columns, -np.inf), 1), np.append(np.zeros(columns), 1)
    starts, indices = np.arange(columns + 1) * (rows + 1), np.tile(np.arange(rows + 1), columns + 1)
    solver.addRows(columns + 1, lower, upper, table.size, starts, indices, table.ravel())
    run_isolated(solver)
    found = solver.getSolution()
    mix, prior = np.maximum(found.col_value[:rows], 0), np.maximum(np.negative(found.row_dual[:columns]), 0)
    return list(mix / mix.sum()), list(prior / prior.sum())
