"""The cost of a rule on one sequence of rents, day by day, and the worst of the sequences that were played."""

import math
from typing import NamedTuple

from gmpy2 import mpq

from exactski.model.policy import ONE, ZERO
from exactski.oracle.limits import Ratio
from exactski.support.errors import within

MAX_PLAY_BITS = 2_000_000

type History = tuple[History, int] | None
"""The rents until yesterday, which plays share, and today's."""


class Play(NamedTuple):
    """Where a rule stands after some days: the sum of their rents, its chance of still renting, its expected cost.

    If `repeating`, the last rent is 0 and comes again until the rule has bought, which it is not sure to do on any
    one day.
    """

    total: int = 0
    renting: mpq = ONE
    cost: mpq = ZERO
    days: int = 0
    history: History = None
    repeating: bool = False

    def after(self, price: int, rent: int, chance: mpq) -> Play:
        """One more day, on which the rule buys with this chance if it has not yet."""
        renting = self.renting * (1 - chance) if chance else self.renting
        if chance:
            within(
                renting.denominator.bit_length(),
                MAX_PLAY_BITS,
                "the size of the chance of still renting, in bits,",
                "merge days, or round the rents",
            )
        # Whoever was renting pays the price, except that those who rent on pay the rent instead.
        spent = self.renting * (chance * (price - rent) + rent)
        return Play(self.total + rent, renting, self.cost + spent, self.days + 1, (self.history, rent))

    def sequence(self) -> list[int]:
        rents, history = [], self.history
        while history:
            history, rent = history
            rents.append(rent)
        return rents[::-1]


class WorstPlay:
    """Keeps the play with the highest ratio, and of those the shortest. Any play may be the whole season."""

    def __init__(self, price: int) -> None:
        self._price, self._rounded = price, 0.0
        self.ratio: Ratio = ZERO
        self.play = Play()

    def offer(self, play: Play) -> None:
        if not play.cost:
            return
        ratio = play.cost / min(play.total, self._price) if play.total else math.inf
        # Rounding keeps the order, so a smaller float shows a smaller ratio. Comparing long fractions is slow.
        rounded = float(ratio)
        if rounded < self._rounded:
            return
        if ratio == self.ratio:
            is_worse = (play.repeating, play.days) < (self.play.repeating, self.play.days)
        else:
            is_worse = max(ratio, self.ratio) is ratio
        if is_worse:
            self.ratio, self._rounded, self.play = ratio, rounded, play
