"""What the case analysis takes as unknowns: symbols, floors, exponentials and the like, and powers."""

from collections.abc import Iterable
from functools import cache
from itertools import permutations, product

import sympy
from sympy import Expr
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from exactski.model.expressions import Growth, Named, built, compare


def is_root(node: Expr) -> bool:
    return bool(node.is_Pow and node.exp == sympy.S.Half)


def is_variable(node: Expr) -> bool:
    kinds = sympy.floor, sympy.ceiling, sympy.exp, sympy.log
    return bool(node.is_Symbol or node == sympy.E or isinstance(node, kinds) or is_root(node))


def is_power(node: Expr) -> bool:
    """One whose exponent is not a plain number."""
    return isinstance(node, Growth) or bool(node.is_Pow and not node.exp.is_Rational)


@cache
def base_of(power: Expr) -> Expr:
    return Growth.power(power.args[0], 1) if isinstance(power, Growth) else power.base


@cache
def spelled_out(node: Expr) -> Expr:
    """A name's body, the golden ratio by its root, and x^(3/2) as a root cubed. Any other node is itself."""
    if isinstance(node, Named):
        return node.expansion
    if node == sympy.GoldenRatio:
        return (1 + sympy.sqrt(5)) / 2
    if node.is_Pow and node.exp.is_Rational and node.exp.q == 2 and not is_root(node):
        return built(sympy.Pow, built(sympy.Pow, node.base, sympy.S.Half), sympy.Integer(node.exp.p))
    return node


@cache
def domain(variable: Expr) -> tuple[Relational, ...]:
    """Where a variable has a value."""
    if isinstance(variable, sympy.log):
        return (compare(variable.args[0], ">", 0),)
    return (compare(variable.base, ">=", 0),) if is_root(variable) else ()


@cache
def meaning(variable: Expr) -> tuple[Boolean, ...]:
    """What ties a variable to its value. Further facts about exp and log are in the prover's solver/laws.py."""
    if isinstance(variable, sympy.floor):
        return compare(variable, "<=", variable.args[0]), compare(variable.args[0], "<", variable + 1)
    if isinstance(variable, sympy.ceiling):
        return compare(variable.args[0], "<=", variable), compare(variable - 1, "<", variable.args[0])
    if is_root(variable):
        return compare(variable, ">=", 0), compare(built(sympy.Mul, variable, variable), "==", variable.base)
    if isinstance(variable, sympy.exp):
        return compare(variable, ">", 0), *_on_the_same_side(variable.args[0], variable)
    if isinstance(variable, sympy.log):
        return _on_the_same_side(variable, variable.args[0])
    return (compare(variable, ">", 1),) if variable == sympy.E else ()


def _on_the_same_side(x: Expr, its_exp: Expr) -> tuple[Boolean, ...]:
    """exp(x) is above 1 if x is above 0, and below it if x is below."""
    return tuple(built(sympy.Or, built(sympy.Not, compare(x, side, 0)), compare(its_exp, side, 1)) for side in "<>")


@cache
def unknowns(node: Expr) -> frozenset[Expr]:
    """The variables and the powers in it."""
    parts = node.args if (spelled := spelled_out(node)) == node else [spelled]
    found = frozenset[Expr]().union(*map(unknowns, parts))
    return found | {node} if is_variable(node) or is_power(node) else found


def related_bases(bases: Iterable[Expr]) -> dict[Expr, tuple[Expr, Expr]]:
    """Guesses at bases that are better taken as products, so that (B - 1)^k/B^k is seen to be (1 - 1/B)^k.

    A case checks each guess before it uses it.
    """
    plain = sorted((base for base in bases if all(part.is_Symbol for part in unknowns(base))), key=str)
    if len(plain) < 2:
        return {}
    factors: dict[Expr, tuple[Expr, Expr]] = {}
    taken: set[Expr] = set()
    for low, high in permutations(plain, 2):
        if (gap := _lowest_terms(high - low)).is_Rational and gap > 0 and not low.is_number and not {low, high} & taken:
            factors[low] = _lowest_terms(low / high), high
            taken |= {low, high, *(base for base in plain if _is_either_way_up(base, low / high))}
    for base in sorted(plain, key=_size, reverse=True):
        others = [other**side for other in plain if other != base and other not in factors for side in (1, -1)]
        for first, second in product(others, repeat=2):
            if base not in taken and _lowest_terms(first * second / base) == 1:
                factors[base] = first, second
                taken |= {base, first, second, 1 / first, 1 / second}
    return factors


def _is_either_way_up(base: Expr, quotient: Expr) -> bool:
    return 1 in (_lowest_terms(base * quotient), _lowest_terms(base / quotient))


def _size(base: Expr) -> tuple[int, int]:
    return sympy.count_ops(base), base.p * base.q if base.is_Rational else 0


@cache
def _lowest_terms(quotient: Expr) -> Expr:
    return sympy.cancel(quotient)
