"""Plain equations and inequalities, and the closed form of a sum."""

from collections.abc import Iterator

import sympy
from gmpy2 import mpq
from sympy import Expr

from exactski.model.evaluation import Values, value_of
from exactski.model.expressions import ascending, compare, every, parts_of, whole_numbers
from exactski.prover.notation import say
from exactski.prover.obligations import Obligation
from exactski.prover.rules import guesses
from exactski.prover.rules.argument import Argument, forbid
from exactski.prover.search import Miss, false_part, shown
from exactski.prover.symbols import Condition, Inputs, Value
from exactski.support.errors import InputError, within

MAX_TERMS_TRIED = 10_000


def plain(claim: Condition, given: Condition | None) -> Argument:
    inputs = Inputs([claim, given])
    claim, scope = inputs.condition(claim), inputs.scope(given)
    obligation = Obligation("as stated", claim, scope.given)
    return Argument(say("{}", claim), scope, lambda: [obligation], lambda point: false_part(parts_of(claim), point))


def closed_sum(
    term: Value, limits: tuple[Expr, Value, Value], value: Value, given: Condition | None, partial: Value | None
) -> Argument:
    """By induction on the index. `partial` is the sum of the terms up to and including it."""
    index = limits[0]
    if not isinstance(index, sympy.Symbol) or not index.is_integer or index.name in ("T", "B"):
        raise InputError('the index of a sum must be a whole symbol of your own, such as integer("i")')
    inputs = Inputs([term, *limits, value, given, partial], own=[index])
    term, first, last, value = map(inputs.expression, (term, *limits[1:], value))
    scope = inputs.scope(given)
    forbid([index], sympy.Tuple(first, last, value, *scope.conditions), "a sum's limits, value and `given`")

    def obligations() -> Iterator[Obligation]:
        closed = guesses.partial_sum(term, index, first, scope.given) if partial is None else inputs.expression(partial)
        so_far, inside = inputs.define("sum", [index], closed), (*scope.given, *ascending(first, index, last))
        yield Obligation("the limits", every(*whole_numbers(first, last), *ascending(first - 1, last)), scope.given)
        yield Obligation("no terms", compare(so_far(first - 1), "==", 0), scope.given)
        yield Obligation("one more term", compare(so_far(index), "==", so_far(index - 1) + term), inside)
        yield Obligation("all the terms", compare(so_far(last), "==", value), scope.given)

    def test(point: Values) -> Miss | None:
        low, high = value_of(first, point), value_of(last, point)
        if low.denominator != 1 or high.denominator != 1:
            return None
        within(int(high - low), MAX_TERMS_TRIED, "the number of terms", "try a smaller point")
        terms = (value_of(term, {**point, index.name: mpq(n)}) for n in range(int(low), int(high) + 1))
        left, right = sum(terms, mpq(0)), value_of(value, point)
        return None if left == right else Miss(f"the sum is {shown(left)}, not {shown(right)}", left, right)

    statement = say("The sum of {} over {} from {} to {} is {}", term, index, first, last, value)
    return Argument(statement, scope, obligations, test)
