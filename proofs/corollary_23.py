"""η_k^T, as printed, is the chance that Theorem 22's mix buys on good day k, given that it has rented until then."""

from fractions import Fraction

from sympy import Eq, ceiling, floor

import exactski
from exactski.prover import B, Proof, T, alive, goods, integer, k, paper, spent


def check(proof: Proof) -> None:
    proof.uses("theorem-22")
    l, days, eta = integer("l"), (k >= 1) & (k <= T), paper.eta(T, k)
    earlier = paper.bought(T, k - 1)
    proof.sum_equals(
        "Pr[has bought]", paper.algorithm(T, l), (l, 0, k - 2), earlier, days, partial=paper.bought(T, l + 1)
    )
    proof.equal("η_k · Pr[still renting] = Pr[A^(k-1)]", eta * (1 - earlier), paper.algorithm(T, k - 1), days)
    plays = Eq(alive, 1 - paper.bought(T, goods)) & Eq(spent, paper.season_cost(T, goods))
    proof.after_each_day("a coin with chance η plays that mix", plays, policy=paper.eta(T, goods))

    hard, short, growth = days & (B > 1) & (B < T), ceiling(B) + floor(B) >= T + 1, B / (B - 1)
    proof.below("on the printed days some still rent", earlier, 1, hard & (k <= ceiling(B)) & (k <= T - floor(B)))
    first = 1 / (B * floor(B) / (T - B) * growth ** (T - floor(B) - k) - (B - 1))
    second = 1 / ((B - 1) * growth ** (ceiling(B) - k) * B / (ceiling(B) - 1) - (B - 1))
    proof.equal("case 1 as printed", eta, first, hard & short & (k <= T - floor(B)))
    proof.equal("case 2 as printed", eta, second, hard & ~short & (k < ceiling(B)))
    proof.equal("case 2 ends with η = 1", eta, 1, hard & ~short & Eq(k, ceiling(B)))
    proof.cross_check("η against the mix's masses", masses_agree, proof.horizon(6, most=20))


def masses_agree(T: int, B: Fraction) -> bool:
    solution, renting = exactski.solve(T, B), Fraction(1)
    for l, chance in enumerate(exactski.policy(T, B, "worst-case").chances("1" * T)):
        if renting * chance != solution.algorithm.get(l, 0):
            return False
        renting *= 1 - chance
    return True


if __name__ == "__main__":
    exactski.run_script(__file__)
