"""The Lemma 25 policy is optimal in every conditional subgame, as section 4.1 defines them.

It is not. The search runs through the grid, shortest horizon first, and shows the first counterexample.
This refutes one reading only: see lemma-25-reordered for the reading that holds.
lemma-25-gap states the counterexample as a proof, which Lean can check.
"""

from fractions import Fraction

import exactski
from exactski.prover import Proof, instances


def check(proof: Proof) -> None:
    T, B = proof.refute("No conditional subgame has a gap", lambda T, B: not gaps(T, B), 6)
    found = exactski.subgame(T, B, gaps(T, B)[0], "subgame", "conditional")
    node = found.history + "1"
    proof.note("A sequence has 1 for a good day and 0 for a bad one.")
    proof.note(f"At T={T}, B={B}, having rented through {found.history}, let q be the chance of buying at {node}.")
    for weather in found.adversary:
        renting, buying = (ratio_with(T, B, node, q, weather) for q in (0, 1))
        sign = "+" if buying >= renting else "-"
        proof.note(f"On {weather} the ratio is {renting} {sign} ({abs(buying - renting)})·q.")
    played = exactski.policy(T, B, "subgame").chances(node)[-1]
    proof.note(f"q = {found.algorithm[1]} makes the worse of them {found.value}, which is the subgame's value.")
    proof.note(f"Lemma 25 plays q = {played} and gets {found.policy_ratio} on {found.witness}.")
    proof.attach(found)


def gaps(T: int, B: Fraction) -> list[str]:
    return instances.gaps(T, B, "subgame", "conditional")


def ratio_with(T: int, B: Fraction, node: str, q: int, weather: str) -> Fraction:
    """Rents up to the node, buys there with chance q, and then follows Lemma 25."""
    later = exactski.policy(T, B, "subgame")

    def rule(history: tuple[int, ...]) -> Fraction | int:
        if len(history) > len(node):
            return later.chances(history)[-1]
        return q if history == tuple(map(int, node)) else 0

    cost = exactski.cost(T, B, exactski.policy(T, B, by_history=rule), weather=weather).cost
    return cost / exactski.hindsight(T, B, weather)


if __name__ == "__main__":
    exactski.run_script(__file__)
