"""Algorithms that a statement speaks of by name, so that their costs can be compared on one sequence."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import sympy
from sympy import Basic, Expr

from exactski.model.expressions import Given, ascending, every, whole_numbers
from exactski.prover.rules.inputs import Condition, Inputs, Opaque, Scope, Value, define, expression, forbid
from exactski.prover.rules.obligations import Obligation, follows
from exactski.prover.rules.policies import gives_chances, read_policy
from exactski.prover.rules.symbols import B, T, alive, chance, day, good, goods, k, spent
from exactski.support.errors import InputError

Kind = Literal["cost", "alive", "goods", "expected"]
DAILY = frozenset({day, goods, good, chance})
"""In a policy and in `when`, these take a new value each day."""


@dataclass(frozen=True)
class Algorithm:
    """An algorithm that plays the first `days` days of a sequence. All those in one statement play the same sequence.

    With no `policy` it is any algorithm. `when` limits the statement to the plays in which each of those days meets it,
    as in `after_each_day`.

    Example:
        >>> from exactski.prover import Algorithm, Proof, spent
        >>> proof, anyone = Proof(), Algorithm("A")
        >>> no_refunds = proof.after_each_day("no refunds", spent >= 0)
        >>> proof.at_most("on each sequence", anyone.cost, 2 * anyone.cost, using=[no_refunds.of(anyone)]).verdict
        'proved'
    """

    name: str
    policy: Value | None = None
    when: Condition | None = None
    days: Value = T

    def __post_init__(self) -> None:
        inputs = Inputs([self.policy, self.when, self.days], own=[day, goods, good, chance, k])
        policy = None if self.policy is None else read_policy(inputs, self.policy)
        when, days = inputs.assumption(self.when), inputs.expression(self.days)
        forbid([alive, spent, k], [when, days], "`when` and `days`")
        forbid([day, goods, good, chance], [days], "`days`")
        # T and B lose their declarations here, after sympy has simplified with them.
        of_the_game = [each for each in inputs.declared if each.free_symbols <= {T, B}]
        if of_the_game and not follows(every(*of_the_game), (B > 0, T >= 1)):
            raise InputError("an Algorithm takes the prover's own T and B; put what you assume of them in `given`")
        for name, value in (("policy", policy), ("when", when), ("days", days)):
            object.__setattr__(self, name, value)

    @property
    def cost(self) -> Expr:
        """Its expected cost on those days."""
        return Quantity(self, "cost")

    @property
    def alive(self) -> Expr:
        """Its chance of still renting after them."""
        return Quantity(self, "alive")

    @property
    def goods(self) -> Expr:
        """How many of them are good. For the whole sequence, that is k."""
        return k if self.days == T else Quantity(self, "goods")

    def expected(self, p: Value) -> Expr:
        """Its expected cost over all T days, when each is good with chance p."""
        return Quantity(self, "expected", expression(p))


class Quantity(Opaque):
    """To the case analysis it is one more symbol, of which only the hypotheses say anything."""

    algorithm: Algorithm
    measures: Kind
    odds: Expr | None

    def __new__(cls, algorithm: Algorithm, kind: Kind, odds: Expr | None = None) -> Quantity:
        name = f"{kind}_{algorithm.name}" if odds is None else f"cost_{algorithm.name}_at_{odds}"
        made: Quantity = sympy.Symbol.__xnew__(cls, name, **{"integer" if kind == "goods" else "real": True})
        made.algorithm, made.measures, made.odds = algorithm, kind, odds
        return made

    @property
    def depends_on(self) -> set[Expr]:
        written = {symbol for part in parts_of_algorithm(self.algorithm) for symbol in part.free_symbols} - DAILY
        return {T, B, *written, *(() if self.odds is None else self.odds.free_symbols)}

    def _eval_subs(self, old: Basic, new: Basic) -> None:
        """Otherwise `subs` would leave it as it is, and say nothing."""
        if old in self.depends_on - {T, B}:
            raise InputError(f"`subs` cannot give {old} a value inside {self}; make the Algorithm or cost with it")

    def _hashable_content(self) -> tuple[object, ...]:
        return *super()._hashable_content(), _NUMBERS.setdefault((self.algorithm, self.odds), len(_NUMBERS))


_NUMBERS: dict[object, int] = {}
"""sympy sorts symbols by their content, so that must be a number."""


def quantities_in(nodes: Iterable[Basic]) -> list[Quantity]:
    return sorted({each for node in nodes for each in node.free_symbols if isinstance(each, Quantity)}, key=str)


def parts_of_algorithm(algorithm: Algorithm) -> list[Basic]:
    return [part for part in (algorithm.policy, algorithm.when, algorithm.days) if part is not None]


def can_play(algorithm: Algorithm, scope: Scope) -> Iterator[Obligation]:
    if algorithm.days != T:
        days = expression(algorithm.days)
        yield Obligation(f"{algorithm.name}'s days", every(*whole_numbers(days), *ascending(0, days, T)), scope.given)
    if algorithm.policy is not None:
        yield gives_chances(define(f"q_{algorithm.name}", [day, goods], algorithm.policy), scope)


def always_true(algorithm: Algorithm, quantities: list[Quantity]) -> Given:
    chances = ascending(0, algorithm.alive, 1) if algorithm.alive in quantities else ()
    plays_a_sequence = any(each.algorithm == algorithm and each.odds is None for each in quantities)
    return *chances, *(ascending(0, algorithm.goods, algorithm.days) if plays_a_sequence else ())
