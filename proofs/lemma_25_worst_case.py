"""The Lemma 25 policy is worst-case optimal: its cost is at most v times hindsight on every sequence."""

from exactski import run_script
from exactski.model.game import hindsight
from exactski.model.listing import paths
from exactski.prover.proof import Proof, Verdict
from exactski.prover.scopes import every_price, long_games
from exactski.referee.response import best_response
from exactski.referee.worst import worst_sequence
from exactski.solutions import equilibrium, forms, policies


def check(proof: Proof) -> Verdict:
    top = proof.horizon(6, most=12)
    for game in every_price(top):
        policy = policies.lemma_25(game)
        least, _ = best_response(game, equilibrium.adversary_sequences(game))
        for weather, _, cost, _ in paths(policy, policy.start, game.T):
            proof.require(cost <= least * hindsight(game, weather.count("1")), f"{weather} at {game}")
    for game in long_games(15 * top):
        ratio, weather = worst_sequence(policies.lemma_25(game), "programme")
        proof.require(ratio == forms.value(game), f"{weather} at {game}")
    return proof.verified(f"T ≤ {top}, every real B; T = {15 * top}, 5 prices")


if __name__ == "__main__":
    run_script(__file__)
