"""F^T weakly dominates F^k for ⌈B⌉ ≤ k < T, and A^T weakly dominates A^l for T - ⌊B⌋ ≤ l < T."""

from exactski import run_script
from exactski.model import game as rules
from exactski.model.symbolic import T, k, l, symbolic_game
from exactski.prover.proof import Proof, Verdict


def check(proof: Proof) -> Verdict:
    game = symbolic_game()
    cell, in_matrix = rules.payoff(game, l, k), (l >= 0) & (l <= T) & (k >= 1) & (k <= T)
    proof.at_most("F^T gains no less than F^k", cell, rules.payoff(game, l, T), in_matrix & (k >= game.ceil))
    proof.at_most("A^T loses no more than A^l", rules.payoff(game, T, k), cell, in_matrix & (l >= T - game.floor))
    return proof.proved("every T, every real B > 0")


if __name__ == "__main__":
    run_script(__file__)
