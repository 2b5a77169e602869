"""For 2 < B < T - 1, no policy at all is optimal in every conditional subgame.

Let a policy buy with chance x on a good first day, and with chance y on a good second one. In the whole game, of value
v, it is not optimal if x ≠ η_1, or if x = η_1 and y > η_2. In the subgame after one good day, whose value is at most
u, it is not optimal if y ≤ η_2. Those cases cover every x and y.
"""

from fractions import Fraction

from sympy import Eq, Ne, Piecewise, floor

import exactski
from exactski.prover import Algorithm, B, Proof, Root, T, alive, day, good, goods, paper, real, spent

BETWEEN = (B > 2) & (B < T - 1)


def check(proof: Proof) -> None:
    proof.uses("lemma-25-worst-case")
    x, y, v, u = real("x"), real("y"), paper.value(T), paper.conditional_value(1, 1)
    first, second = paper.eta(T, 1), paper.eta(T, 2)

    # On each hedging day it buys as much as the ratio u allows.
    slack = (u - 1) * (B + 1) / (B - 1) * (B / (B - 1)) ** (goods - 3)
    hedging = Piecewise(
        (0, goods <= 1),
        (2 * (u - 1) / (B - 1), goods <= 2),
        (slack / ((B - 1) * (u - slack)), goods <= paper.hedging_days(T)),
        (1, goods <= T - floor(B)),
        (0, True),
    )
    proof.competitive(hedging, u, BETWEEN, root=Root(day=1, goods=1), name="the subgame's value is at most u")

    chances = BETWEEN & (x >= 0) & (x <= 1) & (y >= 0) & (y <= 1)
    policy = Piecewise((x, goods <= 1), (y, goods <= 2), (0, True))
    renting = Piecewise((1, day <= 0), (1 - x, day <= 1), ((1 - x) * (1 - y), True))
    bought = Piecewise((0, day <= 0), (x * B, day <= 1), (x * B + (1 - x) * y * (B + 1), True))
    stands = Eq(goods, day) & Eq(alive, renting) & Eq(spent, bought + renting * day)
    played = proof.after_each_day("where it stands", stands, chances, policy=policy, when=Eq(good, 1))

    for name, days, ratio, case in (
        ("x > η_1", 1, v, x > first),
        ("x < η_1", 1, v, x < first),
        ("x = η_1 and y > η_2", 2, v, Eq(x, first) & (y > second)),
        ("y ≤ η_2, having rented on day 1", 2, u, Eq(x, 0) & (y <= second)),
    ):
        it = Algorithm("A", policy, when=Eq(good, 1), days=days)
        root = Root(days, days, it.alive, it.cost)
        proof.no_algorithm_beats(ratio, chances & case, strictly=True, root=root, using=[played.of(it)], name=name)
    proof.holds("the cases cover every x and y", Ne(x, first) | (Eq(x, first) & (y > second)) | (y <= second), BETWEEN)
    proof.cross_check("the two games call for different y", chances_differ, proof.horizon(8, 20, least=4), BETWEEN)


def chances_differ(T: int, B: Fraction) -> bool:
    after_one = exactski.subgame(T, B, "1", "worst-case")
    return after_one.gap > 0 and after_one.algorithm[1] > exactski.solve(T, B).eta[2]


if __name__ == "__main__":
    exactski.run_script(__file__)
