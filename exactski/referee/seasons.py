"""Both players' best replies in the reduced game, where a season is k good days in a row.

Between two atoms of a mix every cost is linear, so only atoms and their neighbours need a look.
That makes the work independent of T.
"""

from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import groupby, takewhile, tee

from gmpy2 import mpq, mpz

from exactski.model.game import Game, hindsight
from exactski.model.mix import Mix


def season_costs(mix: Mix, price: mpq, lengths: Iterable[int]) -> Iterator[tuple[int, mpq, mpq]]:
    """For rising k: k, the weight still renting, and the cost times `mix.total * price.denominator`."""
    top, bottom = price.numerator, price.denominator
    atoms = mix.atoms()
    atom = next(atoms, None)
    alive, paid = mix.total, mpz(0)
    for k in lengths:
        while atom and atom[0] < k:
            l, weight = atom
            alive, paid = alive - weight, paid + weight * (l * bottom + top)
            atom = next(atoms, None)
        yield k, alive, paid + alive * (k * bottom)


def worst_season(game: Game, mix: Mix, price: mpq = None) -> tuple[mpq, int]:
    """The largest ratio of a mix of the A^l that pays `price` to buy, and the first k to attain it."""
    price = game.B if price is None else price
    # One pass over the atoms serves both the lengths and the costs.
    ahead, behind = tee(mix.atoms())
    near_atoms = (k for l, _ in ahead for k in (l, l + 1))
    corners = merge(near_atoms, sorted((1, game.floor, game.ceil, game.T)))
    lengths = takewhile(lambda k: k <= game.T, (k for k, _ in groupby(corners) if k))
    worst_cost, worst_best, worst_k = mpz(0), 1, 0
    for k, _, cost in season_costs(Mix(mix.total, lambda: behind), price, lengths):
        best = game.B.numerator if k > game.floor else k * game.B.denominator
        if cost * worst_best > worst_cost * best:
            worst_cost, worst_best, worst_k = cost, best, k
    return mpq(worst_cost, mix.total * price.denominator) / hindsight(game, worst_k), worst_k


def best_buy_day(game: Game, seasons: Mix) -> tuple[mpq, int]:
    """The least expected ratio of any A^l against a mix of the F^k, and the first l to attain it."""
    top, bottom = game.B.numerator, game.B.denominator
    # Dividing each weight by its hindsight cost turns ratios into costs.
    scale = mpz(1)
    for k, weight in seasons.atoms():
        best = hindsight(game, k).numerator
        if weight * scale % best:
            scale *= mpq(weight * scale, best).denominator

    def weights() -> Iterator[tuple[int, mpq]]:
        for k, weight in seasons.atoms():
            best = hindsight(game, k)
            yield k, weight * (scale * best.denominator) // best.numerator

    longer, rented = sum(weight for _, weight in weights()), mpz(0)
    least, least_l = longer * top, 0
    for l, weight in weights():
        longer, rented = longer - weight, rented + weight * (l * bottom)
        cost = rented + longer * (l * bottom + top)
        if cost < least:
            least, least_l = cost, l
    return mpq(least, seasons.total * scale * bottom), least_l
