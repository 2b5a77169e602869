"""Given a prediction of y good days and 0 < λ < 1, the rule that buys on good day ⌈λB⌉ if y ≥ B, and otherwise on good
day ⌈B/λ⌉, has ratio at most 1 + 1/λ.

It also has ratio at most 1 + λ + |y - k|/((1 - λ)·min(k, B)) on k good days.
Purohit, Svitkina and Kumar, Improving online algorithms via ML predictions, 2018.
"""

from sympy import Abs, Min, Piecewise, ceiling

import exactski
from exactski.prover import B, Proof, goods, integer, k, real


def check(proof: Proof) -> None:
    lam, y = real("lambda"), integer("y")
    given = (lam > 0) & (lam < 1)
    buy_day = Piecewise((ceiling(lam * B), y >= B), (ceiling(B / lam), True))
    rule = Piecewise((1, goods >= buy_day), (0, True))
    proof.competitive(rule, 1 + 1 / lam, given, name="robustness")
    proof.competitive(rule, 1 + lam + Abs(y - k) / ((1 - lam) * Min(k, B)), given, name="consistency")


if __name__ == "__main__":
    exactski.run_script(__file__)
