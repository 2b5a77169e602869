"""The Lemma 25 policy never costs more than Theorem 22's, on any sequence or at any i.i.d. p.

The paper does not state this, though a reader may expect it. It is false on both counts.
"""

from fractions import Fraction

import exactski
from exactski.prover import Comparison, Proof, instances

POINTS = [Fraction(n, 50) for n in range(40, 50)]


def check(proof: Proof) -> None:
    T, B = proof.refute("It costs no more on any sequence", lambda T, B: not on_sequences(T, B), 6)
    found = on_sequences(T, B)[0]
    report(proof, found, f"on {found.weather} (1 is a good day)")
    T, B = proof.refute("It costs no more at any p", lambda T, B: not at_points(T, B), 6)
    found = at_points(T, B)[0]
    report(proof, found, f"when each day is good with chance p = {found.p}")


def report(proof: Proof, found: Comparison, where: str) -> None:
    costs = f"the Lemma 25 policy expects to pay {found.subgame_cost}, and Theorem 22's {found.worst_case_cost}"
    proof.note(f"At T={found.T}, B={found.B}, {where}, {costs}.")
    proof.attach(found)


def on_sequences(T: int, B: Fraction) -> list[Comparison]:
    ours, theirs = instances.costs(T, B, "subgame"), instances.costs(T, B, "worst-case")
    return [Comparison(T, B, days, None, cost, theirs[days]) for days, cost in ours.items() if cost > theirs[days]]


def at_points(T: int, B: Fraction) -> list[Comparison]:
    if not on_sequences(T, B):
        return []
    costs = [(p, exactski.iid(T, B, "subgame", p).cost, exactski.iid(T, B, "worst-case", p).cost) for p in POINTS]
    return [Comparison(T, B, None, p, ours, theirs) for p, ours, theirs in costs if ours > theirs]


if __name__ == "__main__":
    exactski.run_script(__file__)
