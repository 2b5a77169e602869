"""At T = 11 the policies buy as section 5.2 describes, both when every day is good and after three bad days.

Optimal policies need not be unique, so this is about the one that exactski certifies to within 1e-9.
"""

from fractions import Fraction
from functools import partial

import exactski
from exactski.prover import Proof


def check(proof: Proof) -> None:
    said = "On all-good days the prior-independent policy stops by day 2, most often on day 1 if B = 4"
    proof.verify(f"{said}, while Lemma 25's chances rise", partial(all_good, proof), [(11, 4), (11, 7)])
    said = "After three bad days it is more cautious than Lemma 25's on the first good day, and bolder on the second"
    proof.verify(said, partial(after_bad_days, proof), [(11, 2), (11, 3)])


def all_good(proof: Proof, T: int, B: Fraction) -> bool:
    bold, hedging = both(proof, T, B, "1" * T)
    early = sum(bold[:2]) == 1 > 2 * sum(hedging[:2])
    same_days = all(hedged or not chance for chance, hedged in zip(bold, hedging, strict=True))
    return early and same_days and (bold[0] > bold[1]) == (B == 4) and hedging[0] < hedging[1] < hedging[2] < hedging[3]


def after_bad_days(proof: Proof, T: int, B: Fraction) -> bool:
    bold, hedging = both(proof, T, B, "000" + "1" * (T - 3))
    return bold[3] < hedging[3] and bold[4] > hedging[4]


def both(proof: Proof, T: int, B: Fraction, weather: str) -> tuple[list[Fraction], list[Fraction]]:
    policies = exactski.prior(T, B).policy, exactski.policy(T, B, "subgame")
    bold, hedging = (stopping_days(policy, weather) for policy in policies)
    days = ", ".join(f"day {day} (≈ {float(chance):.2f})" for day, chance in enumerate(bold, 1) if chance)
    proof.note(f"At B={B} on {weather} the prior-independent policy buys on {days}.")
    return bold, hedging


def stopping_days(policy: exactski.Policy, weather: str) -> list[Fraction]:
    days: list[Fraction] = []
    for chance in policy.chances(weather):
        days.append((1 - sum(days)) * chance)
    return days


if __name__ == "__main__":
    exactski.run_script(__file__)
