"""Definitions as a reader wants them: simplified under the assumptions, and with their repeated parts named.

Nothing is rewritten on trust. A form replaces another only once they are shown equal wherever it is used.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, count
from typing import Any

import sympy
from sympy import Basic, Expr
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.logic.boolalg import Boolean

from exactski.model.expressions import Given, Named, built, compare, every, parts_of, whole_numbers
from exactski.prover.rules.inputs import functions_in
from exactski.prover.rules.symbols import T
from exactski.symbolic.decide import follows
from exactski.symbolic.printing import text
from exactski.symbolic.simplify import negation, simplified

# In characters: a part this long is named if it comes twice, and so is a shorter choice or rounding that comes often.
_LONG_PART, _LONG_CHOICE, _OFTEN = 30, 10, 4
_LONGEST_TO_FACTOR = 200
_CHOICES = (sympy.Min, sympy.Max, sympy.floor, sympy.ceiling)

type Branch = tuple[Expr, Boolean]


@cache
def readable(node: Expr, given: Given) -> Expr:
    """It has the node's value wherever `given` holds and the node has one."""
    return _tidied(simplified(node, given, _worked_out), given)


def _worked_out(kind: Any, *parts: Expr) -> Expr:
    is_safe = kind in (sympy.Add, sympy.Mul) or (kind is sympy.Pow and parts[1].is_Integer and parts[0] != 0)
    return kind(*parts) if is_safe else built(kind, *parts)


def _tidied(node: Expr, given: Given) -> Expr:
    if isinstance(node, sympy.Piecewise):
        return _fewest_branches(node, given)
    if node.has(sympy.Piecewise):
        is_arithmetic = node.is_Add or node.is_Mul
        return built(node.func, *(_tidied(part, given) for part in node.args)) if is_arithmetic else node
    if not node.args or len(text(node)) > _LONGEST_TO_FACTOR:
        return node
    # Only the points at which it has a value matter.
    given += tuple(compare(part.base, "!=", 0) for part in sympy.ordered(node.atoms(sympy.Pow)) if part.exp == -1)
    shorter = sorted((form for form in _other_forms(node) if len(text(form)) < len(text(node))), key=_length)
    return next((form for form in shorter if _equal(form, node, given)), node)


def _equal(left: Expr, right: Expr, given: Given) -> bool:
    """It is enough to show it with any whole number in place of each rounding, which is much quicker."""
    whole = every(*given), compare(left, "==", right)
    roundings = left.atoms(sympy.floor, sympy.ceiling) | right.atoms(sympy.floor, sympy.ceiling)
    for rounding in sorted(roundings, key=_length, reverse=True):
        number = sympy.Dummy(integer=True)
        whole = with_name(whole[0], rounding, number), with_name(whole[1], rounding, number)
    return follows(whole[1], parts_of(whole[0]))


def _length(node: Basic) -> tuple[int, str]:
    return len(text(node)), text(node)


def _other_forms(node: Expr) -> list[Expr]:
    """Guesses, by algebra that takes each call and each symbolic power as an unknown."""
    unknowns: dict[Expr, Expr] = {}

    def hidden(part: Expr) -> Expr:
        if part.is_Add or part.is_Mul or (part.is_Pow and part.exp.is_Integer):
            return _worked_out(part.func, *map(hidden, part.args))
        return part if part.is_Atom else unknowns.setdefault(part, sympy.Dummy())

    plain = hidden(node)
    above, below = sympy.fraction(plain)
    restore = {name: part for part, name in unknowns.items()}
    forms = [_restored(form, restore) for form in (plain, sympy.factor(plain), sympy.expand(plain))]
    terms = sympy.Add.make_args(sympy.expand_mul(above, deep=False))
    joined = sympy.Add(*(sympy.powsimp(_restored(term, restore), combine="exp") for term in terms))
    return [form for form in (*forms, joined / _restored(below, restore)) if not form.has(sympy.zoo, sympy.nan)]


def _restored(node: Expr, parts: dict[Expr, Expr]) -> Expr:
    return (
        _worked_out(node.func, *(_restored(each, parts) for each in node.args)) if node.args else parts.get(node, node)
    )


def _fewest_branches(node: Expr, given: Given) -> Expr:
    """Two branches in a row become one where either's formula serves for both."""
    kept: list[Branch] = []
    for value, test in _flattened(node):
        value = _tidied(value, _reaching(kept, test, given))
        if kept and (either := _either(kept[-1][1], test, given)) is not None:
            earlier, its_test = kept[-1]
            if _equal(earlier, value, _reaching(kept[:-1], its_test, given)):
                test, kept = either, kept[:-1]
            elif _equal(earlier, value, _reaching(kept, test, given)):
                value, test, kept = earlier, either, kept[:-1]
        kept.append((value, test))
    if kept[0][1] == sympy.true:
        return kept[0][0]
    return built(sympy.Piecewise, *(built(ExprCondPair, *branch) for branch in kept))


def _flattened(node: Expr) -> Iterator[Branch]:
    for value, test in node.args:
        if isinstance(value, sympy.Piecewise) and value.args[-1][1] == sympy.true:
            yield from ((inner, every(*parts_of(test), *parts_of(its))) for inner, its in _flattened(value))
        else:
            yield value, test


def _reaching(earlier: list[Branch], test: Boolean, given: Given) -> Given:
    return *given, *(negation(its_test) for _, its_test in earlier), *parts_of(test)


def _either(first: Boolean, second: Boolean, given: Given) -> Boolean | None:
    """One plain condition that holds just where one of the two does."""
    if isinstance(first, sympy.Lt) and isinstance(second, sympy.Eq) and set(first.args) == set(second.args):
        return compare(first.lhs, "<=", first.rhs)
    return second if follows(second, (*given, *parts_of(first))) else None


def assumed_in_every_call(uses: Iterable[tuple[Sequence[Basic], Given]]) -> dict[type[Named], Given | None]:
    """What each function's body may assume, from the nodes of each statement and its assumptions.

    Nothing is known of a parameter for which some call puts in another value. None means that T may not be whole.
    """
    assumed: dict[type[Named], Given | None] = {}
    for nodes, given in uses:
        functions = functions_in(nodes)
        calls = {call for node in (*nodes, *(each.body for each in functions)) for call in node.atoms(Named)}
        moved = [pair for call in calls for pair in zip(call.parameters, call.args, strict=True) if pair[0] != pair[1]]
        changed = {parameter for parameter, _ in moved}
        # A condition that calls a function would change its meaning along with that function.
        kept = tuple(each for each in given if not each.free_symbols & changed and not each.has(Named))
        is_whole = not whole_numbers(*(value for parameter, value in moved if parameter == T))
        for function in functions:
            before = assumed.get(function, kept)
            assumed[function] = tuple(c for c in before if c in kept) if is_whole and before is not None else None
    return assumed


def part_to_name(bodies: Sequence[Expr]) -> Expr | None:
    """A choice among cases inside a formula, or else the repeated part whose name would save the most."""
    counts = Counter(part for body in bodies for part in _inner_parts(body))
    if inner_cases := [part for part in counts if isinstance(part, sympy.Piecewise)]:
        return max(inner_cases, key=_length)
    worthwhile = [
        part
        for part, times in counts.items()
        if (times > 1 and len(text(part)) >= _LONG_PART and not part.could_extract_minus_sign())
        or (times >= _OFTEN and isinstance(part, _CHOICES) and len(text(part)) >= _LONG_CHOICE)
    ]
    return max(worthwhile, key=lambda part: ((counts[part] - 1) * len(text(part)), text(part)), default=None)


def _inner_parts(node: Basic) -> Iterator[Expr]:
    for part in node.args:
        is_a_divisor = part.is_Pow and part.exp == -1
        if isinstance(part, Expr) and part.args and not isinstance(part, Named) and not is_a_divisor:
            yield part
        yield from _inner_parts(part)


def with_name(node: Basic, part: Expr, name: Expr) -> Basic:
    """As `xreplace`, but with no rewriting by sympy."""
    if node == part:
        return name
    parts = tuple(with_name(each, part, name) for each in node.args)
    return node if parts == node.args else built(node.func, *parts)


def unused_name(wanted: Sequence[str], taken: set[str]) -> str:
    """The first that is free, or else the first with a number. It is then taken."""
    name = next(each for each in chain(wanted, (f"{wanted[0]}_{n}" for n in count(2))) if each not in taken)
    taken.add(name)
    return name
