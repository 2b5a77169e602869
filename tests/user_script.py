"""Statements that a user should be able to prove in a few lines each."""

from sympy import E, Eq, Max, Min, Piecewise, Rational, ceiling, floor

import exactski
from exactski.prover import B, Root, T, day, goods, integer, k, paper, real

v = exactski.formula("ratio").expr
lam, y, i = real("lambda"), integer("y"), integer("i")


def from_day(threshold):
    return Piecewise((1, goods >= threshold), (0, True))


def break_even(proof):
    proof.competitive(from_day(B), ratio=2, given=B > 1)


def break_even_unless_too_late(proof):
    proof.competitive(Piecewise((1, (goods >= B) & (T - day + 1 > B)), (0, True)), 2, B > 1)


def break_even_in_a_subgame(proof):
    proof.competitive(from_day(B), 2, (B > 1) & (T >= 2), root=Root(day=2, goods=1))


def best_deterministic(proof):
    never, late, early = T / B, (ceiling(B) - 1 + B) / B, (floor(B) - 1 + B) / floor(B)
    best, hard = Min(never, late, early), (B > 1) & (B < T)
    proof.equal("it is the one that audits use", paper.deterministic_ratio(T), best, hard)
    proof.no_algorithm_beats(best, hard, deterministic=True)
    proof.competitive(
        from_day(Piecewise((T + 1, never <= best), (ceiling(B), late <= best), (floor(B), True))), best, hard
    )


def bounds_on_the_value(proof):
    proof.at_most("v ≤ 2", v, 2)
    proof.at_most("v ≤ T/B", v, T / B, B < T)
    proof.below("v < e/(e - 1)", v, E / (E - 1))


def algebra(proof):
    proof.at_most("whole squares", k, k**2)
    proof.below("no real root", B, B**2 + 1)
    proof.equal("the larger and the smaller", Max(B, k) + Min(B, k), B + k)
    proof.below("no whole root", 0, 8 * k**2 - 8 * k + 1)


def predictions(proof):
    rule, trust = from_day(Piecewise((ceiling(lam * B), y >= B), (ceiling(B / lam), True))), (lam > 0) & (lam < 1)
    proof.competitive(rule, 1 + lam, trust & Eq(k, y), name="consistency")
    proof.competitive(rule, 1 + 1 / lam, trust, name="robustness")


def mixes(proof):
    whole = Eq(B, floor(B)) & (B > 1)
    proof.competitive(Piecewise((1 / (B - goods + 1), goods <= B), (1, True)), 2, whole, name="uniform")
    geometric = Piecewise((1 / ((B - 1) * ((B / (B - 1)) ** (B - goods + 1) - 1)), goods <= B), (1, True))
    proof.competitive(geometric, 1 / (1 - (1 - 1 / B) ** B), whole)


def an_adversary(proof):
    seasons = Piecewise((1, Eq(k, 1)), (2, Eq(k, 3)), (0, True))
    proof.no_algorithm_beats(Rational(4, 3), Eq(B, 2) & (T >= 3), adversary=seasons)


def sums(proof):
    proof.sum_equals("arithmetic", i, (i, 1, T), T * (T + 1) / 2)
    proof.sum_equals("geometric", (B / (B - 1)) ** i, (i, 0, T - 1), (B - 1) * ((B / (B - 1)) ** T - 1), B > 1)


def formulas(proof):
    proof.competitive(exactski.formula("eta").expr, exactski.formula("ratio"))
    proof.at_most("a chance", exactski.formula("adversary").expr, 1, (k >= 1) & (k <= T) & (T <= 2))


CHECKS = [break_even, break_even_unless_too_late, break_even_in_a_subgame, best_deterministic, bounds_on_the_value]
CHECKS += [algebra, predictions, mixes, an_adversary, sums, formulas]


def check(proof):
    for each in CHECKS:
        each(proof)
