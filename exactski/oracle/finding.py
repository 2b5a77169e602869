"""What every kind of rule has in common: it can be measured."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Generic, TypeVar

from gmpy2 import mpq

from exactski.model.game import Game
from exactski.model.policy import ZERO, Policy
from exactski.oracle.clocks import Length, shown
from exactski.oracle.limits import Bounds, Ratio
from exactski.oracle.setting import Setting
from exactski.support.errors import InputError

MAX_REPEATS = 64
_REPEATED_DECISIONS = 100_000
_REPEATED_CHANCES = 1000

Value = TypeVar("Value")
Witness = int | float | str | Fraction


class Later(Generic[Value]):
    """A value that is computed when first read, or when pickled."""

    def __init__(self, compute: Callable[[], Value]) -> None:
        self._compute = compute

    @cached_property
    def value(self) -> Value:
        return self._compute()

    def __getstate__(self) -> dict[str, Value]:
        return {"value": self.value}


@dataclass(frozen=True)
class Mistake:
    """On the way to the witness, the first decision after which no play is optimal any more.

    `day` counts from 1, and `history` is the weather until then. `chance` is the rule's chance of buying
    on that day, and `better` an optimal one.
    """

    day: int
    history: str | None
    chance: Fraction
    better: Fraction

    def __str__(self) -> str:
        where = f"good day {self.day}" if self.history is None else f"day {self.day}, weather {self.history}"
        return f"on {where}, it buys with chance {shown(mpq(self.chance))}; {shown(mpq(self.better))} is optimal"


@dataclass(frozen=True, kw_only=True)
class Finding:
    """A rule's worst ratio, before it is compared with anything.

    Verdicts rest on `bounds` alone. `ratio` is the figure to show: exact, the worst seen, or a sample's.
    """

    ratio: Ratio
    bounds: Bounds
    witness: Witness
    worst_input: str
    scope: str
    ratio_at: Callable[[Length], mpq]
    """On a season of one length, up to `longest`. It must pickle."""
    longest: Length
    lengths: range = range(0)
    """The lengths worth listing."""
    complete: bool = True
    doubt: str | None = None
    """Why the bounds may settle nothing, and what to do about it."""

    # For a rule that is known only within bounds.
    margin: mpq = ZERO
    confidence: mpq | None = None
    band: Callable[[Length], Bounds] | None = None
    stray: str | None = None
    """A draw that no optimal rule makes."""

    # What only some kinds of rule can tell.
    deterministic: bool = False
    mistake: Callable[[mpq], Mistake | None] | None = None
    """From the largest ratio allowed."""
    shifted: Callable[[int], Ratio] | None = None
    """The ratio if it bought this many days later."""
    tail: Callable[[mpq], tuple[mpq, Length]] | None = None
    """The worst chance that the realised ratio exceeds this, and the season."""

    def bounds_at(self, length: Length) -> Bounds:
        """Past the range examined, the verdict's scope ends or the bounds are open, as for the worst ratio."""
        if length > self.longest:
            low, high = self.bounds_at(self.longest)
            return Bounds(low, math.inf if self.bounds.high == math.inf else high)
        if self.band:
            return self.band(length)
        ratio = self.ratio_at(length)
        return Bounds(ratio, ratio)


def repeats_for(calls: int, answers: Iterable[object]) -> int:
    """How often to repeat these calls. Code that only answers yes or no is the likeliest to toss the coin itself."""
    budget = _REPEATED_DECISIONS if all(answer in (0, 1) for answer in answers) else _REPEATED_CHANCES
    return max(1, min(MAX_REPEATS, budget // calls)) if calls else 0


def best_cost(game: Game, length: Length) -> mpq:
    """In hindsight."""
    return min(mpq(length), game.B)


@dataclass(frozen=True)
class Subject(ABC):
    """What a rule's code answered. Two subjects are equal when the answers are."""

    setting: Setting = field(compare=False)

    @abstractmethod
    def findings(self) -> Iterator[Finding]:
        """One finding; or, for random code, ever closer ones from more and more runs."""

    def policy(self) -> Policy:
        """The rule as one that can be played on any weather."""
        raise InputError("this objective needs the rule's chance on every day, buying before the rent")

    def unrounded(self) -> Iterator["Subject"]:
        """For a table of rounded decimals, those of our own rules that round to it."""
        return iter(())

    def repeats(self) -> int:
        """How often to ask the code again, to see whether it tosses coins of its own."""
        return 0

    def answers(self) -> object:
        """What must be the same each time."""
        return self
