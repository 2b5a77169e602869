"""Mixed strategies of the reduced game, as integers over one denominator.

Reducing fractions is what makes exact arithmetic slow, so nothing here is reduced.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import compress
from typing import NamedTuple

from gmpy2 import divexact, lcm, mpq, mpz

from exactski.support.errors import within
from exactski.support.progress import progress

MAX_HELD_BITS = 10**10
MAX_STREAMED_BITS = 10**11
Atoms = Iterator[tuple[int, mpz]]


class Mix(NamedTuple):
    """`atoms()` yields (index, weight) in rising order, afresh each time, so no long list is held."""

    total: mpz
    atoms: Callable[[], Atoms]


def over_one_denominator(values: Iterable[mpq | int]) -> tuple[list[mpz], mpz]:
    values = list(values)
    common = lcm(mpz(1), *{value.denominator for value in values})
    within(common.bit_length() * len(values), MAX_HELD_BITS, "the size of the numbers in bits", "round them")
    return [(common // value.denominator) * value.numerator for value in values], common


def mix_of(weights: Mapping[int, mpq | int]) -> Mix:
    """Any non-negative weights, scaled to sum to 1."""
    indices = sorted(index for index, weight in weights.items() if weight)
    scaled, _ = over_one_denominator(weights[index] for index in indices)
    return _held(indices, scaled)


def mix_of_floats(indices: Sequence[int], weights: Sequence[float]) -> tuple[Mix, mpq]:
    """The mix of floats between 0 and 1 at rising indices, and their exact sum."""
    positive = list(filter(None, weights))
    places = 53 - math.frexp(min(positive, default=1))[1]
    if places < 1024:
        scale = 2.0**places  # Multiplying by a power of 2 rounds nothing.
        scaled = [mpz(weight * scale) for weight in positive]
    else:
        scaled = [(mpq(weight) * 2**places).numerator for weight in positive]
    mix = _held(list(compress(indices, weights)), scaled)
    return mix, mpq(mix.total, 2**places)


def _held(indices: list[int], weights: list[mpz]) -> Mix:
    return Mix(sum(weights, mpz(0)), partial(zip, indices, weights, strict=True))


def mix_of_chances(chances: Sequence[mpq], never: int) -> Mix:
    """The mix of the A^l that buys with chances[l] after renting l times. What is left goes to `never`."""
    bits = len(chances) * sum(chance.denominator.bit_length() - 1 for chance in chances)
    within(bits, MAX_STREAMED_BITS, "the size of the products in bits", "give each day's probability instead")
    total = mpz(1)
    for chance in chances:
        total *= chance.denominator

    def atoms() -> Atoms:
        alive = total
        for l, chance in enumerate(progress(chances, "days", len(chances))):
            if chance and alive:
                buying = divexact(alive, chance.denominator) * chance.numerator
                alive = alive - buying
                yield l, buying
        if alive:
            yield never, alive

    return Mix(total, atoms)
