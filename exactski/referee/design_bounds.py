"""Rules under limits: what a mix of the A^l achieves, and what a set of prices forces on every algorithm.

Costs here are whole numbers: each is multiplied by B's denominator.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from gmpy2 import mpq, mpz

from exactski.model.game import Game, hindsight
from exactski.model.mix import Mix
from exactski.referee.reduced_game import season_costs, worst_season

Weights: TypeAlias = Mapping[int, mpz]
"""Whole numbers, by days rented or by season length."""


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

    def cost(self, l: int, k: int) -> mpz:
        B = self.game.B
        return l * B.denominator + B.numerator if l < k else k * B.denominator

    def hindsight(self, k: int) -> mpz:
        return min(k * self.game.B.denominator, self.game.B.numerator)

    def total_hindsight(self, weights: Weights) -> mpz:
        return sum((weight * self.hindsight(k) for k, weight in weights.items()), mpz(0))

    def total_costs(self, weights: Weights, rents: Iterable[int]) -> Iterator[mpz]:
        """For rising l, the sum over k of weights[k] times the cost of A^l on k good days."""
        lengths = sorted(weights, reverse=True)
        longer, rented = sum(weights.values(), mpz(0)), mpz(0)
        for l in rents:
            while lengths and lengths[-1] <= l:
                k = lengths.pop()
                longer, rented = longer - weights[k], rented + weights[k] * self.cost(l, k)
            yield rented + longer * self.cost(l, l + 1)

    def risky(self, tail: Tail, k: int) -> range:
        """The l for which the ratio of A^l on k good days exceeds the tail's."""
        allowed = tail.ratio * hindsight(self.game, k)
        first = max(0, int((allowed - self.game.B) // 1) + 1)
        return range(min(first, k), self.longest + 1 if k > allowed else k)


class Prices(NamedTuple):
    """Lagrange multipliers: of the season's cost, of the cost on each length, and of each tail on each length."""

    season: mpz
    lengths: Weights
    tails: tuple[Weights, ...]


def achieved(problem: Problem, rule: Weights) -> tuple[mpq, mpq]:
    """The ratio and the robustness of the rule that plays each A^l in proportion to its weight."""
    if not rule or not all(weight > 0 and 0 <= l <= problem.most_rents for l, weight in rule.items()):
        raise ArithmeticError("the designed rule is not a mix of the A^l")
    atoms = sorted(rule.items())
    mix = Mix(sum(rule.values(), mpz(0)), lambda: iter(atoms))
    robustness, _ = worst_season(replace(problem.game, T=problem.longest), mix)
    if problem.robustness is not None and robustness > problem.robustness:
        raise ArithmeticError("the designed rule is not as robust as was asked")
    if any(tail_chance(problem, rule, tail) > tail.chance for tail in problem.tails):
        raise ArithmeticError("the designed rule breaks a tail limit")
    if not problem.season:
        return robustness, robustness
    costs = season_costs(mix, problem.game.B, sorted(problem.season))
    cost = sum(problem.season[k] * cost for k, _, cost in costs)
    return mpq(cost, mix.total * problem.total_hindsight(problem.season)), robustness


def tail_chance(problem: Problem, rule: Weights, tail: Tail) -> mpq:
    """The largest chance, on any season, that the realised ratio exceeds the tail's.

    A ratio rises only on a day of buying, or while renting past B days, so few lengths need a look.
    """
    rents = sorted(rule)
    below = list(accumulate((rule[l] for l in rents), initial=mpz(0)))
    spans = (problem.risky(tail, min(l + 1, problem.longest)) for l in [*rents, problem.longest])
    most = max(below[bisect_left(rents, span.stop)] - below[bisect_left(rents, span.start)] for span in spans)
    return mpq(most, below[-1])


def forced(problem: Problem, prices: Prices) -> mpq:
    """A ratio that no algorithm within the limits can beat, by weak duality.

    On good days in a row any algorithm acts as a mix of the A^l, and it can only pay more after them. So its
    priced cost is at least that of the cheapest A^l, while the limits bound all of that but the objective.
    """
    tables = [prices.lengths, *prices.tails]
    if prices.season < 0 or not all(w >= 0 and 1 <= k <= problem.longest for t in tables for k, w in t.items()):
        raise ArithmeticError("a price is negative, or is on no season")
    # Renting longer is cheaper only where it sees out one more of the priced lengths.
    rents = sorted(l for l in {0, *problem.season}.union(*tables) if l <= problem.most_rents)
    weights = dict(prices.lengths)
    for k, weight in problem.season.items():
        weights[k] = weights.get(k, 0) + prices.season * weight
    parts = zip(problem.total_costs(weights, rents), _priced_risks(problem, prices, rents), strict=True)
    least = mpq(min(cost + risk * problem.game.B.denominator for cost, risk in parts))
    for tail, table in zip(problem.tails, prices.tails, strict=True):
        least -= tail.chance * sum(table.values()) * problem.game.B.denominator
    if not problem.season:
        return least / problem.total_hindsight(prices.lengths)
    if prices.lengths:
        if problem.robustness is None:
            raise ArithmeticError("a limit that was not set has a price")
        least -= problem.robustness * problem.total_hindsight(prices.lengths)
    return least / (prices.season * problem.total_hindsight(problem.season))


def _priced_risks(problem: Problem, prices: Prices, rents: list[int]) -> Iterator[mpz]:
    """For each l, the sum of the prices of the tail limits that A^l counts against."""
    changes = [mpz(0)] * (len(rents) + 1)
    for tail, table in zip(problem.tails, prices.tails, strict=True):
        for k, price in table.items():
            span = problem.risky(tail, k)
            changes[bisect_left(rents, span.start)] += price
            changes[bisect_left(rents, span.stop)] -= price
    return accumulate(changes[:-1])
