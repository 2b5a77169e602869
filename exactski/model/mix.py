"""The one distribution of waiting times, for whole days and for real time.

A rule that ignores bad days is fixed by how long it rents before it buys: its *wait*. A^l is the rule whose wait is
l days, and a randomised rule is a `Mix` of those. It buys in just those seasons that are longer than its wait.
The adversary's mixed strategy is a `Mix` too, of the waits until the season ends.

Reducing fractions is what makes exact arithmetic slow, so chances are whole weights over one total.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain, compress

from gmpy2 import divexact, lcm, mpq, mpz

from exactski.support.errors import within
from exactski.support.progress import progress

MAX_HELD_BITS = 10**10
MAX_STREAMED_BITS = 10**11
NEVER = 10**100
"""The wait of a rule that never buys, and the length of a season that never ends."""

type Length = int | mpq
"""Of a season or a wait, in days or in real time."""
type Atoms = Iterator[tuple[int, mpz]]


class Mix[Wait: Length]:
    """Gives each wait the chance weight / total.

    `atoms()` yields (wait, weight) by rising wait, afresh each time, so that a long mix need not fit in memory.
    Whoever builds a mix sees to it that the weights sum to `total`; this class does not check.
    """

    def __init__(self, total: mpz, atoms: Callable[[], Iterator[tuple[Wait, mpz]]]) -> None:
        self._total, self._atoms = total, atoms

    @property
    def total(self) -> mpz:
        return self._total

    def atoms(self) -> Iterator[tuple[Wait, mpz]]:
        return self._atoms()

    @cached_property
    def extremes(self) -> tuple[Wait, Wait]:
        """The shortest and the longest wait."""
        waits = [wait for wait, _ in self.atoms()]
        return waits[0], waits[-1]

    @cached_property
    def _by_wait(self) -> dict[object, tuple[mpz, mpz]]:
        """Each wait's weight, and the weight that waits at least so long."""
        table: dict[object, tuple[mpz, mpz]] = {}
        renting = self.total
        for wait, weight in self.atoms():
            table[wait], renting = (weight, renting), renting - weight
        return table

    def chance(self, wait: Length) -> mpq:
        return mpq(self._by_wait[wait][0], self.total) if wait in self._by_wait else mpq(0)

    def hazard(self, wait: Length) -> mpq:
        """The chance of buying after this wait, having rented until then."""
        weight, renting = self._by_wait.get(wait, (0, 1))
        return mpq(weight, renting) if weight else mpq(0)

    def scaled_outcomes(self, price: mpq, lengths: Iterable[Length]) -> Iterator[tuple[mpz, mpz | mpq]]:
        """`outcomes` unreduced: the chance times `total`, and the cost times `total * price.denominator`."""
        top, bottom = price.numerator, price.denominator
        atoms = self.atoms()
        atom = next(atoms, None)
        renting = self.total
        paid: mpz | mpq = mpz(0)
        for length in lengths:
            while atom and atom[0] < length:
                wait: Length = atom[0]
                weight = atom[1]
                renting, paid = renting - weight, paid + weight * (wait * bottom + top)
                atom = next(atoms, None)
            yield renting, paid + renting * (length * bottom)

    def outcomes(self, price: mpq, lengths: Iterable[Length]) -> Iterator[tuple[mpq, mpq]]:
        """For seasons of rising lengths, the chance of still renting at the end, and the expected cost."""
        for renting, cost in self.scaled_outcomes(price, lengths):
            yield mpq(renting, self.total), mpq(cost, self.total * price.denominator)

    def delayed(self, days: int) -> Mix[Length]:
        """The rule that buys this many days later."""
        return Mix(self.total, lambda: ((w if w == NEVER else w + days, weight) for w, weight in self.atoms()))


class HazardMix(Mix[int]):
    """A mix given by its hazards, as (wait, chance of buying then if still renting), by rising wait.

    The chance of still renting after the last of them goes to the wait `never`. A finite game passes its horizon.

    Its weights are products of all the hazards before them, so n floats make n weights of 53n bits each. They are
    multiplied out only if `atoms` is called; costs come from the hazards themselves.
    """

    def __init__(self, hazards: Iterable[tuple[int, mpq]], never: int = NEVER) -> None:
        self.hazards: dict[int, mpq] = {}
        for wait, chance in chain(hazards, [(never, mpq(1))]):
            if chance:
                self.hazards[wait] = chance
                if chance == 1:
                    break

    @cached_property
    def total(self) -> mpz:
        denominators = [chance.denominator for chance in self.hazards.values()]
        bits = len(denominators) * sum(each.bit_length() - 1 for each in denominators)
        within(bits, MAX_STREAMED_BITS, "the size of the products in bits", "give each day's probability instead")
        return math.prod(denominators, start=mpz(1))

    def atoms(self) -> Atoms:
        renting = self.total
        for wait, chance in progress(self.hazards.items(), "days", len(self.hazards)):
            buying = divexact(renting, chance.denominator) * chance.numerator
            renting = renting - buying
            yield wait, buying

    @cached_property
    def extremes(self) -> tuple[int, int]:
        return min(self.hazards), max(self.hazards)

    def hazard(self, wait: Length) -> mpq:
        return self.hazards.get(int(wait), mpq(0))

    def outcomes(self, price: mpq, lengths: Iterable[Length]) -> Iterator[tuple[mpq, mpq]]:
        waits, renting, paid, done = list(self.hazards), mpq(1), mpq(0), 0

        def between(start: int, stop: int) -> tuple[mpq, mpq]:
            """If still renting at waits[start]: the chance of renting past waits[:stop], and the mean cost of buying.

            That cost includes the rent since the first day, and counts as 0 in a run that rents on.
            """
            if stop - start == 1:
                chance = self.hazards[waits[start]]
                return 1 - chance, chance * (price + waits[start])
            # Halving keeps most of the arithmetic on short numbers.
            middle = (start + stop) // 2
            (staying, paying), (staying_on, paying_later) = between(start, middle), between(middle, stop)
            return staying * staying_on, paying + staying * paying_later

        for length in lengths:
            start, done = done, bisect_left(waits, length, done)
            if done > start:
                staying, paying = between(start, done)
                renting, paid = renting * staying, paid + renting * paying
            yield renting, paid + renting * length

    def delayed(self, days: int) -> HazardMix:
        return HazardMix((wait + days, chance) for wait, chance in self.hazards.items() if wait != NEVER)


def over_one_denominator(values: Iterable[mpq | mpz | int]) -> tuple[list[mpz], mpz]:
    """The numerators over the least common denominator, and that denominator."""
    values = list(values)
    common = lcm(mpz(1), *{value.denominator for value in values})
    within(common.bit_length() * len(values), MAX_HELD_BITS, "the size of the numbers in bits", "round them")
    return [(common // value.denominator) * value.numerator for value in values], common


def mix_of[Wait: Length](weights: Mapping[Wait, mpq | mpz | int]) -> Mix[Wait]:
    """Any non-negative weights, scaled to sum to 1."""
    waits = sorted(wait for wait, weight in weights.items() if weight)
    scaled, _ = over_one_denominator(weights[wait] for wait in waits)
    return held_mix(waits, scaled)


def held_mix[Wait: Length](waits: Sequence[Wait], weights: Sequence[mpz]) -> Mix[Wait]:
    """A mix held in memory, of these rising waits and their whole weights."""
    return Mix(sum(weights, mpz(0)), partial(zip, waits, weights, strict=True))


def mix_of_floats[Wait: Length](waits: Sequence[Wait], weights: Sequence[float]) -> tuple[Mix[Wait], mpq]:
    """The mix in proportion to these floats, which lie between 0 and 1, and their exact sum. The waits rise."""
    positive = list(filter(None, weights))
    # A float has 53 bits, so the binary places of the smallest are enough to make every weight whole.
    places = 53 - math.frexp(min(positive, default=1))[1]
    if places < 1024:
        scale = 2.0**places  # Multiplying by a power of 2 rounds nothing.
        scaled = [mpz(weight * scale) for weight in positive]
    else:  # 2.0**places would overflow.
        scaled = [(mpq(weight) * 2**places).numerator for weight in positive]
    mix = held_mix(list(compress(waits, weights)), scaled)
    return mix, mpq(mix.total, 2**places)
