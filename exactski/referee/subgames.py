"""Subgames under three readings: where each one starts, and its value with both optimal strategies."""

from collections.abc import Generator, Hashable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from exactski.exact.errors import InputError, one_of, within
from exactski.exact.progress import progress
from exactski.exact.read import Num
from exactski.model.game import Game, advance, hindsight
from exactski.model.policy import ONE, ZERO, Policy, costs_in_a_row, play
from exactski.model.weather import contiguous
from exactski.referee.listing import Extremes
from exactski.referee.response import best_response
from exactski.referee.worst import Position, answered, worst_of

READINGS = ("conditional", "reordered", "committed")
MAX_SWEPT_DAYS = 16


def position_after(policy: Policy, history: str, reading: str) -> Position:
    """The conditional subgame starts after the history's last day; the other two, before answering it."""
    one_of(reading, READINGS, "reading")
    left, goods = policy.game.T - len(history), history.count("1")
    if not left and not goods:
        raise InputError("a season with no good day has no ratio; give a shorter history or a good day")
    if reading == "conditional" or not history:
        return Position(left, goods, ONE, ONE * goods)
    return Position(left + 1, history[:-1].count("1"), *play(policy, played_before(history, reading)), history[-1])


def played_before(history: str, reading: str) -> str:
    """The days whose purchases count as already made. Reordering moves every bad day seen to the front."""
    past = history[:-1]
    return past if reading == "committed" else "0" * history.count("0") + "1" * past.count("1")


class Hedge:
    """Optimal play from a position, for an algorithm that is free from there on.

    For a target ratio, buy on each good day as much as the target allows, while buying still pays and the
    hindsight cost still rises. The target is least when the all-good completion is tight too; the same
    number is forced by the mix of contiguous completions that leaves the algorithm indifferent.
    """

    def __init__(self, game: Game, position: Position) -> None:
        self.game, self.position = game, position
        left, goods, alive, spent, today = position
        B, self.days = game.B, left - (today == "0")
        self.hedged = m = max(0, min(self.days - game.floor, game.ceil - 1 - goods))
        self.last_cost = game.least(self.days - m, B)
        if m:
            self.last_weight = (B - 1) / self.last_cost / game.growth(m - 1)
            beyond = hindsight(game, goods + self.days) - goods - m
            self.total = goods + B - B / game.growth(m) + self.last_weight * beyond
            self.longest = (spent + alive * B) / self.total
        else:
            self.longest = position.ratio(game, self.last_cost, self.days)
        self.fewest = int(today == "1" or not goods)
        self.shortest = position.ratio(game, hindsight(game, self.fewest), self.fewest)
        self.value = self.longest if self.shortest <= self.longest else self.shortest

    def chances(self) -> Iterator[Num]:
        """The chance of buying on each further good day. Where buying only ties with renting, it rents."""
        _, goods, alive, spent, _ = self.position
        for more in range(1, self.days + 1):
            if more <= self.hedged and alive:
                allowed = (self.value * (goods + more) - spent - alive) / (alive * (self.game.B - 1))
                chance = allowed if allowed <= 1 else ONE
                alive, spent = advance(self.game.B, alive, spent, chance, 1)
                yield chance
            else:
                yield ONE if self.days - more >= self.game.floor or self.game.B <= 1 else ZERO

    def adversary(self) -> dict[int, Num]:
        """The chance of each number of further good days, which come first and in a row."""
        if not self.shortest <= self.longest:
            return {self.fewest: ONE}
        if not self.hedged:
            return {self.days: ONE}
        game, m = self.game, self.hedged
        weights = {more: 1 / game.B / game.growth(more - 1) for more in range(1, m)}
        weights |= {m: 1 / game.growth(m - 1) - self.last_weight, self.days: self.last_weight}
        return {
            more: weight * hindsight(game, self.position.goods + more) / self.total for more, weight in weights.items()
        }

    def completions(self) -> dict[str, Num]:
        lead = "0" * (self.position.left - self.days)
        return {lead + contiguous(more, self.days): chance for more, chance in self.adversary().items()}

    def lower(self) -> Num:
        """What the adversary's mix forces on every algorithm."""
        return best_response(self.game, self.completions(), self.position)[0]

    def upper(self) -> Num:
        """The worst ratio of the algorithm's chances. They ignore bad days, so only the count matters."""
        costs = costs_in_a_row(self.game, self.chances())
        return max(self.position.ratio(self.game, costs[more], more) for more in range(self.fewest, len(costs)))


class Standing(NamedTuple):
    """How a policy stands in one subgame. `reached` is the chance that it is still renting there."""

    history: str
    position: Position
    value: Num
    achieved: Num
    witness: str
    reached: Num


def standings(policy: Policy, reading: str) -> Iterable[Standing]:
    """Every subgame, in one pass over the tree, children first."""
    game = policy.game
    one_of(reading, READINGS, "reading")
    within(game.T, MAX_SWEPT_DAYS, "T, for all subgames at once,", "`subgame` takes one history of a longer game")
    hedged_value = cache(lambda position: Hedge(game, position).value)

    def standing(history: str, root: Position, after: Position, dearest: Extremes, reached: Num) -> Standing:
        achieved, rest = worst_of(game, after, dearest)
        return Standing(history, root, hedged_value(root), achieved, history + rest, reached)

    def visit(history: str, state: Hashable, own: Position) -> Generator[Standing, None, Extremes]:
        """Returns the policy's dearest way on from here for each number of good days to come."""
        branches = []
        for today in "10" if own.left else "":
            chance, later = policy.step(state, today == "1")
            root = own._replace(today=today)
            dearest = yield from visit(history + today, later, answered(game, root, chance))
            if reading != "conditional" and (own.left > 1 or "1" in history + today):
                root = root if reading == "committed" else position_after(policy, history + today, reading)
                yield standing(history + today, root, answered(game, root, chance), dearest, own.alive)
            renting, cost = advance(game.B, ONE, ZERO, chance, int(today))
            branches.append([(cost + renting * more, today + rest) for more, rest in dearest])
        dearest = [(ZERO, "")]
        if branches:
            good, bad = branches
            dearest = [bad[0], *map(max, good, bad[1:]), good[-1]]
        if not history or (reading == "conditional" and (own.left or own.goods)):
            root = position_after(policy, history, reading)
            yield standing(history, root, root, dearest, own.alive)
        return dearest

    return progress(visit("", policy.start, Position(game.T)), "subgames", 2 ** (game.T + 1) - 2)
