"""Ski rental has Property 4: for 1 < B < T, a best response's utility is at most T at every p.

That holds of every algorithm that buys on good days only, and no best response buys on a bad one.
"""

from fractions import Fraction

import exactski
from exactski.prover import B, Proof, T, day, instances, paper, real

POINTS = [Fraction(1, 100), Fraction(1, 3), Fraction(1)]


def check(proof: Proof) -> None:
    proof.uses("theorem-10", "bad-days")
    p, x, hard = real("p"), real("x"), (B > 1) & (B < T)
    bounded, kept = x <= T * paper.optimal_cost(T, p), x <= p * (T - day) * B
    proof.in_expectation("the utility", bounded, {x: p}, hard & (p > 0) & (p <= 1), on_bad_days=False, invariant=kept)
    proof.trust("applying bad-days to each history, so that a best response need buy on good days only")
    proof.cross_check(
        "every such algorithm at 3 values of p",
        lambda T, B: max(map(max, instances.utilities(T, B, POINTS))) <= T,
        proof.horizon(3, most=3),
        hard,
    )


if __name__ == "__main__":
    exactski.run_script(__file__)
