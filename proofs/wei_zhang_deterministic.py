"""A deterministic rule of robustness r ≥ 2 has ratio at least 1 + ((B - 1)/(r - 1) - 1)/B on a season of y ≥ 2B days.

This is the bound of Wei and Zhang, Optimal robustness-consistency trade-offs for learning-augmented online algorithms,
2020, counted in days, for whole B ≥ 2.
"""

from sympy import Eq, floor

import exactski
from exactski.prover import B, Proof, T, integer, real


def check(proof: Proof) -> None:
    r, y = real("r"), integer("y")
    given = Eq(B, floor(B)) & (B >= 2) & (r >= 2) & (T >= 2 * B) & (y >= 2 * B) & (y <= T)
    proof.no_algorithm_beats(1 + ((B - 1) / (r - 1) - 1) / B, given, season=y, robustness=r, deterministic=True)


if __name__ == "__main__":
    exactski.run_script(__file__)
