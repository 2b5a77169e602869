"""Given a small cover, each mix of the adversary can be replaced by a mix on the cover whose payoff is within eps/4.

The lemma is about any game. It is checked on ski rental, with a cover and an eps that are fixed in advance.
"""

from fractions import Fraction
from itertools import combinations_with_replacement
from math import ceil

import exactski
from exactski.prover import Proof, instances

EPS = Fraction(1, 4)
POINTS = [Fraction(n, 7) for n in range(1, 8)]
NEXT_IN_COVER = [Fraction(ceil(32 * p), 32) for p in POINTS]


def check(proof: Proof) -> None:
    said = f"At eps = {EPS}, with the multiples of 1/32 as cover, so it is for each mix in thirds of 7 values of p"
    proof.verify(said, payoffs_are_close, [(2, "5/4"), (2, "3/2"), (3, 2)])


def payoffs_are_close(T: int, B: Fraction) -> bool:
    """A mix of algorithms averages these differences, so pure ones are enough."""
    for row in instances.utilities(T, B, POINTS + NEXT_IN_COVER):
        for mix in combinations_with_replacement(range(len(POINTS)), 3):
            change = sum((row[place] - row[len(POINTS) + place] for place in mix), Fraction(0)) / 3
            if abs(change) > EPS / 4:
                return False
    return True


if __name__ == "__main__":
    exactski.run_script(__file__)
