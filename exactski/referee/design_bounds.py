"""Rules under limits: what a mix of the A^l achieves, and what Lagrange multipliers prove of every algorithm.

Costs here are whole numbers: each is multiplied by B's denominator.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from gmpy2 import mpq, mpz

from exactski.model.game import Game, hindsight
from exactski.model.mix import Mix, held_mix
from exactski.referee.reduced_game import costs_by_wait, tail_risk, worst_season

type Weights = Mapping[int, mpz]
"""Whole numbers, by days rented or by season length."""


def as_mix(weights: Weights) -> Mix[int]:
    waits = sorted(weights)
    return held_mix(waits, [weights[wait] for wait in waits])


class Tail(NamedTuple):
    """On every season, the realised ratio exceeds `ratio`, which is at least 1, with at most this `chance`."""

    ratio: mpq
    chance: mpq


@dataclass(frozen=True)
class Problem:
    """Minimise E[cost] / E[hindsight] on the season's lengths, or with no season the worst ratio, within limits."""

    game: Game
    season: Weights = field(default_factory=dict)
    robustness: mpq | None = None
    tails: tuple[Tail, ...] = ()

    @cached_property
    def longest(self) -> int:
        """The longest season. With no horizon it stands for one that never ends, and every rule buys before it."""
        return max([self.game.T, *self.season]) + 1 if self.game.endless else self.game.T

    @property
    def most_rents(self) -> int:
        return self.longest - 1 if self.game.endless else self.longest

    @property
    def early_days(self) -> int:
        """For 1 < B < T, the number of l < ⌊B⌋ for which A^l is cheaper on the longest season than any later one."""
        return min(self.game.floor, self.longest - self.game.floor)

    def cost(self, l: int, k: int) -> mpz:
        B = self.game.B
        return l * B.denominator + B.numerator if l < k else k * B.denominator

    def hindsight(self, k: int) -> mpz:
        return min(k * self.game.B.denominator, self.game.B.numerator)

    def total_hindsight(self, weights: Weights) -> mpz:
        return sum((weight * self.hindsight(k) for k, weight in weights.items()), mpz(0))

    def total_costs(self, weights: Weights, rents: Iterable[int]) -> Iterator[mpz]:
        """For rising l, the sum over k of weights[k] times the cost of A^l on k good days."""
        wanted = dict.fromkeys(rents, mpz(0))
        costs = costs_by_wait(self.game.B, as_mix(wanted | dict(weights)))
        return (mpz(cost) for l, cost in costs if l in wanted)

    def risky(self, tail: Tail, k: int) -> range:
        """The l for which the ratio of A^l on k good days exceeds the tail's."""
        allowed = tail.ratio * hindsight(self.game, k)
        first = max(0, int((allowed - self.game.B) // 1) + 1)
        return range(min(first, k), self.longest + 1 if k > allowed else k)


class Multipliers(NamedTuple):
    """Lagrange multipliers: of the season's cost, of the cost on each length, and of each tail on each length."""

    season: mpz
    lengths: Weights
    tails: tuple[Weights, ...]


def achieved(problem: Problem, rule: Weights) -> tuple[mpq, mpq]:
    """The ratio and the robustness of the rule that plays each A^l in proportion to its weight."""
    if not rule or not all(weight > 0 and 0 <= l <= problem.most_rents for l, weight in rule.items()):
        raise ArithmeticError("the designed rule is not a mix of the A^l")
    mix = as_mix(rule)
    robustness, _ = worst_season(replace(problem.game, T=problem.longest), mix)
    if problem.robustness is not None and robustness > problem.robustness:
        raise ArithmeticError("the designed rule is not as robust as was asked")
    if any(tail_chance(problem, rule, tail) > tail.chance for tail in problem.tails):
        raise ArithmeticError("the designed rule breaks a tail limit")
    if not problem.season:
        return robustness, robustness
    lengths = sorted(problem.season)
    outcomes = zip(lengths, mix.scaled_outcomes(problem.game.B, lengths), strict=True)
    cost = sum(problem.season[k] * cost for k, (_, cost) in outcomes)
    return mpq(cost, mix.total * problem.total_hindsight(problem.season)), robustness


def tail_chance(problem: Problem, rule: Weights, tail: Tail) -> mpq:
    """The largest chance, on any season, that a single run's ratio exceeds the tail's."""
    B = problem.game.B
    return tail_risk(B, as_mix(rule), B, 1, problem.longest, tail.ratio)[0]


def forced(problem: Problem, multipliers: Multipliers) -> mpq:
    """A ratio that no algorithm within the limits can beat, by weak duality.

    Add to the objective each limited quantity times its multiplier. On good days in a row any algorithm acts as a mix
    of the A^l, and it can only pay more after them, so this sum is at least that of the cheapest A^l. For an algorithm
    within the limits, each added term is at most its limit times its multiplier. Subtracting those leaves the bound.
    """
    tables = [multipliers.lengths, *multipliers.tails]
    if multipliers.season < 0 or not all(w >= 0 and 1 <= k <= problem.longest for t in tables for k, w in t.items()):
        raise ArithmeticError("a multiplier is negative, or is on no season")
    # Renting longer is cheaper only where it sees out one more of the lengths that have a multiplier.
    rents = sorted(l for l in {0, *problem.season}.union(*tables) if l <= problem.most_rents)
    weights = dict(multipliers.lengths)
    for k, weight in problem.season.items():
        weights[k] = weights.get(k, 0) + multipliers.season * weight
    parts = zip(problem.total_costs(weights, rents), _weighted_risks(problem, multipliers, rents), strict=True)
    least = mpq(min(cost + risk * problem.game.B.denominator for cost, risk in parts))
    for tail, table in zip(problem.tails, multipliers.tails, strict=True):
        least -= tail.chance * sum(table.values()) * problem.game.B.denominator
    if not problem.season:
        return least / problem.total_hindsight(multipliers.lengths)
    if multipliers.lengths:
        if problem.robustness is None:
            raise ArithmeticError("a limit that was not set has a multiplier")
        least -= problem.robustness * problem.total_hindsight(multipliers.lengths)
    return least / (multipliers.season * problem.total_hindsight(problem.season))


def _weighted_risks(problem: Problem, multipliers: Multipliers, rents: list[int]) -> Iterator[mpz]:
    """For each l, the sum of the multipliers of the tail limits that A^l counts against."""
    changes = [mpz(0)] * (len(rents) + 1)
    for tail, table in zip(problem.tails, multipliers.tails, strict=True):
        for k, multiplier in table.items():
            span = problem.risky(tail, k)
            changes[bisect_left(rents, span.start)] += multiplier
            changes[bisect_left(rents, span.stop)] -= multiplier
    return accumulate(changes[:-1])
