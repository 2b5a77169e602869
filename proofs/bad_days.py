"""Buying on a bad day never helps: waiting to buy on the next good day costs no more on any sequence.

Take an algorithm that rents until a bad day t, with g good days before it. Buying then costs g + B on every sequence
that goes on from there. Waiting costs the same if a good day comes, and g if none does.
"""

from fractions import Fraction

from sympy import Eq, Piecewise

import exactski
from exactski.prover import Algorithm, B, Proof, T, alive, chance, day, good, goods, instances, integer, spent


def check(proof: Proof) -> None:
    t, g = integer("t"), integer("g")
    given, until_then = (g >= 0) & (g < t) & (t <= T), (day < t) | (day > t) | (Eq(good, 0) & Eq(goods, g))
    costs, facts = [], []
    for name, stopped in (("stopping", day >= t), ("waiting", (day > t) & (goods > g))):
        plays = until_then & Eq(chance, Piecewise((1, stopped), (0, True)))
        paid = Eq(spent, Piecewise((g + B, stopped), (goods, True))) & Eq(alive, Piecewise((0, stopped), (1, True)))
        counted = (day < t) | Eq(goods, g) | (day > t) & (goods > g)
        algorithm = Algorithm(name, when=plays)
        facts.append(proof.after_each_day(name, paid & counted, given, when=plays).of(algorithm))
        costs.append(algorithm.cost)
    proof.at_most("waiting costs no more", costs[1], costs[0], given, using=facts)
    proof.cross_check("no best response to 11 priors stops on a bad day", waits, proof.horizon(4, most=9))


def waits(T: int, B: Fraction) -> bool:
    responses = (instances.against_prior(T, B, prior)[1] for prior in instances.PRIORS)
    return all(history.endswith("1") for buys in responses for history in buys)


if __name__ == "__main__":
    exactski.run_script(__file__)
