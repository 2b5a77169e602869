"""Extreme costs over all sequences without listing them, for a policy of (day, good days).

The cost to go rises with tomorrow's cost to go, so a dynamic programme over (day, good days so far,
good days in all) finds the extreme for each total. It runs twice. The first pass, in fixed-point integers
with a known error, rules out the moves that are clearly not extreme. The second is exact, on what is left.
"""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

from gmpy2 import mpq

from exactski.exact.errors import within
from exactski.exact.progress import progress
from exactski.model.game import advance
from exactski.model.policy import ONE, ZERO, CountPolicy
from exactski.model.weather import contiguous
from exactski.referee.listing import Extremes

MAX_PROGRAMME_DAYS = 500
_BITS = 62
_ERROR_A_DAY = 3  # Units lost by rounding down a day's cost, the chance of renting, and their product.


class _GoodDay(NamedTuple):
    renting: mpq
    cost: mpq
    rounded_renting: int
    rounded_cost: int


def extremes(policy: CountPolicy, state: tuple[int, int], days: int, cap: int, largest: bool = True) -> Extremes:
    """One extreme for each number of further good days below `cap`, and one for all the rest together."""
    within(days, MAX_PROGRAMME_DAYS, "the number of days", "only a policy that ignores bad days scales further")
    cap = min(max(cap, 0), days)
    programme = _Programme(policy, state, days, cap, 1 if largest else -1)
    return [programme.solve(total) for total in progress(range(cap + 1), "exact pass", cap + 1)]


class _Programme:
    def __init__(self, policy: CountPolicy, state: tuple[int, int], days: int, cap: int, sign: int) -> None:
        self.days, self.cap, self.sign = days, cap, sign
        self.unit = mpq(2) ** (_BITS - (policy.game.ceil + days).bit_length())
        self.moves: list[list[_GoodDay]] = []
        reached, last_sale = 1, 0
        for day in progress(range(days), "chances", days):
            chances = [policy.rule(state[0] + day + 1, state[1] + goods + 1) for goods in range(reached)]
            outcomes = (advance(policy.game.B, ONE, ZERO, chance, 1) for chance in chances)
            self.moves.append([_GoodDay(r, c, int(r * 2**_BITS), int(c * self.unit)) for r, c in outcomes])
            reached += chances[-1] != 1
            last_sale = day + 1 if any(chances) else last_sale
        del self.moves[last_sale:]
        self.screen = self._screen(min(reached, last_sale + 1))

    def _totals(self, day: int, goods: int) -> range:
        return range(min(goods, self.cap), min(goods + self.days - day, self.cap) + 1)

    def _to_come(self, day: int, goods: int, total: int) -> int:
        """The good days left in an extreme sequence, once their order no longer matters."""
        return self.days - day if total == self.cap and self.sign > 0 else max(total - goods, 0)

    def _screen(self, reached: int) -> list[list[Sequence[int]]]:
        """screen[day][goods] holds the rounded cost to go for each of `_totals(day, goods)`."""
        last, pick = len(self.moves), max if self.sign > 0 else min
        rows: list[Sequence[int]] = [
            [int(self._to_come(last, goods, total) * self.unit) for total in self._totals(last, goods)]
            for goods in range(reached)
        ]
        screen = [rows]
        for day in progress(reversed(range(last)), "rounded pass", last):
            later, rows = rows, []
            for goods, (renting, _, share, cost) in enumerate(self.moves[day]):
                if renting:
                    good = [cost + (share * rest >> _BITS) for rest in later[goods + 1]]
                else:
                    good = [cost] * len(self._totals(day + 1, goods + 1))
                bad, skip = later[goods], int(goods < self.cap)
                rows.append(array("q", [*bad[:skip], *map(pick, bad[skip:], good), *good[len(bad) - skip :]]))
            screen.append(rows)
        return screen[::-1]

    def _weathers(self, day: int, goods: int, total: int) -> str:
        """Those of today's weathers that may lead to the extreme."""
        if total == goods < self.cap:
            return "0"
        if total - goods == self.days - day:
            return "1"
        move, later = self.moves[day][goods], self.screen[day + 1]
        rest = later[goods + 1][max(total - goods - 1, 0)] if move.renting else 0
        good = move.rounded_cost + (move.rounded_renting * rest >> _BITS)
        lead = self.sign * (good - later[goods][max(total - goods, 0)])
        return "10" if abs(lead) <= _ERROR_A_DAY * self.days else "01"[lead > 0]

    def solve(self, total: int) -> tuple[mpq, str]:
        levels: list[dict[int, str]] = []
        states = {0}
        for day, moves in enumerate(self.moves):
            levels.append({goods: self._weathers(day, goods, total) for goods in states})
            states = {
                goods + int(today)
                for goods, weathers in levels[-1].items()
                for today in weathers
                if today == "0" or moves[goods].renting
            }

        def idle(day: int, goods: int) -> tuple[mpq, str]:
            to_come = self._to_come(day, goods, total)
            return mpq(to_come), contiguous(to_come, self.days - day)

        def outcome(day: int, goods: int, today: str) -> tuple[mpq, str]:
            if today == "0":
                cost, weather = best[goods]
                return cost, "0" + weather
            move = self.moves[day][goods]
            cost, weather = best[goods + 1] if move.renting else idle(day + 1, goods + 1)
            return move.cost + move.renting * cost, "1" + weather

        pick = max if self.sign > 0 else min
        best = {goods: idle(len(levels), goods) for goods in states}
        for day in reversed(range(len(levels))):
            best = {
                goods: pick([outcome(day, goods, today) for today in weathers])
                for goods, weathers in levels[day].items()
            }
        return best[0]
