"""The game of section 2.1, and the payoffs of its reduced form SRP-R."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, overload

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.read import Exact
from exactski.support.errors import InputError, within

MAX_POWER_BITS = 25_000_000
MAX_MATRIX_DAYS = 1000

type Branch = tuple[bool, Callable[[], Exact]]
"""One case of a closed form: its condition, and a function that computes its value."""


@dataclass(frozen=True)
class Game:
    """T days and a price B, with ⌊B⌋ and ⌈B⌉.

    The closed forms are written with the methods below, which compute in rationals. `SymbolicGame` overrides them
    to build sympy expressions, so the same code gives a number or a formula.
    With no horizon, `endless` is set, and T is ⌊B⌋ + ⌈B⌉: more days than that change no closed form.
    """

    T: int
    B: mpq
    floor: int
    ceil: int
    endless: bool = False
    _named: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @property
    def horizon(self) -> int | float:
        """T as users know it."""
        return math.inf if self.endless else int(self.T)

    def __str__(self) -> str:
        return f"T={self.horizon}, B={self.B}"

    def shortened(self, days: int) -> Game:
        return type(self)(self.T - days, self.B, self.floor, self.ceil)

    def cases(self, *cases: Branch) -> mpq:
        """The value of the first case whose condition holds."""
        for condition, compute in cases:
            if condition:
                value = compute()
                return mpq(value) if isinstance(value, int) else value  # type: ignore[return-value]
        raise ArithmeticError(f"no case applies at {self}")

    def named[Quantity: Exact](self, name: str, value: Callable[[], Quantity]) -> Quantity:
        """A quantity of the game, computed once."""
        if name not in self._named:
            self._named[name] = self.let(name, value())
        known: Quantity = self._named[name]
        return known

    def let[Quantity: Exact](self, name: str, value: Quantity) -> Quantity:
        """Marks a value that a paper would define once and then call by name."""
        return value

    def equal(self, left: Exact, right: Exact) -> bool:
        return left == right

    @overload
    def least(self, left: int, right: int) -> int: ...
    @overload
    def least(self, left: mpq, right: mpq) -> mpq: ...
    @overload
    def least(self, left: Exact, right: Exact) -> Exact: ...
    def least(self, left: Exact, right: Exact) -> Exact:
        return min(left, right)

    def whole(self, value: mpq) -> int:
        return int(value.numerator // value.denominator)

    def growth(self, exponent: int) -> mpq:
        """(B/(B-1))^exponent. The exponent is made an int, since with an mpq there gmpy2 returns a float."""
        if isinstance(self.B, mpq):
            bits = abs(exponent) * self.B.numerator.bit_length()
            within(bits, MAX_POWER_BITS, "the answer's length in bits", "use a smaller B, or `formula`")
        return (self.B / (self.B - 1)) ** int(exponent)


def read_game(T: object, B: object) -> Game:
    """A T of None or infinity means no horizon.

    B may stand for an interval of prices, which takes the floor and the ceiling of its lowest ones.
    """
    price = read.positive(B, "B")
    if isinstance(price, read.StandIn):
        floor, ceil = price.whole_part(), price.whole_part() + 1
    else:
        floor, ceil = int(math.floor(price)), int(math.ceil(price))  # noqa: RUF046 (gmpy2 returns mpz)
    if T is None or read.is_infinite(T):
        within(ceil, read.MAX_COUNT // 4, "B", "use `formula` for such a price")
        return Game(floor + ceil, price, floor, ceil, endless=True)
    return Game(read.integer(T, "T", 1), price, floor, ceil)


def read_index(game: Game, value: object, name: str, least: int) -> int:
    """A number of days that fits in the horizon."""
    index = read.integer(value, name, least)
    if index > game.horizon:
        raise InputError(f"{name} = {index} is past the last day, T = {game.T}; give a smaller one")
    return index


def require_finite(game: Game, what: str) -> None:
    if game.endless:
        raise InputError(f"{what} needs a last day; give a whole number for T")


def hindsight(game: Game, goods: int) -> Exact:
    """The cost of one who knows the weather in advance."""
    return game.least(goods, game.B)


def pure_cost(game: Game, l: int, k: int) -> mpq:
    """The cost of A^l, which rents on l good days and buys on the next, when k days are good."""
    return game.cases((k > l, lambda: l + game.B), (True, lambda: k))


def payoff(game: Game, l: int, k: int) -> mpq:
    """u(A^l, F^k)."""
    return pure_cost(game, l, k) / hindsight(game, k)


def payoff_matrix(game: Game) -> list[list[mpq]]:
    return [[payoff(game, l, k) for k in range(1, game.T + 1)] for l in range(game.T + 1)]


def advance(B: mpq, alive: mpq, spent: mpq, chance: mpq, good: int) -> tuple[mpq, mpq]:
    """Plays one day, and returns the new `alive` and `spent`.

    `alive` is the probability of not having bought yet, and `spent` the expected cost so far. A share `chance` of
    `alive` buys. The rest pays the rent if the day is good.
    """
    buying = alive * chance
    renting = alive - buying
    return renting, spent + buying * B + renting * good
