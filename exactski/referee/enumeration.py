"""Extreme costs found by listing every sequence."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache

from gmpy2 import mpq, mpz

from exactski.model.all_sequences import paths
from exactski.model.mix import over_one_denominator
from exactski.model.policy import CountPolicy, Policy
from exactski.support.errors import within

MAX_BLOCKED_DAYS = 26

type Extremes = list[tuple[mpq, str]]
"""For each number of good days, the extreme cost and a sequence that has it."""


def extremes(policy: Policy, state: Hashable, days: int, largest: bool = True) -> Extremes:
    listed = _blocks(policy, state, days, largest) if isinstance(policy, CountPolicy) else None
    found: dict[int, tuple[mpq, str]] = {}
    for cost, weather in listed or ((path.spent, path.weather) for path in paths(policy, state, days)):
        goods = weather.count("1")
        if goods not in found or (cost > found[goods][0] if largest else cost < found[goods][0]):
            found[goods] = cost, weather
    return [found[goods] for goods in sorted(found)]


def _blocks(policy: CountPolicy, root: Hashable, days: int, largest: bool) -> Iterator[tuple[mpq, str]]:
    """Costs every sequence in integers, a block at a time, and yields each block's extreme.

    A block is one first half joined to all second halves with the same number of good days. A sequence costs
    the first half's cost, plus the chance of still renting times the second half's cost. That last depends only on the
    (day, good days) at the join, so the second halves are played once for each such state.
    """
    within(days, MAX_BLOCKED_DAYS, "the number of days to list", "the dynamic programme scales")
    half = (days + 1) // 2

    @cache
    def second_halves(state: Hashable) -> list[tuple[list[str], list[int], mpz]]:
        groups = defaultdict(list)
        for path in paths(policy, state, half):
            groups[path.weather.count("1")].append(path)
        table = []
        for group in groups.values():
            costs, common = over_one_denominator(path.spent for path in group)
            table.append(([path.weather for path in group], list(map(int, costs)), common))
        return table

    for head, alive, spent, state in paths(policy, root, days - half):
        numerators, below = over_one_denominator((alive, spent))
        slope, offset = map(int, numerators)  # Python's own integers are quicker at this size.
        for tails, tail_costs, common in second_halves(state if alive else root):
            start = int(offset * common)
            costs = [start + slope * cost for cost in tail_costs]
            extreme = max(costs) if largest else min(costs)
            yield mpq(extreme, below * common), head + tails[costs.index(extreme)]
