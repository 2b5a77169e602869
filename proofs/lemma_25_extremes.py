"""For B ≤ 2 and for B ≥ T - 1, the Lemma 25 policy is optimal in every conditional subgame."""

from exactski import run_script
from exactski.prover.proof import Proof, Verdict
from exactski.prover.scopes import grid
from exactski.prover.sweeps import optimal_everywhere
from exactski.solutions import policies


def check(proof: Proof) -> Verdict:
    top = proof.horizon(7, most=11)
    for game in grid(top):
        if game.B <= 2 or game.B >= game.T - 1:
            optimal_everywhere(proof, policies.lemma_25(game), "conditional")
    return proof.verified(f"T ≤ {top}, grid of B ≤ 2 and B ≥ T - 1")


if __name__ == "__main__":
    run_script(__file__)
