"""The best deterministic rule for tiers, in days or in real time.

Once a rule is in a tier, its cost is a line in the season's length. Of the ways into a tier that keep to a ratio, the
one with the lowest line is best, and it makes each move as early as the ratio allows (Augustine, Irani and Swamy). So a
dynamic programme over the tiers decides whether a ratio can be kept, and bisection finds the least that can.
"""

import math
import operator
from typing import NamedTuple

from gmpy2 import mpq

from exactski.exact.write import fraction, round_down, round_up
from exactski.model.mix import NEVER, Length
from exactski.oracle.limits import IRRATIONAL_DIGITS, Limit, exactly
from exactski.oracle.tiers.tier_costs import Tier, TierProblem, Waits, surely, worst_season
from exactski.support.errors import GapNotReached
from exactski.support.progress import progress


class _Entry(NamedTuple):
    """A way into a tier. While the rule stays there, a season costs `fixed` plus the tier's rent times its length."""

    fixed: Length
    waits: Waits


def best_deterministic(problem: TierProblem) -> tuple[Limit, Waits]:
    """In real time with three tiers or more, the best ratio may be irrational, and is then given between bounds."""
    # No rule gains by moving after hindsight's last change, so in days this bounds the ratio's denominator.
    largest = problem.tiers[-1].price + problem.tiers[0].rent * (int(problem.upgrades[-1].break_even) + 2)
    if problem.real_time:
        largest = max(largest, 10 ** (IRRATIONAL_DIGITS // 2))
    low, high = mpq(1), mpq(2)  # Following hindsight has a ratio of at most 2.
    halvings = 2 * largest.bit_length() + 1
    for _ in progress(range(halvings), "bisection", halvings):
        middle = (low + high) / 2
        low, high = (low, middle) if _rule_within(problem, middle) else (middle, high)
    simplest = mpq(fraction(high).limit_denominator(largest))
    waits = _rule_within(problem, simplest)
    if waits and not _rule_within(problem, simplest, strictly=True):
        optimum = exactly(simplest)
    else:
        optimum = Limit(round_down(low, IRRATIONAL_DIGITS), round_up(high, IRRATIONAL_DIGITS))
        waits = _rule_within(problem, optimum.high) if problem.real_time else None
    measured = worst_season(problem, surely(waits))[0] if waits else None
    if waits and isinstance(measured, mpq) and optimum.low <= measured <= optimum.high:
        return optimum, waits
    raise GapNotReached("no deterministic rule was found to match the bound for these tiers; please report them")


def _rule_within(problem: TierProblem, ratio: mpq, strictly: bool = False) -> Waits | None:
    """A rule whose ratio is at most this one. `strictly` finds one only if some rule's ratio is lower."""
    fits = operator.lt if strictly else operator.le
    tiers, day = problem.tiers, problem.day
    # A cost is within the ratio if it is under each of these lines, which are hindsight's times the ratio.
    used = [tiers[0], *(upgrade.new for upgrade in problem.upgrades)]
    lines = [(ratio * price, ratio * rent) for price, rent in used]

    def move(entry: _Entry, old: Tier, new: Tier, steps: int) -> _Entry | None:
        entered = entry.waits[-1] if entry.waits else 0
        # If it moves after a wait w, the shortest season that sees the move costs `on_moving + old.rent * w`.
        on_moving = entry.fixed + new.price - old.price + new.rent * day
        wait = entered
        for height, slope in lines:
            if slope > old.rent:
                earliest = (on_moving - height - slope * day) / (slope - old.rent)
                whole_days = int(math.floor(earliest) + 1 if strictly else math.ceil(earliest))
                wait = max(wait, whole_days if day else earliest)
        # The other lines rise no faster than the cost, so a later move would not help with them.
        rent = old.rent * wait
        if not all(
            fits(on_moving + rent, height + slope * (wait + day)) for height, slope in lines if slope <= old.rent
        ):
            return None
        # In days, a move may save more than it costs, so the season that ends just before it may be the worse.
        if day and wait > entered and not fits(entry.fixed + rent, ratio * problem.hindsight(wait)):
            return None
        fixed = entry.fixed + new.price - old.price + (old.rent - new.rent) * wait
        return _Entry(fixed, entry.waits + (wait,) * steps)

    entries = {0: _Entry(0, ())}
    for top, new in enumerate(tiers):
        ways = (move(entry, tiers[place], new, top - place) for place, entry in entries.items() if place < top)
        if found := [way for way in ways if way]:
            entries[top] = min(found)
        # With a last rent of 0, the cost stops growing, and so stays strictly within the ratio.
        if top in entries and (not new.rent or fits(new.rent, ratio * problem.last_rent)):
            return entries[top].waits + (NEVER,) * (len(tiers) - 1 - top)
    return None
