"""For 2 < B < T - 1, no policy at all is optimal in every conditional subgame.

Let a policy buy with chance x on a good first day, and with chance y on a good second one. In the whole game, of value
v, it is not optimal if x ≠ η_1, or if x = η_1 and y > η_2. In the subgame after one good day, whose value is at most
u, it is not optimal if y ≤ η_2. Those cases cover every x and y.
"""

from fractions import Fraction

from sympy import Eq, Expr, Max, Piecewise, floor
from sympy.logic.boolalg import Boolean

import exactski
from exactski.prover import B, Proof, Root, T, Tails, goods, k, paper, real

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

    after_one = Root(1, 1, 1 - x, 1 + x * (B - 1))
    season_ends(proof, "x > η_1", v, after_one, (x > first) & (x <= 1))
    season_goes_on(proof, "x < η_1", v, after_one, (x >= 0) & (x < first))
    after_two = Root(2, 2, (1 - first) * (1 - y), first * B + (1 - first) * (2 + y * (B - 1)))
    season_ends(proof, "x = η_1 and y > η_2", v, after_two, (y > second) & (y <= 1))
    season_goes_on(proof, "y ≤ η_2", u, Root(2, 2, 1 - y, 2 + y * (B - 1)), (y >= 0) & (y <= second))
    cases = (x > first) | (x < first) | (Eq(x, first) & (y > second)) | (y <= second)
    proof.holds("the cases cover every x and y", cases, BETWEEN)
    proof.trust("that the roots of statements 2 to 5 are where a policy with chances x and y stands")
    proof.cross_check("the two games call for different y", chances_differ, proof.horizon(8, 20, least=4), BETWEEN)


def season_ends(proof: Proof, name: str, ratio: Expr, root: Root, given: Boolean) -> None:
    now, lasts = Piecewise((1, Eq(k, root.goods)), (0, True)), Piecewise((1, k <= root.goods), (0, True))
    tails = Tails(lasts, lasts / root.goods, 0)
    proof.no_algorithm_beats(ratio, BETWEEN & given, adversary=now, tails=tails, strictly=True, root=root, name=name)


def season_goes_on(proof: Proof, name: str, ratio: Expr, root: Root, given: Boolean) -> None:
    """Against the longer seasons of Theorem 22's adversary."""
    seen: Expr = root.goods
    longer = Piecewise((paper.adversary(T, k), k > seen), (0, True))
    tails = paper.tails(T, Max(k, seen + 1))
    proof.no_algorithm_beats(ratio, BETWEEN & given, adversary=longer, tails=tails, strictly=True, root=root, name=name)


def chances_differ(T: int, B: Fraction) -> bool:
    after_one = exactski.subgame(T, B, "1", "worst-case")
    return after_one.gap > 0 and after_one.algorithm[1] > exactski.solve(T, B).eta[2]


if __name__ == "__main__":
    exactski.run_script(__file__)
