"""Given a small cover, an eps/4-equilibrium of the reduced game is an eps/2-equilibrium of the original."""

from exactski import run_script
from exactski.prover import finite
from exactski.prover.proof import Failure, Proof, Verdict


def check(proof: Proof) -> Verdict:
    for game in finite.GAMES:
        table, before = finite.utilities(game), proof.checks
        quarter = finite.cover_error(table)
        replies = [
            (prior, min(finite.expected(row, prior) for row in table)) for prior in finite.mixes(finite.COVER, 2)
        ]
        for mix in finite.mixes(range(len(table)), 2):
            earned = [finite.expected(column, mix) for column in zip(*table, strict=True)]
            for prior, least in replies:
                payoff = finite.expected(earned, prior)
                if max(payoff - least, max(earned[column] for column in finite.COVER) - payoff) <= quarter:
                    proof.require(max(earned) - payoff <= 2 * quarter, f"the adversary gains more at {game}")
        if proof.checks == before:
            raise Failure(f"no eps/4-equilibrium was found at {game}")
    return proof.verified(f"{finite.SCOPE}, mixes in halves")


if __name__ == "__main__":
    run_script(__file__)
