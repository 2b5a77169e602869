"""Any equilibrium of the reduced game SRP-R is an equilibrium of the full game, whose value is therefore v.

Each A^l costs the same on a sequence as on the F^k with as many good days, so the adversary gains nothing from the
other sequences. A deterministic algorithm rents for some l days when every day is good. On each F^k it then costs at
least as much as A^l, so the algorithm gains nothing from the other algorithms.
"""

from fractions import Fraction

from sympy import Eq, Piecewise

import exactski
from exactski.prover import Algorithm, Proof, T, alive, chance, day, good, goods, integer, k, paper, spent


def check(proof: Proof) -> None:
    proof.uses("payoff-matrix")
    l = integer("l")
    given = (l >= 0) & (k >= 1)
    buys, paid = Piecewise((1, goods > l), (0, True)), Eq(spent, paper.pure_cost(l, goods))
    pure = Algorithm("pure", buys)
    pays = proof.after_each_day("what A^l pays", paid, l >= 0, policy=buys, invariant=paid & Eq(alive, 1 - buys))
    same = proof.equal("against A^l", pure.cost / paper.hindsight(k), paper.payoff(l, k), given, using=[pays.of(pure)])
    proof.on_average("against any mix of the A^l, no sequence gains", same, over=l)

    all_good = Eq(goods, day)
    good_days_first = Eq(good, 0) | all_good
    rents_l_days = ~all_good | (day > l + 1) | Eq(chance, buys)
    other, no_less = Algorithm("A", when=good_days_first & rents_l_days), spent >= paper.pure_cost(l, goods)
    kept = no_less & (~all_good | Eq(alive, 1 - buys))
    pays = proof.after_each_day("what any other pays", no_less, l >= 0, when=other.when, invariant=kept)
    ratio = other.cost / paper.hindsight(k)
    worse = proof.at_most("against F^k", paper.payoff(l, k), ratio, given, using=[pays.of(other)])
    proof.on_average("against any mix of the F^k, no algorithm gains", worse)

    v = paper.value(T)
    proof.competitive(paper.eta(T, goods), v, potential=paper.potential(T))
    proof.no_algorithm_beats(v, adversary=paper.adversary(T, k), tails=paper.tails(T))
    proof.cross_check("all sequences, and all algorithms by backward induction", refereed, proof.horizon(6, most=12))


def refereed(T: int, B: Fraction) -> bool:
    solution = exactski.solve(T, B)
    bounds = solution.check(full=True)
    return bounds.lower == bounds.upper == solution.ratio


if __name__ == "__main__":
    exactski.run_script(__file__)
