"""A policy's cost when each day is good with probability p, independently (Lemma 14)."""

from itertools import zip_longest
from math import comb

from gmpy2 import mpq

from exactski.exact.errors import within
from exactski.exact.progress import progress
from exactski.model.game import advance
from exactski.model.listing import paths
from exactski.model.policy import ZERO, CountPolicy, Policy, Schedule
from exactski.model.thresholds import Blend, threshold_policy

MAX_DAYS = 2000
MAX_RANDOM_DAYS = 80


def cost_by_count(policy: Policy) -> list[mpq]:
    """For k = 0..T, the policy's costs summed over all sequences with k good days."""
    game = policy.game
    within(game.T, MAX_DAYS, "T", "use a shorter horizon")
    if isinstance(policy, Blend):
        parts = [(weight, _counted(threshold_policy(game, part))) for part, weight in policy.parts.items()]
        return [sum(weight * totals[k] for weight, totals in parts) for k in range(game.T + 1)]
    if isinstance(policy, Schedule):
        return [comb(game.T, k) * cost for k, cost in enumerate(policy.costs())]
    if isinstance(policy, CountPolicy):
        within(game.T, MAX_RANDOM_DAYS, "T", "`worst-case` and `prior-independent` have shorter exact costs")
        return _counted(policy)
    totals = [ZERO] * (game.T + 1)
    for path in paths(policy, policy.start, game.T):
        totals[path.weather.count("1")] += path.spent
    return totals


def _counted(policy: CountPolicy) -> list[mpq]:
    """Forward over (day, good days), summing over all the histories that lead to each state."""
    alive: list[mpq] = [1]
    totals: list[mpq] = [ZERO]
    for day in progress(range(1, policy.game.T + 1), "days", policy.game.T):
        good = [(0, 0)]
        good += [advance(policy.game.B, mass, 0, policy.rule(day, goods), 1) for goods, mass in enumerate(alive, 1)]
        alive = [mass + more for mass, (more, _) in zip([*alive, 0], good, strict=True)]
        while not alive[-1]:
            alive.pop()
        spent = (cost for _, cost in good)
        totals = [sum(terms) for terms in zip_longest(totals, [0, *totals], spent, fillvalue=0)]
    return totals


def iid_cost(totals: list[mpq], p: mpq) -> mpq:
    cost, power = ZERO, 1
    for total in totals:
        cost, power = cost * (1 - p) + total * power, power * p
    return cost
