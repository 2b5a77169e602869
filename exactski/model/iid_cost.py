"""A policy's cost when each day is good with probability p, independently (Lemma 14)."""

from collections.abc import Callable
from functools import lru_cache

from flint import arb, fmpz_poly
from gmpy2 import comb, mpq

from exactski.exact.balls import ball, bits_of, lower_end, precision, upper_end
from exactski.model.all_sequences import paths
from exactski.model.game import Game, advance
from exactski.model.mix import over_one_denominator
from exactski.model.policy import ONE, ZERO, CountPolicy, Policy, Schedule
from exactski.model.threshold_policies import ThresholdMix
from exactski.support.errors import within
from exactski.support.progress import progress

MAX_IID_DAYS = 2000
# A general policy of (day, good days) has an exact cost whose length grows with about the cube of T.
MAX_EXACT_COUNTED_DAYS = 80
MAX_BOUNDED_COUNTED_DAYS = 1000


def require_iid_size(game: Game) -> None:
    within(game.T, MAX_IID_DAYS, "T", "use a shorter horizon")


def cost_by_count(policy: Policy) -> list[mpq]:
    """For k = 0..T, the policy's costs summed over all sequences with k good days."""
    game = policy.game
    require_iid_size(game)
    if isinstance(policy, ThresholdMix):
        return _threshold_mix_costs(policy)
    if isinstance(policy, Schedule):
        return [cost * comb(game.T, k) for k, cost in enumerate(policy.costs())]
    if isinstance(policy, CountPolicy):
        within(game.T, MAX_EXACT_COUNTED_DAYS, "T, for this policy's exact cost,", "`worst_p` gives bounds further")
        return _count_policy_costs(policy, lambda value: value)
    totals = [ZERO] * (game.T + 1)
    for path in paths(policy, policy.start, game.T):
        totals[path.weather.count("1")] += path.spent
    return totals


def cost_by_count_within(policy: Policy, error: mpq, exact_days: int) -> tuple[list[mpq], mpq]:
    """Lower bounds on those sums, and a factor near 1 that makes them upper bounds.

    The factor is less than 1 + `error`. It is 1 up to `exact_days`, and whenever the exact sums are short.
    """
    game = policy.game
    if game.T <= exact_days or not isinstance(policy, CountPolicy) or isinstance(policy, ThresholdMix | Schedule):
        return cost_by_count(policy), ONE
    within(game.T, MAX_BOUNDED_COUNTED_DAYS, "T", "a policy that ignores bad days goes further")
    with precision(bits_of(error) + 64):
        totals = _count_policy_costs(policy, ball)
        factor = max(upper_end(total.upper() / total.lower()) for total in totals[1:])
        return [lower_end(total) for total in totals], factor


def _count_policy_costs[Value: (mpq, arb)](policy: CountPolicy, convert: Callable[[mpq], Value]) -> list[Value]:
    """Forward over (day, good days), summing over all the histories that lead to each state."""

    @lru_cache(4096)
    def good_day(chance: mpq) -> tuple[Value, Value]:
        renting, cost = advance(policy.game.B, ONE, ZERO, chance, 1)
        return convert(renting), convert(cost)

    nothing: Value = convert(ZERO)
    alive: list[Value] = [convert(ONE)]
    totals: list[Value] = [nothing]
    for day in progress(range(1, policy.game.T + 1), "days", policy.game.T):
        still_renting: list[Value] = [nothing]
        spent: list[Value] = [nothing]
        for goods, mass in enumerate(alive, 1):
            renting, cost = good_day(policy.rule(day, goods))
            still_renting.append(mass * renting)
            spent.append(mass * cost)
        alive = _added(alive, still_renting)
        while alive[-1] == 0:
            alive.pop()
        after_good: list[Value] = [nothing]
        after_good += totals
        totals = _added(_added(totals, after_good), spent)
    return totals


def _added[Value: (mpq, arb)](first: list[Value], second: list[Value]) -> list[Value]:
    """Term by term, with the longer one's tail kept."""
    tail = first[len(second) :] or second[len(first) :]
    return [left + right for left, right in zip(first, second, strict=False)] + tail


def _threshold_mix_costs(policy: ThresholdMix) -> list[mpq]:
    """The same pass on whole rows at once: the coefficient of x^g belongs to the histories with g good days."""
    game, one = policy.game, fmpz_poly([1])
    weights, common = over_one_denominator(policy.parts.values())
    renting_by_part = dict.fromkeys(policy.parts, one)
    alive, rents, purchases = one * int(common), fmpz_poly(), fmpz_poly()
    for day in progress(range(game.T), "days", game.T):
        buying = fmpz_poly()
        for (thresholds, renting), weight in zip(renting_by_part.items(), weights, strict=True):
            too_few = thresholds[day] - 1
            buying += (renting.right_shift(too_few) * int(weight)).left_shift(too_few + 1)
            renting_by_part[thresholds] = renting + renting.truncate(too_few).left_shift(1)
        after_good = alive.left_shift(1) - buying
        alive += after_good
        rents += rents.left_shift(1) + after_good
        purchases += purchases.left_shift(1) + buying
    return [(int(rents[k]) + game.B * int(purchases[k])) / common for k in range(game.T + 1)]


def iid_cost(totals: list[mpq], p: mpq) -> mpq:
    cost, power = ZERO, ONE
    for total in totals:
        cost, power = cost * (1 - p) + total * power, power * p
    return cost
