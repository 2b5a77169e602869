"""RatiosByPrediction that are known by what seasons cost, and not by their decisions.

Here is the exact case, `total_cost`. The others are `sampled_costs`, `sampled_waits` and `time_cdf`, which bound the
costs with `cost_bounds`.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from gmpy2 import mpq

from exactski.exact.write import decimal, round_down
from exactski.model.game import Game
from exactski.model.mix import NEVER, Length, mix_of
from exactski.model.policy import ONE, ZERO
from exactski.oracle.clocks import DAYS, best_cost, game_value
from exactski.oracle.limits import RatioBounds
from exactski.oracle.measurement import AuditedRule, Measurement, Mistake, RatioCurve
from exactski.oracle.precision import exact, precision_of, precision_of_all, scalar
from exactski.oracle.setting import Setting
from exactski.oracle.waiting_rules import first_mistake, scope_in_days
from exactski.support.errors import FaultyCode
from exactski.support.progress import progress

_SHORT_HORIZON = 200_000  # Up to here, every season of the horizon is asked about.
_FAR_SEASON = 10**6  # No further, since the code may simulate each day.


@dataclass(frozen=True, eq=False)
class CostRule(AuditedRule):
    """`measure` bounds the rule's costs, and from them its ratio."""

    measure: Callable[[], Iterator[Measurement]]

    def measurements(self) -> Iterator[Measurement]:
        return self.measure()


def sampled_rule(setting: Setting, measure: Callable[[], Iterator[Measurement]]) -> CostRule:
    """Random code has no fixed answers, so it is never asked again, nor taken to be the same as another rule."""
    return CostRule(setting, object(), 0, measure)


@dataclass
class CostCurve(RatioCurve):
    """The ratios at rising lengths. Any other season is given that of the next length, or of the last.

    Each cost may be off by the share `slack`.
    """

    game: Game
    lengths: Sequence[int]
    ratios: Sequence[mpq]
    longest: Length
    listed: range
    slack: mpq = ZERO

    def at(self, length: Length) -> mpq:
        return self.ratios[min(bisect_left(self.lengths, length), len(self.ratios) - 1)]

    def first_mistake(self, allowed: mpq) -> Mistake | None:
        """Recovers the mix that has these costs, for as long as there is one: buying adds B - 1 to a day's cost."""
        game, slack = self.game, self.slack
        if game.B <= 1:
            return None
        weights: dict[int, mpq] = {}
        alive, spent = ONE, ZERO
        for wait in range(min(self.ratios.index(max(self.ratios)) + 1, 2 * game.ceil)):
            cost = self.ratios[wait] * best_cost(game, wait + 1)
            buying = (cost - spent - alive) / (game.B - 1)
            if not -slack <= buying <= alive + slack:
                break
            weights[wait] = min(max(round_down(buying, 30) if slack else buying, ZERO), alive)
            alive, spent = alive - weights[wait], cost
        mix = mix_of(weights | {NEVER: alive})
        return first_mistake(game, mix, game.B, len(weights), allowed)


def _measure_costs(setting: Setting, values: Sequence[Any], level_until: int | None) -> Iterator[Measurement]:
    """From the costs of seasons of 1, 2, ... days. With `level_until`, some seasons up to that long cost no more."""
    game = setting.game
    setting.numbers.notice(precision_of_all(values))
    costs = [exact(value, "a season's cost") / setting.rent for value in values]
    ratios = [cost / best_cost(game, k) for k, cost in enumerate(costs, 1)]
    ratio, rounding = max(ratios), setting.numbers.coarsest.tolerance
    slack = rounding + (setting.numbers.chosen or ZERO)
    require_online(game, ((k, cost * (1 - slack), cost * (1 + slack)) for k, cost in enumerate(costs, 1)))
    if ratio < game_value(game).low * (1 - rounding):
        raise too_low(game, min(ratios), ratio)
    witness, complete = ratios.index(ratio) + 1, len(costs) == setting.last
    known_days = None if complete or level_until else len(costs)
    examined = scope_in_days(setting, known_days)
    if level_until:
        examined = f"seasons of 1 to {len(costs):,} good days, and some of up to {level_until:,}"
    doubt, lengths = None, range(1, len(costs) + 1)
    if known_days and not setting.days:
        doubt = (
            f"its cost still changes after {known_days:,} days, so a longer season may be worse; "
            "make it buy for sure and only once, or pass days= to judge only the seasons up to that length"
        )
    yield Measurement(
        ratio=ratio,
        bounds=RatioBounds(ratio, math.inf if doubt else ratio),
        witness=witness,
        worst_input=DAYS.season(witness),
        scope=examined,
        curve=CostCurve(game, lengths, ratios, known_days or setting.last, lengths, slack),
        complete=complete,
        doubt=doubt,
    )


def _known_costs(setting: Setting, values: Sequence[Any], level_until: int | None = None) -> CostRule:
    return CostRule(setting, (values, level_until), 1, partial(_measure_costs, setting, values, level_until))


def require_online(game: Game, costs: Iterable[tuple[int, mpq, mpq]]) -> None:
    """Refuses costs that no online rule has. Each is (length, at least, at most), by rising length.

    A rule cannot tell a season from the start of a longer one. So one more day adds at least the chance that it is
    still renting. That chance follows from the costs so far: the sum `cost + (B - 1)·renting` grows by exactly
    `renting` each day, whether the rule buys or not. All three are kept as lower bounds, so that costs may be
    known only roughly, and a rule may pay more than it has to.
    """
    cost, renting, total = ZERO, ONE, game.B - 1
    for length, least, most in costs:
        needed = cost + renting * min(ONE, game.B)
        if most < needed:
            raise FaultyCode(
                f"no online rule has these costs: {DAYS.season(length)} costs {decimal((least + most) / 2)} rents, "
                f"but after the shorter ones it must cost at least {decimal(needed)}; "
                "total_cost looks ahead, or leaves out part of the cost, such as the rent already paid"
            )
        cost, total = max(least, needed), max(least, total + renting)
        # Rounding down keeps the numbers short.
        renting = round_down((total - most) / (game.B - 1), 60) if game.B > 1 and total > most else ZERO


def too_low(game: Game, least: mpq, most: mpq) -> FaultyCode:
    return FaultyCode(
        f"total_cost has ratios from {decimal(least)} to {decimal(most)}, too low for an online rule "
        f"(the optimum is {decimal(game_value(game).low)}); it looks ahead, or leaves out part of the cost"
    )


def ask_costs(setting: Setting, cost_of: Callable[[int], Any]) -> CostRule:
    """Asks for longer and longer seasons. Whoever still rents pays more each day, so a level cost is final."""

    def ask(length: int) -> Any:
        return scalar(cost_of(length))

    days = setting.followed_days()
    in_full = setting.days or setting.last <= _SHORT_HORIZON
    enough = days if in_full else min(days, max(1000, 2 * setting.game.ceil + 1))
    values = [ask(k) for k in progress(range(1, enough + 1), "seasons", enough)]
    while not in_full and len(values) < setting.last:
        farthest = min(max(_FAR_SEASON, days, 2 * len(values)), setting.last)
        if _stays_level(setting, ask, values, farthest):
            setting.assume("a cost that has stopped rising, and is the same on some far longer seasons, stays there")
            return _known_costs(setting, values, farthest)
        if len(values) == days:
            break
        more = range(len(values) + 1, min(days, 2 * len(values)) + 1)
        values += map(ask, progress(more, "seasons", len(more)))
    return _known_costs(setting, values)


def _stays_level(setting: Setting, cost_of: Callable[[int], Any], values: Sequence[Any], farthest: int) -> bool:
    known, level = len(values), exact(values[-1], "a season's cost")
    # In floats, the chance of still renting may come out as a few units of rounding, not 0.
    noise = precision_of(values[-1]).drift(min(setting.game.ceil + 1, 1000)) * setting.rent
    further = [known - 1, *(known << doublings for doublings in range(1, (farthest // known).bit_length())), farthest]
    return all(abs(exact(cost_of(k), "a season's cost") - level) <= noise * k for k in further)
