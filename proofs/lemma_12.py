"""Against any prior over p, backward induction on the full tree decides by (day, good days) alone.

Ties must be broken the same way everywhere; here they go to renting. It never buys on a bad day.
"""

from exactski import run_script
from exactski.model.weather import histories
from exactski.prover.proof import Proof, Verdict
from exactski.prover.scopes import grid, priors, sequence_weights
from exactski.referee import response


def check(proof: Proof) -> Verdict:
    top = proof.horizon(5, most=9)
    for game in grid(top):
        for prior in priors():
            _, buys = response.best_response(game, sequence_weights(game, prior))
            proof.require(all(history[-1] == "1" for history in buys), f"it buys on a bad day at {game}")
            states = {(len(history), history.count("1")) for history in buys}
            alike = {h for h in histories(game.T) if h.endswith("1") and (len(h), h.count("1")) in states}
            proof.require(buys == alike, f"the order of the days matters at {game}")
    return proof.verified(f"T ≤ {top}, grid of B, {len(priors())} priors")


if __name__ == "__main__":
    run_script(__file__)
