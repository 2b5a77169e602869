"""If two values of p are within eps/T², an algorithm's costs at them are within eps·(B + T)/T.

For all eps at once, this says that the cost's slope is at most T·(B + T) in size.
"""

from exactski import run_script
from exactski.exact.polynomials import negative_point, to_flint
from exactski.prover import scopes
from exactski.prover.proof import Proof, Verdict


def check(proof: Proof) -> Verdict:
    top = proof.horizon(3, most=3)
    for game in scopes.grid(top):
        limit = to_flint(game.T * (game.B + game.T))
        for cost in scopes.algorithm_costs(game, buying_on_bad_days=True):
            slope = cost.derivative()
            proof.require(negative_point(limit**2 - slope**2, 0, 1) is None, f"{cost} is too steep at {game}")
    return proof.verified(f"T ≤ {top}, grid of B, every algorithm, every p")


if __name__ == "__main__":
    run_script(__file__)
