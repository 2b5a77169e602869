"""If two values of p are within eps/T², a deterministic algorithm's costs at them are within eps·(B + T)/T.

With n days left, its costs to come at p and q lie in [0, B + n], and differ by at most |p - q|·n·(B + n).
"""

from fractions import Fraction
from itertools import pairwise

import exactski
from exactski.prover import B, Proof, T, day, instances, real

POINTS = [Fraction(n, 6) for n in range(7)]


def check(proof: Proof) -> None:
    p, q, x, y, eps, n = real("p"), real("q"), real("x"), real("y"), real("epsilon"), T - day
    given = (p >= 0) & (p <= q) & (q <= 1) & (q - p <= eps / T**2)
    room, gap = eps * (B + T) / T, (q - p) * n * (B + n)
    kept = (x >= 0) & (x <= B + n) & (y >= 0) & (y <= B + n) & (x - y <= gap) & (y - x <= gap)
    proof.in_expectation("the costs are close", (x - y <= room) & (y - x <= room), {x: p, y: q}, given, invariant=kept)
    proof.cross_check("every algorithm at 7 values of p", close, proof.horizon(2, most=3))


def close(T: int, B: Fraction) -> bool:
    rows = instances.algorithms(T, B, POINTS)
    return all(abs(x - y) <= POINTS[1] * T * (B + T) for row in rows for x, y in pairwise(row))


if __name__ == "__main__":
    exactski.run_script(__file__)
