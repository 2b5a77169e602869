"""The largest ratio of Theorem 22's cost to the Lemma 25 policy's cost, over all sequences, is v.

The first pays at most v times hindsight, and the second, like every algorithm, at least hindsight. On the sequence
0…01 they pay exactly that.
"""

from fractions import Fraction

from sympy import Eq, Piecewise

import exactski
from exactski.prover import Algorithm, B, Proof, T, alive, day, good, goods, instances, k, paper, spent


def check(proof: Proof) -> None:
    proof.uses("lemma-25-worst-case")
    v, policies = paper.value(T), (paper.eta(T, goods), paper.subgame_policy)
    upper = proof.competitive(policies[0], v, potential=paper.potential(T))
    least = spent >= alive * goods + (1 - alive) * B
    lower = proof.after_each_day("nobody pays less than hindsight", spent >= paper.hindsight(goods), invariant=least)
    ours, theirs = Algorithm("WC", policies[0]), Algorithm("SG", policies[1])
    proof.at_most("on every sequence", ours.cost / theirs.cost, v, k >= 1, using=[upper.of(ours), lower.of(theirs)])

    last_day, facts = Piecewise((1, day >= T), (0, True)), []
    ours, theirs = (Algorithm(each.name, each.policy, when=Eq(good, last_day)) for each in (ours, theirs))
    for each, ratio in ((ours, v), (theirs, 1)):
        paid = Eq(spent, ratio * paper.hindsight(goods)) & Eq(goods, last_day) & ((day >= T) | Eq(alive, 1))
        facts.append(proof.after_each_day(f"{each.name} on 0…01", paid, policy=each.policy, when=each.when).of(each))
    proof.equal("on 0…01", ours.cost / theirs.cost, v, using=facts)

    proof.note(f"At T=5, B=3 the sequences that attain it are {', '.join(attaining(5, Fraction(3)))}.")
    proof.cross_check("every sequence", lambda T, B: "0" * (T - 1) + "1" in attaining(T, B), proof.horizon(6, most=12))


def attaining(T: int, B: Fraction) -> list[str]:
    """The sequences with the largest ratio, if that is v."""
    ours, theirs = instances.costs(T, B, "worst-case"), instances.costs(T, B, "subgame")
    ratios = {weather: cost / theirs[weather] for weather, cost in ours.items() if "1" in weather}
    v = exactski.solve(T, B).ratio
    return [weather for weather, ratio in ratios.items() if ratio == v] if max(ratios.values()) == v else []


if __name__ == "__main__":
    exactski.run_script(__file__)
