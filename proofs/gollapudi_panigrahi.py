"""Given two predictions x ≤ y of the season, of which one is right, a deterministic rule has ratio at most the golden
ratio φ.

It buys at once if x ≥ B, and never if y < B. Otherwise it rents through x days if x < B/φ, and else buys at once.
Gollapudi and Panigrahi, Online algorithms for rent-or-buy with expert advice, 2019.
"""

from sympy import Eq, GoldenRatio, Piecewise

import exactski
from exactski.prover import B, Proof, goods, integer, k


def check(proof: Proof) -> None:
    x, y = integer("x"), integer("y")
    rents_through_x = Piecewise((1, goods > x), (0, True))
    rule = Piecewise((1, x >= B), (0, y < B), (rents_through_x, x < B / GoldenRatio), (1, True))
    proof.competitive(rule, GoldenRatio, (x >= 0) & (x <= y) & (Eq(k, x) | Eq(k, y)))


if __name__ == "__main__":
    exactski.run_script(__file__)
