"""With robustness r = 1/(1 - (1 - 1/B)^n), the best ratio on a season of y ≥ 2B days is n·r/B, for 1 ≤ n ≤ B.

The geometric rule on n days attains it. This is the bound of Wei and Zhang, Optimal robustness-consistency trade-offs
for learning-augmented online algorithms, 2020, counted in days, for whole B ≥ 2.
"""

from sympy import Eq, floor

import exactski
from exactski.prover import B, Proof, T, goods, integer, k, mix


def check(proof: Proof) -> None:
    n, y, q = integer("n"), integer("y"), 1 - 1 / B
    given = Eq(B, floor(B)) & (B >= 2) & (n >= 1) & (n <= B)
    rule, r = mix(q ** (n - goods), last=n), 1 / (1 - q**n)
    proof.no_algorithm_beats(n * r / B, given & (y >= 2 * B) & (y <= T), season=y, robustness=r)
    proof.competitive(rule, r, given, name="its robustness")
    proof.competitive(rule, n * r / B, given & (k >= 2 * B), name="its consistency")


if __name__ == "__main__":
    exactski.run_script(__file__)
