"""A subgame's value in closed form, with both players' optimal strategies."""

from collections.abc import Iterator

from gmpy2 import mpq

from exactski.model.game import Game, advance, hindsight
from exactski.model.policy import ONE, ZERO, costs_in_a_row
from exactski.model.weather import contiguous
from exactski.referee.response import best_response
from exactski.referee.worst import Position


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

    def chances(self) -> Iterator[mpq]:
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

    def adversary(self) -> dict[int, mpq]:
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

    def completions(self) -> dict[str, mpq]:
        lead = "0" * (self.position.left - self.days)
        return {lead + contiguous(more, self.days): chance for more, chance in self.adversary().items()}

    def lower(self) -> mpq:
        """What the adversary's mix forces on every algorithm."""
        return best_response(self.game, self.completions(), self.position)[0]

    def upper(self) -> mpq:
        """The worst ratio of the algorithm's chances. They ignore bad days, so only the count matters."""
        costs = costs_in_a_row(self.game, self.chances())
        return max(self.position.ratio(self.game, costs[more], more) for more in range(self.fewest, len(costs)))
