"""One who knows p buys on a good day k exactly when p ≥ (B - 1)/(T - k), at the printed cost.

Backward induction is run with p as a rational function on each interval between those thresholds, and at
the thresholds themselves, where buying and renting tie.
"""

from exactski import run_script
from exactski.exact.functions import Function
from exactski.prover.proof import Proof, Verdict
from exactski.prover.scopes import grid
from exactski.referee.response import informed_costs
from exactski.solutions import bayes


def check(proof: Proof) -> Verdict:
    top = proof.horizon(10, most=20)
    for game in grid(top):
        if game.B < 1:
            continue
        for last, low, high in bayes.pieces(game, 0 * game.B):
            inside, middle = Function.variable(low, high), (low + high) / 2
            costs = informed_costs(game, inside)
            proof.require(bayes.last_buying_day(game, middle) == last, f"the piece at p = {middle}, {game}")
            proof.require(costs[-1] == bayes.cost_until(game.T, game.B, last, inside), f"OPT near {middle}, {game}")
            for day in range(1, game.T + 1):
                pays = game.B <= 1 + costs[game.T - day]
                printed = inside * (game.T - day) >= game.B - 1
                proof.require(pays == printed == (day <= last), f"day {day} near p = {middle}, {game}")
            proof.require(informed_costs(game, high)[-1] == bayes.optimal_cost(game, high), f"p = {high}, {game}")
    return proof.verified(f"T ≤ {top}, grid of B ≥ 1, every p")


if __name__ == "__main__":
    run_script(__file__)
