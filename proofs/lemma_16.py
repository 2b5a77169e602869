"""Where the Bayesian optimum does not change, nearby p give utilities within eps/4.

For all eps at once, this bounds the utility's slope. It needs the restriction that section 3.1.2 makes:
algorithms never buy on a bad day. For 1 < B < 2 the last interval ends at p = 1.
"""

from gmpy2 import mpq

from exactski import run_script
from exactski.exact.polynomials import X, negative_point, to_flint
from exactski.exact.write import decimal
from exactski.model.game import read_game
from exactski.prover import scopes
from exactski.prover.proof import Proof, Verdict
from exactski.solutions import bayes


def check(proof: Proof) -> Verdict:
    top = proof.horizon(3, most=4)
    for game in scopes.grid(top):
        if not 1 < game.B < game.T:
            continue
        limit = to_flint(1 / (4 * bayes.cover_spacing(game, mpq(1))))
        for cost in scopes.algorithm_costs(game, buying_on_bad_days=False):
            for last, low, high in bayes.pieces(game, mpq(0)):
                optimum = bayes.cost_until(game.T, to_flint(game.B), last, X)
                slope, room = cost.derivative() * optimum - cost * optimum.derivative(), limit * optimum**2
                fits = all(negative_point(room + side * slope, low, high) is None for side in (-1, 1))
                proof.require(fits, f"the utility of {cost} is too steep on [{low}, {high}] at {game}")

    game, p = read_game(3, 2), mpq(1, 100)
    near = p + bayes.cover_spacing(game, mpq(1))
    change = game.B / bayes.optimal_cost(game, p) - game.B / bayes.optimal_cost(game, near)
    proof.require(change > mpq(1, 4), "the restriction is not needed")
    proof.notes.append(
        f"Buying on day 1 in any weather, at {game} and eps = 1, the utility moves by about {decimal(change, 3)}"
        f" between p = {p} and p = {near}."
    )
    return proof.verified(f"T ≤ {top}, grid of 1 < B < T, every algorithm that buys only on good days, every p")


if __name__ == "__main__":
    run_script(__file__)
