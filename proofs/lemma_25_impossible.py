"""For 2 < B < T - 1, no policy at all is optimal in every conditional subgame.

Suppose one is optimal both in the whole game, of value v, and after history 1, of value u. Let x be its
chance of buying on a good first day. On a sequence X that starts so, its ratio is x·B/OPT(X) plus (1 - x)
times its ratio in the subgame.

1. A mix that forces v gives weight to the all-good sequence, so the ratio there is exactly v.
   In the subgame it is at most u, so v ≤ x + (1 - x)·u.
2. A mix z forces u in the subgame, so v ≥ x·E_z[B/OPT] + (1 - x)·u.

No x in [0, 1] meets both. The referee checks each premise over all algorithms.
"""

from exactski import run_script
from exactski.model.game import hindsight
from exactski.model.policy import ONE
from exactski.prover.proof import Proof, Verdict
from exactski.prover.scopes import grid
from exactski.referee.worst import Position
from exactski.solutions.hedge import Hedge


def check(proof: Proof) -> Verdict:
    top = proof.horizon(12, most=20, least=4)
    for game in grid(top):
        if not 2 < game.B < game.T - 1:
            continue
        whole, after = Hedge(game, Position(game.T)), Hedge(game, Position(game.T - 1, 1, ONE, ONE))
        v, u = whole.value, after.value
        proof.require(whole.lower() == whole.upper() == v and after.lower() == after.upper() == u, f"values at {game}")
        proof.require(whole.adversary().get(game.T, 0) > 0, f"the all-good sequence is not in use at {game}")
        buying = sum(chance * game.B / hindsight(game, 1 + more) for more, chance in after.adversary().items())
        # If buying ≥ u, then 2 fails outright, as u > v.
        most, least = (u - v) / (u - 1), (u - v) / (u - buying) if buying < u else None
        proof.require(u > v and (least is None or least > most), f"some x meets both at {game}")
        if not proof.notes:
            proof.notes.append(f"At {game}: v = {v} and u = {u}, so 1 gives x ≤ {most} and 2 gives x ≥ {least}.")
    return proof.verified(f"T ≤ {top}, grid of 2 < B < T - 1")


if __name__ == "__main__":
    run_script(__file__)
