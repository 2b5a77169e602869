"""A rule that ignores bad days, as the distribution of the number of days that it rents."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from gmpy2 import mpq, mpz

from exactski.model.game import Game
from exactski.model.mix import Atoms, Mix, mix_of_chances
from exactski.model.policy import ONE, ZERO
from exactski.oracle.clocks import NEVER
from exactski.oracle.finding import best_cost
from exactski.referee.reduced_game import season_costs, worst_season

_SCREEN_BITS = 256


@dataclass(frozen=True)
class Purchases(ABC):
    """`price` is what the day of buying costs. `first` and `last` are the shortest and longest waits."""

    price: mpq
    first: int
    last: int

    @abstractmethod
    def standings(self, lengths: Iterable[int]) -> Iterator[tuple[mpq, mpq]]:
        """For rising lengths, the chance of still renting and the expected cost."""

    @abstractmethod
    def worst(self, game: Game) -> tuple[mpq, int]:
        """The largest ratio on seasons up to T, and the first length to attain it."""

    @abstractmethod
    def atoms(self) -> Atoms:
        """Each wait, with a weight in proportion to its chance."""

    @abstractmethod
    def shifted(self, days: int) -> "Purchases":
        """The rule that buys this many days later."""


def _later(wait: int, days: int) -> int:
    return NEVER if wait == NEVER else wait + days


@dataclass(frozen=True)
class Listed(Purchases):
    """Given by each wait's chance."""

    mix: Mix

    def standings(self, lengths: Iterable[int]) -> Iterator[tuple[mpq, mpq]]:
        total = self.mix.total
        for _, alive, cost in season_costs(self.mix, self.price, lengths):
            yield mpq(alive, total), mpq(cost, total * self.price.denominator)

    def worst(self, game: Game) -> tuple[mpq, int]:
        return worst_season(game, self.mix, self.price)

    def atoms(self) -> Atoms:
        return self.mix.atoms()

    def shifted(self, days: int) -> "Listed":
        mix = Mix(self.mix.total, lambda: ((_later(wait, days), weight) for wait, weight in self.atoms()))
        return Listed(self.price, _later(self.first, days), _later(self.last, days), mix)


def listed(price: mpq, mix: Mix) -> Listed:
    waits = [wait for wait, _ in mix.atoms()]
    return Listed(price, waits[0], waits[-1], mix)


@dataclass(frozen=True)
class Conditional(Purchases):
    """Given by the chance of buying after each wait, having rented until then. Chances of 0 are left out.

    The exact cost grows by a chance's length each day. So a rounded pass finds where the worst ratio may be,
    and only those seasons are costed exactly.
    """

    chances: Sequence[tuple[int, mpq]]

    def standings(self, lengths: Iterable[int]) -> Iterator[tuple[mpq, mpq]]:
        alive, paid, done = ONE, ZERO, 0
        for length in lengths:
            start = done
            while done < len(self.chances) and self.chances[done][0] < length:
                done += 1
            if done > start:
                staying, paying = self._span(start, done)
                alive, paid = alive * staying, paid + alive * paying
            yield alive, paid + alive * length

    def _span(self, start: int, stop: int) -> tuple[mpq, mpq]:
        """Of those who come to these chances: the share that rents on, and what the others pay in all."""
        if stop - start == 1:
            wait, chance = self.chances[start]
            return 1 - chance, chance * (self.price + wait)
        middle = (start + stop) // 2
        (staying, paying), (staying_on, paying_later) = self._span(start, middle), self._span(middle, stop)
        return staying * staying_on, paying + staying * paying_later

    def worst(self, game: Game) -> tuple[mpq, int]:
        # From day B on the ratio never falls, so one season stands for all those.
        lengths = sorted({*self._contenders(game), min(self.last + 1, game.T)})
        ratios = (cost / best_cost(game, k) for k, (_, cost) in zip(lengths, self.standings(lengths), strict=True))
        return max(zip(ratios, lengths, strict=True), key=lambda pair: pair[0])

    def _contenders(self, game: Game) -> list[int]:
        """The seasons up to day B whose ratio may be the largest among them."""
        whole, reach = mpz(1) << _SCREEN_BITS, min(game.floor, game.T)
        top, bottom = self.price.numerator, self.price.denominator
        alive, paid, ratios = whole, mpz(0), {1: whole * bottom}
        for wait, chance in self.chances:
            if wait >= reach:
                break
            buying = alive * chance.numerator // chance.denominator
            alive, paid = alive - buying, paid + buying * (bottom * wait + top)
            ratios[wait + 1] = paid // (wait + 1) + alive * bottom
        # Each day's rounding sends less than one unit of weight the wrong way.
        error = len(ratios) * (bottom * reach + top) + 1
        least = max(ratios.values()) - 2 * error
        return [length for length, ratio in ratios.items() if ratio >= least]

    def atoms(self) -> Atoms:
        waits = [*(wait for wait, _ in self.chances), NEVER]
        mix = mix_of_chances([chance for _, chance in self.chances], len(self.chances))
        return ((waits[index], weight) for index, weight in mix.atoms())

    def shifted(self, days: int) -> "Conditional":
        return conditional(self.price, [(wait + days, chance) for wait, chance in self.chances])


def conditional(price: mpq, chances: Sequence[tuple[int, mpq]]) -> Conditional:
    """The chances must stop at the first 1."""
    first = chances[0][0] if chances else NEVER
    last = chances[-1][0] if chances and chances[-1][1] == 1 else NEVER
    return Conditional(price, first, last, chances)
