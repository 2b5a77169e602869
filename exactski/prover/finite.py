"""Small matrix games, cut from ski rental, on which Lemmas 6 to 8 are checked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

from gmpy2 import mpq

from exactski.exact.polynomials import value_at
from exactski.model.game import Game, read_game
from exactski.prover.scopes import algorithm_costs
from exactski.solutions import bayes

GAMES = [read_game(2, "3/2"), read_game(2, "5/4"), read_game(3, 2)]
POINTS = [mpq(n, 6) for n in range(1, 7)]
COVER = [1, 3, 5]
SCOPE = "3 games with T ≤ 3, 6 values of p"

Table = list[list[mpq]]
Mixed = dict[int, mpq]


def utilities(game: Game, buying_on_bad_days: bool = False) -> Table:
    """A row for each algorithm and a column for each of POINTS."""
    costs = algorithm_costs(game, buying_on_bad_days)
    return [[value_at(cost, p) / bayes.optimal_cost(game, p) for p in POINTS] for cost in costs]


def covering(column: int) -> int:
    return min(COVER, key=lambda kept: abs(kept - column))


def cover_error(table: Table) -> mpq:
    """The eps/4 of the Small-Cover property."""
    return max(abs(value - row[covering(column)]) for row in table for column, value in enumerate(row))


def mixes(strategies: Sequence[int], parts: int) -> Iterator[Mixed]:
    """Every mix whose weights are multiples of 1/parts."""
    for chosen in combinations_with_replacement(strategies, parts):
        yield {strategy: mpq(count, parts) for strategy, count in Counter(chosen).items()}


def expected(values: Sequence[mpq], mix: Mixed) -> mpq:
    return sum(weight * values[index] for index, weight in mix.items())
