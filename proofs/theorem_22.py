"""Theorem 22's mix and the adversary's mix are an equilibrium of SRP-R, of value v.

Each sum over strategies has a closed form in proving/sums.py, shown here by a base case and a step. Then
both mixes sum to 1, every strategy in use earns exactly v, and no other strategy does better.
"""

import sympy

from exactski import run_script
from exactski.model.game import hindsight, payoff, pure_cost
from exactski.model.symbolic import B, T, k, l, symbolic_game
from exactski.prover import sums
from exactski.prover.proof import Proof, Verdict
from exactski.solutions import forms

ZERO = sympy.Integer(0)
HARD = (B > 1) & (B < T)
EACH_K, EACH_L = (k >= 1) & (k <= T), (l >= 0) & (l <= T)


def check(proof: Proof) -> Verdict:
    as_printed(proof)
    algorithm_side(proof)
    adversary_side(proof)
    trivial_prices(proof)
    proof.trusted.append("induction on k and on l, and that finite sums are linear")
    return proof.proved("every T, every real B > 0")


def as_printed(proof: Proof) -> None:
    game = symbolic_game()
    first, short = forms.algorithm(game, ZERO), HARD & forms.short(game)
    geometric = first * game.growth(l)
    proof.equal(
        "case 1: Pr[A^l] as printed", forms.algorithm(game, l), geometric, short & EACH_L & (l < T - game.floor)
    )
    never = B / (T - B) * game.growth(T - game.floor - 1) * (B + game.floor - T) * first
    proof.equal("case 1: Pr[A^T] as printed", forms.algorithm(game, T), never, short)
    whole = HARD & ~forms.short(game) & (B <= game.floor) & EACH_L & (l < B)
    proof.equal("case 2: Karlin's geometric mix, for whole B", forms.algorithm(game, l), geometric, whole)


def algorithm_side(proof: Proof) -> None:
    game, each_k, each_l = symbolic_game(), HARD & EACH_K, HARD & EACH_L
    proof.at_most("Pr[A^l] ≥ 0", 0, forms.algorithm(game, l), each_l)
    proof.equal("bought(0) = 0", sums.bought(game, ZERO), 0, HARD)
    step = sums.bought(game, l) + forms.algorithm(game, l)
    proof.equal("bought(l+1) = bought(l) + Pr[A^l]", sums.bought(game, l + 1), step, each_l)
    proof.equal("the Pr[A^l] sum to 1", sums.bought(game, T + 1), 1, HARD)

    added = sympy.Piecewise((0, l < k - 1), (B, l < k), (1, True))
    before, after = pure_cost(game, l, k - 1), pure_cost(game, l, k)
    proof.equal("good day k costs A^l 0, B or 1 as l <, = or > k-1", after - before, added, each_k & EACH_L)
    proof.equal("cost(0) = 0", sums.season_cost(game, ZERO), pure_cost(game, l, ZERO), each_l)
    cost = sums.season_cost(game, k)
    step = sums.season_cost(game, k - 1) + B * forms.algorithm(game, k - 1) + 1 - sums.bought(game, k)
    proof.equal("cost(k) = cost(k-1) + B·Pr[A^(k-1)] + 1 - bought(k)", cost, step, each_k)
    gain = cost / hindsight(game, k) - forms.value(game)
    proof.at_most("no F^k earns more than v", gain, 0, each_k)
    proof.equal("indifference: each F^k in use earns v", forms.adversary(game, k) * gain, 0, each_k)


def adversary_side(proof: Proof) -> None:
    game, each_k, each_l = symbolic_game(), HARD & EACH_K, HARD & EACH_L
    proof.at_most("Pr[F^k] ≥ 0", 0, forms.adversary(game, k), each_k)
    proof.equal("ended(0) = 0", sums.ended(game, ZERO), 0, HARD)
    step = sums.ended(game, k - 1) + forms.adversary(game, k)
    proof.equal("ended(k) = ended(k-1) + Pr[F^k]", sums.ended(game, k), step, each_k)
    proof.equal("the Pr[F^k] sum to 1", sums.ended(game, T), 1, HARD)

    weight = forms.adversary(game, k) / hindsight(game, k)
    proof.equal("longer(T) = 0", sums.longer(game, T), 0, HARD)
    proof.equal("longer(k-1) = longer(k) + weight(k)", sums.longer(game, k - 1), sums.longer(game, k) + weight, each_k)

    proof.equal("A^0 costs B on every F^k", pure_cost(game, 0, k), B, each_k)
    proof.equal("ratio(0) = B·longer(0)", sums.reply_ratio(game, ZERO), B * sums.longer(game, ZERO), HARD)
    added = sympy.Piecewise((0, k < l), (1 - B, k <= l), (1, True))
    before, after = pure_cost(game, l - 1, k), pure_cost(game, l, k)
    proof.equal("renting day l costs 0, 1-B or 1 as k <, = or > l", after - before, added, each_k & EACH_L & (l >= 1))
    step = sums.reply_ratio(game, k - 1) + (1 - B) * weight + sums.longer(game, k)
    proof.equal("ratio(k) = ratio(k-1) + (1-B)·weight(k) + longer(k)", sums.reply_ratio(game, k), step, each_k)
    loss = sums.reply_ratio(game, l) - forms.value(game)
    proof.at_most("no A^l loses less than v", 0, loss, each_l)
    proof.equal("indifference: each A^l in use loses v", forms.algorithm(game, l) * loss, 0, each_l)


def trivial_prices(proof: Proof) -> None:
    game = symbolic_game()
    easy = forms.trivial(game) & EACH_K & EACH_L
    proof.equal("trivial prices: v = 1", forms.value(game), 1, easy)
    for rents, given in ((ZERO, easy & (B <= 1)), (T, easy & (B > 1))):
        pure = sympy.Piecewise((1, sympy.Eq(l, rents)), (0, True))
        proof.equal(f"trivial prices: the mix is A^{rents}", forms.algorithm(game, l), pure, given)
        proof.equal(f"trivial prices: A^{rents} always has ratio 1", payoff(game, rents, k), 1, given)
    pure = sympy.Piecewise((1, k >= T), (0, True))
    proof.equal("trivial prices: the adversary plays F^T", forms.adversary(game, k), pure, easy)
    proof.at_most("trivial prices: no A^l does better", 1, payoff(game, l, T), easy)


if __name__ == "__main__":
    run_script(__file__)
