"""For whole B ≥ 2 the ratio is 1/(1 - (1 - 1/B)^B) exactly when T ≥ 2B - 1, and it tends to e/(e - 1)."""

from exactski import run_script
from exactski.model.symbolic import B, T, symbolic_game
from exactski.prover.proof import Proof, Verdict
from exactski.solutions import forms


def check(proof: Proof) -> Verdict:
    proof.uses("theorem-22")
    game = symbolic_game()
    whole, v, classical = (B >= 2) & (B <= game.floor), forms.value(game), forms.classical_ratio(game)
    proof.equal("the base of the power is 1 - 1/B", game.growth(-1), 1 - 1 / B, whole)
    proof.equal("the classical ratio as printed", classical, 1 / (1 - game.growth(-B)), whole)
    proof.equal("it is the value for T ≥ 2B - 1", v, classical, whole & (T >= 2 * B - 1))
    longer = forms.value(symbolic_game(T + 1))
    proof.below("before that the value rises with T", v, longer, whole & (T >= B) & (T < 2 * B - 1))
    proof.below("and for T ≤ B it is lower too", v, classical, whole & (T >= 1) & (T <= B))
    G = game.growth(B - 1) * (1 + 1 / (B - 1))
    proof.equal("it is G/(G - 1), where G = (1 + 1/n)^(n+1) and n = B - 1", classical, G / (G - 1), whole)
    proof.trusted.append("that (1 + 1/n)^(n+1) tends to e")
    return proof.proved("every T, every whole B ≥ 2")


if __name__ == "__main__":
    run_script(__file__)
