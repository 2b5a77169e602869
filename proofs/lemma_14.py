"""If a policy depends only on the day and the number of good days, one pass over those pairs gives its expected cost at
every p.

The cost is a polynomial in p of degree at most T, so T + 1 values of p settle it.
"""

from fractions import Fraction

import exactski
from exactski.prover import Proof, instances


def check(proof: Proof) -> None:
    proof.verify("For the Lemma 25 policy, it equals the sum over all sequences", agrees, proof.horizon(6, most=10))


def agrees(T: int, B: Fraction) -> bool:
    totals = [Fraction(0)] * (T + 1)
    for weather, cost in instances.costs(T, B, "subgame").items():
        totals[weather.count("1")] += cost
    return all(
        exactski.iid(T, B, "subgame", p).cost
        == sum(total * p**k * (1 - p) ** (T - k) for k, total in enumerate(totals))
        for p in (Fraction(1, n) for n in range(1, T + 2))
    )


if __name__ == "__main__":
    exactski.run_script(__file__)
