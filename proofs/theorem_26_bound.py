"""For 1 < B < T, every worst-case optimal policy costs at most v times what the Lemma 25 policy costs, on every
sequence with a good day. Not every such policy attains this bound of Theorem 26.

Such a policy pays at most v times hindsight, and the benchmark at least hindsight. The Lemma 25 policy is one of them,
and its ratio to itself is 1, which is below v.
"""

import exactski
from exactski.prover import Algorithm, B, Proof, T, alive, goods, k, paper, spent


def check(proof: Proof) -> None:
    proof.uses("lemma-25-worst-case")
    hard, least = (B > 1) & (B < T), spent >= alive * goods + (1 - alive) * B
    lower = proof.after_each_day("nobody pays less", spent >= paper.hindsight(goods), hard, invariant=least)
    v, anyone, benchmark = paper.value(T), Algorithm("A"), Algorithm("SG", paper.subgame_policy)
    optimal = (k >= 1) & (anyone.cost <= v * paper.hindsight(k))
    proof.at_most("the bound", anyone.cost / benchmark.cost, v, hard & optimal, using=[lower.of(benchmark)])
    proof.below("v is above 1", 1, v, hard)
    proof.cross_check(
        "Theorem 22's policy attains v, and the resolving policy does not",
        lambda T, B: (
            exactski.worst(T, B, "resolving", "subgame").ratio
            < exactski.worst(T, B, "worst-case", "subgame").ratio
            == exactski.solve(T, B).ratio
        ),
        proof.horizon(5, most=10),
        hard,
    )


if __name__ == "__main__":
    exactski.run_script(__file__)
