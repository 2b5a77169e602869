"""The game of section 2.1, and the payoffs of its reduced form SRP-R."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.errors import InputError, within

MAX_POWER_BITS = 25_000_000
MAX_MATRIX_DAYS = 1000

Case = tuple[Any, Callable[[], mpq]]


@dataclass(frozen=True)
class Game:
    """T days and a price B. Closed forms compute through the methods, which a symbolic game overrides.

    An endless game, the classical problem, carries a finite T long enough that no more days matter.
    """

    T: mpq
    B: mpq
    floor: mpq
    ceil: mpq
    endless: bool = False
    _named: dict[str, mpq] = field(default_factory=dict, compare=False, repr=False)

    @property
    def horizon(self) -> int | float:
        """T as users know it."""
        return math.inf if self.endless else int(self.T)

    def __str__(self) -> str:
        return f"T={self.horizon}, B={self.B}"

    def shortened(self, days: mpq) -> "Game":
        return type(self)(self.T - days, self.B, self.floor, self.ceil)

    def cases(self, *cases: Case) -> mpq:
        """The value of the first case whose condition holds."""
        value = next(value for condition, value in cases if condition)()
        return mpq(value) if isinstance(value, int) else value

    def named(self, name: str, value: Callable[[], mpq]) -> mpq:
        """A quantity of the game, computed once."""
        if name not in self._named:
            self._named[name] = self.let(name, value())
        return self._named[name]

    def let(self, name: str, value: mpq) -> mpq:
        """Marks a value that a paper would define once and then call by name."""
        return value

    def equal(self, left: mpq, right: mpq) -> Any:
        return left == right

    def least(self, left: mpq, right: mpq) -> mpq:
        return min(left, right)

    def whole(self, value: mpq) -> mpq:
        return int(value.numerator // value.denominator)

    def growth(self, exponent: mpq) -> mpq:
        """(B/(B-1))^exponent, for a whole exponent. Given as an mpq, it would make gmpy2 return a float."""
        if isinstance(self.B, mpq):
            bits = abs(exponent) * self.B.numerator.bit_length()
            within(bits, MAX_POWER_BITS, "the answer's length in bits", "use a smaller B, or `formula`")
        return (self.B / (self.B - 1)) ** int(exponent)


def read_game(T: Any, B: Any) -> Game:
    price = read.positive(B, "B")
    floor, ceil = int(math.floor(price)), int(math.ceil(price))  # noqa: RUF046 (gmpy2 returns mpz)
    if read.is_infinite(T):
        within(ceil, read.MAX_COUNT // 4, "B", "use `formula` for such a price")
        return Game(floor + ceil, price, floor, ceil, endless=True)
    return Game(read.integer(T, "T", 1), price, floor, ceil)


def read_index(game: Game, value: Any, name: str, least: int) -> int:
    return read.integer(value, name, least, read.MAX_COUNT if game.endless else game.T)


def require_finite(game: Game, what: str) -> None:
    if game.endless:
        raise InputError(f"{what} needs a last day; give a whole number for T")


def hindsight(game: Game, goods: mpq) -> mpq:
    """The cost of one who knows the weather in advance."""
    return game.least(goods, game.B)


def pure_cost(game: Game, l: mpq, k: mpq) -> mpq:
    """The cost of A^l, which rents on l good days and buys on the next, when k days are good."""
    return game.cases((k > l, lambda: l + game.B), (True, lambda: k))


def payoff(game: Game, l: mpq, k: mpq) -> mpq:
    """u(A^l, F^k)."""
    return pure_cost(game, l, k) / hindsight(game, k)


def payoff_matrix(game: Game) -> list[list[mpq]]:
    return [[payoff(game, l, k) for k in range(1, game.T + 1)] for l in range(game.T + 1)]


def advance(B: mpq, alive: mpq, spent: mpq, chance: mpq, good: mpq) -> tuple[mpq, mpq]:
    """One day's rules. Of the probability mass still renting, `chance` buys and the rest pays any rent."""
    buying = alive * chance
    renting = alive - buying
    return renting, spent + buying * B + renting * good
