"""Backward induction over the day and the number of good days finds a best response to a finite prior.

Its value is held to that of the full tree, and its policy is played out to see that it attains it.
"""

from fractions import Fraction

import exactski
from exactski.prover import Proof, instances


def check(proof: Proof) -> None:
    proof.verify("Against 11 priors, it attains the full tree's least ratio", is_best, proof.horizon(5, most=9))


def is_best(T: int, B: Fraction) -> bool:
    for prior in instances.PRIORS:
        found = exactski.prior_response(T, B, prior)
        costs = {p: exactski.iid(T, B, found.policy, p).cost for p in prior}
        attained = sum(weight * costs[p] / instances.optimum(T, B, p) for p, weight in prior.items())
        if not found.ratio == attained == instances.against_prior(T, B, prior)[0]:
            return False
    return True


if __name__ == "__main__":
    exactski.run_script(__file__)
