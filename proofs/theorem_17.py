"""Prior-independent ski rental has the Small-Cover property: a small set of values of p stands in for all of them.

The cover that `exactski.cover` builds has at most 8(B+1)²(T+1)²T/eps + T points. Every p has one within Lemma 16's
spacing, in the same interval, at which each algorithm's utility is within eps/4. The cover is a program, not a closed
form, so this is checked on small games.
"""

from bisect import bisect_left
from fractions import Fraction
from functools import cache
from itertools import pairwise

import exactski
from exactski.prover import B, Proof, T, instances

EPS, DELTA = Fraction(1), Fraction(1, 1000)
SAMPLES = [DELTA, *(Fraction(n, 13) for n in range(1, 14))]


def check(proof: Proof) -> None:
    proof.uses("lemma-16")
    top, hard = proof.horizon(3, most=3), (B > 1) & (B < T) & (B <= 2)
    proof.verify(f"At eps = {EPS} and delta = {DELTA}, the cover is small and has no hole", has_no_hole, top, hard)
    proof.verify(f"At {len(SAMPLES)} values of p, the next point's utilities are within eps/4", is_close, top, hard)


@cache
def cover(T: int, B: Fraction) -> list[Fraction]:
    return list(exactski.cover(T, B, EPS, DELTA))


def has_no_hole(T: int, B: Fraction) -> bool:
    points, spacing = cover(T, B), EPS / (8 * (B + 1) ** 2 * (T + 1) ** 2 * T)
    changes = {(B - 1) / (T - k) for k in range(1, T) if DELTA < (B - 1) / (T - k) < 1}
    close = all(0 < high - low <= spacing for low, high in pairwise([DELTA, *points]))
    return close and changes | {1} <= set(points) and len(points) <= 1 / spacing + T


def is_close(T: int, B: Fraction) -> bool:
    points = cover(T, B)
    pairs = [(p, points[bisect_left(points, p)]) for p in SAMPLES]
    return all(abs(x - y) <= EPS / 4 for pair in pairs for x, y in instances.utilities(T, B, pair))


if __name__ == "__main__":
    exactski.run_script(__file__)
