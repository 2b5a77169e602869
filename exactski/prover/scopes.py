"""The finite families that `verified` claims range over."""

from collections.abc import Iterator
from itertools import product

from gmpy2 import mpq

from exactski.exact.polynomials import Polynomial, X, to_flint
from exactski.model.game import Game, hindsight, read_game
from exactski.model.prices import real_games
from exactski.model.weather import sequences
from exactski.referee.response import informed_costs


def prices(T: int) -> list[mpq]:
    """Each multiple of 1/2 up to T + 1, simplest first; then near 1, near T and around the case boundary."""
    halves = sorted((mpq(n, 2) for n in range(1, 2 * T + 3)), key=lambda price: price.denominator)
    near = (edge + mpq(side, 10) for edge in (1, mpq(T, 2), mpq(T + 1, 2), T) for side in (-1, 1))
    return list(dict.fromkeys([*halves, *near]))


def grid(top: int) -> Iterator[Game]:
    return (read_game(T, B) for T in range(1, top + 1) for B in prices(T))


def every_price(top: int) -> Iterator[Game]:
    return (game for T in range(1, top + 1) for game in real_games(T))


def long_games(T: int) -> list[Game]:
    return [read_game(T, B) for B in (mpq(3, 2), T // 4, mpq(T + 1, 2), mpq(3 * T + 2, 5), T - 1)]


def priors() -> list[dict[mpq, mpq]]:
    """Priors on one, two and three values of p."""
    points = [mpq(1, 20), mpq(1, 3), mpq(3, 5), mpq(1)]
    pairs = [{low: mpq(2, 3), high: mpq(1, 3)} for low, high in product(points, repeat=2) if low < high]
    return [*({p: mpq(1)} for p in points), *pairs, dict.fromkeys(points[1:], mpq(1, 3))]


def algorithm_costs(game: Game, buying_on_bad_days: bool) -> list[Polynomial]:
    """The i.i.d. cost of every deterministic algorithm, each polynomial once."""
    costs, price = [0 * X], 0 * X + to_flint(game.B)
    for _ in range(game.T):
        after_bad = [price, *costs] if buying_on_bad_days else costs
        after_good = [price, *(1 + cost for cost in costs)]
        both = ((1 - X) * bad + X * good for bad, good in product(after_bad, after_good))
        costs = list({str(cost): cost for cost in both}.values())
    return costs


def sequence_weights(game: Game, prior: dict[mpq, mpq]) -> dict[str, mpq]:
    """The mix of sequences against which the expected competitive ratio is the expected ratio to OPT_p."""
    shares = {p: weight / informed_costs(game, p)[-1] for p, weight in prior.items()}
    by_count = [
        hindsight(game, k) * sum(share * p**k * (1 - p) ** (game.T - k) for p, share in shares.items())
        for k in range(game.T + 1)
    ]
    return {weather: by_count[weather.count("1")] for weather in sequences(game.T) if "1" in weather}
