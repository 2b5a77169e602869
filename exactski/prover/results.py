"""What the prover reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from sympy import Expr

    from exactski.prover.rules.algorithms import Algorithm
    from exactski.prover.rules.inputs import Value

Verdict = Literal["failed", "refuted", "verified", "proved"]
"""Weakest first."""


@dataclass(frozen=True)
class Counterexample:
    """An exact instance on which a statement is false.

    `values` has each symbol's value, `T` and `B` among them if the statement has them. `weather` is the sequence, if
    there is one. `left` and `right` are the two sides, if they are rational. `text` says all this in a sentence.
    """

    T: int | None
    B: Fraction | None
    values: Mapping[str, Fraction] = field(hash=False)
    weather: str | None
    left: Fraction | None
    right: Fraction | None
    text: str


@dataclass(frozen=True)
class Comparison:
    """`subgame` costs more than `worst-case` on this `weather` or, without one, at this i.i.d. `p`."""

    T: int
    B: Fraction
    weather: str | None
    p: Fraction | None
    subgame_cost: Fraction
    worst_case_cost: Fraction


@dataclass(frozen=True)
class Statement:
    """One call on a Proof. `name` is the script's label for it; all the rest is computed.

    `text` is what was stated, and `scope` what it ranges over. `obligations` are those that were shown, and
    `definitions` explain the names in them. A statement that is `refuted` has a `counterexample`, and one that `failed`
    has a `reason`. `argument` is the proof in prose, line by line, if `prove` was asked to explain.
    """

    name: str
    text: str
    scope: str
    verdict: Verdict
    obligations: tuple[str, ...] = field(default=(), repr=False)
    definitions: tuple[str, ...] = field(default=(), repr=False)
    counterexample: Counterexample | None = None
    reason: str | None = None
    argument: tuple[str, ...] = field(default=(), repr=False, compare=False)

    def at(self, values: Mapping[Expr, Value]) -> Use:
        """For `using`: the statement with these values for its symbols."""
        return Use(self).at(values)

    def of(self, algorithm: Algorithm) -> Use:
        """For `using`: what a statement about plays says of this algorithm."""
        return Use(self).of(algorithm)

    def on_average(self, p: Value) -> Use:
        """For `using`: a comparison of costs on every sequence, in expectation when days are good with chance p."""
        return Use(self, odds=p)


@dataclass(frozen=True)
class Use:
    """A statement as a later one uses it. `Statement.at`, `of` and `on_average` make it."""

    statement: Statement
    values: tuple[tuple[Expr, Value], ...] = ()
    algorithm: Algorithm | None = None
    odds: Value | None = None

    def at(self, values: Mapping[Expr, Value]) -> Use:
        return replace(self, values=(*self.values, *values.items()))

    def of(self, algorithm: Algorithm) -> Use:
        return replace(self, algorithm=algorithm)


@dataclass(frozen=True)
class Claim:
    """One script's result. Its `verdict` is the weakest among its `statements` and the claims that it `uses`.

    `id` is the claim's name or the script's file. `statement` says it in words, and `scope` is what the verdict covers.
    `held` is false if the claim failed, or if a script of your own was refuted. `seconds` is the time that it took, and
    `checks` counts the games enumerated. `trusted` are the steps that the script leaves to its reader, and `notes` its
    remarks. `counterexamples` are results that show a statement false.
    """

    id: str
    verdict: Verdict
    scope: str
    statement: str
    held: bool = field(repr=False)
    seconds: float = field(compare=False)
    checks: int = field(repr=False)
    statements: tuple[Statement, ...] = field(repr=False)
    uses: tuple[str, ...] = field(repr=False)
    trusted: tuple[str, ...] = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)
    counterexamples: tuple[object, ...] = field(repr=False)

    @property
    def obligations(self) -> tuple[str, ...]:
        return tuple(obligation for statement in self.statements for obligation in statement.obligations)
