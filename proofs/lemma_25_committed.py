"""The Lemma 25 policy is optimal in every committed subgame, where the mass that really bought counts.

The paper does not claim this, and it is false. The resolving policy is optimal in all of them.
"""

from exactski import run_script
from exactski.model.game import read_game
from exactski.prover.proof import Failure, Proof, Verdict
from exactski.prover.scopes import grid
from exactski.prover.sweeps import first_gap
from exactski.solutions import policies


def check(proof: Proof) -> Verdict:
    found = first_gap(map(policies.lemma_25, grid(proof.horizon(6, most=8, least=6))), "committed")
    if found is None:
        raise Failure("no counterexample on the grid")
    game = read_game(found.T, found.B)
    proof.require(found.policy_ratio > found.upper, "the policy is optimal there")
    proof.notes.append(
        f"At {game}, history {found.history}, it buys with chance {found.chances[len(found.history) - 1]} and gets"
        f" {found.policy_ratio} on {found.witness}; chance {found.algorithm.get(1, 0)} guarantees {found.value}."
    )
    proof.counterexamples.append(found)
    return proof.refuted(f"committed reading: {game}, history {found.history}")


if __name__ == "__main__":
    run_script(__file__)
