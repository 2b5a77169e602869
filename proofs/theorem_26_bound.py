"""For an arbitrary worst-case optimal policy, Theorem 26 is only an upper bound.

Such a policy pays at most v times hindsight, and the benchmark pays at least hindsight. Equality can fail:
the Lemma 25 policy is worst-case optimal and has ratio 1 against itself.
"""

import sympy

from exactski import run_script
from exactski.model.game import read_game
from exactski.prover.proof import Proof, Verdict
from exactski.referee.worst import worst_against, worst_sequence
from exactski.solutions import equilibrium, forms, policies


def check(proof: Proof) -> Verdict:
    proof.uses("payoff-matrix", "corollary-23")
    v, best, under, over = sympy.symbols("v best under over")
    given = (v >= 1) & (best > 0) & (under >= 0) & (over >= 0)
    proof.at_most("(at most v·OPT) / (at least OPT) ≤ v", (v * best - under) / (best + over), v, given)

    game = read_game(5, 3)
    value, benchmark = forms.value(game), policies.lemma_25(game)
    for policy, attains in ((equilibrium.WorstCase(game), True), (benchmark, False), (policies.Resolving(game), False)):
        ratio, _ = worst_against(policy, benchmark)
        proof.require(worst_sequence(policy)[0] == value, f"{policy} is not worst-case optimal")
        proof.require(ratio == value if attains else ratio < value, f"{policy} has ratio {ratio}")
        proof.notes.append(f"At {game}, where v = {value}, `{policy.name}` has ratio {ratio}.")
    return proof.proved("every T, every real B > 0")


if __name__ == "__main__":
    run_script(__file__)
