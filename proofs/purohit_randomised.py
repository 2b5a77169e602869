"""Given a prediction of y good days, a whole B and 1/B < λ < 1, play the geometric rule on ⌊λB⌋ days if y ≥ B, and
otherwise on ⌈B/λ⌉ days. This has ratio at most (1 + 1/B)/(1 - exp(1/B - λ)).

It also has ratio at most λ/(1 - exp(-λ))·(1 + |y - k|/min(k, B)) on k good days.
Purohit, Svitkina and Kumar, Improving online algorithms via ML predictions, 2018.
"""

from sympy import Abs, Eq, Min, Piecewise, ceiling, exp, floor

import exactski
from exactski.prover import B, Proof, goods, integer, k, mix, real


def check(proof: Proof) -> None:
    lam, x, n, y, q = real("lambda"), real("x"), integer("n"), integer("y"), 1 - 1 / B
    whole, few, many = Eq(B, floor(B)) & (B >= 2), floor(lam * B), ceiling(B / lam)
    given, smooth = whole & (lam > 1 / B) & (lam < 1), lam / (1 - exp(-lam))
    rule = Piecewise((mix(q ** (few - goods), last=few), y >= B), (mix(q ** (many - goods), last=many), True))

    long_enough = whole & (x < 0) & (n >= 1) & (n >= -x * B)
    rate = proof.at_most("the cost of a day", 1 / (1 - q**n), 1 / (1 - exp(x)), long_enough)
    total = proof.at_most("the whole cost", n / (1 - q**n), B * smooth, given & (n >= 1) & (n <= lam * B))
    late = proof.at_most("waiting long", 1 / (1 - exp(-1 / lam)), smooth, given)
    rounded = proof.at_most("rounding down", 1 / (1 - exp(-lam)), 1 / (1 - exp(1 / B - lam)), given)
    long_wait, robustness = (rate.at({n: many, x: -1 / lam}), late), (1 + 1 / B) / (1 - exp(1 / B - lam))
    facts = rate.at({n: few, x: 1 / B - lam}), *long_wait, rounded
    proof.competitive(rule, robustness, given, using=facts, name="robustness")
    consistency = smooth * (1 + Abs(y - k) / Min(k, B))
    proof.competitive(rule, consistency, given, using=[total.at({n: few}), *long_wait], name="consistency")


if __name__ == "__main__":
    exactski.run_script(__file__)
