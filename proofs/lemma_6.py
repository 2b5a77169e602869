"""Given a small cover, each adversary mix has one on the cover whose payoff is within eps/4."""

from collections import Counter

from exactski import run_script
from exactski.prover import finite
from exactski.prover.proof import Proof, Verdict


def check(proof: Proof) -> Verdict:
    for game in finite.GAMES:
        table = finite.utilities(game)
        error = finite.cover_error(table)
        for prior in finite.mixes(range(len(finite.POINTS)), 3):
            moved: Counter[int] = Counter()
            for column, weight in prior.items():
                moved[finite.covering(column)] += weight
            # A mix of algorithms averages these differences, so pure ones are enough.
            for row in table:
                change = abs(finite.expected(row, prior) - finite.expected(row, moved))
                proof.require(change <= error, f"the payoff moves by {change} at {game}")
    return proof.verified(f"{finite.SCOPE}, mixes in thirds")


if __name__ == "__main__":
    run_script(__file__)
