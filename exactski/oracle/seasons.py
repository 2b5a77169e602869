"""Judges a rule that ignores bad days, by its cost on each season length."""

import math
from bisect import bisect_left
from dataclasses import replace
from functools import cache

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.errors import InputError
from exactski.exact.result import Entries
from exactski.exact.write import decimal, fraction, round_down
from exactski.model.game import Game, hindsight
from exactski.model.mix import Mix, mix_of
from exactski.model.policy import ONE, ZERO
from exactski.oracle.conventions import MAX_DAYS, NEVER
from exactski.oracle.report import Mistake, Report
from exactski.oracle.shapes import Costs, Purchases
from exactski.referee.seasons import season_costs, worst_season
from exactski.referee.worst import Position
from exactski.solutions import forms
from exactski.solutions.hedge import Hedge


def _until(game: Game, days: int) -> Game:
    return Game(days, game.B, game.floor, game.ceil)


def judge_purchases(game: Game, rule: Purchases, tolerance: mpq) -> Report:
    optimum = forms.value(game)
    allowed = optimum * (1 + tolerance)
    ratio, witness, last = _worst(game, rule)
    optimal = ratio is not None and ratio <= allowed
    ends = min(last, MAX_DAYS)
    return Report(
        optimal=optimal,
        ratio=math.inf if ratio is None else fraction(ratio),
        optimum=fraction(optimum),
        gap=math.inf if ratio is None else fraction(ratio - optimum),
        witness=math.inf if ratio is None else witness,
        first_mistake=None if optimal else _first_mistake(game, rule, allowed, witness),
        ratios=Entries(_SeasonRatios(game, rule), range(1, ends + 1)),
        scope=_scope(game, rule.known_days),
        complete=rule.known_days is None,
        hint=None if optimal else _shift_hint(game, rule, allowed),
    )


def _worst(game: Game, rule: Purchases) -> tuple[mpq | None, int, int]:
    """The ratio, or None if it has no bound; the worst length; and the last length that tells anything new."""
    bought_by, never = 0, False
    for l, _ in rule.mix.atoms():
        bought_by, never = (bought_by, True) if l == NEVER else (l + 1, never)
    settled = max(bought_by, game.ceil)
    if never and game.endless and rule.known_days is None:
        return None, settled + 1, settled + game.ceil
    last = rule.known_days or int(game.T if never else min(settled, game.horizon))
    return *worst_season(_until(game, last), rule.mix, rule.price), last


def _scope(game: Game, known_days: int | None) -> str:
    if known_days:
        return f"seasons of 1 to {known_days:,} good days, and no longer ones"
    return "every season length" if game.endless else f"all sequences of {game.T} days, as it ignores bad days"


class _SeasonRatios:
    """Reading the lengths in order takes one pass over the mix."""

    def __init__(self, game: Game, rule: Purchases) -> None:
        self.game, self.rule, self.k = game, rule, NEVER

    def __call__(self, length: int) -> mpq:
        mix, price, known_days = self.rule
        k = read.integer(length, "the season length", 1, int(min(known_days or read.MAX_COUNT, self.game.horizon)))
        if k <= self.k:
            self.costs = season_costs(mix, price, iter(lambda: self.k, None))
        self.k = k
        _, _, cost = next(self.costs)
        return mpq(cost, mix.total * price.denominator) / hindsight(self.game, k)


def _first_mistake(game: Game, rule: Purchases, allowed: mpq, last: int) -> Mistake | None:
    @cache
    def after(k: int) -> Position:
        _, alive, cost = next(season_costs(rule.mix, rule.price, [k]))
        left = game.T if game.endless else game.T - k
        return Position(left, k, mpq(alive, rule.mix.total), mpq(cost, rule.mix.total * rule.price.denominator))

    def lost(k: int) -> bool:
        so_far, _ = worst_season(_until(game, k), rule.mix, rule.price)
        return bool(so_far > allowed or Hedge(game, after(k)).value > allowed)

    # A rule that is lost at all is nearly always lost early, so the search doubles before it bisects.
    reach = 1
    while reach < last and not lost(reach):
        reach *= 2
    day = bisect_left(range(min(reach, last) + 1), True, lo=reach // 2 + 1, key=lost)
    if day > last or not (before := after(day - 1)).alive:
        return None
    better = next(Hedge(game, before._replace(left=before.left + game.endless, today="1")).chances())
    return Mistake(day, None, fraction(1 - after(day).alive / before.alive), fraction(better))


def _shift_hint(game: Game, rule: Purchases, allowed: mpq) -> str | None:
    def shifted(days: int) -> Mix:
        return Mix(rule.mix.total, lambda: ((l if l == NEVER else l + days, weight) for l, weight in rule.mix.atoms()))

    first, _ = next(rule.mix.atoms())
    for days, word in ((-1, "earlier"), (1, "later")):
        if first + days >= 0 and rule.known_days is None:
            ratio, _, _ = _worst(game, rule._replace(mix=shifted(days)))
            if ratio is not None and ratio <= allowed:
                return f"it would be optimal if it bought one day {word}; check how days are counted"
    return None


def judge_costs(game: Game, rule: Costs, tolerance: mpq) -> Report:
    optimum, days = forms.value(game), len(rule.costs)
    ratios = [cost / hindsight(game, k) for k, cost in enumerate(rule.costs, 1)]
    ratio, allowed = max(ratios), optimum * (1 + tolerance)
    if min(ratios) < 1 - tolerance or ratio < optimum * (1 - tolerance):
        raise InputError(
            f"total_cost has ratios from {decimal(min(ratios))} to {decimal(ratio)}, too low for an online rule "
            f"(the optimum is {decimal(optimum)}); it looks ahead, or leaves out part of the cost"
        )
    witness, complete = ratios.index(ratio) + 1, days == game.horizon
    report = Report(
        optimal=ratio <= allowed,
        ratio=fraction(ratio),
        optimum=fraction(optimum),
        gap=fraction(ratio - optimum),
        witness=witness,
        first_mistake=None,
        ratios=Entries(lambda k: ratios[read.integer(k, "the season length", 1, days) - 1], range(1, days + 1)),
        scope=_scope(game, None if complete else days),
        complete=complete,
    )
    if report.optimal or game.B <= 1:
        return report
    implied, known = _implied_purchases(game, rule.costs[: min(witness, 2 * game.ceil)], tolerance)
    return replace(report, first_mistake=_first_mistake(game, implied, allowed, known))


def _implied_purchases(game: Game, costs: list[mpq], tolerance: mpq) -> tuple[Purchases, int]:
    """The mix with these costs, for as many days as there is one. Buying adds B - 1 to a day's cost."""
    weights: dict[int, mpq] = {}
    alive, spent = ONE, ZERO
    for l, cost in enumerate(costs):
        buying = (cost - spent - alive) / (game.B - 1)
        if not -tolerance <= buying <= alive + tolerance:
            break
        weights[l] = min(max(round_down(buying, 30) if tolerance else buying, ZERO), alive)
        alive, spent = alive - weights[l], cost
    return Purchases(mix_of(weights | {NEVER: alive}), game.B), len(weights)
