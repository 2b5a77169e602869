"""Measures a rule that ignores bad days, in days or in real time, from the distribution of its waiting times."""

import math
import threading
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import cast

from gmpy2 import mpq

from exactski.exact.write import fraction
from exactski.model.game import Game
from exactski.model.mix import NEVER, Length, Mix
from exactski.model.policy import ZERO, MixPolicy, Policy
from exactski.oracle.clocks import DAYS, best_cost
from exactski.oracle.limits import Ratio, RatioBounds, simply
from exactski.oracle.measurement import AuditedRule, Later, Measurement, Mistake, RatioCurve, Witness
from exactski.oracle.setting import Setting
from exactski.referee.reduced_game import tail_risk, worst_length
from exactski.referee.worst import Position
from exactski.solutions.hedge import Hedge

MAX_LISTED_LENGTHS = 200_000


@dataclass(frozen=True, eq=False)
class WaitingRule(AuditedRule):
    """A rule whose answers give its mix, which is computed only if the rule is measured.

    For code that was followed day by day, `asked` is for how many days. `rounded_from(mix)` gives the optimal mixes
    that round to the answers.
    """

    mix: Later[Mix[Length]]
    asked: int | None = None
    rounded_from: Callable[[Mix[Length]], Iterable[Mix[int]]] = lambda mix: ()

    def measurements(self) -> Iterator[Measurement]:
        yield measure_mix(self.setting, self.setting.price(), self.mix.value, self._known_days())

    def _known_days(self) -> int | None:
        """The days that it was followed for, if it was still renting then and the game goes on."""
        return self.asked if self.mix.value.extremes[1] == NEVER and self.asked != self.setting.last else None

    def policy(self) -> Policy | None:
        setting = self.setting
        # A policy plays whole days, and pays no rent on the day it buys.
        if not setting.clock.step or setting.price() != setting.game.B or self._known_days():
            return None
        return MixPolicy(setting.game, "audited", cast(Mix[int], self.mix.value))

    def unrounded(self) -> Iterator[AuditedRule]:
        if not self._known_days():
            yield from (known_mix(self.setting, mix) for mix in self.rounded_from(self.mix.value))


def known_mix(setting: Setting, mix: Mix[int]) -> WaitingRule:
    return WaitingRule(setting, answers=mix, repeats=0, mix=Later(lambda: mix))


def measure_mix(setting: Setting, price: mpq, mix: Mix[Length], known: Length | None = None) -> Measurement:
    """`price` is what the day of buying costs: B, or B + 1 if that day's rent is paid too. Hindsight pays B.

    With `known`, the rule was still renting at that length, and nothing is known of longer seasons.
    """
    curve = _WaitingCurve(setting.game, setting.clock.step, price, mix, known or setting.last, known is None)
    ratio, length = curve.worst
    witness: Witness
    if setting.clock.step:
        known_days = None if known is None else int(known)
        witness, worst_input = int(length), DAYS.season(length)
        scope, doubt = scope_in_days(setting, known_days), _still_renting(setting, known_days)
    else:
        witness, worst_input = fraction(length), f"a season just longer than {simply(mpq(length))}"
        scope, doubt = "every season length, in real time", None
    if length == NEVER:
        witness, worst_input = math.inf, "a season that never ends"
    return Measurement(
        ratio=ratio,
        bounds=RatioBounds(ratio, math.inf if doubt else ratio),
        curve=curve,
        witness=witness,
        worst_input=worst_input,
        scope=scope,
        complete=known is None,
        doubt=doubt,
        deterministic=mix.extremes[0] == mix.extremes[1],
    )


def _still_renting(setting: Setting, known_days: int | None) -> str | None:
    if known_days is None or setting.days:
        return None
    return (
        f"it may still be renting after {known_days:,} days, so a longer season may be worse; "
        "make it buy for sure, or pass days= to judge only the seasons up to that length"
    )


def scope_in_days(setting: Setting, known_days: int | None) -> str:
    if known_days:
        return f"seasons of 1 to {known_days:,} good days, and no longer ones"
    if setting.last == NEVER:
        return "every season length"
    return f"all sequences of {setting.last} days, as it ignores bad days"


class _WaitingCurve(RatioCurve):
    """The ratio of a mix by season length. Reading lengths in rising order takes one pass over the mix.

    `step` is 1 for whole days and 0 for real time. `complete` is whether the mix is known to its end.
    `worst` is the worst ratio, and the length that has it.
    """

    def __init__(self, game: Game, step: int, price: mpq, mix: Mix[Length], longest: Length, complete: bool) -> None:
        self.game, self.step, self.price, self.mix, self.longest = game, step, price, mix, longest
        self.complete = complete
        self.worst = self._worst_of(mix)
        if step:
            last = 2 * game.ceil + 1 if self.worst[1] == NEVER else min(longest, max(mix.extremes[1] + 1, game.ceil))
            self.listed = range(1, min(int(last), MAX_LISTED_LENGTHS) + 1)
        self._lock = threading.Lock()
        self._length: Length = 0
        self._cost = ZERO
        self._outcomes = self._pass_over_mix()

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return _WaitingCurve, (self.game, self.step, self.price, self.mix, self.longest, self.complete)

    def _pass_over_mix(self) -> Iterator[tuple[mpq, mpq]]:
        """Set `_length`, no lower than before, and `next` gives the outcome for a season of that length."""
        return self.mix.outcomes(self.price, (self._length for _ in count()))

    def at(self, length: Length) -> mpq:
        costed = min(length, self.mix.extremes[1] + 1)  # Once everybody has bought, the cost stays.
        with self._lock:
            if costed < self._length:
                self._outcomes = self._pass_over_mix()
            if costed != self._length:
                self._length = costed
                _, self._cost = next(self._outcomes)
            return self._cost / best_cost(self.game, length)

    def _worst_of(self, mix: Mix[Length]) -> tuple[Ratio, Length]:
        first, last = mix.extremes
        if first + self.step <= 0:  # It pays the price for a season that costs next to nothing in hindsight.
            return math.inf, 0
        if last == self.longest == NEVER:
            return math.inf, NEVER
        return worst_length(self.game.B, mix, self.price, self.step, min(self.longest, last + 1))

    def first_mistake(self, allowed: mpq) -> Mistake | None:
        return first_mistake(self.game, self.mix, self.price, int(self.worst[1]), allowed) if self.step else None

    def worst_if_delayed(self, days: int) -> Ratio | None:
        return self._worst_of(self.mix.delayed(days))[0] if self.step and self.complete else None

    def tail_risk(self, gamma: mpq) -> tuple[mpq, Length]:
        return tail_risk(self.game.B, self.mix, self.price, self.step, self.longest, gamma)


def first_mistake(game: Game, mix: Mix[Length], price: mpq, last: int, allowed: mpq) -> Mistake | None:
    """The first good day, up to `last`, after which no play keeps the ratio within `allowed`."""
    horizon = int(min(game.horizon, NEVER))

    @cache
    def after(day: int) -> Position:
        return Position(horizon - day, day, *next(mix.outcomes(price, [day])))

    def lost(day: int) -> bool:
        """Whether `allowed` is passed already, or must be even under optimal play. Once true, it stays true."""
        so_far, _ = worst_length(game.B, mix, price, 1, day)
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
