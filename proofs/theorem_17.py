"""Prior-independent ski rental has the Small-Cover property.

Every p has a point of the cover within Lemma 16's spacing, in the same interval, and the cover has at most
8(B+1)²(T+1)²T/eps + T points.
"""

from itertools import pairwise

from gmpy2 import mpq

from exactski import run_script
from exactski.prover.proof import Proof, Verdict
from exactski.prover.scopes import grid
from exactski.solutions import bayes


def check(proof: Proof) -> Verdict:
    proof.uses("lemma-16")
    top, eps, delta = proof.horizon(3, most=4), mpq(1, 2), mpq(1, 1000)
    for game in grid(top):
        T, B = game.T, game.B
        if 1 < B < T:
            points, spacing = list(bayes.cover(game, eps, delta)), eps / (8 * (B + 1) ** 2 * (T + 1) ** 2 * T)
            cuts = {(B - 1) / (T - k) for k in range(1, T) if delta < (B - 1) / (T - k) < 1}
            proof.require(all(0 < b - a <= spacing for a, b in pairwise([delta, *points])), f"a hole at {game}")
            proof.require(cuts | {1} <= set(points), f"a step crosses a change of the optimum at {game}")
            proof.require(len(points) <= 1 / spacing + T, f"the cover is too large at {game}")
    return proof.verified(f"T ≤ {top}, grid of 1 < B < T, eps = {eps}, delta = {delta}, algorithms of lemma-16")


if __name__ == "__main__":
    run_script(__file__)
