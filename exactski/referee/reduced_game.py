"""Both players' best replies in the reduced game, where a season is k good days in a row.

Between two atoms of a mix every cost is linear, so only the atoms need a look. That makes the work
independent of T.
"""

from collections.abc import Iterable, Iterator

from gmpy2 import mpq, mpz

from exactski.model.game import Game, hindsight
from exactski.model.mix import Atoms, Mix


def season_costs(mix: Mix, price: mpq, lengths: Iterable[int]) -> Iterator[tuple[int, mpz, mpz]]:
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


def worst_season(game: Game, mix: Mix, price: mpq | None = None) -> tuple[mpq, int]:
    """The largest ratio of a mix of the A^l that pays `price` to buy, and the first k to attain it.

    While nobody buys, the ratio falls up to day B and rises after it. So it peaks on a day of buying, or at T.
    """
    price = game.B if price is None else price
    T, floor = int(game.T), int(game.floor)
    # Costs are counted in units that make the price and B whole.
    unit = int(price.denominator * game.B.denominator)
    to_buy, B = int(price * unit), int(game.B * unit)
    alive, paid = mix.total, mpz(0)
    worst_cost, worst_best, worst_k = mix.total, 1, 1
    for l, weight in _checked(mix, 0):
        if l < T:
            alive -= weight
            paid += weight * (l * unit + to_buy)
            rent = (l + 1) * unit
            cost, best = paid + alive * rent, rent if l < floor else B
            if cost * worst_best > worst_cost * best:
                worst_cost, worst_best, worst_k = cost, best, l + 1
    cost, best = paid + alive * (T * unit), min(T * unit, B)
    if cost * worst_best > worst_cost * best:
        worst_cost, worst_best, worst_k = cost, best, T
    return mpq(worst_cost, mix.total * worst_best), worst_k


def best_buy_day(game: Game, seasons: Mix) -> tuple[mpq, int]:
    """The least expected ratio of any A^l against a mix of the F^k, and the first l to attain it."""
    top, bottom = game.B.numerator, game.B.denominator
    # Dividing each weight by its hindsight cost turns ratios into costs.
    scale = mpz(1)
    for k, weight in _checked(seasons, 1):
        if k > game.T:
            raise ArithmeticError(f"the mix has a season of {k} days, past the horizon")
        best = hindsight(game, k).numerator
        if weight * scale % best:
            scale *= mpq(weight * scale, best).denominator

    def weights() -> Atoms:
        for k, weight in seasons.atoms():
            best = hindsight(game, k)
            yield k, weight * (scale * best.denominator) // best.numerator

    longer, rented = sum((weight for _, weight in weights()), mpz(0)), mpz(0)
    least, least_l = longer * top, 0
    for l, weight in weights():
        longer, rented = longer - weight, rented + weight * (l * bottom)
        cost = rented + longer * (l * bottom + top)
        if cost < least:
            least, least_l = cost, l
    return mpq(least, seasons.total * scale * bottom), least_l


def _checked(mix: Mix, least: int) -> Atoms:
    """The atoms, ending in an error unless they are a probability distribution on indices that rise from `least`."""
    missing = mix.total
    for atom in mix.atoms():
        index, weight = atom
        if index < least or weight < 0:
            raise ArithmeticError(f"the mix is not a distribution: its weight at {index} is negative or out of order")
        least = index + 1
        missing -= weight
        yield atom
    if missing or not mix.total:
        raise ArithmeticError("the mix is not a distribution: its chances do not sum to 1")
