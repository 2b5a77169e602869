"""Where the Bayesian optimum does not change, nearby p give utilities within eps/4, for algorithms that never buy on
a bad day.

Section 3.1.2 makes that restriction. Such an algorithm's cost over p is at most T·B, and moves by at most T²·B times as
much as p does. The optimum's cost over p is at least B. So the quotient of the two moves by at most eps/4.
"""

from fractions import Fraction

import exactski
from exactski.prover import B, Proof, T, day, instances, paper, real


def check(proof: Proof) -> None:
    proof.uses("theorem-10", "property-4")
    p, q, x, y, eps, n = real("p"), real("q"), real("x"), real("y"), real("epsilon"), T - day
    hard = (B > 1) & (B < T)
    gap = (q - p) * n**2 * B
    kept = (x >= 0) & (x <= p * n * B) & (y >= 0) & (y <= q * n * B) & (x / p - y / q <= gap) & (y / q - x / p <= gap)
    proof.in_expectation("cost over p", kept, {x: p, y: q}, hard & (p > 0) & (p <= q) & (q <= 1), on_bad_days=False)
    proof.at_most("the optimum over p", B, paper.optimal_cost(T, p) / p, hard & (p > 0) & (p <= 1))

    a, b, c, d = map(real, "abcd")
    step = T**2 * B * paper.cover_spacing(eps)
    moves = (a - b <= step) & (d - c <= step) & (b >= 0) & (b <= T * B) & (c >= B) & (d >= B) & (eps > 0)
    proof.at_most("the quotient", a / c - b / d, eps / 4, hard & moves)
    proof.trust(
        "the claim's own inequality, which is statement 3 with an algorithm's costs over p for a and b,"
        " and the optimum's for c and d; statements 1 and 2 give its conditions, as the optimum is one algorithm"
        " at both values of p"
    )

    low, high = Fraction(1, 100), Fraction(1, 100) + Fraction(1, 8 * 9 * 16 * 3)
    change = 2 / instances.optimum(3, 2, low) - 2 / instances.optimum(3, 2, high)
    proof.note(
        f"Without the restriction it is false. At T=3, B=2 and eps = 1, the utility of buying on day 1 in any weather"
        f" moves by about {float(change):.2f} between p = {low} and p = {high}."
    )
    proof.cross_check("every such algorithm, at eps = 1 and 10 pairs of p", close, proof.horizon(3, most=3), hard)


def close(T: int, B: Fraction) -> bool:
    spacing = 1 / (8 * (B + 1) ** 2 * (T + 1) ** 2 * T)
    pairs = [(p, p - spacing) for p in (Fraction(n, 10) - Fraction(1, 99) for n in range(1, 11))]
    return all(abs(x - y) <= Fraction(1, 4) for pair in pairs for x, y in instances.utilities(T, B, pair))


if __name__ == "__main__":
    exactski.run_script(__file__)
