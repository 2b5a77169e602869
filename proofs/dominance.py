"""The adversary does no worse with F^T than with F^k for ⌈B⌉ ≤ k < T, and the algorithm does no worse with A^T than
with A^l for T - ⌊B⌋ ≤ l < T.
"""

from sympy import ceiling, floor

import exactski
from exactski.prover import B, Proof, T, integer, k, paper


def check(proof: Proof) -> None:
    l = integer("l")
    cell, in_matrix = paper.payoff(l, k), (l >= 0) & (l <= T) & (k >= 1) & (k <= T)
    proof.at_most("F^T gains no less than F^k", cell, paper.payoff(l, T), in_matrix & (k >= ceiling(B)))
    proof.at_most("A^T loses no more than A^l", paper.payoff(T, k), cell, in_matrix & (l >= T - floor(B)))


if __name__ == "__main__":
    exactski.run_script(__file__)
