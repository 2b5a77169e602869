"""Both players' optimal strategies in a subgame."""

from collections.abc import Iterator

from gmpy2 import mpq

from exactski.model.game import Game, advance, hindsight
from exactski.model.policy import ONE, ZERO
from exactski.model.weather import contiguous
from exactski.referee.worst import Position
from exactski.solutions import forms


class Hedge:
    """Optimal play from a position, for an algorithm that may choose freely from there on.

    To keep its ratio within a target, the algorithm buys on each good day with the largest chance that the target
    allows. It does so for `hedged` days: while buying can still pay, and the hindsight cost still rises. `value` is
    the least target that it also keeps when every day left is good. The adversary forces the same ratio, with a mix of
    runs of good days against which the algorithm is indifferent among those buy days.
    """

    def __init__(self, game: Game, position: Position) -> None:
        self.game, self.position = game, position
        self.hedged = max(0, forms.subgame_hedging_days(game, position))
        self.value = forms.subgame_value(game, position)

    def chances(self) -> Iterator[mpq]:
        """The chance of buying on each further good day. Where buying only ties with renting, it rents."""
        game, days = self.game, self.position.most_to_come
        _, goods, alive, spent, _ = self.position
        for more in range(1, days + 1):
            if more <= self.hedged and alive:
                allowed = (self.value * (goods + more) - spent - alive) / (alive * (game.B - 1))
                chance = allowed if allowed <= 1 else ONE
                alive, spent = advance(game.B, alive, spent, chance, 1)
                yield chance
            else:
                yield ONE if days - more >= game.floor or game.B <= 1 else ZERO

    def adversary(self) -> dict[int, mpq]:
        """The chance of each number of further good days, which come first and in a row."""
        game, position, m = self.game, self.position, self.hedged
        if self.value != forms.subgame_long_ratio(game, position):
            return {position.fewest_to_come: ONE}
        if not m:
            return {position.most_to_come: ONE}
        last, total = forms.subgame_weights(game, position, m)
        weights = {more: 1 / game.B / game.growth(more - 1) for more in range(1, m)}
        weights |= {m: 1 / game.growth(m - 1) - last, position.most_to_come: last}
        return {more: weight * hindsight(game, position.goods + more) / total for more, weight in weights.items()}

    def completions(self) -> dict[str, mpq]:
        """The adversary's mix, as ways to fill the days left."""
        days = self.position.most_to_come
        lead = "0" * (self.position.left - days)
        return {lead + contiguous(more, days): chance for more, chance in self.adversary().items()}
