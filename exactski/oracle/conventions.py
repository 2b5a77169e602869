"""How the audited code counts days and money. Whatever is used is written into the report."""

from dataclasses import dataclass, field
from typing import Any

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.errors import InputError, one_of, quoted
from exactski.model.game import Game
from exactski.oracle.cells import Cells, is_bool

BUYS = {
    "before-rent": "buying on a day saves that day's rent",
    "after-rent": "buying on a day pays that day's rent and the price, even if the season ends there",
    "next-day": "buying on a day means renting it and buying on the next good day, if one comes",
}
NEVER = 10**18
"""The number of days rented by a rule that never buys."""
MAX_DAYS = 200_000


@dataclass
class Conventions:
    game: Game
    cells: Cells
    rent: mpq
    first_day: int | None
    buys: str
    never: Any
    days: Any
    assumed: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        one_of(self.buys, BUYS, "value of buys")
        if self.first_day not in (None, 0, 1):
            raise InputError(f"first_day must be 0 or 1, not {quoted(self.first_day)}")
        horizon = "no horizon and no bad days" if self.game.endless else f"{self.game.T} days, good or bad"
        self.assume(f"{horizon}; a day's rent is {self.rent} and the price is {self.game.B * self.rent}")

    def assume(self, text: str) -> None:
        if text not in self.assumed:
            self.assumed.append(text)

    def origin(self, counted: str = "good days") -> int:
        if self.first_day is None:
            raise InputError("say how your code numbers its first day: pass first_day=0 or first_day=1")
        self.assume(f"{counted} are counted from {self.first_day}")
        return int(self.first_day)

    def price(self) -> mpq:
        """What the day of buying costs, in rents."""
        self.assume(BUYS[self.buys])
        return self.game.B + (self.buys == "after-rent")

    @property
    def delay(self) -> int:
        return int(self.buys == "next-day")

    def rented_before(self, day: Any) -> int:
        """The l of the A^l that buys on this day."""
        origin = self.origin()
        if read.is_infinite(day) or day is self.never or (isinstance(day, str) and day == "never") or day == self.never:
            self.assume(f"day {day} means never buying")
            return NEVER
        if day is None or is_bool(day):
            raise InputError(f"a buy day is {day}; if that means never buying, pass never={day}")
        whole = read.rational(day, "a buy day")
        if whole.denominator != 1 or not 0 <= whole - origin + self.delay < NEVER:
            raise InputError(
                f"buy day {quoted(str(whole))} is not a day counted from {origin}; check first_day, buys and never"
            )
        return int(whole) - origin + self.delay

    def examined_days(self) -> int:
        """How far to follow a rule that names no last day. An optimal one has bought by day ⌈B⌉."""
        least = int(min(self.game.horizon, self.game.floor + self.game.ceil + 1))
        days = max(least, 1000) if self.days is None else self.days
        return int(min(self.game.horizon, read.integer(days, "days (the range examined)", least, MAX_DAYS)))
