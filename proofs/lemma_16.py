"""Between two nearby values of p that have the same Bayesian optimum, the utility of a deterministic algorithm that
never buys on a bad day changes by at most eps/4.

Section 3.1.2 makes that restriction. Such an algorithm's cost over p is at most T·B, and moves by at most T²·B times as
much as p does. The optimum buys on any good day up to some last one, which is the same at both values of p. Its cost
over p is at least B. So the quotient of the two moves by at most eps/4.
"""

from fractions import Fraction

from sympy import Abs, Eq, Min, Piecewise

import exactski
from exactski.prover import Algorithm, B, Proof, T, day, instances, integer, paper, real


def check(proof: Proof) -> None:
    proof.uses("theorem-10", "property-4")
    p, q, x, y, eps, last = *map(real, "pqxy"), real("epsilon"), integer("last")
    hard = (B > 1) & (B < T)
    ordered = hard & (p > 0) & (p <= q) & (q <= 1)
    gap = (q - p) * (T - day) ** 2 * B
    kept = (x >= 0) & (x <= p * (T - day) * B) & (y >= 0) & (y <= q * (T - day) * B)
    kept &= (x / p - y / q <= gap) & (y / q - x / p <= gap)

    optimum = Algorithm("OPT", Piecewise((1, day <= last), (0, True)))
    steady = proof.in_expectation("the optimum's cost over p", kept, {x: p, y: q}, ordered, policy=optimum.policy)
    odds, least = hard & (p > 0) & (p <= 1), x >= p * Min(B, T - day)
    large = proof.in_expectation("its size", x >= p * B, {x: p}, odds, policy=optimum.policy, invariant=least)
    best, known = Eq(x, paper.optimal_cost(T, p)), odds & Eq(last, paper.last_buying_day(T, p))
    to_come = Eq(x, paper.cost_to_come(last, p))
    proof.in_expectation("it is the optimum", best, {x: p}, known, policy=optimum.policy, invariant=to_come)

    a, b, c, d, spacing = *map(real, "abcd"), paper.cover_spacing(eps)
    near, step = ordered & (q - p <= spacing) & (eps > 0), (q - p) * T**2 * B
    moves = (Abs(a - b) <= step) & (Abs(c - d) <= step) & (b >= 0) & (b <= T * B) & (c >= B) & (d >= B)
    quotient = proof.at_most("the quotient", Abs(a / c - b / d), eps / 4, near & moves)

    at_p, at_q = optimum.expected(p), optimum.expected(q)
    facts = [steady.of(optimum), large.of(optimum), large.at({p: q}).of(optimum)]
    facts.append(quotient.at({a: x / p, b: y / q, c: at_p / p, d: at_q / q}))
    claim = Abs(x / at_p - y / at_q) <= eps / 4
    proof.in_expectation("the utility", claim, {x: p, y: q}, near, on_bad_days=False, invariant=kept, using=facts)

    low, high = Fraction(1, 100), Fraction(1, 100) + Fraction(1, 8 * 9 * 16 * 3)
    change = 2 / instances.optimum(3, 2, low) - 2 / instances.optimum(3, 2, high)
    proof.note(
        f"It is false if an algorithm may buy on a bad day. At T=3, B=2 and eps = 1, the utility of buying on day 1"
        f" in any weather moves by about {float(change):.2f} between p = {low} and p = {high}."
    )
    proof.cross_check("every such algorithm, at eps = 1 and 10 pairs of p", close, proof.horizon(3, most=3), hard)


def close(T: int, B: Fraction) -> bool:
    spacing = 1 / (8 * (B + 1) ** 2 * (T + 1) ** 2 * T)
    pairs = [(p, p - spacing) for p in (Fraction(n, 10) - Fraction(1, 99) for n in range(1, 11))]
    return all(abs(x - y) <= Fraction(1, 4) for pair in pairs for x, y in instances.utilities(T, B, pair))


if __name__ == "__main__":
    exactski.run_script(__file__)
