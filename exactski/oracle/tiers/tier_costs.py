"""What tiers cost, from the definitions alone.

A rule starts in the first tier, whose price is 0. Moving up costs the difference in price, and comes before that day's
rent. Hindsight knows the season's length, and takes the cheapest tier for it at once.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import NamedTuple

from gmpy2 import mpq, mpz

from exactski.model.mix import NEVER, Length, Mix, held_mix
from exactski.oracle.limits import Ratio
from exactski.support.progress import progress

type Waits = tuple[Length, ...]
"""A deterministic rule. For each tier after the first, the time from the start until it is in that tier or above."""

type TierRule = Sequence[Mix[Length]]
"""The distribution of each of those waits, over one total. Costs do not depend on how the waits are correlated."""


class Tier(NamedTuple):
    """In a unit of money that makes both whole."""

    price: int
    rent: int


class Upgrade(NamedTuple):
    """The move from one tier to a higher one, which may skip some."""

    old: Tier
    new: Tier

    @property
    def price(self) -> int:
        return self.new.price - self.old.price

    @property
    def saving(self) -> int:
        return self.old.rent - self.new.rent

    @property
    def break_even(self) -> mpq:
        return mpq(self.price, self.saving)


@dataclass(frozen=True)
class TierProblem:
    tiers: tuple[Tier, ...]
    real_time: bool

    @property
    def day(self) -> int:
        """The least by which a season can outlast a wait."""
        return 0 if self.real_time else 1

    @cached_property
    def upgrades(self) -> list[Upgrade]:
        """How hindsight's choice changes as the season grows: the lower convex hull of the tiers."""
        hull: list[Tier] = []
        for tier in self.tiers:
            while len(hull) > 1 and Upgrade(*hull[-2:]).break_even >= Upgrade(hull[-1], tier).break_even:
                hull.pop()
            hull.append(tier)
        return [Upgrade(*pair) for pair in pairwise(hull)]

    @property
    def last_rent(self) -> int:
        return self.tiers[-1].rent

    def hindsight(self, length: Length) -> Length:
        return min(price + rent * length for price, rent in self.tiers)

    def upgrade_into_each_tier(self) -> list[int]:
        """For each tier after the first, the place in `upgrades` of the one that enters or skips it."""
        return [sum(each.new.price < tier.price for each in self.upgrades) for tier in self.tiers[1:]]


def surely(waits: Waits) -> TierRule:
    return [held_mix([wait], [mpz(1)]) for wait in waits]


def worst_season(problem: TierProblem, rule: TierRule) -> tuple[Ratio, Length]:
    """The rule's worst ratio, and the shortest season that has it. It is NEVER if the ratio is only approached.

    In real time, a season that ends at a wait stands for those that end just after it.
    """
    total = rule[0].total
    moves = heapq.merge(*map(_moves, rule, pairwise(problem.tiers), strict=True), key=itemgetter(0))
    move = next(moves, None)
    # Until the next move, the expected cost of a season is (fixed + rent * length) / total.
    fixed: mpz | mpq = mpz(0)
    rent = total * problem.tiers[0].rent
    worst_cost: mpz | mpq = mpz(0)
    worst_hindsight: Length = 1
    witness: Length = 0
    lengths = _turning_points(problem, rule)
    for length in progress(lengths, "seasons", len(lengths)):
        while move and move[0] + problem.day <= length:
            wait, weight, upgrade = move
            fixed, rent = fixed + weight * (upgrade.price + upgrade.saving * wait), rent - weight * upgrade.saving
            move = next(moves, None)
        cost, hindsight = fixed + rent * length, problem.hindsight(length)
        if not hindsight:
            return math.inf, length  # In real time, it pays a price at once.
        if cost * worst_hindsight > worst_cost * hindsight:
            worst_cost, worst_hindsight, witness = cost, hindsight, length
    if rent * worst_hindsight > worst_cost * problem.last_rent:
        return mpq(rent, total * problem.last_rent) if problem.last_rent else math.inf, NEVER
    return mpq(worst_cost) / (worst_hindsight * total), witness


def _moves(waits: Mix[Length], tiers: tuple[Tier, Tier]) -> Iterator[tuple[Length, mpz, Upgrade]]:
    upgrade = Upgrade(*tiers)
    return ((wait, weight, upgrade) for wait, weight in waits.atoms() if wait != NEVER)


def _turning_points(problem: TierProblem, rule: TierRule) -> list[Length]:
    """Between these lengths and after them, the rule's cost and hindsight's are linear, so their ratio is monotone."""
    waits = {wait for mix in rule for wait, _ in mix.atoms()} - {NEVER}
    corners = {upgrade.break_even for upgrade in problem.upgrades}
    if problem.real_time:
        return sorted(waits | corners)
    last_days: set[Length] = {0, *waits, *map(int, corners)}
    return sorted({day + later for day in last_days for later in (0, 1)} - {0})


def least_cost(problem: TierProblem, hazards: Sequence[mpq]) -> tuple[mpz, mpz]:
    """On random seasons in days, the least expected cost of any rule and that of hindsight, times one factor.

    A season that reaches day k ends there with chance `hazards[k - 1]`. The last hazard holds for ever after, and
    hindsight must be in the last tier by then. No rule has a worst ratio below the quotient of the two costs.
    """
    tiers = problem.tiers[::-1]
    ends, out_of = hazards[-1].numerator, hazards[-1].denominator
    # Under a constant hazard each day is like the one before, so it is best to move at once or never.
    # costs[i] is the cost from now on in tiers[i], counting its whole price as paid when the season ends.
    costs = _or_moving_up([price * ends + rent * out_of for price, rent in tiers])
    hindsight, factor = problem.last_rent * out_of, ends
    for day in progress(range(len(hazards), 0, -1), "days", len(hazards)):
        ends, out_of = hazards[day - 1].numerator, hazards[day - 1].denominator
        today = (factor * (price * ends + rent * out_of) for price, rent in tiers)
        costs = _or_moving_up([now + later * (out_of - ends) for now, later in zip(today, costs, strict=True)])
        factor *= out_of
        added = int(problem.hindsight(day) - problem.hindsight(day - 1))
        hindsight = factor * added + hindsight * (out_of - ends)
    return costs[-1], hindsight


def _or_moving_up(costs_from_the_top: list[mpz]) -> list[mpz]:
    return list(accumulate(costs_from_the_top, min))
