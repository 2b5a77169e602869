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
    allows. It does so for `hedging_days` good days: while buying can still pay, and the hindsight cost still rises.
    `value` is the least target that it also keeps when every day left is good, or the ratio of the shortest season
    if that is larger. The adversary forces the same ratio: with that season, or with a mix of runs of good days
    against which the algorithm is indifferent among those buy days.
    """

    def __init__(self, game: Game, position: Position) -> None:
        self.game, self.position = game, position
        self.hedging_days = max(0, forms.subgame_hedging_days(game, position))
        self.value = forms.subgame_value(game, position)

    def chances(self) -> Iterator[mpq]:
        """The chance of buying on each further good day. Where buying only ties with renting, it rents."""
        game, days = self.game, self.position.most_to_come
        _, goods, alive, spent, _ = self.position
        for more in range(1, days + 1):
            if more <= self.hedging_days and alive:
                # The chance at which the ratio is exactly `value` if the season ends today.
                allowed = (self.value * (goods + more) - spent - alive) / (alive * (game.B - 1))
                chance = allowed if allowed <= 1 else ONE
                alive, spent = advance(game.B, alive, spent, chance, 1)
                yield chance
            else:
                # Buy only if renting today and on every day left would cost more than B, or if B ≤ 1.
                yield ONE if days - more >= game.floor or game.B <= 1 else ZERO

    def adversary(self) -> dict[int, mpq]:
        """The chance of each number of further good days, which come first and in a row."""
        game, position, m = self.game, self.position, self.hedging_days
        if self.value != forms.subgame_long_ratio(game, position):
            # The shortest season is the worst, whatever the algorithm does.
            return {position.fewest_to_come: ONE}
        if not m:
            return {position.most_to_come: ONE}
        all_good, total = forms.subgame_weights(game, position, m)
        weights = {more: 1 / game.B / game.growth(more - 1) for more in range(1, m)}
        weights |= {m: 1 / game.growth(m - 1) - all_good, position.most_to_come: all_good}
        return {more: weight * hindsight(game, position.goods + more) / total for more, weight in weights.items()}

    def completions(self) -> dict[str, mpq]:
        """The adversary's mix, as ways to fill the days left."""
        days = self.position.most_to_come
        bad_today = "0" * (self.position.left - days)
        return {bad_today + contiguous(more, days): chance for more, chance in self.adversary().items()}
