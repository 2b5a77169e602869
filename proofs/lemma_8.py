"""If some set of algorithms always contains a best response, an approximate equilibrium with the algorithm kept to that
set is also one of the whole game.

The lemma is about any game. Here the subset is the threshold policies, over which `exactski.prior` finds an
equilibrium. The adversary's choices are the same in both games, so only the algorithm could gain more.
"""

from fractions import Fraction

import exactski
from exactski.prover import B, Proof, T, instances

EPS, DELTA = Fraction(1, 10**6), Fraction(1, 100)


def check(proof: Proof) -> None:
    said = f"At delta = {DELTA}, no algorithm of Definition 3 gains {EPS} on that equilibrium"
    proof.verify(said, nobody_gains, proof.horizon(4, most=8), (B > 1) & (B < T))


def nobody_gains(T: int, B: Fraction) -> bool:
    found = exactski.prior(T, B, EPS, DELTA)
    payoff = sum(weight * exactski.iid(T, B, found.policy, p).ratio for p, weight in found.prior.items())
    least, _ = instances.against_prior(T, B, found.prior)
    return 0 <= payoff - least <= EPS


if __name__ == "__main__":
    exactski.run_script(__file__)
