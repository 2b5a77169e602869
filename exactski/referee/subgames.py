"""Subgames under three readings: where each one starts, and its value with both optimal strategies."""

from collections.abc import Iterator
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
    past, today = history[:-1], history[-1]
    played = past if reading == "committed" else "0" * history.count("0") + "1" * past.count("1")
    return Position(left + 1, past.count("1"), *play(policy, played), today)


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
            more: weight * hindsight(game, self.position.goods + more) / self.total
            for more, weight in weights.items()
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
    value: Num
    achieved: Num
    witness: str
    reached: Num


def standings(policy: Policy, reading: str) -> Iterator[Standing]:
    """Every subgame with a decision left in it, in one pass over the tree, children first."""
    game = policy.game
    one_of(reading, READINGS, "reading")
    within(game.T, MAX_SWEPT_DAYS, "T, for all subgames at once,", "`subgame` takes one history of any length")
    found: list[Standing] = []

    def record(history: str, position: Position, after: Position, dearest: Extremes, reached: Num) -> None:
        achieved, rest = worst_of(game, after, dearest)
        found.append(Standing(history, Hedge(game, position).value, achieved, history + rest, reached))

    def visit(history: str, state: object, own: Position) -> Extremes:
        if not own.left:
            return [(ZERO, "")]
        branches = []
        for today in progress("10", "subgames", 2) if not history else "10":
            chance, later = policy.step(state, today == "1")
            seen = own._replace(today=today)
            dearest = visit(history + today, later, answered(game, seen, chance))
            if reading != "conditional" and (own.left > 1 or "1" in history + today):
                seen = seen if reading == "committed" else position_after(policy, history + today, reading)
                record(history + today, seen, answered(game, seen, chance), dearest, own.alive)
            renting, cost = advance(game.B, ONE, ZERO, chance, int(today))
            branches.append([(cost + renting * more, today + rest) for more, rest in dearest])
        good, bad = branches
        dearest = [bad[0], *map(max, good, bad[1:]), good[-1]]
        if reading == "conditional" or not history:
            position = position_after(policy, history, reading)
            record(history, position, position, dearest, own.alive)
        return dearest

    visit("", policy.start, Position(game.T))
    return iter(found)
