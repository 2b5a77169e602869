"""Backward induction over (day, good days) finds a best response to a finite prior.

Its value is held to that of the full tree, and its policy is played out to see that it attains it.
"""

from exactski import run_script
from exactski.model.iid import cost_by_count, iid_cost
from exactski.model.thresholds import threshold_policy
from exactski.prover.proof import Proof, Verdict
from exactski.prover.scopes import grid, priors, sequence_weights
from exactski.referee.response import best_response, informed_costs
from exactski.solutions import bayes


def check(proof: Proof) -> Verdict:
    top = proof.horizon(5, most=9)
    for game in grid(top):
        for prior in priors():
            value, thresholds = bayes.best_response(game, prior)
            totals = cost_by_count(threshold_policy(game, thresholds))
            attained = sum(w * iid_cost(totals, p) / informed_costs(game, p)[-1] for p, w in prior.items())
            least, _ = best_response(game, sequence_weights(game, prior))
            proof.require(value == attained == least, f"not a best response at {game}")
    return proof.verified(f"T ≤ {top}, grid of B, {len(priors())} priors; not the running time")


if __name__ == "__main__":
    run_script(__file__)
