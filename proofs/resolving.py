"""The resolving policy is optimal in every committed subgame, is worst-case optimal, and obeys Lemma 24.

Its chances depend on the whole history, so the prover's rules, which take a policy of (day, good days), do not apply.
"""

from fractions import Fraction

import exactski
from exactski.prover import Proof, instances


def check(proof: Proof) -> None:
    top = proof.horizon(7, most=11)
    proof.verify("No committed subgame has a gap", lambda T, B: not instances.gaps(T, B, "resolving", "committed"), top)
    proof.verify(
        "Its ratio is v", lambda T, B: exactski.worst(T, B, "resolving").ratio == exactski.solve(T, B).ratio, top
    )
    proof.verify("After l bad days it plays Theorem 22's policy for the horizon T - l", starts_afresh, top)


def starts_afresh(T: int, B: Fraction) -> bool:
    resolving = exactski.policy(T, B, "resolving")
    return all(
        resolving.chances("0" * (T - days) + "1" * days)[-days:]
        == exactski.policy(days, B, "worst-case").chances("1" * days)
        for days in range(1, T + 1)
    )


if __name__ == "__main__":
    exactski.run_script(__file__)
