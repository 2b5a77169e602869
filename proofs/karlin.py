"""For whole B ≥ 2, the geometric rule on B days has ratio 1/(1 - (1 - 1/B)^B) < e/(e - 1). For T ≥ 2B, no algorithm has
a smaller ratio.

Karlin, Manasse, McGeoch and Owicki, Competitive randomized algorithms for nonuniform problems, 1994.
"""

from sympy import E, Eq, floor

import exactski
from exactski.prover import B, Proof, T, goods, mix


def check(proof: Proof) -> None:
    whole, q = Eq(B, floor(B)) & (B >= 2), 1 - 1 / B
    ratio = 1 / (1 - q**B)
    proof.competitive(mix(q ** (B - goods), last=B), ratio, whole)
    proof.no_algorithm_beats(ratio, whole & (T >= 2 * B))
    proof.below("the limit", ratio, E / (E - 1), whole)


if __name__ == "__main__":
    exactski.run_script(__file__)
