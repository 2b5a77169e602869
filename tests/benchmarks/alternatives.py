"""What one would use without exactski: other solvers, and plain loops over gmpy2's mpq."""

import ctypes
import ctypes.util
import re
import subprocess
from fractions import Fraction
from functools import cache
from math import ceil, comb, floor

import highspy
import numpy as np
import z3
from gmpy2 import mpq


def qsopt_in_process(lp_file):
    """Reads the LP now, and returns the call that solves it exactly. `qsopt_process` reads its value."""
    library = ctypes.CDLL(ctypes.util.find_library("qsopt_ex"))
    library.QSexactStart()
    library.mpq_QSread_prob.restype = ctypes.c_void_p
    problem = ctypes.c_void_p(library.mpq_QSread_prob(str(lp_file).encode(), b"LP"))

    def solve():
        status, dual_simplex = ctypes.c_int(), 2
        failed = library.QSexact_solver(problem, None, None, None, dual_simplex, ctypes.byref(status))
        return (failed, status.value) == (0, 1)

    return solve


def qsopt_process(lp_file):
    solution = lp_file.with_suffix(".sol")
    subprocess.run(["esolver", "-L", "-O", solution, lp_file], capture_output=True, check=True)
    return Fraction(re.search(r"Value = (\S+)", solution.read_text())[1])


def mpq_equilibrium(T, B):
    """Builds Theorem 22's first-case vector, and finds its worst F^k with running sums."""
    B, m = mpq(B), T - floor(B)
    growth = B / (B - 1)
    v = 1 / (1 - (T - B) * (B - 1) / (B * floor(B)) / growth ** (m - 1))
    mass, alive, paid, worst = (v - 1) / (B - 1), mpq(1), mpq(0), 0
    for k in range(1, T + 1):
        if k <= m:
            alive, paid, mass = alive - mass, paid + mass * (k - 1 + B), mass * growth
        worst = max(worst, (paid + alive * k) / min(k, B))
    return worst


def lemma_25_chances(T, B):
    @cache
    def eta(day, k):
        n, growth = T - day + k, B / (B - 1)
        if k > n - floor(B) or k >= B:
            return mpq(k <= n - floor(B))
        if ceil(B) + floor(B) >= n + 1:
            return 1 / (B * floor(B) / (n - B) * growth ** int(n - floor(B) - k) - (B - 1))
        return 1 / (B * (B - 1) / (ceil(B) - 1) * growth ** int(ceil(B) - k) - (B - 1))

    return eta


def mpq_listing(T, B):
    B = mpq(B)
    eta = lemma_25_chances(T, B)

    def worst(day, goods, alive, spent):
        if day == T:
            return spent / min(goods, B) if goods else 0
        buying = alive * eta(day + 1, goods + 1)
        good = worst(day + 1, goods + 1, alive - buying, spent + alive + buying * (B - 1))
        return max(good, worst(day + 1, goods, alive, spent))

    return worst(0, 0, mpq(1), mpq(0))


def mpq_programme(T, B):
    """later[goods][more] is the dearest cost to go with `more` good days to come."""
    B = mpq(B)
    eta, later = lemma_25_chances(T, B), [[mpq(0)] for _ in range(T + 1)]
    for day in range(T, 0, -1):
        rows = []
        for goods in range(day):
            renting = 1 - eta(day, goods + 1)
            cost = B - renting * (B - 1)
            good, bad = [cost + renting * rest for rest in later[goods + 1]], later[goods]
            rows.append([bad[0], *map(max, good, bad[1:], strict=False), good[-1]])
        later = rows
    return max(cost / min(k, B) for k, cost in enumerate(later[0]) if k)


def float_chance(T, B, day, k):
    """Lemma 25's chance, for a whole B."""
    n, growth = T - day + k, B / (B - 1)
    if k > n - B or k >= B:
        return float(k <= n - B)
    if 2 * B >= n + 1:
        return 1 / (B * B / (n - B) * growth ** (n - B - k) - (B - 1))
    return 1 / (B * growth ** (B - k) - (B - 1))


def numpy_programme(T, B):
    """later[goods, more] is the dearest cost to go with `more` good days to come; B stands for B or more."""
    later = np.full((T + 1, B + 1), -np.inf)
    later[:, 0] = 0
    for day in range(T, 0, -1):
        chance = np.array([float_chance(T, B, day, goods) for goods in range(1, day + 1)])[:, None]
        rest = later[1 : day + 1]
        good = np.where(rest < 0, -np.inf, chance * B + (1 - chance) * (1 + np.maximum(rest, 0)))
        later = later[:day].copy()
        later[:, 1:] = np.maximum(later[:, 1:], good[:, :-1])
        later[:, -1] = np.maximum(later[:, -1], good[:, -1])
    return (later[0, 1:] / np.arange(1, B + 1)).max()


def mpq_audit(B, vector):
    weights = list(map(mpq, vector))
    total = alive = sum(weights)
    paid, worst = 0, 0
    for k, weight in enumerate(weights, 1):
        alive, paid = alive - weight, paid + weight * (k - 1 + B)
        worst = max(worst, (paid + alive * k) / min(k, B))
    return worst / total


def highs_grid_lp(T, B, points=1000):
    """Builds the prior-independent LP on a grid of p, and returns the call that solves it in floats.

    Each (day, good days before it) has three variables: the shares of its histories that rent and that buy
    on a good day, and a Bernstein coefficient of the cost so far. This sparse form, under the interior-point
    method, was the fastest of those tried.
    """
    states = {state: 3 * n for n, state in enumerate((day, goods) for day in range(T) for goods in range(day + 1))}
    ratio, p, solver = 3 * len(states), np.arange(1, points + 1) / points, highspy.Highs()
    for name, value in {"output_flag": False, "solver": "ipm", "run_crossover": "off"}.items():
        solver.setOptionValue(name, value)
    solver.addVars(ratio + 1, np.zeros(ratio + 1), np.full(ratio + 1, np.inf))
    solver.changeColCost(ratio, 1)

    def add(low, high, row):
        solver.addRow(low, high, len(row), np.array(list(row), dtype=np.int32), np.array(list(row.values()), float))

    for (day, goods), here in states.items():
        flow, cost = {here: 1, here + 1: 1}, {here: 1, here + 1: B, here + 2: -1}
        if goods:
            good = states[day - 1, goods - 1]
            flow[good], cost[good + 2] = -goods / day, goods / day
        if goods < day:
            bad = states[day - 1, goods]
            flow[bad], flow[bad + 1], cost[bad + 2] = goods / day - 1, goods / day - 1, 1 - goods / day
        add(day == 0, day == 0, flow)
        add(0, 0, cost)
    optimum = np.zeros(points)
    for _ in range(T):
        optimum = (1 - p) * optimum + p * np.minimum(B, 1 + optimum)
    for chance, best in zip(p, optimum, strict=True):
        basis = (comb(T - 1, k) * chance ** (k + 1) * (1 - chance) ** (T - 1 - k) for k in range(T))
        add(-np.inf, 0, {states[T - 1, k] + 2: share / best for k, share in enumerate(basis)} | {ratio: -1})

    def solve():
        solver.run()
        return solver.getObjectiveValue()

    return solve


def z3_decides(text):
    solver = z3.Solver()
    solver.from_string(text)
    return lambda: solver.check() == z3.unsat
