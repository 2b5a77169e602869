"""Theorem 22's mix and the adversary's mix are an equilibrium of SRP-R, of value v.

Both mixes are distributions. Against the first no F^k earns more than v, and against the second no algorithm at all
loses less.
"""

from fractions import Fraction

from sympy import Eq, Min, Piecewise, ceiling, floor

import exactski
from exactski.prover import B, Proof, T, integer, k, paper

l = integer("l")
EACH_K, EACH_L = (k >= 1) & (k <= T), (l >= 0) & (l <= T)


def check(proof: Proof) -> None:
    as_printed(proof)
    v, mass = paper.value(T), paper.algorithm(T, l)
    bought = Piecewise((1, l >= T), (paper.bought(T, l + 1), True))
    proof.at_most("Pr[A^l] ≥ 0", 0, mass, EACH_L)
    proof.sum_equals("the Pr[A^l] sum to 1", mass, (l, 0, T), 1, partial=bought)
    shorter = Min(l + 1, k)
    so_far = paper.season_cost(T, shorter) - shorter * (1 - bought)
    cost = paper.season_cost(T, k)
    proof.sum_equals("the mix's cost on F^k", mass * paper.pure_cost(l, k), (l, 0, T), cost, EACH_K, partial=so_far)
    proof.at_most("no F^k earns more than v", cost / paper.hindsight(k), v, EACH_K)

    seasons, ended = paper.adversary(T, k), 1 - paper.tails(T, k + 1).chance
    proof.sum_equals("the Pr[F^k] sum to 1", seasons, (k, 1, T), 1, partial=ended)
    proof.no_algorithm_beats(v, adversary=seasons, tails=paper.tails(T), name="no algorithm loses less than v")
    proof.cross_check("no A^l and no F^k gains by deviating", refereed, proof.horizon(8, most=20))


def as_printed(proof: Proof) -> None:
    hard, short, growth = (B > 1) & (B < T), ceiling(B) + floor(B) >= T + 1, B / (B - 1)
    mass, first = paper.algorithm(T, l), paper.algorithm(T, 0)
    proof.equal("case 1: Pr[A^l] as printed", mass, first * growth**l, hard & short & (l >= 0) & (l < T - floor(B)))
    never = B / (T - B) * growth ** (T - floor(B) - 1) * (B + floor(B) - T) * first
    proof.equal("case 1: Pr[A^T] as printed", paper.algorithm(T, T), never, hard & short)
    whole = hard & ~short & Eq(B, floor(B)) & (l >= 0) & (l < B)
    proof.equal("case 2: the classical geometric mix, for whole B", mass, first * growth**l, whole)


def refereed(T: int, B: Fraction) -> bool:
    solution = exactski.solve(T, B)
    bounds = solution.check()
    return bounds.lower == bounds.upper == solution.ratio


if __name__ == "__main__":
    exactski.run_script(__file__)
