"""The Lemma 25 policy is optimal in every conditional subgame, as section 4.1 defines them.

It is not. The search runs through the grid, shortest horizon first, and shows the first counterexample.
This refutes one reading only: see lemma-25-reordered for the reading that holds.
"""

from gmpy2 import mpq

from exactski import run_script
from exactski.model.game import Game, hindsight, read_game
from exactski.model.policy import ONE, ZERO, HistoryPolicy, expected_cost
from exactski.prover.proof import Failure, Proof, Verdict
from exactski.prover.scopes import grid
from exactski.prover.sweeps import first_gap
from exactski.solutions import policies


def check(proof: Proof) -> Verdict:
    found = first_gap(map(policies.lemma_25, grid(proof.horizon(6, most=8, least=6))), "conditional")
    if found is None:
        raise Failure("no counterexample on the grid")
    game, node = read_game(found.T, found.B), found.history + "1"
    played, best = policies.lemma_25(game).chances(node)[-1], found.algorithm[1]
    proof.notes.append(f"At {game}, having rented through {found.history}, let q be the chance of buying at {node}.")
    for weather in found.adversary:
        renting, buying = (ratio_with(game, node, q, weather) for q in (ZERO, ONE))
        slope = buying - renting
        proof.notes.append(f"On {weather} the ratio is {renting} {'+-'[slope < 0]} ({abs(slope)})·q.")
    proof.notes.append(f"q = {best} makes the worse of them {found.value}, which is the subgame's value.")
    proof.notes.append(f"Lemma 25 plays q = {played} and gets {found.policy_ratio} on {found.witness}.")
    proof.require(found.policy_ratio > found.upper, "the policy is optimal there")
    proof.counterexamples.append(found)
    return proof.refuted(f"conditional reading: {game}, history {found.history}")


def ratio_with(game: Game, node: str, q: mpq, weather: str) -> mpq:
    """Rents up to the node, buys there with chance q, and then follows Lemma 25."""
    later = policies.lemma_25(game)

    def rule(history: str) -> mpq:
        if len(history) <= len(node):
            return q if history == node else ZERO
        return later.rule(len(history), history.count("1")) if history[-1] == "1" else ZERO

    return expected_cost(HistoryPolicy(game, "q", rule), weather) / hindsight(game, weather.count("1"))


if __name__ == "__main__":
    run_script(__file__)
