"""A policy's worst sequence, against hindsight or against another policy (Definition 20)."""

from typing import Literal, NamedTuple, get_args

from gmpy2 import mpq

from exactski.exact.read import Exact
from exactski.model.all_sequences import paths
from exactski.model.game import Game, advance, hindsight
from exactski.model.policy import ONE, ZERO, CountPolicy, Policy, Schedule
from exactski.model.weather import MAX_WEATHER_DAYS, contiguous
from exactski.referee import dynamic_programme, enumeration
from exactski.referee.reduced_game import worst_season
from exactski.support.errors import InputError, one_of, within

Method = Literal["auto", "listing", "programme"]
METHODS = get_args(Method)


class Position(NamedTuple):
    """The state of play: the days `left`, the good days so far, the chance of still renting, and the expected cost.

    `today` is the weather of a day that the algorithm has seen but not yet acted on, or "". That day counts in `left`,
    and not yet in `goods`.
    """

    left: int
    goods: int = 0
    alive: mpq = ONE
    spent: mpq = ZERO
    today: str = ""

    @property
    def most_to_come(self) -> int:
        """The most good days that may still come, today included."""
        return self.left - 1 if self.today == "0" else self.left

    @property
    def fewest_to_come(self) -> int:
        """A season with no good day at all has no ratio."""
        return 1 if self.today == "1" or not self.goods else 0

    def ratio(self, game: Game, cost_to_go: Exact, more_goods: int) -> mpq:
        return (self.spent + self.alive * cost_to_go) / hindsight(game, self.goods + more_goods)


def worst_sequence(policy: Policy, method: Method = "auto") -> tuple[mpq, str]:
    """The competitive ratio, and a sequence that attains it."""
    game = policy.game
    if method == "auto" and isinstance(policy, Schedule):
        within(game.T, MAX_WEATHER_DAYS, "T", "`solve` and `audit` need no weather string and take any T")
        ratio, k = worst_season(game, policy.mix())
        return ratio, contiguous(k, game.T)
    return worst_completion(policy, "", Position(game.T), method)


def worst_completion(policy: Policy, past: str, position: Position, method: Method = "auto") -> tuple[mpq, str]:
    """The largest ratio from a position where the policy has answered `past`, and the whole sequence."""
    game, state = policy.game, policy.state_after(past)
    if position.today:
        chance, state = policy.step(state, position.today == "1")
        past, position = past + position.today, answered(game, position, chance)
    # From ⌈B⌉ good days on, hindsight pays B, so the dearest of all those sequences is the only one that matters.
    days, cap = position.left, game.ceil - position.goods
    if _uses_programme(policy, method):
        assert isinstance(policy, CountPolicy)
        dearest = dynamic_programme.extremes(policy, (len(past), position.goods), days, cap)
    else:
        dearest = enumeration.extremes(policy, state, days)
    ratio, rest = worst_of(game, position, dearest)
    return ratio, past + rest


def answered(game: Game, position: Position, chance: mpq) -> Position:
    """The position after the algorithm buys today with this chance."""
    left, goods, alive, spent, today = position
    return Position(left - 1, goods + int(today), *advance(game.B, alive, spent, chance, int(today)))


def worst_of(game: Game, position: Position, dearest: enumeration.Extremes) -> tuple[mpq, str]:
    """The largest ratio, given the dearest sequence for each number of good days, which fixes the hindsight cost.

    The sequence with no good day has ratio 0/0 and is left out.
    """
    ratios = [
        (position.ratio(game, cost, rest.count("1")), rest) for cost, rest in dearest if position.goods or "1" in rest
    ]
    return max(ratios, key=lambda pair: pair[0])


def worst_against(policy: Policy, benchmark: Policy, method: Method = "auto") -> tuple[mpq, str]:
    """The largest policy(X) / benchmark(X), and a sequence that attains it."""
    T = policy.game.T
    if method != "listing" and isinstance(policy, Schedule) and _uses_programme(benchmark, method):
        assert isinstance(benchmark, CountPolicy)
        dynamic_programme.require_programmable(T)
        costs = policy.costs()
        # Once the policy's cost has stopped rising, more good days only raise the benchmark's.
        cheapest = dynamic_programme.extremes(benchmark, (0, 0), T, costs.index(costs[-1]), largest=False)
        ratios = ((costs[weather.count("1")] / cost, weather) for cost, weather in cheapest[1:])
    elif method == "programme":
        raise InputError("the programme compares a policy that ignores bad days with `subgame`; use listing")
    else:
        both = zip(paths(policy, policy.start, T), paths(benchmark, benchmark.start, T), strict=True)
        ratios = ((ours.spent / theirs.spent, ours.weather) for ours, theirs in both if "1" in ours.weather)
    return max(ratios, key=lambda pair: pair[0])


def _uses_programme(policy: Policy, method: Method) -> bool:
    one_of(method, METHODS, "method")
    if method == "programme" and not isinstance(policy, CountPolicy):
        raise InputError(f"policy {policy.name} depends on the whole history; use listing")
    return method != "listing" and isinstance(policy, CountPolicy)
