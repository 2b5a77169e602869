"""The Lemma 25 policy is worst-case optimal: its cost is at most v times hindsight on every sequence."""

from fractions import Fraction

import exactski
from exactski.prover import Proof, T, day, goods, instances, paper


def check(proof: Proof) -> None:
    proof.uses("theorem-22")
    proof.competitive(paper.subgame_policy, paper.value(T), potential=paper.potential(T - day + goods))
    proof.cross_check("every sequence", within_the_value, proof.horizon(6, most=12))


def within_the_value(T: int, B: Fraction) -> bool:
    v = exactski.solve(T, B).ratio
    return all(
        cost <= v * min(Fraction(weather.count("1")), B) for weather, cost in instances.costs(T, B, "subgame").items()
    )


if __name__ == "__main__":
    exactski.run_script(__file__)
