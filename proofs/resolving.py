"""The resolving policy is optimal in every committed subgame, is worst-case optimal, and obeys Lemma 24."""

from exactski import run_script
from exactski.prover.proof import Proof, Verdict
from exactski.prover.scopes import grid
from exactski.prover.sweeps import optimal_everywhere
from exactski.referee.worst import worst_sequence
from exactski.solutions import equilibrium, forms, policies


def check(proof: Proof) -> Verdict:
    top = proof.horizon(7, most=11)
    for game in grid(top):
        policy = policies.Resolving(game)
        optimal_everywhere(proof, policy, "committed")
        proof.require(worst_sequence(policy, "listing")[0] == forms.value(game), f"not worst-case optimal at {game}")
        for bad in range(game.T):
            goods = "1" * (game.T - bad)
            expected = equilibrium.WorstCase(game.shortened(bad)).chances(goods)
            proof.require(policy.chances("0" * bad + goods)[bad:] == expected, f"after {bad} bad days at {game}")
    return proof.verified(f"T ≤ {top}, grid of B")


if __name__ == "__main__":
    run_script(__file__)
