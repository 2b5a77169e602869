"""The largest or least cost over all sequences, without listing them, for a policy of (day, good days).

Describe a sequence by how many bad days come before each of its good days. The cost from a good day on is that day's
cost, plus the chance of renting on times the cost from the next good day on. That chance is not negative and depends
only on (good days, bad days) so far. So the rest of an extreme sequence is extreme too, and a dynamic programme over
those pairs finds it, for each total of good days.

All of this is exact. On a long game, `float_screen` first rules out most moves, so that few are left to cost exactly.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cache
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
    # For each total: the most good days, and the most bad ones. A good day never lowers a cost, so the dearest of
    # "all the rest" ends in good days to the last.
    limits = [(days if total == cap and largest else total, days - total) for total in range(cap + 1)]
    candidates: Iterable[Moves] = (_all_moves(chances, *limit) for limit in limits)
    if days > _UNSCREENED_DAYS:
        candidates = FloatScreen(policy.game.B, chances, largest).moves(limits)
    good_day = cache(lambda good, bad: advance(policy.game.B, ONE, ZERO, chances[good][bad], 1))
    found, opening = [], _Opening(good_day, days)
    for moves in progress(candidates, "totals of good days", cap + 1):
        opening.follow(moves)
        rest = _extreme_after(opening, good_day, days, moves, largest)
        found.append((opening.cost_with(rest), _weather(opening.bads, rest, len(moves), days)))
    return found


def _chances(policy: CountPolicy, state: tuple[int, int], days: int) -> Chances:
    """The policy is not asked about states that it never reaches still renting; they count as buying."""
    chances, fewest_bad = [], 0
    for good in progress(range(days), "chances", days):
        day, goods = state[0] + good + 1, state[1] + good + 1
        row = [ONE] * min(fewest_bad, days - good)
        row += policy.chances_on(range(day + fewest_bad, day + days - good), goods)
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


class _Opening:
    """The first good days, as far as each has only one move, and had the same one for the previous total.

    Neighbouring totals often start alike. Playing such days forwards, and keeping the result, costs each of them once.
    """

    def __init__(self, good_day: GoodDay, days: int) -> None:
        self._good_day, self._days = good_day, days
        self._previous: Moves = []
        self._played = [(ONE, ZERO)]  # After 0, 1, ... of its good days: the chance of still renting, and the cost.
        self.bads: list[int] = []  # The move for each of its good days.

    def follow(self, moves: Moves) -> None:
        """Becomes the opening of the next total, whose moves these are."""
        self.bads = []
        for good, (ours, previous) in enumerate(zip(moves, self._previous, strict=False)):
            if ours != previous or len(ours) != 1 or good + ours[0] >= self._days:
                break
            self.bads.append(ours[0])
        self._previous = moves
        del self._played[len(self.bads) + 1 :]
        for good in range(len(self._played) - 1, len(self.bads)):
            (alive, spent), (renting, today) = self._played[-1], self._good_day(good, self.bads[good])
            self._played.append((alive * renting, spent + alive * today))

    def cost_with(self, rest: _Continuation) -> mpq:
        alive, spent = self._played[-1]
        return spent + alive * rest.cost


def _extreme_after(opening: _Opening, good_day: GoodDay, days: int, moves: Moves, largest: bool) -> _Continuation:
    """Backwards over the good days. Of equal costs it takes the one whose good day comes first."""
    later_moves: Sequence[int] = []
    later = [_END]  # The extreme way among each of those moves and the ones after it.
    for good in reversed(range(len(opening.bads), len(moves))):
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
    return later[bisect_left(later_moves, max(opening.bads, default=0))]


def _weather(opening: list[int], way: _Continuation, most_good: int, days: int) -> str:
    """Where the way stops early the policy has surely bought, and the good days still owed come at once."""
    bads, weather = opening.copy(), ""
    while way.after:
        bads.append(way.bad)
        way = way.after
    for good, bad in enumerate(bads):
        weather = weather.ljust(good + bad, "0") + "1"
    return (weather + "1" * (most_good - len(bads)))[:days].ljust(days, "0")
