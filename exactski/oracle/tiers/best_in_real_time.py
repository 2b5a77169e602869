"""The best randomised rule for tiers in real time, between bounds from ball arithmetic.

To keep to a ratio c, it is best to upgrade as fast as c allows (Lotker, Patt-Shamir and Rawitz). While hindsight's rent
is h, the rule may spend c·h in a unit of time. What its expected rent leaves of that goes on the next upgrade, and so
grows by the factor e in that upgrade's break-even time. The ratio can be kept unless the rent ever exceeds c·h.
"""

from bisect import bisect
from collections.abc import Iterator
from contextlib import suppress

from gmpy2 import mpq

from exactski.exact.balls import Ball, Undecided, ball, precision, upper_end
from exactski.exact.write import round_down, round_up
from exactski.model.mix import NEVER, Length
from exactski.oracle.limits import IRRATIONAL_DIGITS, Limit
from exactski.oracle.tiers.tier_costs import TierProblem, Waits

QUANTILES = 1000
_BITS = 1024
_WAIT_DIGITS = 8


def best_ratio_in_real_time(problem: TierProblem) -> Limit:
    low, high = mpq(1), mpq(2)  # Following hindsight has a ratio of at most 2.
    with precision(_BITS), suppress(Undecided):
        while (high - low) * 10**IRRATIONAL_DIGITS > 1:
            middle = (low + high) / 2
            low, high = (middle, high) if _times(problem, middle, 1) is None else (low, middle)
    return Limit(round_down(low, IRRATIONAL_DIGITS), round_up(high, IRRATIONAL_DIGITS))


def quantiles(problem: TierProblem, ratio: mpq) -> Iterator[Waits]:
    """Equally likely rules that together come close to a ratio that can be kept, which takes a continuum of them."""
    with precision(_BITS):
        times = _times(problem, ratio, QUANTILES)
    assert times is not None
    for done, upgrade in enumerate(problem.upgrades, 1):
        # Once hindsight has made an upgrade, a part of it that is left half done could cost rent for very long.
        if (part := bisect(times, upgrade.break_even)) < done * QUANTILES:
            times[part : part + 1] = [upgrade.break_even]
    digits = _WAIT_DIGITS + len(str(1 // times[0]))
    waits: list[Length] = [round_up(time, digits) for time in times]
    waits += [NEVER] * (QUANTILES * len(problem.upgrades))
    places = problem.upgrade_into_each_tier()
    return (tuple(waits[place * QUANTILES + part] for place in places) for part in range(QUANTILES))


def _times(problem: TierProblem, ratio: mpq, parts: int) -> list[mpq] | None:
    """With each upgrade cut into equal parts, about when each part is done. None if the ratio cannot be kept."""
    targets = (
        (ball(upgrade.old.rent - mpq(upgrade.saving * part, parts)), ball(upgrade.break_even))
        for upgrade in problem.upgrades
        for part in range(1, parts + 1)
    )
    times: list[mpq] = []
    now, rent = ball(0), ball(problem.tiers[0].rent)
    target, break_even = next(targets)
    for hindsight in problem.upgrades:
        allowed, until = ball(ratio * hindsight.old.rent), ball(hindsight.break_even)
        while Ball(done := now + break_even * ((allowed - target) / (allowed - rent)).log()) < Ball(until):
            times.append(upper_end(done))
            if len(times) == parts * len(problem.upgrades):
                return times
            now, rent = done, target
            target, break_even = next(targets)
        now, rent = until, allowed - (allowed - rent) * ((until - now) / break_even).exp()
        if Ball(rent) > ratio * hindsight.new.rent:
            return None
    return times
