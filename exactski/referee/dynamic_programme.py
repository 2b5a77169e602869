"""The largest or least cost over all sequences, without listing them, for a policy of (day, good days).

Describe a sequence by how many bad days come before each of its good days. The cost from a good day on is that day's
cost, plus the chance of renting on times the cost from the next good day on. That chance is not negative and depends
only on (good days, bad days) so far. So the rest of an extreme sequence is extreme too, and a dynamic programme over
those pairs finds it, for each total of good days.

All of this is exact. On a long game, `float_screen` first rules out most moves, so that few are left to cost exactly.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

from gmpy2 import mpq

from exactski.model.game import advance
from exactski.model.policy import ONE, ZERO, CountPolicy
from exactski.referee.enumeration import Extremes
from exactski.support.errors import within
from exactski.support.progress import progress
lazy from exactski.referee.float_screen import FloatScreen

MAX_PROGRAMME_DAYS = 1000
_UNSCREENED_DAYS = 30  # Up to here, costing every move is quicker than loading numpy.

type Chances = list[list[mpq]]
"""chances[g][b] is the chance of buying on the good day that follows g good days and b bad ones."""
type GoodDay = Callable[[int, int], tuple[mpq, mpq]]
"""For the same (g, b): the share that goes on renting, and the cost of the day."""
type Moves = list[list[int]]
"""moves[g] lists, rising, the numbers of bad days after which that good day may come in an extreme sequence."""


def require_programmable(days: int) -> None:
    within(days, MAX_PROGRAMME_DAYS, "the number of days", "only a policy that ignores bad days scales further")


def extremes(policy: CountPolicy, state: tuple[int, int], days: int, cap: int, largest: bool = True) -> Extremes:
    """One extreme for each number of further good days below `cap`, and one for all the rest together."""
    require_programmable(days)
    cap, chances = min(max(cap, 0), days), _chances(policy, state, days)
    candidate_moves: Callable[[int, int], Moves] = partial(_all_moves, chances)
    if days > _UNSCREENED_DAYS:
        candidate_moves = FloatScreen(policy.game.B, chances, largest).moves
    good_day = cache(lambda good, bad: advance(policy.game.B, ONE, ZERO, chances[good][bad], 1))
    found = []
    for total in progress(range(cap + 1), "totals of good days", cap + 1):
        # A good day never lowers a cost, so the dearest of "all the rest" ends in good days to the last.
        most_good = days if total == cap and largest else total
        moves = candidate_moves(most_good, days - total)
        found.append(_extreme(good_day, days, moves, largest))
    return found


def _chances(policy: CountPolicy, state: tuple[int, int], days: int) -> Chances:
    """The policy is not asked about states that it never reaches still renting; they count as buying."""
    chances, fewest_bad = [], 0
    for good in progress(range(days), "chances", days):
        day, goods = state[0] + good + 1, state[1] + good + 1
        row = [ONE] * min(fewest_bad, days - good)
        row += [policy.rule(day + bad, goods) for bad in range(fewest_bad, days - good)]
        fewest_bad = next((bad for bad in range(fewest_bad, len(row)) if row[bad] != 1), days)
        chances.append(row)
    return chances


def _all_moves(chances: Chances, most_good: int, most_bad: int) -> Moves:
    return [list(range(min(most_bad + 1, len(row) + 1))) for row in chances[:most_good]]


class _Continuation(NamedTuple):
    """The rest of a sequence: its cost, the bad days before its next good one, and what follows that day."""

    cost: mpq
    bad: int = 0
    after: _Continuation | None = None


_END = _Continuation(ZERO)


def _extreme(good_day: GoodDay, days: int, moves: Moves, largest: bool) -> tuple[mpq, str]:
    """Backwards over the good days. Of equal costs it takes the one whose good day comes first."""
    later_moves: Sequence[int] = []
    later = [_END]  # The extreme way among each of those moves and the ones after it.
    for good in reversed(range(len(moves))):
        ways: list[_Continuation] = []
        for bad in reversed(moves[good]):
            way = _END
            if good + bad < days:
                after = later[bisect_left(later_moves, bad)]
                renting, today = good_day(good, bad)
                way = _Continuation(today + renting * after.cost, bad, after)
            waiting_wins = ways and (ways[-1].cost > way.cost if largest else ways[-1].cost < way.cost)
            ways.append(ways[-1] if waiting_wins else way)
        later_moves, later = moves[good], [*reversed(ways), _END]
    return later[0].cost, _weather(later[0], len(moves), days)


def _weather(way: _Continuation, most_good: int, days: int) -> str:
    """Where the way stops early the policy has surely bought, and the good days still owed come at once."""
    weather, good = "", 0
    while way.after:
        weather = weather.ljust(good + way.bad, "0") + "1"
        way, good = way.after, good + 1
    return (weather + "1" * (most_good - good))[:days].ljust(days, "0")
