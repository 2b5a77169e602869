"""Bounds the ratio of random code from the waits that it draws, in days or in real time.

The sample bounds the chance of having bought at each length of a grid (`sampler_guide`), and those chances bound
the costs (`cost_bounds`). The figures shown are those of the sample itself, taken as a mix.
"""

import math
import random
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

from gmpy2 import mpq, mpz

from exactski.exact.write import decimal
from exactski.model.game import Game
from exactski.model.mix import NEVER, Length, mix_of
from exactski.model.policy import ZERO
from exactski.oracle import statistics
from exactski.oracle.cost_bounds import bound_costs, spaced_days, spaced_times
from exactski.oracle.cost_rules import CostRule, sampled_rule
from exactski.oracle.measurement import Measurement
from exactski.oracle.random_generators import seeded
from exactski.oracle.sampler_guide import DrawnWait, GuidedSample
from exactski.oracle.setting import REACH, Setting
from exactski.oracle.statistics import unsettled
from exactski.oracle.waiting_rules import measure_mix
from exactski.solutions import forms
from exactski.support.progress import Pace

SHORTEST_TIME = mpq(1, 1000)
"""Of B. No sample can vouch for seasons that are arbitrarily short."""
_GUESSES_A_DAY = 32
_HOPELESS_RUNS = 300_000


class DrawScale(NamedTuple):
    """How draws are read and measured, in days or in real time.

    A pass vouches for the seasons from `shortest` to `reach`, and for longer ones that a draw calls for.
    `lengths` is the grid, `wait` reads one draw, `measure` takes the counts as a mix, and `is_stray` tells a wait
    that no optimal rule has.
    """

    lengths: Sequence[Length]
    shortest: Length
    reach: Length
    price: mpq
    wait: Callable[[Any], DrawnWait]
    measure: Callable[[Counter[DrawnWait]], Measurement]
    is_stray: Callable[[DrawnWait], bool]
    gives_up: bool = False
    """A run that is still renting at the last length leaves the ratio undecided."""


def scale_in_days(setting: Setting, wait: Callable[[Any], int], known_days: int | None = None) -> DrawScale:
    """With `known_days`, a wait of NEVER means only that the run was given up on that day."""
    reach, price = min(setting.sampled_days(), known_days or NEVER), setting.price()
    last = setting.days or known_days or setting.last
    lengths = spaced_days(_margin(setting) / 10, reach)
    while lengths[-1] < last:
        lengths.append(min(last, 2 * lengths[-1]))

    def measured(counts: Counter[DrawnWait]) -> Measurement:
        mix = mix_of({int(wait): count for wait, count in counts.items()})
        return measure_mix(setting, price, mix, last if mix.extremes[1] >= last and last < setting.last else None)

    gives_up = known_days is not None and not setting.days
    return DrawScale(lengths, 1, reach, price, wait, measured, partial(_is_stray_day, setting.game, price), gives_up)


def _is_stray_day(game: Game, price: mpq, wait: DrawnWait) -> bool:
    """Whether no optimal rule ever waits so long. Every best reply to the adversary's mix is allowed."""
    if forms.trivial(game):
        return False
    if wait >= game.horizon:
        return not forms.short(game)
    hedged = forms.hedging_days(game)
    return price != game.B or wait > hedged or (wait == hedged and game.T - hedged < game.B)


def scale_in_real_time(setting: Setting) -> DrawScale:
    game = setting.game
    shortest, reach = game.B * SHORTEST_TIME, setting.days or REACH * game.B
    grid = [0.0, *spaced_times(_margin(setting) / 10, shortest, game.B, reach)]
    while not setting.days and grid[-1] < NEVER / 4:
        grid.append(2 * grid[-1])
    rounded_up: list[DrawnWait] = [*grid, NEVER]
    plain_never = setting.never == math.inf

    def wait(drawn: Any) -> DrawnWait:
        if not (plain_never and isinstance(drawn, float) and 0 <= drawn < math.inf):
            drawn = float(setting.wait_until(drawn))
        return rounded_up[bisect_left(grid, drawn)]

    def measured(counts: Counter[DrawnWait]) -> Measurement:
        # The few shortest draws would set the sample's ratio by chance alone.
        weights: dict[mpq, mpz] = defaultdict(mpz)
        for wait, count in counts.items():
            weights[max(mpq(wait), shortest) if wait else ZERO] += count
        return measure_mix(setting, game.B, mix_of(weights), setting.days)

    # One step of the grid is allowed for rounding.
    latest = grid[grid.index(float(game.B)) + 1]
    lengths = [mpq(time) for time in grid[1:]]
    return DrawScale(lengths, shortest, reach, game.B, wait, measured, lambda wait: wait > latest)


def _margin(setting: Setting) -> mpq:
    return setting.margin or statistics.MARGIN


def remembering(wait: Callable[[Any], int]) -> Callable[[Any], int]:
    """Reading a day is slow, and there are few."""
    remembered = lru_cache(None, typed=True)(wait)
    return lambda drawn: wait(drawn) if drawn.__hash__ is None else remembered(drawn)


def random_waits(setting: Setting, draw: Callable[[random.Random], Any], scale: DrawScale, guided: bool) -> CostRule:
    """`draw(rng)` runs the code once. A guide is worth making only if the code may use `rng`."""
    return sampled_rule(setting, partial(_measurements, setting, draw, scale, guided))


def _measurements(
    setting: Setting, draw: Callable[[random.Random], Any], scale: DrawScale, guided: bool
) -> Iterator[Measurement]:
    sampling = setting.sampling
    setting.assume_sampled()
    days = setting.game.B / scale.shortest
    most = sampling.most
    if statistics.hopeless(sampling, 2 * _margin(setting) / days):
        most = min(most, max(sampling.first, _HOPELESS_RUNS))  # Enough to fail a rule that is far off.
    guesses = min(_GUESSES_A_DAY * int(days + 1), most // 8) if guided else 0
    sample, pace = GuidedSample(draw, scale.wait, sampling.seed, guesses, scale.gives_up), Pace()
    for look, size in enumerate(statistics.sizes(sampling.first, most), 1):
        with seeded(sampling.seed, look):
            sample.grow(size)
        yield _measure(setting, scale, sample)
        if sample.given_up():
            return
        pace.forewarn()


def _measure(setting: Setting, scale: DrawScale, sample: GuidedSample) -> Measurement:
    runs = sample.drawn.total()
    seen = scale.measure(sample.drawn)
    longest_wait = mpq(max(sample.drawn)) + setting.clock.step
    lengths = scale.lengths[: bisect_left(scale.lengths, max(longest_wait, scale.reach)) + 1]
    chances = sample.chances(lengths, setting.clock.step, statistics.failing_exponent(len(scale.lengths)))
    cost_bounds = bound_costs(setting.game, setting.clock.step, scale.price, lengths, chances, scale.shortest)
    cost_bounds = replace(cost_bounds, given_up=sample.given_up())
    bounds = seen.bounds if seen.ratio == math.inf else cost_bounds.worst()
    first, last = decimal(mpq(scale.shortest), 2), decimal(mpq(lengths[-1]))
    stray = min(filter(scale.is_stray, sample.drawn), default=None)
    return replace(
        seen,
        ratio=max(seen.ratio, bounds.low),
        bounds=bounds,
        scope=f"{runs:,} runs, for seasons from {first} to {last}",
        complete=seen.ratio == math.inf or lengths[-1] == setting.last,
        doubt=seen.doubt or unsettled(runs),
        margin=_margin(setting),
        confidence=statistics.CONFIDENCE,
        cost_bounds=cost_bounds,
        stray_draw=None if stray is None else _stray_draw(stray),
    )


def _stray_draw(wait: DrawnWait) -> str:
    what = "never bought" if wait == NEVER else f"rented for {wait:.6g} and then bought"
    return f"one run {what}, which no optimal rule does; check first_day and buys"
