"""For the policies of Theorem 22 and Lemma 25, no p is worse than p = 1, where both have ratio v.

Theorem 22's policy ties with that in the limit p → 0.
"""

from exactski import run_script
from exactski.model.policy import ONE, ZERO
from exactski.prover.proof import Proof, Verdict
from exactski.prover.scopes import grid
from exactski.solutions import equilibrium, forms, policies
from exactski.solutions.curve import Curve, cost_polynomial


def check(proof: Proof) -> Verdict:
    top = proof.horizon(9, most=20)
    for game in grid(top):
        v = forms.value(game)
        for policy in (policies.lemma_25(game), equilibrium.WorstCase(game)):
            curve = Curve(game, cost_polynomial(policy), ZERO)
            proof.require(curve.ratio(ONE) == v and curve.point_above(v) is None, f"a worse p for {policy}")
        proof.require(curve.ratio(ZERO) == v, f"no tie as p → 0 at {game}")
    return proof.verified(f"T ≤ {top}, grid of B, every p")


if __name__ == "__main__":
    run_script(__file__)
