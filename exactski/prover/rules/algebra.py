"""Plain equations and inequalities, and the closed form of a sum."""

from collections.abc import Iterator
from dataclasses import dataclass

import sympy
from sympy import Expr
from sympy.logic.boolalg import Boolean

from exactski.model.expressions import Given, ascending, compare, every, whole_numbers
from exactski.prover.rules.inputs import Condition, Inputs, Value, forbid
from exactski.prover.rules.obligations import Obligation
from exactski.prover.rules.proposition import Proposition
from exactski.support.errors import InputError


@dataclass(frozen=True)
class Plain(Proposition):
    """A condition holds. If it speaks of algorithms, it holds on each sequence on which they and k meet `chosen`."""

    claim: Boolean
    chosen: Given = ()

    def steps(self) -> Iterator[Obligation]:
        yield Obligation("as stated", self.claim, (*self.scope.given, *self.chosen, *self.hypotheses))


def read_plain(claim: Condition, given: Condition | None) -> Plain:
    inputs = Inputs([claim, given])
    return Plain(inputs.scope(given), inputs.condition(claim))


@dataclass(frozen=True)
class ClosedSum(Proposition):
    """The sum of `term`, as `index` goes from `first` to `last`, is `value`.

    The hint `partial` is the sum up to and including the index. The proof is by induction on the index.
    """

    term: Expr
    index: Expr
    first: Expr
    last: Expr
    value: Expr
    partial: Expr | None

    def steps(self) -> Iterator[Obligation]:
        index, first, last, given = self.index, self.first, self.last, self.scope.given
        so_far, inside = self.define("sum", [index], self.partial), (*given, *ascending(first, index, last))
        yield Obligation("the limits", every(*whole_numbers(first, last), *ascending(first - 1, last)), given)
        yield Obligation("no terms", compare(so_far(first - 1), "==", 0), given)
        yield Obligation("one more term", compare(so_far(index), "==", so_far(index - 1) + self.term), inside)
        yield Obligation("all the terms", compare(so_far(last), "==", self.value), (*given, *self.hypotheses))


def read_sum(
    term: Value, limits: tuple[Expr, Value, Value], value: Value, given: Condition | None, partial: Value | None
) -> ClosedSum:
    index = limits[0]
    if not isinstance(index, sympy.Symbol) or not index.is_integer or index.name in ("T", "B"):
        raise InputError('the index of a sum must be a whole symbol of your own, such as integer("i")')
    inputs = Inputs([term, *limits, value, given, partial], own=[index])
    term, first, last, value = map(inputs.expression, (term, *limits[1:], value))
    scope = inputs.scope(given)
    forbid([index], [first, last, value, *scope.conditions], "a sum's limits, value and `given`")
    return ClosedSum(scope, term, index, first, last, value, inputs.optional(partial))
