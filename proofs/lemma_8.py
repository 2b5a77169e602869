"""If a subset of the algorithms always holds a best response, its approximate equilibria are the game's.

The subset here is the algorithms that never buy on a bad day. The adversary's strategies do not change,
so only the algorithm's gain from deviating could differ.
"""

from exactski import run_script
from exactski.prover import finite
from exactski.prover.proof import Proof, Verdict


def check(proof: Proof) -> Verdict:
    for game in finite.GAMES:
        subset, everything = finite.utilities(game), finite.utilities(game, buying_on_bad_days=True)
        proof.require(len(subset) < len(everything), f"nothing was left out at {game}")
        for prior in finite.mixes(range(len(finite.POINTS)), 3):
            inside, anywhere = (min(finite.expected(row, prior) for row in rows) for rows in (subset, everything))
            proof.require(inside == anywhere, f"a deviation outside the subset gains more at {game}")
    return proof.verified(f"{finite.SCOPE}, mixes in thirds")


if __name__ == "__main__":
    run_script(__file__)
