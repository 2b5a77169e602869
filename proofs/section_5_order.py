"""Against the prior-independent game's worst prior, that policy beats Lemma 25's (they tie for B ≥ T - 1),
which beats Theorem 22's.

The prior is the one that exactski certifies to within 1e-9. The prior-independent ratio is also strictly
below the worst-case one (figure 2).
"""

from exactski import run_script
from exactski.exact.write import fraction
from exactski.model.game import read_game
from exactski.prover.proof import Proof, Verdict
from exactski.prover.scopes import prices
from exactski.solutions import equilibrium, forms, policies
from exactski.solutions.curve import ratio_against
from exactski.solutions.prior import solve_prior


def check(proof: Proof) -> Verdict:
    for game in (read_game(9, B) for B in prices(9) if 1 < B < 9):
        solution = solve_prior(game)
        ordered = solution.policy, policies.lemma_25(game), equilibrium.WorstCase(game)
        best, middle, worst = (ratio_against(policy, solution.prior) for policy in ordered)
        proof.require(best <= middle < worst, f"another order at {game}")
        proof.require((best == middle) == (game.B >= 8), f"the first two tie on other prices than B ≥ 8: {game}")
        proof.require(solution.upper < fraction(forms.value(game)), f"no gain over the worst case at {game}")
    return proof.verified("T = 9, grid of 1 < B < T")


if __name__ == "__main__":
    run_script(__file__)
