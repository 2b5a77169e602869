"""The Lemma 25 policy is optimal in every committed subgame, where its chance of having bought already counts.

The paper does not claim this, and it is false. The resolving policy is optimal in all that were checked.
"""

from fractions import Fraction

import exactski
from exactski.prover import Proof, instances


def check(proof: Proof) -> None:
    T, B = proof.refute("No committed subgame has a gap", lambda T, B: not gaps(T, B), 6)
    found = exactski.subgame(T, B, gaps(T, B)[0], "subgame", "committed")
    proof.note(
        f"At T={T}, B={B}, on the last day of {found.history} (1 is a good day), it buys with chance"
        f" {found.chances[len(found.history) - 1]}. Its ratio is then {found.policy_ratio} on {found.witness}."
    )
    proof.note(f"Buying there with chance {found.algorithm.get(1, 0)} guarantees the ratio {found.value}.")
    proof.attach(found)


def gaps(T: int, B: Fraction) -> list[str]:
    return instances.gaps(T, B, "subgame", "committed")


if __name__ == "__main__":
    exactski.run_script(__file__)
