"""What reading code gives, an `AuditedRule`, and what measuring that gives: bounds on its worst ratio."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from gmpy2 import mpq

from exactski.model.mix import Length
from exactski.model.policy import ZERO, Policy
from exactski.oracle.cost_bounds import CostBounds
from exactski.oracle.limits import Ratio, RatioBounds, shown
from exactski.oracle.setting import Setting
from exactski.support.errors import InputError

MAX_REPEATS = 64
_REPEATED_DECISIONS = 100_000
_REPEATED_CHANCES = 1000
type Witness = int | float | str | Fraction
type AnyWitness = Witness | tuple[int | float | Fraction | Decimal, ...]


class Later[Value]:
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


class RatioCurve(ABC):
    """A rule's ratio as a function of the season's length, up to `longest`. A report keeps it, so it must pickle.

    `listed` are the lengths worth showing. The methods after `at` give what only some kinds of rule can tell.
    """

    longest: Length
    listed: range = range(0)

    @abstractmethod
    def at(self, length: Length) -> mpq: ...

    def first_mistake(self, allowed: mpq) -> Mistake | None:
        """The first decision after which no play keeps the worst ratio within `allowed`."""
        return None

    def worst_if_delayed(self, days: int) -> Ratio | None:
        """The worst ratio if the rule bought this many days later."""
        return None

    def tail_risk(self, gamma: mpq) -> tuple[mpq, Length]:
        """The largest chance that a single run's ratio exceeds `gamma`, and the season that has it."""
        raise InputError("tail needs the chance of each buy day, from a rule that ignores bad days; pass that shape")


@dataclass(frozen=True, kw_only=True)
class WorstRatio:
    """A rule's worst ratio in any of the oracle's problems, before it is judged. Verdicts rest on `bounds` alone.

    Attributes:
        ratio: The figure to show. It is exact unless there is a `margin`, and then it is an estimate.
        witness, worst_input: The input on which `ratio` is attained, as a value and in words.
        scope, complete: What was examined, and whether that is every input.
        doubt: Why the bounds may settle nothing, and what to do about it.
        deterministic: The rule was seen to toss no coin.
        margin: If the rule is known only within bounds, how far over a limit it may pass.
        confidence: If it was sampled, how sure the bounds are.
    """

    ratio: Ratio
    bounds: RatioBounds
    witness: AnyWitness
    worst_input: str
    scope: str
    complete: bool = True
    doubt: str | None = None
    deterministic: bool = False
    margin: mpq = ZERO
    confidence: mpq | None = None


@dataclass(frozen=True, kw_only=True)
class Measurement(WorstRatio):
    """The worst ratio in the paper's game, with the ratio on each length of season.

    Attributes:
        curve: The ratio by length. Like `ratio`, it is an estimate if there is a `margin`.
        cost_bounds: The bounds on the cost, if the rule is known only within them.
        stray_draw: If it was sampled, any draw that no optimal rule makes.
    """

    witness: Witness
    curve: RatioCurve
    cost_bounds: CostBounds | None = None
    stray_draw: str | None = None

    def bounds_at(self, length: Length) -> RatioBounds:
        """On one season. Past those examined the last one's bounds hold, with no upper one if the worst has none."""
        if length > self.curve.longest:
            low, high = self.bounds_at(self.curve.longest)
            return RatioBounds(low, math.inf if self.bounds.high == math.inf else high)
        if self.cost_bounds:
            return self.cost_bounds.at(length)
        ratio = self.curve.at(length)
        return RatioBounds(ratio, ratio)


@dataclass(frozen=True, eq=False)
class AuditedRule(ABC):
    """What a rule's code answered: a `WaitingRule`, a `WeatherRule` or a `CostRule`.

    Equal `answers` mean the same rule. Code with a generator of its own shows that it tosses coins only by changing
    its answers, so it is asked again `repeats` times.
    """

    setting: Setting
    answers: object
    repeats: int

    @abstractmethod
    def measurements(self) -> Iterator[Measurement]:
        """One measurement; or, for random code, ever tighter ones from more and more runs."""

    def policy(self) -> Policy | None:
        """The rule as a policy that can be played on any weather, if its every decision is known."""
        return None

    def unrounded(self) -> Iterator[AuditedRule]:
        """For a table of rounded decimals, those of our own rules that round to it."""
        return iter(())


def repeats_for(calls: int, answers: Iterable[object]) -> int:
    """How often to repeat these calls. Code that only answers yes or no is the likeliest to toss the coin itself."""
    budget = _REPEATED_DECISIONS if all(answer in (0, 1) for answer in answers) else _REPEATED_CHANCES
    return max(1, min(MAX_REPEATS, budget // calls)) if calls else 0
