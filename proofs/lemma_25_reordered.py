"""The Lemma 25 policy is optimal in every reordered subgame.

There the mass that has already bought is what it would be had the history's bad days come first. This is
the reading that the sentence before Lemma 25 suggests.
"""

from exactski import run_script
from exactski.prover.proof import Proof, Verdict
from exactski.prover.scopes import grid
from exactski.prover.sweeps import optimal_everywhere
from exactski.solutions import policies


def check(proof: Proof) -> Verdict:
    top = proof.horizon(7, most=11)
    for game in grid(top):
        optimal_everywhere(proof, policies.lemma_25(game), "reordered")
    return proof.verified(f"T ≤ {top}, grid of B")


if __name__ == "__main__":
    run_script(__file__)
