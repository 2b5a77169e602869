"""Bounds the ratio of a real-time rule from its distribution function, F(t) = the chance of having bought by t.

F never falls, so its values on a grid of times bound it everywhere between them.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from gmpy2 import mpq

from exactski.exact.write import decimal
from exactski.model.mix import NEVER, mix_of
from exactski.model.policy import ONE, ZERO
from exactski.oracle.cost_bounds import ChanceBought, bound_costs, spaced_times
from exactski.oracle.cost_rules import CostRule
from exactski.oracle.limits import RatioBounds
from exactski.oracle.measurement import Measurement
from exactski.oracle.precision import precision_of
from exactski.oracle.setting import REACH, Setting
from exactski.oracle.waiting_rules import measure_mix
from exactski.support.errors import InputError
from exactski.support.progress import progress

CDF_MARGIN = mpq(1, 1000)
_SHORTEST = mpq(1, 10**6)  # Of B. In floats, a distribution function is mostly rounding below that.
_ROUNDED_TERMS = 16


def _measure(setting: Setting, grid: Sequence[mpq], chances: Sequence[mpq]) -> Iterator[Measurement]:
    """`chances[i]` is F(grid[i]). The times rise from 0, until that chance is 1."""
    game, times = setting.game, grid[1:]
    # The figure shown is that of the rule which puts off each purchase to the next time on the grid.
    steps = [after - before for before, after in zip([ZERO, *chances], [*chances, ONE], strict=True)]
    mix = mix_of(dict(zip([*grid, mpq(NEVER)], steps, strict=True)))
    ends = chances[-1] == 1
    nearby = measure_mix(setting, game.B, mix, None if ends else grid[-1])
    cost_bounds = bound_costs(
        game, 0, game.B, times, (ChanceBought(chance, chance, chance) for chance in chances[1:]), game.B * _SHORTEST
    )
    low, high = cost_bounds.worst()
    doubt = "the grid of times does not settle it; pass a smaller margin"
    if not ends and not setting.days:
        doubt = f"it may still be renting at time {decimal(times[-1], 4)}; pass days= to judge only up to a time"
        high = math.inf
    elif _steepens_towards_zero(setting, grid, chances):
        doubt = "its ratio is still rising on the shortest seasons examined, so shorter ones may have no bound"
        high = math.inf
    if chances[0]:
        low = high = math.inf
    yield replace(
        nearby,
        bounds=RatioBounds(low, high),
        scope=f"seasons from {decimal(game.B * _SHORTEST, 2)} " + ("on" if ends else f"to {decimal(times[-1], 4)}"),
        complete=low == math.inf,
        doubt=doubt,
        margin=setting.margin or CDF_MARGIN,
        cost_bounds=cost_bounds,
        deterministic=False,
    )


def _steepens_towards_zero(setting: Setting, grid: Sequence[mpq], chances: Sequence[mpq]) -> bool:
    """A very short season of length t has a ratio of about 1 + B·F(t)/t.

    If F has a slope at 0, each tenfold shortening adds a tenth of what the one before did. If it adds
    over half as much, as for F(t) = t^0.99, no limit is in sight.
    """
    B = setting.game.B
    places = [min(bisect_left(grid, B * _SHORTEST * scale), len(grid) - 1) for scale in (1, 10, 100)]
    shortest, short, longer = (B * chances[place] / grid[place] for place in places)
    rounding = 10 * setting.numbers.coarsest.tolerance * (1 + shortest)
    return shortest - short > max(rounding, (short - longer) / 2)


def ask_distribution(setting: Setting, cdf: Callable[[float], Any]) -> CostRule:
    numbers, B = setting.numbers, setting.game.B
    grid = spaced_times((setting.margin or CDF_MARGIN) / 2, B * _SHORTEST, B, setting.days or REACH * B)
    setting.assume(f"the distribution function never falls between the {len(grid):,} times that it may be asked at")
    times, chances = [], [ZERO]
    for time in progress([0.0, *grid], "times", len(grid) + 1):
        value = cdf(time)
        precision = numbers.notice(precision_of(value))
        chance = numbers.conditional_chance(value, f"the chance of buying by time {time}", precision, _ROUNDED_TERMS, 1)
        if mpq(time) < B * _SHORTEST:
            chance = max(ZERO, chance - precision.drift(_ROUNDED_TERMS))
        if chance < chances[-1] - precision.drift(_ROUNDED_TERMS):
            raise InputError(f"time_cdf falls at time {time}; it must give the chance of having bought by then")
        times.append(mpq(time))
        chances.append(max(chance, chances[-1]))
        if chance == 1 and mpq(time) >= B * _SHORTEST:
            break
    return CostRule(setting, (times, chances), 0, partial(_measure, setting, times, chances[1:]))
