"""Measures a rule that ignores bad days, by its cost on each season length."""

import math
import threading
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, partial
from itertools import count

from gmpy2 import mpq

from exactski.exact.write import fraction
from exactski.model.game import Game
from exactski.oracle.clocks import DAYS, NEVER, Length
from exactski.oracle.finding import Finding, Mistake, best_cost
from exactski.oracle.limits import Bounds, Ratio
from exactski.oracle.purchases import Purchases
from exactski.oracle.setting import Setting, until
from exactski.oracle.tails import worst_tail
from exactski.referee.worst import Position
from exactski.solutions.hedge import Hedge

MAX_LISTED_LENGTHS = 200_000
ENDLESS_SEASON = "a season that never ends"


def measure(setting: Setting, rule: Purchases, known_days: int | None = None) -> Finding:
    """With `known_days`, the rule was still renting on that day, and was asked no further."""
    game, longest = setting.game, known_days or setting.last
    ratio, length = _worst(game, rule, longest)
    unbounded = length == NEVER
    listed = 2 * game.ceil + 1 if unbounded else min(longest, max(rule.last + 1, game.ceil))
    doubt = still_renting(setting, known_days)
    return Finding(
        ratio=ratio,
        bounds=Bounds(ratio, math.inf if doubt else ratio),
        witness=math.inf if unbounded else length,
        worst_input=ENDLESS_SEASON if unbounded else DAYS.season(length),
        scope=scope(setting, known_days),
        ratio_at=_SeasonRatios(game, rule),
        longest=longest,
        lengths=range(1, min(listed, MAX_LISTED_LENGTHS) + 1),
        complete=known_days is None,
        doubt=doubt,
        deterministic=rule.first == rule.last,
        mistake=partial(first_mistake, game, rule, length),
        shifted=None if known_days else partial(_shifted_ratio, game, rule, longest),
        tail=partial(worst_tail, setting, rule.atoms, rule.price, longest),
    )


def still_renting(setting: Setting, known_days: int | None) -> str | None:
    if known_days is None or setting.days:
        return None
    return (
        f"it may still be renting after {known_days:,} days, so a longer season may be worse; "
        "make it buy for sure, or pass days= to judge only the seasons up to that length"
    )


def scope(setting: Setting, known_days: int | None) -> str:
    if known_days:
        return f"seasons of 1 to {known_days:,} good days, and no longer ones"
    if setting.last == NEVER:
        return "every season length"
    return f"all sequences of {setting.last} days, as it ignores bad days"


def _worst(game: Game, rule: Purchases, longest: int) -> tuple[Ratio, int]:
    if rule.last == longest == NEVER:
        return math.inf, NEVER
    return rule.worst(until(game, min(longest, rule.last + 1)))


def _shifted_ratio(game: Game, rule: Purchases, longest: int, days: int) -> Ratio:
    return _worst(game, rule.shifted(days), longest)[0] if rule.first + days >= 0 else math.inf


class _SeasonRatios:
    """The ratio on one season. Reading the lengths in order takes one pass over the rule."""

    def __init__(self, game: Game, rule: Purchases) -> None:
        self.game, self.rule = game, rule
        self._lock = threading.Lock()
        self._length, self._cost = -1, mpq(0)
        self._standings: Iterator[tuple[mpq, mpq]] = iter(())

    def __reduce__(self) -> tuple[type["_SeasonRatios"], tuple[Game, Purchases]]:
        return _SeasonRatios, (self.game, self.rule)

    def __call__(self, length: Length) -> mpq:
        costed = min(int(length), self.rule.last + 1)
        with self._lock:
            if costed != self._length:
                if costed != self._length + 1:
                    self._standings = self.rule.standings(count(costed))
                self._length, (_, self._cost) = costed, next(self._standings)
            return self._cost / best_cost(self.game, length)


def first_mistake(game: Game, rule: Purchases, last: int, allowed: mpq) -> Mistake | None:
    """The first good day, up to `last`, after which no play keeps the ratio within `allowed`."""
    horizon = int(min(game.horizon, NEVER))

    @cache
    def after(day: int) -> Position:
        return Position(horizon - day, day, *next(rule.standings([day])))

    def lost(day: int) -> bool:
        so_far, _ = rule.worst(until(game, day))
        return so_far > allowed or Hedge(game, after(day)).value > allowed

    # A rule that is lost at all is nearly always lost early, so the search doubles before it bisects.
    last, reach = min(last, 2**62), 1
    while reach < last and not lost(reach):
        reach *= 2
    day = bisect_left(range(min(reach, last) + 1), True, lo=reach // 2 + 1, key=lost)
    if day > last or not (before := after(day - 1)).alive:
        return None
    better = next(Hedge(game, before._replace(today="1")).chances())
    return Mistake(day, None, fraction(1 - after(day).alive / before.alive), fraction(better))
