"""For B > 1 and a known p, if day k is good, it is optimal to buy if p ≥ (B - 1)/(T - k) and to rent if not.

The cost is the printed one. Where p = (B - 1)/(T - k), renting is just as good, so the rule is not the only optimum.
Buying pays while at least m more days are left. No algorithm expects to pay less for the last n days than that rule.
"""

from fractions import Fraction

from sympy import Eq, Max, Piecewise, floor

import exactski
from exactski.prover import B, Proof, T, day, define, instances, integer, k, paper, real


def check(proof: Proof) -> None:
    p, x, n, m = real("p"), real("x"), integer("n"), integer("m")
    given = (B > 1) & (p > 0) & (p <= 1)
    named = given & Eq(m, T - floor(T - (B - 1) / p))
    least = define("V", [n], paper.cost_until(n, Max(0, n - m), p))(T - day)
    best, rule = paper.optimal_cost(T, p), Piecewise((1, day <= T - m), (0, True))
    proof.in_expectation("no algorithm pays less", x >= best, {x: p}, named, invariant=x >= least)
    proof.in_expectation("the rule pays just that", Eq(x, best), {x: p}, named, policy=rule, invariant=Eq(x, least))

    days, last = (k >= 1) & (k <= T), paper.last_buying_day(T, p)
    proof.equal("its last day", last, Max(0, T - m), named)
    proof.at_most("it buys if p ≥ (B - 1)/(T - k)", k, last, given & days & (p * (T - k) >= B - 1))
    proof.below("and rents if not", last, k, given & days & (p * (T - k) < B - 1))
    printed = B * (1 - (1 - p) ** k) + (1 - p) ** k * p * (T - k)
    proof.equal("the printed cost", best, printed, given & (k >= 1) & Eq(k, last))
    proof.equal("the printed cost of never buying", best, T * p, given & (p * (T - 1) <= B - 1))
    proof.cross_check("backward induction at 6 values of p", by_induction, proof.horizon(6, most=20))


def by_induction(T: int, B: Fraction) -> bool:
    return all(
        exactski.bayes(T, B, p).cost == instances.optimum(T, B, p) for p in (Fraction(n, 6) for n in range(1, 7))
    )


if __name__ == "__main__":
    exactski.run_script(__file__)
