"""Bounds the ratio of random code that gives only a season's cost.

One season's cost says nothing of another's, so each length is sampled for itself.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any

from gmpy2 import mpq

from exactski.exact.write import decimal
from exactski.model.policy import ZERO
from exactski.oracle import statistics
from exactski.oracle.clocks import DAYS, best_cost, game_value
from exactski.oracle.cost_bounds import CostBounds
from exactski.oracle.cost_rules import CostCurve, CostRule, require_online, sampled_rule, too_low
from exactski.oracle.measurement import Measurement
from exactski.oracle.precision import SINGLE, exact, scalar
from exactski.oracle.random_generators import seeded
from exactski.oracle.setting import Setting
from exactski.oracle.statistics import PASSING_EXPONENT, Moments, unsettled
from exactski.support.errors import FaultyCode, InputError, quoted, within
from exactski.support.progress import Pace, progress

MAX_SAMPLED_PRICE = 5000
_FIRST_RUNS = 100


def random_costs(setting: Setting, cost_of: Callable[[int], Any]) -> CostRule:
    return sampled_rule(setting, partial(_measurements, setting, cost_of))


def _measurements(setting: Setting, cost_of: Callable[[int], Any]) -> Iterator[Measurement]:
    game = setting.game
    within(min(game.ceil, game.T), MAX_SAMPLED_PRICE, "B, for a random total_cost,", "pass a sampler of buy days")
    setting.assume_sampled()
    setting.assume("no run costs more than renting throughout and buying too")
    reach = setting.sampled_days()
    every = range(1, min(reach, 2 * game.ceil + 1) + 1)
    seasons = [
        _SampledLength(setting, cost_of, length) for length in sorted({*every, min(reach, 10 * game.ceil), reach})
    ]
    width, pace = mpq(1), Pace()
    for look in count(1):
        # Narrowing all lengths together spends the runs where the ratio is least known.
        width, ratio = width * mpq(4, 5), max(season.ratio for season in seasons)
        with seeded(setting.sampling.seed, look):
            spare = setting.sampling.most - sum(season.moments.runs for season in seasons)
            for season in progress(seasons, "seasons", len(seasons)):
                spare = season.narrow(width * ratio, spare)
        yield _measure(setting, seasons, every)
        if spare < 0:
            return
        pace.forewarn()


def _measure(setting: Setting, seasons: Sequence[_SampledLength], every: range) -> Measurement:
    game = setting.game
    exponent, lengths = statistics.failing_exponent(len(seasons)), [season.length for season in seasons]
    least = [max(ZERO, season.moments.mean - season.moments.radius(exponent)) for season in seasons]
    most = [season.moments.mean + season.moments.radius(PASSING_EXPONENT) for season in seasons]
    surely_most = [season.moments.mean + season.moments.radius(exponent) for season in seasons]
    cost_bounds, ratios = CostBounds(game, 1, lengths, least, most, surely_most), [season.ratio for season in seasons]
    if not any(season.overcharged for season in seasons):
        require_online(game, zip(lengths, least, surely_most, strict=True))
    ceiling = max(cost / season.best for cost, season in zip(surely_most, seasons, strict=True))
    optimum, margin = game_value(game).low, setting.margin or statistics.MARGIN
    if ceiling < optimum:
        raise too_low(game, min(ratios), max(ratios))
    bounds, runs = cost_bounds.worst(), sum(season.moments.runs for season in seasons)
    doubt = unsettled(runs)
    if max(ratios) < optimum * (1 - margin):
        # It seems to look ahead. More runs will show whether it does.
        bounds = bounds._replace(high=math.inf)
    if overcharged := next((season for season in seasons if season.overcharged), None):
        bounds = bounds._replace(high=math.inf)
        doubt = f"{DAYS.season(overcharged.length)} once cost more than all its rents and the price; check B"
    longer = "".join(f", {length:,}" for length in lengths[len(every) :])
    witness = lengths[ratios.index(max(ratios))]
    return Measurement(
        ratio=max(ratios),
        bounds=bounds,
        witness=witness,
        worst_input=DAYS.season(witness),
        scope=f"{runs:,} runs, on seasons of 1 to {len(every):,}{longer} good days",
        curve=CostCurve(game, lengths, ratios, lengths[-1], every),
        complete=len(every) == setting.last,
        doubt=doubt,
        margin=margin,
        confidence=statistics.CONFIDENCE,
        cost_bounds=cost_bounds,
    )


class _SampledLength:
    """The costs drawn for one length."""

    def __init__(self, setting: Setting, cost_of: Callable[[int], Any], length: int) -> None:
        game = setting.game
        self.cost_of, self.rent, self.length = cost_of, setting.rent, length
        self.best = best_cost(game, length)
        self.moments = Moments((game.B + length) * (1 + SINGLE.tolerance), 0, ZERO, ZERO)
        self.overcharged = False

    @property
    def ratio(self) -> mpq:
        return self.moments.mean / self.best if self.moments.runs else mpq(1)

    def narrow(self, width: mpq, spare: int) -> int:
        """Samples until the ratio is known within `width`. Returns the runs left, or -1 if they did not suffice."""
        if not self.moments.runs:
            self._add(_FIRST_RUNS)
            return spare - _FIRST_RUNS
        while self.moments.radius(PASSING_EXPONENT) > width * self.best:
            more = self.moments.runs // 2
            if more > spare:
                return -1
            self._add(more)
            spare -= more
        return spare

    def _add(self, more: int) -> None:
        cost_of, length = self.cost_of, self.length
        cap, runs, total, squares = self.moments
        for drawn, times in Counter(_one_number(scalar(cost_of(length))) for _ in range(more)).items():
            cost = exact(drawn, "a season's cost") / self.rent
            if cost < self.best * (1 - SINGLE.tolerance):
                raise FaultyCode(f"{DAYS.season(length)} cost {decimal(cost)} rents, less than in hindsight; check B")
            # A cost cut down to the cap still bounds the mean from below.
            self.overcharged |= cost > cap
            total, squares = total + min(cost, cap) * times, squares + min(cost, cap) ** 2 * times
        self.moments = Moments(cap, runs + more, total, squares)


def _one_number(cost: Any) -> Any:
    if cost.__hash__ is None:
        raise InputError(f"each run must return one number, not {quoted(cost)}")
    return cost
