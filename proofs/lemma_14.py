"""A pass over (day, good days) gives an information-symmetric policy's i.i.d. cost, at every p."""

from exactski import run_script
from exactski.model import iid
from exactski.model.policy import expected_cost
from exactski.model.weather import sequences
from exactski.prover.proof import Proof, Verdict
from exactski.prover.scopes import grid
from exactski.solutions import policies


def check(proof: Proof) -> Verdict:
    top = proof.horizon(6, most=10)
    for game in grid(top):
        policy = policies.lemma_25(game)
        listed = [0] * (game.T + 1)
        for weather in sequences(game.T):
            listed[weather.count("1")] += expected_cost(policy, weather)
        proof.require(iid.cost_by_count(policy) == listed, f"the cost polynomials differ at {game}")
    return proof.verified(f"T ≤ {top}, grid of B, the Lemma 25 policy; not the running time")


if __name__ == "__main__":
    run_script(__file__)
