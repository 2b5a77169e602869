"""Statements and obligations written as mathematics."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import sympy
from sympy import Expr
from sympy.logic.boolalg import Boolean

from exactski.model.expressions import MixHazard, is_whole
from exactski.prover.rules.inputs import Scope, functions_in
from exactski.prover.rules.symbols import B, T
from exactski.symbolic.printing import text


class Sentence(NamedTuple):
    """Words with a {} for each part: an expression, a condition or another sentence."""

    words: str
    parts: tuple[Any, ...] = ()

    def text(self) -> str:
        return self.words.format(*(part.text() if isinstance(part, Sentence) else text(part) for part in self.parts))

    def continued(self) -> Sentence:
        """With no capital, to go on from other words."""
        if self.words.startswith("{}") and isinstance(self.parts[0], Sentence):
            return self._replace(parts=(self.parts[0].continued(), *self.parts[1:]))
        return self._replace(words=self.words[:1].lower() + self.words[1:])

    def nodes(self) -> list[sympy.Basic]:
        return [node for part in self.parts for node in (part.nodes() if isinstance(part, Sentence) else [part])]


class Display(Sentence):
    """A definition on a line of its own. Its parts are the name and the body."""


class Citation(Sentence):
    """An earlier statement. Its one part is that statement's number."""


def say(words: str, *parts: Any) -> Sentence:
    return Sentence(words, parts)


def listed(parts: Iterable[Any], between: str = ", ") -> Sentence:
    parts = tuple(parts)
    return Sentence(between.join(["{}"] * len(parts)), parts)


def in_series(parts: Iterable[Any]) -> Sentence:
    """Such as "a, b and c"."""
    *others, last = parts
    return say("{} and {}", listed(others), last) if others else say("{}", last)


def implication(given: tuple[Boolean, ...], claim: Boolean) -> Sentence:
    return say("{}, given {}", claim, listed(given)) if given else say("{}", claim)


def range_of(scope: Scope) -> Sentence:
    """Such as "every T, every real B > 1, every whole k, with k ≤ T"."""
    conditions, ranges = list(scope.conditions), []
    for symbol in scope.symbols:
        if fixed := [each for each in conditions if _is_fixing(each, symbol)]:
            conditions.remove(fixed[0])
            ranges.append(say("{}", fixed[0]))
            continue
        whole = is_whole(symbol)
        if symbol == B and (same := sympy.Eq(B, sympy.floor(B))) in conditions:
            whole = True
            conditions.remove(same)
        bound = next((each for each in conditions if _is_lower_bound(each, symbol)), None)
        conditions = [each for each in conditions if each != bound]
        if bound is None:
            bound = B > 0 if symbol == B else symbol
        ranges.append(say("every {}" if symbol == T else f"every {'whole' if whole else 'real'} {{}}", bound))
    if conditions:
        ranges.append(say("with {}", listed(conditions, " and ")))
    return listed(ranges) if ranges else say("no symbols")


def _is_fixing(condition: Boolean, symbol: Expr) -> bool:
    return isinstance(condition, sympy.Eq) and condition.lhs == symbol and bool(condition.rhs.is_Rational)


def _is_lower_bound(condition: Boolean, symbol: Expr) -> bool:
    if not isinstance(condition, sympy.Gt | sympy.Ge) or condition.lhs != symbol or not condition.rhs.is_Rational:
        return False
    return symbol not in (T, B) or bool(condition.rhs > 0) or condition == (symbol > 0)


def definitions(nodes: Iterable[sympy.Basic]) -> list[Sentence]:
    """What each name in the nodes stands for, and each name in those."""
    named = (each for each in functions_in(nodes) if not issubclass(each, MixHazard))
    return [say("{}", sympy.Eq(each(*each.parameters), each.body, evaluate=False)) for each in named]
