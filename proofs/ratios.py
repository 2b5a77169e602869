"""For 1 < B < T, the two printed competitive ratios are the game's value, and equal the printed sums."""

import sympy

from exactski import run_script
from exactski.model.symbolic import B, T, symbolic_game
from exactski.prover.proof import Proof, Verdict
from exactski.solutions import forms


def check(proof: Proof) -> Verdict:
    proof.uses("theorem-22")
    game, hard = symbolic_game(), (B > 1) & (B < T)
    floor, ceil, v = game.floor, game.ceil, forms.value(game)
    first = 1 / (1 - (T - B) * (B - 1) / (B * floor * game.growth(T - floor - 1)))
    second = 1 / (1 - (ceil - 1) / B * game.growth(1 - ceil))
    proof.equal("the first ratio, if ⌈B⌉ + ⌊B⌋ ≥ T + 1", first, v, hard & (ceil + floor >= T + 1))
    proof.equal("the second ratio, otherwise", second, v, hard & (ceil + floor < T + 1))
    at_once = forms.algorithm(game, sympy.Integer(0))
    proof.equal("both are B·Pr[A^0] plus the other masses", B * at_once + (1 - at_once), v, hard)
    proof.below("the ratio is above 1", 1, v, hard)
    return proof.proved("every T, every real 1 < B < T")


if __name__ == "__main__":
    run_script(__file__)
