"""Wei and Zhang's bounds for a large B hold at every B: with robustness r, the ratio on a long season is at least
r·log(r/(r - 1)), or at least 1 + 1/(r - 1) for a deterministic rule.

Both are false at a finite B. Wei and Zhang (2020) print the limits as B grows.
"""

from sympy import Eq, floor, log

import exactski
from exactski.prover import B, Proof, T, integer, real


def check(proof: Proof) -> None:
    r, y = real("r"), integer("y")
    given = Eq(B, floor(B)) & (B >= 2) & (r >= 2) & (y >= 2 * B) & (y <= T)
    with proof.refuting():
        proof.no_algorithm_beats(r * log(r / (r - 1)), given, season=y, robustness=r)
    with proof.refuting():
        proof.no_algorithm_beats(1 + 1 / (r - 1), given, season=y, robustness=r, deterministic=True)


if __name__ == "__main__":
    exactski.run_script(__file__)
