"""For B ≤ 2 and for B ≥ T - 1, the Lemma 25 policy is optimal in every conditional subgame.

Take the subgame after t days, g of them good. With g = 0 it is the whole game with horizon T - t. Otherwise no day is
left to hedge on, and the season in which every day left is good forces the policy's ratio on everyone.
"""

from sympy import Eq, Min, Piecewise

import exactski
from exactski.prover import B, Proof, Root, T, Tails, day, goods, instances, integer, k, paper


def check(proof: Proof) -> None:
    t, g, extreme = integer("t"), integer("g"), (B <= 2) | (B >= T - 1)
    policy, potential = paper.subgame_policy, paper.potential(T - day + goods)

    given, root, v = extreme & (t >= 0) & (t < T), Root(day=t), paper.value(T - t)
    proof.competitive(policy, v, given, potential=potential, root=root, name="before any good day")
    proof.no_algorithm_beats(v, given, adversary=paper.adversary(T - t, k), tails=paper.tails(T - t), root=root)

    given, root, longest = extreme & (g >= 1) & (g <= t) & (t <= T), Root(t, g), g + T - t
    ratio, lasts = (g + Min(T - t, B)) / Min(longest, B), Piecewise((1, k <= longest), (0, True))
    tails = Tails(lasts, lasts / Min(longest, B), Min(longest - k + 1, B) / Min(longest, B))
    proof.competitive(policy, ratio, given, potential=potential, root=root, name="after a good day")
    proof.no_algorithm_beats(ratio, given, adversary=Piecewise((1, Eq(k, longest)), (0, True)), tails=tails, root=root)
    proof.cross_check(
        "every conditional subgame",
        lambda T, B: not instances.gaps(T, B, "subgame", "conditional"),
        proof.horizon(5, most=11),
        extreme,
    )


if __name__ == "__main__":
    exactski.run_script(__file__)
