"""What a mix of waiting times achieves, and both players' best replies, when a season is good days in a row.

Between two waits of a mix every cost is linear, so only the waits need a look, and the work is independent of T.
`step` is how much longer than a wait a season must be to make the rule buy: 1 in days. In real time it is 0, and
"the season of length t" is the limit of seasons just longer than t.
"""

from collections.abc import Iterator
from itertools import chain

from gmpy2 import mpq, mpz

from exactski.model.game import Game, hindsight
from exactski.model.mix import Atoms, HazardMix, Length, Mix

_ROUNDED_BITS = 256


def worst_season(game: Game, mix: Mix[int]) -> tuple[mpq, int]:
    """The largest ratio of a mix of the A^l, and the first number of good days to attain it."""
    ratio, length = worst_length(game.B, mix, game.B, 1, game.T)
    return ratio, int(length)


def worst_length(B: mpq, mix: Mix[Length], price: mpq, step: int, longest: Length) -> tuple[mpq, Length]:
    """The same for a rule that pays `price` to buy, over seasons up to `longest`. In real time no wait may be 0.

    While nobody buys, the ratio falls up to length B and rises after it. So it peaks at a purchase, or at the end.
    """
    if isinstance(mix, HazardMix):
        # From day B on the ratio never falls, so one season stands for all those.
        lengths = sorted({*_near_worst(mix, price, int(min(B, longest))), min(mix.extremes[1] + 1, longest)})
        ratios = (cost / min(k, B) for k, (_, cost) in zip(lengths, mix.outcomes(price, lengths), strict=True))
        return max(zip(ratios, lengths, strict=True), key=lambda pair: pair[0])
    # Costs are counted in units that make the price and B whole, and ratios are compared without dividing.
    unit = int(price.denominator * B.denominator)
    to_buy, in_hindsight = int(price * unit), int(B * unit)
    renting = mix.total
    paid: mpz | mpq = mpz(0)
    worst_cost: mpz | mpq = mix.total
    worst_best: Length = 1
    witness: Length = 1
    for wait, weight in _checked(mix, 0):
        if wait < longest:
            renting -= weight
            paid += weight * (wait * unit + to_buy)
            rent = (wait + step) * unit
            cost, best = paid + renting * rent, rent if rent < in_hindsight else in_hindsight
            if cost * worst_best > worst_cost * best:
                worst_cost, worst_best, witness = cost, best, wait + step
    cost, best = paid + renting * (longest * unit), min(longest * unit, in_hindsight)
    if cost * worst_best > worst_cost * best:
        worst_cost, worst_best, witness = cost, best, longest
    return mpq(worst_cost, mix.total * worst_best), witness


def _near_worst(mix: HazardMix, price: mpq, longest: int) -> list[int]:
    """The seasons of up to `longest` ≤ B days on which the ratio may be largest, by a pass in rounded numbers.

    Each day's rounding keeps less than one unit of weight renting that should have bought, and a unit pays at most
    `longest` rents and the price. So every rounded ratio is within `error` of the truth, and a season that is more
    than twice that below the highest cannot be the worst. The caller costs the others exactly.
    """
    whole, top, bottom = mpz(1) << _ROUNDED_BITS, price.numerator, price.denominator
    renting, paid, ratios = whole, mpz(0), {1: whole * bottom}
    for wait, chance in mix.hazards.items():
        if wait >= longest:
            break
        buying = renting * chance.numerator // chance.denominator
        renting, paid = renting - buying, paid + buying * (bottom * wait + top)
        ratios[wait + 1] = paid // (wait + 1) + renting * bottom
    error = len(ratios) * (bottom * longest + top) + 1
    least = max(ratios.values()) - 2 * error
    return [length for length, ratio in ratios.items() if ratio >= least]


def tail_risk(B: mpq, mix: Mix[Length], price: mpq, step: int, longest: Length, gamma: mpq) -> tuple[mpq, Length]:
    """The largest chance that a single run's ratio exceeds `gamma`, and the first season up to `longest` to have it.

    The chance rises only when somebody buys, or once renting has cost γ·B, after which it never falls again.
    """
    earliest = mix.atoms()
    oldest = next(earliest, None)
    bought = within_gamma = worst = mpz(0)
    witness = longest
    for wait, weight in mix.atoms():
        if wait < longest:
            bought += weight
            while oldest and oldest[0] <= wait and price + oldest[0] <= gamma * min(wait + step, B):
                within_gamma += oldest[1]
                oldest = next(earliest, None)
            if bought - within_gamma > worst:
                worst, witness = bought - within_gamma, wait + step
    if longest > gamma * B:
        above = sum((weight for wait, weight in mix.atoms() if price + wait > gamma * B or wait >= longest), mpz(0))
        if above > worst:
            worst, witness = above, longest
    return mpq(worst, mix.total), witness


def costs_by_wait(B: mpq, seasons: Mix[Length]) -> Iterator[tuple[Length, mpz | mpq]]:
    """Each of the seasons' lengths, with the cost of waiting just so long, times `seasons.total * B.denominator`."""
    top, bottom = B.numerator, B.denominator
    longer = seasons.total
    rented: mpz | mpq = mpz(0)
    for length, weight in seasons.atoms():
        longer, rented = longer - weight, rented + weight * (length * bottom)
        yield length, rented + longer * (length * bottom + top)


def cheapest_wait(B: mpq, seasons: Mix[Length]) -> tuple[mpq, Length]:
    """The least expected cost of any rule on a known distribution of seasons, and the first wait to have it.

    Waiting longer saves money only by seeing out one more of the lengths, so a best wait is 0 or one of those.
    """
    at_once: list[tuple[Length, mpz | mpq]] = [(0, seasons.total * B.numerator)]
    wait, cost = min(chain(at_once, costs_by_wait(B, seasons)), key=lambda pair: pair[1])
    return mpq(cost, seasons.total * B.denominator), wait


def best_buy_day(game: Game, seasons: Mix[int]) -> tuple[mpq, int]:
    """The least expected ratio of any A^l against a mix of the F^k, and the first l to attain it."""
    # Dividing each weight by its hindsight cost turns ratios into costs.
    scale = mpz(1)
    for k, weight in _checked(seasons, 1):
        if k > game.T:
            raise ArithmeticError(f"the mix has a season of {k} days, past the horizon")
        best = hindsight(game, int(k)).numerator
        if weight * scale % best:
            scale *= mpq(weight * scale, best).denominator

    def weights() -> Atoms:
        for k, weight in seasons.atoms():
            best = hindsight(game, k)
            yield k, weight * (scale * best.denominator) // best.numerator

    total = sum((weight for _, weight in weights()), mpz(0))
    cost, wait = cheapest_wait(game.B, Mix(total, weights))
    return cost * mpq(total, seasons.total * scale), int(wait)


def _checked(mix: Mix[Length], least: int) -> Iterator[tuple[Length, mpz]]:
    """The atoms, ending in an error unless they are a probability distribution on indices that rise from `least`."""
    missing = mix.total
    previous: Length = -1
    for atom in mix.atoms():
        index, weight = atom
        if index < least or index <= previous or weight < 0:
            raise ArithmeticError(f"the mix is not a distribution: its weight at {index} is negative or out of order")
        previous = index
        missing -= weight
        yield atom
    if missing or not mix.total:
        raise ArithmeticError("the mix is not a distribution: its chances do not sum to 1")
