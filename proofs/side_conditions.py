"""Three conditions that section 4.2 leaves unsaid are each needed.

The printed ratio needs B < T. The plain geometric mix of case 2 needs a whole B. Corollary 23's closing
line, η_⌈B⌉ = 1, belongs to its second case alone.
"""

from gmpy2 import mpq

from exactski import run_script
from exactski.model.game import read_game
from exactski.model.policy import ONE, Schedule
from exactski.prover.proof import Proof, Verdict
from exactski.solutions import forms
from exactski.solutions.equilibrium import solve
from exactski.solutions.subgame import solve_subgame


def check(proof: Proof) -> Verdict:
    game = read_game(3, 5)
    solution, printed = solve(game), forms.short_ratio(game)
    proof.require(
        solution.check(full=True).upper == solution.ratio == 1 != printed, "the printed ratio holds past B = T"
    )
    proof.notes.append(f"At {game} the first ratio formula gives {printed}, but the value is {solution.ratio}.")
    proof.counterexamples.append(solution)

    long = read_game(3, mpq(3, 2))
    weights = [long.growth(l) for l in range(long.ceil)]
    geometric = Schedule(long, "geometric", lambda k: weights[k - 1] / sum(weights[k - 1 :]) if k < long.ceil else ONE)
    short = read_game(2, mpq(3, 2))
    closing = Schedule(short, "closing line", lambda k: forms.eta(short, k) if k < short.ceil else ONE)
    for policy, name in ((geometric, "the plain geometric mix"), (closing, "η_⌈B⌉ = 1 in the first case")):
        whole = solve_subgame(policy, "", "conditional")
        proof.require(whole.gap > 0, f"{name} is optimal at {policy.game}")
        proof.notes.append(f"At {policy.game}, {name} has ratio {whole.policy_ratio}; the value is {whole.value}.")
        proof.counterexamples.append(whole)
    return proof.verified("one exact example for each")


if __name__ == "__main__":
    run_script(__file__)
