"""The Lemma 25 policy is optimal in every reordered subgame.

Such a subgame starts once a day's weather is seen, from where the policy would stand if the history's bad days had all
come first. The sentence before Lemma 25 suggests this reading. With g good days before that day, and H days in all that
are not known to be bad, the subgame's value is that of the whole game with horizon H.
"""

from sympy import Eq, Max, Piecewise

import exactski
from exactski.prover import (
    Algorithm,
    Proof,
    Root,
    T,
    alive,
    day,
    good,
    goods,
    instances,
    integer,
    k,
    paper,
    spent,
)


def check(proof: Proof) -> None:
    proof.uses("lemma-25-worst-case")
    H, g, policy = integer("H"), integer("g"), paper.subgame_policy
    horizon = (H >= 1) & (H <= T)
    bad_days_first = Eq(good, Piecewise((1, day > T - H), (0, True)))
    so_far = Eq(alive, 1 - paper.bought(H, goods)) & Eq(spent, paper.season_cost(H, goods))
    so_far &= Eq(goods, Max(0, day - (T - H)))
    reordered = Algorithm("SG", policy, when=bad_days_first, days=T - H + g)
    start = proof.after_each_day("where the subgame starts", so_far, horizon, policy=policy, when=bad_days_first)

    v, potential, facts = paper.value(H), paper.potential(T - day + goods), [start.of(reordered)]
    for today, kind, possible in ((1, "good", g < H), (0, "bad", (g <= H) & (H < T))):
        root = Root(T - H + g + today - 1, g, reordered.alive, reordered.cost, today)
        given = horizon & (g >= 0) & possible
        proof.competitive(policy, v, given, potential=potential, root=root, using=facts, name=f"on a {kind} day")
        proof.no_algorithm_beats(
            v, given, adversary=paper.adversary(H, k), tails=paper.tails(H), root=root, using=facts
        )
    proof.cross_check(
        "every reordered subgame", lambda T, B: not instances.gaps(T, B, "subgame", "reordered"), proof.horizon(5, 11)
    )


if __name__ == "__main__":
    exactski.run_script(__file__)
