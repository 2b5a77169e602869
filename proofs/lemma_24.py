"""After l bad days and nothing else, Theorem 22's policy for the horizon T - l is optimal.

The subgame is rooted right after the bad days. Its value is refereed from both sides.
"""

from exactski import run_script
from exactski.model.game import Game
from exactski.model.policy import ZERO, CountPolicy
from exactski.prover.proof import Proof, Verdict
from exactski.prover.scopes import grid
from exactski.referee.response import best_response
from exactski.referee.subgames import position_after
from exactski.referee.worst import worst_completion
from exactski.solutions import equilibrium, forms


def check(proof: Proof) -> Verdict:
    top = proof.horizon(8, most=16)
    for game in grid(top):
        for bad in range(game.T):
            shorter = game.shortened(bad)
            policy = started_late(equilibrium.WorstCase(shorter), game)
            position = position_after(policy, "0" * bad, "conditional")
            upper, _ = worst_completion(policy, "0" * bad, position, "listing")
            lower, _ = best_response(game, equilibrium.adversary_sequences(shorter), position)
            proof.require(lower == upper == forms.value(shorter), f"after {bad} bad days at {game}")
    return proof.verified(f"T ≤ {top}, grid of B")


def started_late(policy: CountPolicy, game: Game) -> CountPolicy:
    wait = game.T - policy.game.T
    return CountPolicy(game, "late", lambda day, goods: policy.rule(day - wait, goods) if day > wait else ZERO)


if __name__ == "__main__":
    run_script(__file__)
