"""On any sequence with k good days, u(A^l, F^k) as printed is the cost of A^l over the hindsight optimum.

Both halves are inductions over the days, through the model's rule for one day.
"""

import sympy

from exactski import run_script
from exactski.model import game as rules
from exactski.model.listing import paths
from exactski.model.policy import pure_policy
from exactski.model.symbolic import B, T, k, l, symbolic_game
from exactski.prover.proof import Proof, Verdict
from exactski.prover.scopes import grid


def check(proof: Proof) -> Verdict:
    game, counts = symbolic_game(), (k >= 0) & (l >= 0)
    printed = sympy.Piecewise((l + B, k > l), (k, True)) / sympy.Min(k, B)
    proof.equal("the payoff is the printed one", rules.payoff(game, l, k), printed, counts & (k >= 1))

    # After k good days A^l is still renting exactly if k ≤ l, and has paid pure_cost(l, k).
    proof.equal("A^l starts having paid nothing", rules.pure_cost(game, l, sympy.Integer(0)), 0, l >= 0)
    renting = sympy.Piecewise((1, k <= l), (0, True))
    for good, day in enumerate(("bad", "good")):
        alive, spent = rules.advance(B, renting, rules.pure_cost(game, l, k), good * (1 - renting.subs(k, k + 1)), good)
        proof.equal(f"a {day} day keeps whether A^l rents", alive, renting.subs(k, k + good), counts)
        proof.equal(f"a {day} day keeps what A^l has paid", spent, rules.pure_cost(game, l, k + good), counts)

    # Any algorithm, with mass a still renting after k good days, has paid a·k + (1 - a)·B or more.
    a, q, extra = sympy.symbols("a q extra")
    chances = (a >= 0) & (a <= 1) & (q >= 0) & (q <= 1) & (extra >= 0) & (k >= 0)
    floor = a * k + (1 - a) * B
    for good, day in enumerate(("bad", "good")):
        alive, spent = rules.advance(B, a, floor + extra, q, good)
        proof.at_most(f"a {day} day keeps that floor", alive * (k + good) + (1 - alive) * B, spent, chances)
        proof.at_most(f"a {day} day keeps the renting mass in [0, 1]", 0, alive * (1 - alive), chances)
    proof.at_most("so nobody pays less than min(k, B)", rules.hindsight(game, k), floor, chances)
    better = sympy.Min(rules.pure_cost(game, 0, k), rules.pure_cost(game, T, k))
    proof.equal("A^0 or A^T pays just that", better, rules.hindsight(game, k), (k >= 0) & (k <= T))
    proof.trusted.append("induction over the days")

    top = proof.horizon(5, most=10)
    for small in grid(top):
        for rents in range(small.T + 1):
            policy = pure_policy(small, rents)
            for weather, _, cost, _ in paths(policy, policy.start, small.T):
                proof.require(cost == rules.pure_cost(small, rents, weather.count("1")), f"{policy} on {weather}")
    proof.notes.append(f"Also played out on every sequence, for T ≤ {top} on the grid.")
    return proof.proved("every T, every real B > 0")


if __name__ == "__main__":
    run_script(__file__)
