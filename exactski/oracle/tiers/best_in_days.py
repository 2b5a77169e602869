"""The best randomised rule for tiers in days, exactly.

It needs only the tiers that hindsight uses, and finishes each upgrade before it starts the next (Lotker, Patt-Shamir
and Rawitz). So its state is one number, the expected price paid so far. To keep to a ratio c, it must end with a rent
of c times the last. Each day before, its cost grows by c times as much as hindsight's, which tells how much it had paid
by then. The best c leaves nothing to pay before the first day. Run forwards, this would magnify errors in c.

The adversary ends the season each day with the chance that makes that day's upgrade just worth its price. The best
response to this is a lower bound, and the next c to try. That is Newton's method on a convex, piecewise linear
function. Nothing here is trusted: the answer is a ratio that `least_cost` and `worst_season` both give.
"""

import math
from collections import deque
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from gmpy2 import mpq, mpz

from exactski.exact.write import fraction
from exactski.model.mix import NEVER, Length, held_mix
from exactski.oracle.tiers.tier_costs import TierProblem, TierRule, least_cost, surely, worst_season
from exactski.support.errors import GapNotReached, within

MAX_DAYS = 20_000
MAX_RULE_BITS = 6 * 10**9
_GUESS_BITS = 50
_SPARE = mpz(2) ** 128  # A factor of every scale, so that rounding down changes little.
_MOST_ROUNDS = 20


class _Progress(NamedTuple):
    """On one day, the rule has made the upgrades before this one, and this one with chance `weight / scale`."""

    upgrade: int
    weight: mpz


def best_in_days(problem: TierProblem) -> tuple[mpq, TierRule]:
    if problem.upgrades[-1].break_even <= 1:
        return mpq(1), surely((0,) * (len(problem.tiers) - 1))  # Hindsight takes the last tier in every season.
    plan = _Plan(problem)
    ratio, scale = plan.guess(), _SPARE
    for _ in range(_MOST_ROUNDS):
        cost, hindsight = least_cost(problem, plan.hazards(ratio, scale))
        # If these are the right hazards, `hindsight` is a multiple of the determinant of the rule's equations. By
        # Cramer's rule, all its chances are then whole numbers over this scale, and no division rounds.
        factor = _SPARE * math.lcm(*(upgrade.price for upgrade in problem.upgrades))
        ratio, scale = cost * factor, hindsight * factor
        rule, lower = plan.rule(ratio, scale), mpq(cost, hindsight)
        if worst_season(problem, rule)[0] == lower:
            return lower, rule
    raise GapNotReached("no rule was found to match the lower bound for these tiers; please report them")


class _Plan:
    """The recurrence. Each ratio is a whole number, to be divided by `scale`."""

    def __init__(self, problem: TierProblem) -> None:
        self.problem, self.upgrades = problem, problem.upgrades
        days = math.ceil(fraction(self.upgrades[-1].break_even))
        fix = "count in longer days, or use real time"
        within(days, MAX_DAYS, "the number of days until the last tier is the cheapest", fix)
        bits = days**2 * max(upgrade.break_even.numerator.bit_length() for upgrade in self.upgrades)
        within(bits, MAX_RULE_BITS, "the size of the best rule in bits", f"round the prices and rents, {fix}")
        self.daily = [int(new - old) for old, new in pairwise(map(problem.hindsight, range(days + 1)))]
        # Those before it pay for themselves on the first day, and are made at once.
        self.first = sum(upgrade.break_even <= 1 for upgrade in self.upgrades)

    def backwards(self, ratio: mpz, scale: mpz) -> Iterator[_Progress]:
        """The least progress that keeps to the ratio, from the last day back to day 0, before the season."""
        final_rent = ratio * self.problem.last_rent
        place = max(self.first, sum(upgrade.new.rent * scale > final_rent for upgrade in self.upgrades))
        weight = (self.upgrades[place].old.rent * scale - final_rent) // self.upgrades[place].saving
        terms = [(each.price, each.price - each.saving, each.old.rent * scale) for each in self.upgrades]
        for added in reversed(self.daily):
            yield _Progress(place, weight)
            _, net_price, rent = terms[place]
            paid = weight * net_price + rent - ratio * added  # Of this upgrade's price, by the day before.
            while paid < 0 and place > self.first:
                place -= 1
                paid += terms[place][0] * scale
            weight = paid // terms[place][0]
        yield _Progress(place, weight)

    def guess(self) -> mpz:
        """The best ratio times `_SPARE`, roughly. Following hindsight has a ratio of at most 2."""
        low, high = _SPARE, 2 * _SPARE
        for _ in range(_GUESS_BITS):
            middle = (low + high) // 2
            place, weight = deque(self.backwards(middle, _SPARE), maxlen=1)[0]
            paid_in_advance = self.upgrades[place].old.price * _SPARE + self.upgrades[place].price * weight
            low, high = (middle, high) if paid_in_advance > 0 else (low, middle)
        return high

    def hazards(self, ratio: mpz, scale: mpz) -> list[mpq]:
        indifferent = [1 / upgrade.break_even for upgrade in self.upgrades]
        from_day_0 = [indifferent[place] for place, _ in self.backwards(ratio, scale)][::-1]
        return from_day_0[1:]

    def rule(self, ratio: mpz, scale: mpz) -> TierRule:
        """Whatever the ratio, this is a rule: no weight is negative, and the upgrades come in order."""
        weights: list[dict[Length, mpz]] = [{} for _ in self.upgrades]
        later = _Progress(len(self.upgrades) - 1, scale)

        def advance(since: _Progress, wait: int) -> _Progress:
            for place in range(since.upgrade, later.upgrade + 1):
                start = since.weight if place == since.upgrade else 0
                if weight := (later.weight if place == later.upgrade else scale) - start:
                    weights[place][wait] = weight
            return since

        waits = (NEVER, *range(len(self.daily) - 1, 0, -1))
        for wait, (place, weight) in zip(waits, self.backwards(ratio, scale), strict=False):
            later = advance(min(later, _Progress(place, min(max(weight, mpz(0)), scale))), wait)
        advance(_Progress(0, mpz(0)), 0)
        mixes = [held_mix(list(each)[::-1], list(each.values())[::-1]) for each in weights]
        return [mixes[place] for place in self.problem.upgrade_into_each_tier()]
