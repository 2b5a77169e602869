"""Against the worst prior, the prior-independent policy beats the Lemma 25 policy, or ties with it for B ≥ T - 1. The
Lemma 25 policy beats Theorem 22's.

The prior is the one that exactski certifies to within 1e-9. The prior-independent ratio is also strictly
below the worst-case one (figure 2).
"""

from fractions import Fraction

import exactski
from exactski.prover import Proof

PRICES = [Fraction(11, 10), *(Fraction(n, 2) for n in range(3, 18)), Fraction(89, 10)]


def check(proof: Proof) -> None:
    proof.verify("The three policies come in that order", in_order, [(9, B) for B in PRICES])


def in_order(T: int, B: Fraction) -> bool:
    found = exactski.prior(T, B)

    def ratio(policy: exactski.Policy) -> Fraction:
        # At p = 0, which stands for the limit, only the sequences with one good day count.
        once = ("0" * before + "1" + "0" * (T - 1 - before) for before in range(T))
        limit = sum((exactski.cost(T, B, policy, weather=days).cost for days in once), Fraction(0)) / T
        ratios = {p: exactski.iid(T, B, policy, p).ratio if p else limit for p in found.prior}
        return sum((weight * ratios[p] for p, weight in found.prior.items()), Fraction(0))

    best, middle, worst = map(
        ratio, (found.policy, exactski.policy(T, B, "subgame"), exactski.policy(T, B, "worst-case"))
    )
    return best <= middle < worst and (best == middle) == (B >= T - 1) and found.upper < exactski.solve(T, B).ratio


if __name__ == "__main__":
    exactski.run_script(__file__)
