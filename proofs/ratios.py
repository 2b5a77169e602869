"""For 1 < B < T, the two printed competitive ratios are the game's value, and equal the printed sums."""

from sympy import ceiling, floor

import exactski
from exactski.prover import B, Proof, T, integer, paper


def check(proof: Proof) -> None:
    proof.uses("lemma-25-worst-case", "theorem-22")
    hard, short, v = (B > 1) & (B < T), ceiling(B) + floor(B) >= T + 1, paper.value(T)
    first = 1 / (1 - (T - B) * (B - 1) / (B * floor(B) * (B / (B - 1)) ** (T - floor(B) - 1)))
    second = 1 / (1 - (ceiling(B) - 1) / B * ((B - 1) / B) ** (ceiling(B) - 1))
    proof.equal("the first ratio", first, v, hard & short)
    proof.equal("the second ratio", second, v, hard & ~short)

    l = integer("l")
    mass, at_once, never = paper.algorithm(T, l), paper.algorithm(T, 0), paper.algorithm(T, T)
    so_far, rest = paper.bought(T, l + 1) - at_once, v - B * at_once
    proof.equal("v is the cost of one good day", B * at_once + (1 - at_once), v, hard)
    proof.sum_equals("the first sum", mass, (l, 1, T - floor(B) - 1), rest - never, hard & short, partial=so_far)
    proof.sum_equals("the second sum", mass, (l, 1, ceiling(B) - 1), rest, hard & ~short, partial=so_far)


if __name__ == "__main__":
    exactski.run_script(__file__)
