"""For B > 1 and the policies of Theorem 22 and Lemma 25, no p is worse than p = 1, where both have ratio v.

On every sequence each pays at most v times hindsight, and the optimum for p, like every algorithm, at least hindsight.
When every day is good, each pays v times the optimum for p = 1.
"""

from fractions import Fraction

from sympy import Eq

import exactski
from exactski.prover import Algorithm, B, Proof, T, alive, day, good, goods, paper, real, spent


def check(proof: Proof) -> None:
    proof.uses("theorem-10")
    p, x, v = real("p"), real("x"), paper.value(T)
    given, optimum = (B > 1) & (p > 0) & (p <= 1), Algorithm("OPT", paper.bayes_policy(p))
    best, to_come = paper.optimal_cost(T, p), Eq(x, paper.cost_to_come(paper.last_buying_day(T, p), p))
    pays = proof.in_expectation("the optimum", Eq(x, best), {x: p}, given, policy=optimum.policy, invariant=to_come)
    least = spent >= alive * goods + (1 - alive) * B
    lower = proof.after_each_day("nobody pays less", spent >= paper.hindsight(goods), B > 1, invariant=least)

    kept = Eq(goods, day) & Eq(alive, 1 - paper.bought(T, goods)) & Eq(spent, paper.season_cost(T, goods))
    at_the_end = (day < T) | Eq(spent, v * paper.optimal_cost(T, 1))
    for name, policy, horizon in (("WC", paper.eta(T, goods), T), ("SG", paper.subgame_policy, T - day + goods)):
        ours = Algorithm(name, policy)
        upper = proof.competitive(policy, v, B > 1, potential=paper.potential(horizon))
        idle = proof.after_each_day("bad days cost nothing", (goods > 0) | Eq(spent, 0), B > 1, policy=policy)
        facts = upper.of(ours), idle.of(ours), lower.of(optimum)
        each = proof.at_most("on every sequence", ours.cost, v * optimum.cost, given, using=facts)
        proof.at_most("at every p", ours.expected(p), v * best, given, using=[each.on_average(p), pays.of(optimum)])
        proof.after_each_day("at p = 1", at_the_end, B > 1, policy=policy, when=Eq(good, 1), invariant=kept)
    proof.cross_check("every p, by exact signs of polynomials", peaks_at_one, proof.horizon(5, most=20))


def peaks_at_one(T: int, B: Fraction) -> bool:
    v = exactski.solve(T, B).ratio
    policies = exactski.policy(T, B, "worst-case"), exactski.policy(T, B, "subgame")
    peaks = [exactski.worst_p(T, B, policy) for policy in policies]
    at_one = all(exactski.iid(T, B, policy, 1).ratio == v for policy in policies)
    return at_one and all(peak.lower <= v <= peak.upper for peak in peaks)


if __name__ == "__main__":
    exactski.run_script(__file__)
