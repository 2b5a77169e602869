"""For 1 < B < T, every algorithm that buys on good days only has a utility of at most T at every p.

That is Property 4 for the algorithms to which section 3.1.2 restricts the game. Without the restriction it is false,
since buying on day 1 in any weather is a best response to p = 1 and has an unbounded utility as p falls to 0.
"""

from fractions import Fraction

import exactski
from exactski.prover import B, Proof, T, day, instances, paper, real

POINTS = [Fraction(1, 100), Fraction(1, 3), Fraction(1)]


def check(proof: Proof) -> None:
    proof.uses("theorem-10")
    p, x, hard = real("p"), real("x"), (B > 1) & (B < T)
    bounded, kept = x <= T * paper.optimal_cost(T, p), x <= p * (T - day) * B
    proof.in_expectation("the utility", bounded, {x: p}, hard & (p > 0) & (p <= 1), on_bad_days=False, invariant=kept)
    proof.cross_check(
        "every such algorithm at 3 values of p",
        lambda T, B: max(map(max, instances.utilities(T, B, POINTS))) <= T,
        proof.horizon(3, most=3),
        hard,
    )


if __name__ == "__main__":
    exactski.run_script(__file__)
