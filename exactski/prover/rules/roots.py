"""Where play starts: at the opening, or at the root of a subgame."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import sympy
from sympy import Expr

from exactski.model.expressions import Given, ascending, built, compare, every, whole_numbers
from exactski.model.game import advance
from exactski.prover.rules.algorithms import Quantity
from exactski.prover.rules.inputs import Inputs, Value, forbid
from exactski.prover.rules.obligations import Obligation, follows
from exactski.prover.rules.symbols import B, T, day, goods, k
from exactski.support.errors import InputError, quoted

ROOT_IS_REACHED = "some play reaches the root"


@dataclass(frozen=True)
class Root:
    """The root of a subgame: `day` days are over, and `goods` of them were good.

    `alive` is the chance of still renting, and `spent` the expected cost so far. By default it has rented throughout,
    which is the conditional reading. Some play must reach it, so one who may have bought must give `spent`.
    For the position of an Algorithm that has played some days, pass its `alive` and its `cost`.

    With `today`, 1 or 0, the next day's weather has been seen but not yet answered.
    """

    day: Value = 0
    goods: Value = 0
    alive: Value = 1
    spent: Value | None = None
    today: Value | None = None


class Start(NamedTuple):
    """A Root, as it has been read."""

    day: Expr
    goods: Expr
    alive: Expr
    spent: Expr
    today: Expr | None

    def answered(self, buying: Expr) -> Start:
        """Where play stands once today, if it has been seen, is answered by buying with this chance."""
        if self.today is None:
            return self
        alive, spent = advance(B, self.alive, self.spent, buying, self.today)
        return Start(self.day + 1, self.goods + self.today, alive, spent, None)

    def lengths(self) -> tuple[Expr, Expr]:
        """The fewest and the most good days that a season with a ratio can have in all."""
        after = self.answered(0)
        fewest = (
            max(after.goods, sympy.S.One) if after.goods.is_Rational else built(sympy.Max, after.goods, sympy.S.One)
        )
        return fewest, after.goods + T - after.day

    def conditions(self) -> Given:
        today = sympy.Integer(0) if self.today is None else self.today
        counts = *whole_numbers(self.day, self.goods, today), *ascending(0, self.goods, self.day)
        return *counts, *ascending(self.answered(0).day, T), *ascending(0, today, 1), *self._reached()

    def _reached(self) -> Given:
        """Whoever still rents has paid `goods`. The rest paid B, after rent on at most `goods` days, and not on all."""
        if isinstance(self.alive, Quantity) and self.alive.algorithm.policy is not None:
            # A policy buys on good days only, so where it stands is reached on any day with as many good ones.
            played = self.alive.algorithm
            if (self.alive, self.spent) == (played.alive, played.cost):
                return *ascending(0, self.alive, 1), compare(self.goods, "==", played.goods)
        if self.alive == 1:
            return (compare(self.spent, "==", self.goods),)
        least = self.alive * self.goods + (1 - self.alive) * B
        most = least + (1 - self.alive) * built(sympy.Min, self.goods, self.day - 1)
        return *ascending(0, self.alive, 1), *ascending(least, self.spent, most)

    def obligations(self, given: Given) -> Iterator[Obligation]:
        if self != OPENING:
            yield Obligation(ROOT_IS_REACHED, every(*self.conditions()), given)

    def widened(self, obligation: Obligation) -> Obligation:
        """Without the assumptions on symbols that the claim lacks, if it holds so.

        A step from a subgame's root often holds from anywhere, which has fewer cases and may have been shown already.
        """
        symbols = obligation.claim.free_symbols | {T, B, day, goods, k}
        wider = obligation._replace(given=tuple(each for each in obligation.given if each.free_symbols <= symbols))
        return wider if self != OPENING and follows(wider.claim, wider.given) else obligation


OPENING = Start(sympy.S.Zero, sympy.S.Zero, sympy.S.One, sympy.S.Zero, None)


def values_in(root: Root) -> list[Value | None]:
    if not isinstance(root, Root):
        raise InputError(f"root must be like Root(day=2, goods=1), not {quoted(root)}")
    return [root.day, root.goods, root.alive, root.spent, root.today]


def read_root(inputs: Inputs, root: Root) -> Start:
    cost = root.goods if root.spent is None else root.spent
    over, seen, renting, paid = map(inputs.expression, (root.day, root.goods, root.alive, cost))
    start = Start(over, seen, renting, paid, inputs.optional(root.today))
    forbid([day, goods, k], start, "a root")
    return start
