"""Against any prior, the best response that backward induction finds over all histories depends only on the day and the
number of good days so far.

Ties must be broken the same way everywhere; here they go to renting.
"""

from fractions import Fraction

import exactski
from exactski.prover import Proof, instances


def check(proof: Proof) -> None:
    proof.verify("Against 11 priors, the order of the days does not matter", symmetric, proof.horizon(5, most=9))


def symmetric(T: int, B: Fraction) -> bool:
    for prior in instances.PRIORS:
        _, buys = instances.against_prior(T, B, prior)
        states = {state(history) for history in buys}
        if buys != {history for history in instances.histories(T) if state(history) in states}:
            return False
    return True


def state(history: str) -> tuple[int, int, str]:
    return len(history), history.count("1"), history[-1:]


if __name__ == "__main__":
    exactski.run_script(__file__)
