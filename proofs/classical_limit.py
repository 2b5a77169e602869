"""For whole B ≥ 2 the value is 1/(1 - (1 - 1/B)^B) exactly when T ≥ 2B - 1. That is within 1/B of e/(e - 1)."""

from sympy import E, Eq, floor

import exactski
from exactski.prover import B, Proof, T, paper


def check(proof: Proof) -> None:
    proof.uses("lemma-25-worst-case")
    whole, v, classical = (B >= 2) & Eq(B, floor(B)), paper.value(T), paper.classical_ratio
    proof.equal("the classical ratio as printed", classical, 1 / (1 - (1 - 1 / B) ** B), whole)
    proof.equal("it is the value for T ≥ 2B - 1", v, classical, whole & (T >= 2 * B - 1))
    proof.below("before that the value is lower", v, classical, whole & (T < 2 * B - 1))
    proof.below("it is below the limit", classical, E / (E - 1), whole)
    proof.below("by less than 1/B", E / (E - 1) - 1 / B, classical, whole)


if __name__ == "__main__":
    exactski.run_script(__file__)
