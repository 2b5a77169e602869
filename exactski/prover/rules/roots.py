"""Where play starts, and the policy that plays."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from inspect import isroutine
from typing import NamedTuple

import sympy
from gmpy2 import mpq
from sympy import Expr
from sympy.logic.boolalg import Boolean

from exactski.exact.write import text
from exactski.model.evaluation import EULER, Undefined, Values, value_of
from exactski.model.expressions import ascending, built, compare, every, substituted, whole_numbers
from exactski.model.game import advance
from exactski.model.policy import Policy
from exactski.prover.notation import Sentence, say
from exactski.prover.obligations import Obligation, follows
from exactski.prover.rules.argument import forbid
from exactski.prover.search import Miss, meets
from exactski.prover.symbols import B, Inputs, Scope, T, Value, alive, chance, day, good, goods, k, spent
from exactski.referee.worst import Position
from exactski.support.errors import InputError, quoted


@dataclass(frozen=True)
class Root:
    """The root of a subgame: `day` days are over, and `goods` of them were good.

    `alive` is the chance of still renting, and `spent` the expected cost so far. By default it has rented throughout,
    which is the conditional reading. Some play must reach it, so one who may have bought must give `spent`.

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

    def answered(self, buying: Expr) -> "Start":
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

    def conditions(self) -> tuple[Boolean, ...]:
        today = sympy.Integer(0) if self.today is None else self.today
        counts = *whole_numbers(self.day, self.goods, today), *ascending(0, self.goods, self.day)
        return *counts, *ascending(self.answered(0).day, T), *ascending(0, today, 1), *self._reached()

    def _reached(self) -> tuple[Boolean, ...]:
        """Whoever still rents has paid `goods`. The rest paid B, after rent on at most `goods` days, and not on all."""
        if self.alive == 1:
            return (compare(self.spent, "==", self.goods),)
        least = self.alive * self.goods + (1 - self.alive) * B
        most = least + (1 - self.alive) * built(sympy.Min, self.goods, self.day - 1)
        return *ascending(0, self.alive, 1), *ascending(least, self.spent, most)

    def obligations(self, scope: Scope) -> Iterator[Obligation]:
        if self != OPENING:
            yield Obligation("some play reaches the root", every(*self.conditions()), scope.given)

    def widened(self, obligation: Obligation) -> Obligation:
        """Without the assumptions on symbols that the claim lacks, if it holds so.

        A step from a subgame's root often holds from anywhere, which has fewer cases and may have been shown already.
        """
        symbols = obligation.claim.free_symbols | {T, B, day, goods, k}
        wider = obligation._replace(given=tuple(each for each in obligation.given if each.free_symbols <= symbols))
        return wider if self != OPENING and follows(wider.claim, wider.given) else obligation

    def position(self, point: Values) -> Position:
        if not meets(self.conditions(), point):
            raise Undefined("the root is no position of the game")
        over, seen, alive, spent = (value_of(part, point) for part in self[:4])
        today = "" if self.today is None else str(value_of(self.today, point))
        return Position(int(point["T"] - over), int(seen), alive, spent, today)

    def plays(self) -> tuple[Sentence, ...]:
        return () if self == OPENING else (say("in the subgame stated"),)

    def introducing(self, statement: Sentence) -> Sentence:
        if self == OPENING:
            return statement
        words = "{}, in the subgame after {} days, {} of them good, with chance {} of still renting and {} spent"
        placed = say(words, statement, *self[:4])
        return placed if self.today is None else say("{}, once the next day's weather, {}, is seen", placed, self.today)


OPENING = Start(sympy.S.Zero, sympy.S.Zero, sympy.S.One, sympy.S.Zero, None)


def values_in(root: Root) -> list[Value | None]:
    if not isinstance(root, Root):
        raise InputError(f"root must be like Root(day=2, goods=1), not {quoted(root)}")
    return [root.day, root.goods, root.alive, root.spent, root.today]


def read_root(inputs: Inputs, root: Root) -> Start:
    cost = root.goods if root.spent is None else root.spent
    today = None if root.today is None else inputs.expression(root.today)
    over, seen, renting, paid = map(inputs.expression, (root.day, root.goods, root.alive, cost))
    start = Start(over, seen, renting, paid, today)
    forbid([day, goods, k], sympy.Tuple(*start[:4], today or 0), "a root")
    return start


def read_policy(inputs: Inputs, policy: Value) -> Expr:
    """As in the paper's η_k, a policy may call the good days so far k. So none can see how long the season is."""
    if isinstance(policy, Policy) or isroutine(policy) or (isinstance(policy, str) and policy[:1].isalpha()):
        raise InputError(
            "the prover takes a policy as a sympy expression, such as Piecewise((1, goods >= B), (0, True));"
            " the paper's are paper.eta(T, goods) and paper.subgame_policy"
        )
    buying = inputs.expression(policy)
    forbid([alive, spent, good, chance], buying, "a policy")
    if {k, goods} <= buying.free_symbols:
        raise InputError("in a policy k means `goods`, so use one of them; give a parameter of your own another name")
    return substituted(buying, {k: goods})


def as_function(inputs: Inputs, policy: Expr) -> Callable[..., Expr]:
    return inputs.define("q", [day, goods], policy)


def is_a_chance(inputs: Inputs, policy: Expr, scope: Scope) -> Obligation:
    claim = every(*ascending(0, as_function(inputs, policy)(day, goods), 1))
    return Obligation("the policy gives chances", claim, (*scope.given, *ascending(1, goods, day, T)))


def chances_at(policy: Expr, point: Values) -> dict[tuple[int, int], mpq]:
    """The chance of buying for each day and count of good days."""
    states = [(today, seen) for today in range(1, int(point["T"]) + 1) for seen in range(1, today + 1)]
    exact = {name: value for name, value in point.items() if name != EULER}
    return {state: value_of(policy, {**exact, "day": mpq(state[0]), "goods": mpq(state[1])}) for state in states}


def no_chance(chances: dict[tuple[int, int], mpq]) -> Miss | None:
    for (today, seen), buying in chances.items():
        if not 0 <= buying <= 1:
            return Miss(f"the policy gives {text(buying)} for day={today}, goods={seen}, which is not a chance")
    return None
