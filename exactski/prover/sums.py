"""Closed forms for the sums in the equilibrium proof, where 1 < B < T.

Nothing here is trusted: proofs/theorem_22.py shows each equal to its sum, by induction.
"""

from gmpy2 import mpq

from exactski.model.game import Game
from exactski.solutions.forms import algorithm, hedging_days, last_cost, short, value


def bought(game: Game, k: mpq) -> mpq:
    """The sum of Pr[A^l] over l < k, for 0 ≤ k ≤ T + 1."""
    return game.cases(
        (k <= hedging_days(game), lambda: (value(game) - 1) * (game.growth(k) - 1)),
        (short(game) & (k <= game.T), lambda: 1 - algorithm(game, game.T)),
        (True, lambda: 1),
    )


def season_cost(game: Game, k: mpq) -> mpq:
    """The sum of Pr[A^l] times the cost of A^l on k good days, for 0 ≤ k ≤ T."""
    m, v = hedging_days(game), value(game)
    return game.cases(
        (k <= m, lambda: v * k),
        (short(game), lambda: v * m + (k - m) * algorithm(game, game.T)),
        (True, lambda: v * game.B),
    )


def longer(game: Game, l: mpq) -> mpq:
    """The sum of Pr[F^k] / min(k, B) over k > l, for 0 ≤ l ≤ T."""
    m, first = hedging_days(game), value(game) / game.B
    return game.cases(
        (l < m, lambda: first / game.growth(l)),
        (l < game.T, lambda: first / game.growth(m - 1) * (game.B - 1) / last_cost(game)),
        (True, lambda: 0),
    )


def ended(game: Game, l: mpq) -> mpq:
    """The sum of Pr[F^k] over k ≤ l, for 0 ≤ l ≤ T."""
    return game.cases(
        (l < hedging_days(game), lambda: value(game) - (game.B + l) * longer(game, l)),
        (True, lambda: 1 - game.B * longer(game, l)),
    )


def reply_ratio(game: Game, l: mpq) -> mpq:
    """The sum of Pr[F^k] times u(A^l, F^k), for 0 ≤ l ≤ T."""
    m, v, D = hedging_days(game), value(game), last_cost(game)
    return game.cases(
        (l < m, lambda: v),
        (l < game.T, lambda: v + longer(game, m) * (l - m + game.B - D)),
        (True, lambda: v + longer(game, m) * (game.T - m - D)),
    )
