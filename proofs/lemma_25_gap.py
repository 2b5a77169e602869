"""In one conditional subgame, another rule does better than the Lemma 25 policy. This is the counterexample to Lemma
25, stated as a theorem.

At T=4 and B=5/2, after renting through one good day, one rule keeps the ratio to 28/19 on every continuation.
The Lemma 25 policy pays 82/55 times hindsight, which is more, if all four days are good.
"""

from sympy import Eq, Implies, Piecewise, Rational

import exactski
from exactski.prover import B, Proof, Root, T, alive, day, good, goods, k, paper, spent

GAME = Eq(T, 4) & Eq(B, Rational(5, 2))
HEDGE, BETTER_RATIO, POLICY_RATIO = Rational(12, 19), Rational(28, 19), Rational(82, 55)


def check(proof: Proof) -> None:
    better = Piecewise((HEDGE, Eq(day, 2) & Eq(goods, 2)), (0, True))
    left = k - goods
    may_buy = Eq(day, 1) & Eq(goods, 1) & (left > 0)
    to_come = Piecewise((HEDGE * B + (1 - HEDGE) * left, may_buy), (left, True))
    proof.competitive(better, BETTER_RATIO, given=GAME, root=Root(1, 1), potential=to_come)

    # The policy buys on day 2 with this chance, and never later.
    buys = Rational(6, 11)
    proof.after_each_day(
        "Lemma 25, having rented on day 1, pays more on four good days",
        Implies(Eq(day, T), Eq(spent, POLICY_RATIO * paper.hindsight(goods)) & (spent > BETTER_RATIO * B)),
        GAME,
        policy=Piecewise((0, day <= 1), (paper.subgame_policy, True)),
        when=Eq(good, 1),
        invariant=Eq(goods, day)
        & Eq(alive, Piecewise((1, day <= 1), (1 - buys, True)))
        & Eq(spent, Piecewise((day, day <= 1), (1 + buys * B + (1 - buys) * (day - 1), True))),
    )


if __name__ == "__main__":
    exactski.run_script(__file__)
