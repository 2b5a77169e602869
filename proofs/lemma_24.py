"""After l bad days and nothing else, Theorem 22's policy for the horizon T - l is optimal."""

from fractions import Fraction

from sympy import Piecewise

import exactski
from exactski.prover import Proof, Root, T, day, goods, integer, k, paper


def check(proof: Proof) -> None:
    l = integer("l")
    given, root, v = (l >= 0) & (l < T), Root(day=l), paper.value(T - l)
    policy = Piecewise((paper.eta(T - l, goods), goods <= day - l), (0, True))
    proof.competitive(policy, v, given, potential=paper.potential(T - l), root=root)
    proof.no_algorithm_beats(v, given, adversary=paper.adversary(T - l, k), tails=paper.tails(T - l), root=root)
    proof.cross_check("each such subgame, refereed from both sides", refereed, proof.horizon(5, most=16))


def refereed(T: int, B: Fraction) -> bool:
    for bad in range(T):
        shorter = exactski.solve(T - bad, B)
        chances = exactski.policy(T - bad, B, "worst-case").chances("1" * (T - bad)) + (Fraction(0),) * bad
        policy = exactski.policy(T, B, by_good_day=dict(enumerate(chances, 1)).__getitem__)
        found = exactski.subgame(T, B, "0" * bad, policy)
        if not found.lower == found.policy_ratio == shorter.ratio:
            return False
    return True


if __name__ == "__main__":
    exactski.run_script(__file__)
