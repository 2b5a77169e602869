"""At T = 11 the policies stop as section 5.2 describes, on all-good days and after three bad ones.

Optimal policies need not be unique, so this is about the one that exactski certifies to within 1e-9.
"""

from fractions import Fraction

from exactski import run_script
from exactski.exact.write import decimal
from exactski.model.game import read_game
from exactski.model.policy import stopping_days
from exactski.prover.proof import Proof, Verdict
from exactski.solutions import policies
from exactski.solutions.prior import solve_prior


def check(proof: Proof) -> Verdict:
    for B in (4, 7):
        bold, hedging = both(proof, B, "1" * 11)
        proof.require(sum(bold[:2]) == 1 > 2 * sum(hedging[:2]), f"it has not stopped by day 2 at B={B}")
        proof.require(all(hedged or not chance for chance, hedged in zip(bold, hedging, strict=True)), "other days")
        proof.require((bold[0] > bold[1]) == (B == 4), f"the trend is the other way at B={B}")
        proof.require(hedging[0] < hedging[1] < hedging[2] < hedging[3], f"hedging does not rise at B={B}")
    for B in (2, 3):
        bold, hedging = both(proof, B, "000" + "1" * 8)
        proof.require(bold[3] < hedging[3], f"it is no more cautious on the first good day at B={B}")
        proof.require(bold[4] > hedging[4], f"it is no bolder on the second good day at B={B}")
    return proof.verified("T = 11; B = 4, 7 on all-good days; B = 2, 3 after three bad days")


def both(proof: Proof, B: int, weather: str) -> tuple[list[Fraction], list[Fraction]]:
    game = read_game(11, B)
    bold, hedging = (stopping_days(policy, weather) for policy in (solve_prior(game).policy, policies.lemma_25(game)))
    days = ", ".join(f"day {day} (≈ {decimal(chance, 2)})" for day, chance in enumerate(bold, 1) if chance)
    proof.notes.append(f"At B={B} on {weather} the prior-independent policy buys on {days}.")
    return bold, hedging


if __name__ == "__main__":
    run_script(__file__)
