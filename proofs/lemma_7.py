"""Given a small cover, an eps/4-equilibrium with the adversary kept to it is an eps/2-equilibrium of the original game.

The lemma is about any game. It is checked on ski rental, with a cover and an eps that are fixed in advance. The
algorithm's choices are the same in both games, so only the adversary could gain more.
"""

from fractions import Fraction

import exactski
from exactski.prover import Proof, instances

EPS = Fraction(1, 4)
POINTS = [Fraction(n, 96) for n in range(1, 97)]
COVER = range(2, len(POINTS), 3)


def check(proof: Proof) -> None:
    said = f"At eps = {EPS}, no multiple of 1/96 gains eps/2 on an equilibrium over the multiples of 1/32"
    proof.verify(said, carries_over, [(2, "5/4"), (2, "3/2"), (3, 2)])


def carries_over(T: int, B: Fraction) -> bool:
    table = instances.utilities(T, B, POINTS)
    found = exactski.equilibrium(
        cover=COVER,
        best_response=lambda mix: min(
            range(len(table)), key=lambda row: sum(w * table[row][p] for p, w in mix.items())
        ),
        utility=lambda row, p: table[row][p],
    )
    earned = [sum(weight * table[row][p] for row, weight in found.algorithms.items()) for p in range(len(POINTS))]
    return found.gap <= EPS / 4 and max(earned) - found.lower <= EPS / 2


if __name__ == "__main__":
    exactski.run_script(__file__)
