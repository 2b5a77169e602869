"""η_k^T is the chance that Theorem 22's mix buys on good day k, given that it has rented until then.

So the policy that flips a coin with η on each good day plays that mix.
"""

from exactski import run_script
from exactski.model.game import advance
from exactski.model.symbolic import B, T, k, symbolic_game
from exactski.prover import sums
from exactski.prover.proof import Proof, Verdict
from exactski.solutions import forms


def check(proof: Proof) -> Verdict:
    proof.uses("theorem-22")
    game, days = symbolic_game(), (k >= 1) & (k <= T)
    hard, eta, floor, ceil = days & (B > 1) & (B < T), forms.eta(game, k), game.floor, game.ceil
    proof.at_most("η ≥ 0", 0, eta, days)
    proof.at_most("η ≤ 1", eta, 1, days)
    renting = 1 - sums.bought(game, k - 1)
    proof.equal("η_k · Pr[still renting] = Pr[A^(k-1)]", eta * renting, forms.algorithm(game, k - 1), hard)
    proof.below("on the printed days, Pr[still renting] > 0", 0, renting, hard & (k <= ceil) & (k <= T - floor))
    alive, spent = advance(B, renting, sums.season_cost(game, k - 1), eta, 1)
    proof.equal("the coin keeps the mix's renting mass", alive, 1 - sums.bought(game, k), hard)
    proof.equal("the coin keeps the mix's cost", spent, sums.season_cost(game, k), hard)

    first = 1 / (B * floor / (T - B) * game.growth(T - floor - k) - (B - 1))
    second = 1 / ((B - 1) * game.growth(ceil - k) * B / (ceil - 1) - (B - 1))
    proof.equal("case 1 as printed", eta, first, hard & forms.short(game) & (k <= T - floor))
    proof.equal("case 2 as printed", eta, second, hard & ~forms.short(game) & (k < ceil))
    proof.equal("case 2 ends with η = 1", forms.eta(game, ceil), 1, hard & ~forms.short(game))
    proof.equal("B ≤ 1 buys at once", eta, 1, days & (B <= 1))
    proof.equal("B ≥ T never buys", eta, 0, days & (B > 1) & (B >= T))
    return proof.proved("every T, every real B > 0")


if __name__ == "__main__":
    run_script(__file__)
