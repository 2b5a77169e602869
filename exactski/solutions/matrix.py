"""Optimal mixes of a small matrix game, in which the row player minimises."""

from collections.abc import Sequence

from gmpy2 import mpq

Matrix = Sequence[Sequence[mpq]]
Mixes = tuple[list[mpq], list[mpq]]


def exact_mixes(matrix: Matrix) -> Mixes:
    """The simplex method with Bland's rule on: maximise sum(x) with x·column ≤ 1, payoffs made positive."""
    rows, columns = len(matrix), len(matrix[0])
    lift = 1 - min(map(min, matrix))
    table = [[mpq(row[column] + lift) for row in matrix] + [mpq(1)] for column in range(columns)]
    table.append([mpq(-1)] * rows + [mpq(0)])
    outside, basis = list(range(rows)), list(range(rows, rows + columns))
    while improving := [j for j in range(rows) if table[-1][j] < 0]:
        j = min(improving, key=outside.__getitem__)
        _, _, i = min((table[i][-1] / table[i][j], basis[i], i) for i in range(columns) if table[i][j] > 0)
        pivot, table[i][j] = table[i][j], mpq(1)
        table[i] = [entry / pivot for entry in table[i]]
        for other, row in enumerate(table):
            if other != i and row[j]:
                factor, row[j] = row[j], mpq(0)
                table[other] = [entry - factor * step for entry, step in zip(row, table[i], strict=True)]
        outside[j], basis[i] = basis[i], outside[j]
    weights = {variable: table[i][-1] for i, variable in enumerate(basis) if variable < rows}
    weights |= {variable: table[-1][j] for j, variable in enumerate(outside) if variable >= rows}
    scaled = [weights.get(variable, 0) / table[-1][-1] for variable in range(rows + columns)]
    return scaled[:rows], scaled[rows:]


def float_mixes(matrix: Matrix) -> Mixes:
    """By HiGHS, for searching only."""
    import highspy
    import numpy as np

    payoffs: mpq = np.array(matrix)
    rows, columns = payoffs.shape
    # Centring and stretching puts differences of 1e-13 above the solver's tolerances.
    payoffs = (payoffs - payoffs.max(axis=1).min()) * 1e4
    table = np.block([[payoffs.T, -np.ones((columns, 1))], [np.ones((1, rows)), np.zeros((1, 1))]])
    solver = highspy.Highs()
    options = {"output_flag": False, "presolve": "off"}
    for name, value in (options | {"primal_feasibility_tolerance": 1e-9, "dual_feasibility_tolerance": 1e-9}).items():
        solver.setOptionValue(name, value)
    solver.addVars(rows + 1, np.append(np.zeros(rows), -np.inf), np.full(rows + 1, np.inf))
    solver.changeColCost(rows, 1)
    lower, upper = np.append(np.full(columns, -np.inf), 1), np.append(np.zeros(columns), 1)
    starts, indices = np.arange(columns + 1) * (rows + 1), np.tile(np.arange(rows + 1), columns + 1)
    solver.addRows(columns + 1, lower, upper, table.size, starts, indices, table.ravel())
    solver.run()
    found = solver.getSolution()
    mix, prior = np.maximum(found.col_value[:rows], 0), np.maximum(np.negative(found.row_dual[:columns]), 0)
    return list(mix / mix.sum()), list(prior / prior.sum())
