"""On any sequence with k good days, the printed u(A^l, F^k) is the cost of A^l divided by the least that anyone can
pay.
"""

from fractions import Fraction

from sympy import Eq, Min, Piecewise

import exactski
from exactski.prover import B, Proof, T, alive, goods, instances, integer, k, paper, spent


def check(proof: Proof) -> None:
    l = integer("l")
    printed = Piecewise((l + B, k > l), (k, True)) / Min(k, B)
    proof.equal("the payoff is the printed one", paper.payoff(l, k), printed, (l >= 0) & (k >= 1))

    buys, paid = Piecewise((1, goods > l), (0, True)), Eq(spent, paper.pure_cost(l, goods))
    proof.after_each_day("what A^l pays", paid, l >= 0, policy=buys, invariant=paid & Eq(alive, 1 - buys))
    least = spent >= alive * goods + (1 - alive) * B
    proof.after_each_day("nobody pays less than hindsight", spent >= paper.hindsight(goods), invariant=least)
    better = Min(paper.pure_cost(0, k), paper.pure_cost(T, k))
    proof.equal("A^0 or A^T pays just that", better, paper.hindsight(k), (k >= 0) & (k <= T))
    proof.cross_check("each A^l, played on every sequence", played_out, proof.horizon(4, most=10))


def played_out(T: int, B: Fraction) -> bool:
    for l, row in enumerate(exactski.payoff_matrix(T, B)):
        policy = Piecewise((1, goods > l), (0, True))
        for weather, cost in instances.costs(T, B, policy).items():
            if (k := weather.count("1")) and cost != row[k - 1] * min(Fraction(k), B):
                return False
    return True


if __name__ == "__main__":
    exactski.run_script(__file__)
