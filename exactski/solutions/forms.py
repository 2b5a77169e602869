"""The closed forms of section 4, each written once, for rationals and symbols alike.

Theorem 22, its ratios and Corollary 23 are due to Hartline, Johnsen and Shah. The trivial prices, the
second case at a price that is not whole, and the adversary's mix complete what they print.
"""

from typing import cast

from gmpy2 import mpq

from exactski.exact.read import Exact
from exactski.model.game import Game, hindsight
from exactski.referee.worst import Position


def trivial(game: Game) -> bool:
    return (game.B <= 1) | (game.B >= game.T)


def short(game: Game) -> bool:
    """Theorem 22's first case: the horizon is near enough that never buying is worth some mass."""
    return game.ceil + game.floor >= game.T + 1


def short_ratio(game: Game) -> mpq:
    T, B = game.T, game.B
    return 1 / (1 - (T - B) * (B - 1) / (B * game.floor) / game.growth(T - game.floor - 1))


def long_ratio(game: Game) -> mpq:
    return 1 / (1 - (game.ceil - 1) / game.B / game.growth(game.ceil - 1))


def classical_ratio(game: Game) -> mpq:
    """For a whole price B > 1 and no horizon."""
    return 1 / (1 - 1 / game.growth(cast(int, game.B)))


def ratio(game: Game) -> mpq:
    return game.cases(
        (trivial(game), lambda: 1), (short(game), lambda: short_ratio(game)), (True, lambda: long_ratio(game))
    )


def value(game: Game) -> mpq:
    return game.named("v", lambda: ratio(game))


def hedging_days(game: Game) -> int:
    """The algorithm's mix rises geometrically on l < m, and the adversary's short seasons are k ≤ m."""
    return game.named("m", lambda: game.least(game.T - game.floor, game.ceil - 1))


def last_cost(game: Game) -> Exact:
    """What it costs to see out a season of T good days once the hedging days are over."""
    return game.named("D", lambda: game.least(game.T - hedging_days(game), game.B))


def algorithm(game: Game, l: int) -> mpq:
    """Pr[A^l]. In the first case the last mass equals the paper's Pr[A^T], as proofs/theorem_22.py shows."""
    T, B = game.T, game.B
    if_trivial = ((B <= 1) & game.equal(l, 0)) | ((B > 1) & (B >= T) & game.equal(l, T))
    return game.cases(
        (if_trivial, lambda: 1),
        (trivial(game), lambda: 0),
        (l < hedging_days(game), lambda: (value(game) - 1) / (B - 1) * game.growth(l)),
        (short(game) & game.equal(l, T), lambda: value(game) * (B + game.floor - T) / game.floor),
        (short(game), lambda: 0),
        (game.equal(l, game.ceil - 1), lambda: value(game) * (B + 1 - game.ceil) / B),
        (True, lambda: 0),
    )


def adversary(game: Game, k: int) -> mpq:
    """Pr[F^k]."""
    T, B, m, D = game.T, game.B, hedging_days(game), last_cost(game)
    return game.cases(
        (trivial(game) & game.equal(k, T), lambda: 1),
        (trivial(game), lambda: 0),
        (k < m, lambda: value(game) * k / B**2 / game.growth(k - 1)),
        (game.equal(k, m), lambda: value(game) * m * (D + 1 - B) / (B * D) / game.growth(m - 1)),
        (game.equal(k, T), lambda: value(game) * (B - 1) / D / game.growth(m - 1)),
        (True, lambda: 0),
    )


def eta(game: Game, k: int) -> mpq:
    """The chance of buying on the k-th good day, having rented on those before."""
    T, B, floor, ceil = game.T, game.B, game.floor, game.ceil
    return game.cases(
        (B <= 1, lambda: 1),
        ((B >= T) | (k > T - floor), lambda: 0),
        (k >= ceil, lambda: 1),
        (short(game), lambda: 1 / (B * floor / (T - B) * game.growth(T - floor - k) - (B - 1))),
        (True, lambda: 1 / (B * (B - 1) / (ceil - 1) * game.growth(ceil - k) - (B - 1))),
    )


def deterministic_ratio(game: Game) -> mpq:
    """The best ratio of a deterministic algorithm: never buy, or buy on good day ⌈B⌉ or ⌊B⌋."""
    T, B = game.T, game.B

    def best() -> mpq:
        buying = game.least((game.ceil - 1 + B) / B, (game.floor - 1 + B) / game.floor)
        return game.least(T / B, buying)

    return game.cases((trivial(game), lambda: 1), (True, best))


def subgame_value(game: Game, position: Position) -> mpq:
    """The best worst ratio from a position on: that of the longer seasons, unless the shortest is already worse."""

    def ratio_with(more: int) -> mpq:
        return position.ratio(game, hindsight(game, more), more)

    one_more = game.equal(position.goods, 0) if position.today != "1" else True
    shortest = game.cases((one_more, lambda: ratio_with(1)), (True, lambda: ratio_with(0)))
    longer = game.let("u", subgame_long_ratio(game, position))
    return game.cases((shortest <= longer, lambda: longer), (True, lambda: shortest))


def subgame_hedging_days(game: Game, position: Position) -> int:
    """On how many more good days buying still pays while the hindsight cost still rises. It may be negative."""
    return game.let("m", game.least(position.most_to_come - game.floor, game.ceil - 1 - position.goods))


def subgame_long_ratio(game: Game, position: Position) -> mpq:
    """The least ratio that can be kept on the hedging days and on the all-good completion together."""
    m, days = subgame_hedging_days(game, position), position.most_to_come
    return game.cases(
        (m >= 1, lambda: (position.spent + position.alive * game.B) / subgame_weights(game, position, m)[1]),
        (True, lambda: position.ratio(game, hindsight(game, days), days)),
    )


def subgame_weights(game: Game, position: Position, m: int) -> tuple[mpq, mpq]:
    """With m ≥ 1 hedging days, the adversary's weight on the all-good completion, and its whole hindsight cost."""
    B, goods, days = game.B, position.goods, position.most_to_come
    last = (B - 1) / hindsight(game, days - m) / game.growth(m - 1)
    return last, goods + B - B / game.growth(m) + last * (hindsight(game, goods + days) - goods - m)
