"""Rules in real time. One that waits τ pays t for a season of t ≤ τ, and τ + B for a longer one."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from typing import Any

from gmpy2 import mpq, mpz

from exactski.exact.write import decimal, fraction
from exactski.model.game import Game
from exactski.model.mix import over_one_denominator
from exactski.model.policy import ONE, ZERO
from exactski.oracle.bands import Bought, band_of, spaced_times
from exactski.oracle.cells import precision_of, scalar
from exactski.oracle.clocks import NEVER, Length, simply
from exactski.oracle.finding import Finding, Subject, best_cost
from exactski.oracle.limits import Bounds, Ratio
from exactski.oracle.seasons import ENDLESS_SEASON
from exactski.oracle.setting import REACH, Setting
from exactski.oracle.tables import distribution
from exactski.oracle.tails import worst_tail
from exactski.support.errors import InputError
from exactski.support.progress import progress

CDF_MARGIN = mpq(1, 1000)
_SHORTEST = mpq(1, 10**6)  # Of B. In floats, a distribution function is mostly rounding below that.
_ROUNDED_TERMS = 16


class Waits:
    """A finite mix of waiting times, as whole weights."""

    def __init__(self, game: Game, weights: Mapping[mpq, mpz]) -> None:
        self.game, self.times = game, sorted(time for time, weight in weights.items() if weight)
        self.weights = [weights[time] for time in self.times]
        self.bought = list(accumulate(self.weights, initial=mpz(0)))
        self.paid = list(accumulate(((time + game.B) * weight for time, weight in self.atoms()), initial=ZERO))

    def atoms(self) -> Iterator[tuple[mpq, mpz]]:
        return zip(self.times, self.weights, strict=True)

    def ratio_at(self, length: Length) -> mpq:
        return self._ratio(bisect_left(self.times, length), mpq(length))

    def _ratio(self, passed: int, length: mpq) -> mpq:
        total = self.bought[-1]
        return (self.paid[passed] + length * (total - self.bought[passed])) / (best_cost(self.game, length) * total)

    def worst(self, longest: Length) -> tuple[Ratio, mpq]:
        """The supremum over seasons up to `longest`, and the length just after which it is approached."""
        if self.times[0] == 0:
            return math.inf, ZERO
        if self.times[-1] == longest == NEVER:
            return math.inf, self.times[-1]
        ratios = [(self._ratio(passed, time), time) for passed, time in enumerate(self.times, 1) if time < longest]
        return max([*ratios, (self.ratio_at(longest), mpq(longest))], key=lambda pair: pair[0])


def measure_waits(setting: Setting, waits: Waits, longest: Length = NEVER) -> Finding:
    ratio, time = waits.worst(longest)
    return Finding(
        ratio=ratio,
        bounds=Bounds(ratio, ratio),
        witness=math.inf if time == NEVER else fraction(time),
        worst_input=ENDLESS_SEASON if time == NEVER else f"a season just longer than {simply(time)}",
        scope="every season length, in real time",
        ratio_at=waits.ratio_at,
        longest=longest,
        deterministic=len(waits.times) == 1,
        tail=partial(worst_tail, setting, waits.atoms, setting.game.B, longest),
    )


def read_time(setting: Setting, time: Any) -> mpq:
    time = scalar(time)
    if setting.means_never(time):
        return mpq(NEVER)
    wait = setting.cells.amount(time, "a buy time")
    if not 0 <= wait < NEVER:
        raise InputError(f"a buy time is {decimal(wait)}; it must be at least 0, and math.inf for never")
    return wait


@dataclass(frozen=True)
class Times(Subject):
    """`values[i]` is the chance of waiting for `times[i]`. The times rise."""

    times: Sequence[mpq]
    values: Sequence[Any]

    def findings(self) -> Iterator[Finding]:
        indices = [NEVER if time == NEVER else index for index, time in enumerate(self.times)]
        weights: dict[mpq, mpz] = {}
        for index, weight in distribution(self.setting, indices, self.values).atoms():
            time = mpq(NEVER) if index == NEVER else self.times[index]
            weights[time] = weights.get(time, mpz(0)) + weight
        yield measure_waits(self.setting, Waits(self.setting.game, weights))

    def repeats(self) -> int:
        return 2


@dataclass(frozen=True)
class Distribution(Subject):
    """`chances[i]` is the chance of having bought by `times[i]`. The times rise from 0, until that chance is 1."""

    times: Sequence[mpq]
    chances: Sequence[mpq]

    def findings(self) -> Iterator[Finding]:
        setting, game, times = self.setting, self.setting.game, self.times[1:]
        # The figure shown is that of the rule which puts off each purchase to the next time on the grid.
        steps = [after - before for before, after in zip([ZERO, *self.chances], [*self.chances, ONE], strict=True)]
        weights = dict(zip([*self.times, mpq(NEVER)], over_one_denominator(steps)[0], strict=True))
        ends = self.chances[-1] == 1
        nearby = measure_waits(setting, Waits(game, weights), NEVER if ends else self.times[-1])
        band = band_of(
            game, 0, game.B, times, (Bought(chance, chance, chance) for chance in self.chances[1:]), game.B * _SHORTEST
        )
        low, high = band.worst()
        doubt = "the grid of times does not settle it; pass a smaller margin"
        if not ends and not setting.days:
            doubt = f"it may still be renting at time {decimal(times[-1], 4)}; pass days= to judge only up to a time"
            high = math.inf
        elif self._steepens_towards_zero():
            doubt = "its ratio is still rising on the shortest seasons examined, so shorter ones may have no bound"
            high = math.inf
        if self.chances[0]:
            low = high = math.inf
        yield replace(
            nearby,
            bounds=Bounds(low, high),
            scope=f"seasons from {decimal(game.B * _SHORTEST, 2)} " + ("on" if ends else f"to {decimal(times[-1], 4)}"),
            complete=low == math.inf,
            doubt=doubt,
            margin=setting.margin or CDF_MARGIN,
            band=band.at,
            deterministic=False,
        )

    def _steepens_towards_zero(self) -> bool:
        """A very short season of length t has a ratio of about 1 + B·F(t)/t.

        If F has a slope at 0, each tenfold shortening adds a tenth of what the one before did. If it adds
        over half as much, as for F(t) = t^0.99, no limit is in sight.
        """
        B = self.setting.game.B
        places = [min(bisect_left(self.times, B * _SHORTEST * scale), len(self.times) - 1) for scale in (1, 10, 100)]
        shortest, short, longer = (B * self.chances[place] / self.times[place] for place in places)
        rounding = 10 * self.setting.cells.coarsest.tolerance * (1 + shortest)
        return shortest - short > max(rounding, (short - longer) / 2)


def ask_distribution(setting: Setting, cdf: Callable[[float], Any]) -> Distribution:
    cells, B = setting.cells, setting.game.B
    grid = spaced_times((setting.margin or CDF_MARGIN) / 2, B * _SHORTEST, B, setting.days or REACH * B)
    setting.assume(f"the distribution function never falls between the {len(grid):,} times that it may be asked at")
    times, chances = [], [ZERO]
    for time in progress([0.0, *grid], "times", len(grid) + 1):
        value = cdf(time)
        precision = cells.notice(precision_of(value))
        chance = cells.conditional_chance(value, f"the chance of buying by time {time}", precision, _ROUNDED_TERMS, 1)
        if mpq(time) < B * _SHORTEST:
            chance = max(ZERO, chance - precision.drift(_ROUNDED_TERMS))
        if chance < chances[-1] - precision.drift(_ROUNDED_TERMS):
            raise InputError(f"time_cdf falls at time {time}; it must give the chance of having bought by then")
        times.append(mpq(time))
        chances.append(max(chance, chances[-1]))
        if chance == 1 and mpq(time) >= B * _SHORTEST:
            break
    return Distribution(setting, times, chances[1:])
