"""The problem that a rule plays, and how its code counts days and money. Whatever is used goes into the report."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.argument_types import Number
from exactski.exact.write import decimal
from exactski.model.game import read_game
from exactski.model.mix import NEVER
from exactski.oracle.clocks import MAX_PRICE, Clock
from exactski.oracle.limits import shown
from exactski.oracle.precision import NumberReader, intended, is_bool, scalar
from exactski.oracle.statistics import read_sampling
from exactski.support.errors import InputError, one_of, quoted, within

Buys = Literal["before-rent", "after-rent", "next-day"]
BUYS: dict[Buys, str] = {
    "before-rent": "buying on a day saves that day's rent",
    "after-rent": "buying on a day pays that day's rent and the price, even if the season ends there",
    "next-day": "buying on a day means renting it and buying on the next good day, if one comes",
}
MAX_FOLLOWED_DAYS = 2_000_000
REACH = 100
"""Unless the caller says otherwise, code that cannot be read to its end is examined up to this many times B."""


class Setting:
    """The options of one audit. `game.B` is the price in rents, and `last` the longest season: T, or NEVER."""

    def __init__(self, clock: Clock, options: Mapping[str, Any]) -> None:
        """`options` are the arguments of `audit` or `audit_predictions`, by name."""
        sampling = read_sampling(options["samples"], options["max_samples"], options["seed"])
        B, T, rent, days, margin = (options[name] for name in ("B", "T", "rent", "days", "margin"))
        first_day, buys, never = (options[name] for name in ("first_day", "buys", "never"))
        one_of(buys, BUYS, "value of buys")
        if first_day not in (None, 0, 1):
            raise InputError(f"first_day must be 0 or 1, not {quoted(first_day)}")
        self.clock, self.first_day, self.buys, self.never, self.sampling = clock, first_day, buys, never, sampling
        self.numbers = NumberReader(options["tolerance"])
        self.assumed: dict[str, None] = {}
        self.rent = read.positive(self.numbers.amount(rent, "rent"), "rent")
        price = read.positive(self.numbers.amount(B, "B"), "B")
        if T is None or read.is_infinite(T):
            if not 1 / mpq(MAX_PRICE) <= price / self.rent <= MAX_PRICE:
                raise InputError("with no T, B divided by the rent must lie between 1e-90 and 1e90; use other units")
            game = read_game(1, price / self.rent)
            self.game, self.last = replace(game, T=game.floor + game.ceil, endless=True), NEVER
            horizon = "no horizon and no bad days"
        else:
            self.game = read_game(T, price / self.rent)
            self.last = self.game.T
            horizon = f"{self.last} days, good or bad"
        if not clock.step and (self.last < NEVER or buys != "before-rent"):
            raise InputError("real time has no last day and no rent for the day of buying; leave out T and buys")
        per = "a day's rent" if clock.step else "the rent for a unit of time"
        self.assume(f"{horizon}; {per} is {shown(self.rent)} and the price is {shown(price)}")
        self.days = None if days is None else self._read_days(days)
        self.margin = None if margin is None else read.tolerance(margin, "margin")
        if self.margin is not None and self.margin < mpq(1, 10**4):
            raise InputError("margin must be at least 0.0001; for an exact verdict, give the rule's chances")

    def _read_days(self, days: Number) -> int:
        enough = min(self.last, self.game.floor + self.game.ceil + 1)
        return min(self.last, read.integer(days, "days (the range examined)", enough, MAX_FOLLOWED_DAYS))

    def assume(self, text: str) -> None:
        self.assumed[text] = None

    def assumptions(self) -> tuple[str, ...]:
        return (*self.assumed, *sorted(self.numbers.repairs))

    def origin(self, counted: str = "good days") -> int:
        """The number that the code gives its first day."""
        if self.first_day is None:
            raise InputError("say how your code numbers its first day: pass first_day=0 or first_day=1")
        self.assume(f"{counted} are counted from {self.first_day}")
        return int(self.first_day)

    def price(self) -> mpq:
        """What the day of buying costs, in rents."""
        if self.clock.step:
            self.assume(BUYS[self.buys])
        return self.game.B + 1 if self.buys == "after-rent" else self.game.B

    @property
    def delay(self) -> int:
        """The days from the one that the code names to the one on which it buys."""
        return 1 if self.buys == "next-day" else 0

    def means_never(self, when: Any) -> bool:
        if hasattr(when, "__len__") and not isinstance(when, str):
            raise InputError(f"a buy day or time must be one number, not {quoted(when)}")
        if when is self.never or when == self.never or when == "never" or read.is_infinite(when):
            self.assume(f"{when} means never buying")
            return True
        if when is None or is_bool(when):
            raise InputError(f"a buy day or time is {when}; if that means never buying, pass never={when}")
        return False

    def wait_before(self, day: Any) -> int:
        """The l of the A^l that buys on this day."""
        day = scalar(day)
        if self.means_never(day):
            return NEVER
        number = read.float_value(day, "a buy day") if read.is_float(day) else intended(day, "a buy day")
        if number.denominator != 1:
            raise InputError(f"buy day {quoted(day)} is not whole; for real time, pass buy_time or time_sampler")
        wait = int(number) - self.origin() + self.delay
        if not 0 <= wait < NEVER:
            counted = f"is not a day counted from {self.first_day}"
            raise InputError(f"buy day {quoted(int(number))} {counted}; check first_day, buys and never")
        return wait

    def wait_until(self, time: Any) -> mpq:
        """The wait of a rule that buys at this real time."""
        time = scalar(time)
        if self.means_never(time):
            return mpq(NEVER)
        wait = self.numbers.amount(time, "a buy time")
        if not 0 <= wait < NEVER:
            raise InputError(f"a buy time is {decimal(wait)}; it must be at least 0, and math.inf for never")
        return wait

    def refuse_days(self) -> None:
        """The option `days` cuts short the questions to a rule, so it is an error for one that is read whole."""
        if self.days and self.days < self.last:
            raise InputError("days is for code that is followed day by day, and this rule is read whole; leave it out")

    def followed_days(self) -> int:
        """How far to follow code that names no last day."""
        if self.days or self.last <= MAX_FOLLOWED_DAYS:
            return self.days or self.last
        ceil = self.game.ceil
        within(ceil, MAX_FOLLOWED_DAYS, "B, for code that is asked day by day,", "pass buy_day, or a dict of chances")
        return min(max(1000, 4 * ceil, min(REACH * ceil, 200_000)), MAX_FOLLOWED_DAYS)

    def sampled_days(self) -> int:
        """The longest season that a sample is asked to vouch for."""
        reach = REACH * self.game.ceil
        return self.days or (self.last if self.last <= 10 * reach else reach)

    def assume_sampled(self) -> None:
        seed = self.sampling.seed
        self.assume(
            f"runs are independent, from seed {seed}, which also seeds the global generators of random and numpy"
        )
