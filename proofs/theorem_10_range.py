"""Theorem 10's last buying day is within its printed range, except at p = 1 with a whole B.

There it is one day past the range, as at T = 9 and B = 4, where it is day 6. Buying ties with renting on that day, so
the printed cost is the same either way.
"""

from sympy import Eq, Min, ceiling, floor

import exactski
from exactski.prover import B, Proof, T, paper, real


def check(proof: Proof) -> None:
    proof.uses("theorem-10")
    p = real("p")
    given, tie = (B > 1) & (B < T) & (p > 0) & (p <= 1), Eq(p, 1) & Eq(B, floor(B))
    last, printed = paper.last_buying_day(T, p), Min(ceiling(T - B), T - 1)
    proof.at_most("within the range", last, printed, given & ~tie)
    proof.equal("one day past it", last, printed + 1, given & tie)
    proof.equal("where buying ties with renting", B, 1 + p * (T - last), given & tie)
    proof.equal("at the same cost", paper.optimal_cost(T, p), paper.cost_until(T, printed, p), given & tie)
    proof.cross_check("the last day at p = 1 is day 6", lambda T, B: exactski.bayes(T, B, 1).last_day == 6, [(9, 4)])


if __name__ == "__main__":
    exactski.run_script(__file__)
