"""Proves an equation or inequality between closed forms, for all values of its symbols.

The statement's own conditions split the space into regions. In each, both sides are rational functions
of the symbols and of powers of B/(B-1). An equation must reduce to 0; an inequality, and every divisor,
must have factors of known sign. T, k, l and n are integers, other symbols are real, and B > 0.
"""

from collections.abc import Iterator
from functools import cache, reduce
from typing import Any, NamedTuple

import sympy
from sympy import Expr

from exactski.model.symbolic import B, Growth
from exactski.prover.regions import Fact, Form, Region
from exactski.prover.signs import Sign, Signs

INTEGERS = (*sympy.symbols("n k l T"), sympy.ceiling(B), sympy.floor(B))


class Unproved(Exception):
    pass


class Leaf(NamedTuple):
    """A region where the assumption holds and the claim was shown, with the powers taken to be at least 1."""

    region: Region
    power_facts: frozenset[Form]


class Obligation(NamedTuple):
    claim: Any
    given: Any
    variables: tuple[Expr, ...]
    leaves: tuple[Leaf, ...]


class _Split(Exception):
    def __init__(self, fact: Fact) -> None:
        self.fact = fact


@cache
def discharge(claim: Any, given: Any) -> Obligation:
    symbols = claim.free_symbols | given.free_symbols
    reals = [B, *sorted(symbols - {B, *INTEGERS}, key=str)]
    variables = (*reals, *(name for name in INTEGERS if name in symbols or not name.is_Symbol))
    floor, ceil = sympy.floor(B), sympy.ceiling(B)
    price = sympy.And(B > 0, B - floor >= 0, B - floor < 1, ceil - B >= 0, ceil - B < 1)

    def leaves(region: Region | None) -> Iterator[Leaf]:
        if region is None:
            return
        reader = _Reader(region, variables)
        try:
            if reader.holds(price) and reader.holds(given):
                reader.holds(B - floor > 0)  # Whole prices apart from the others.
                reader.show(claim)
                yield Leaf(region, frozenset(reader.signs.power_facts))
        except _Split as split:
            yield from leaves(region.assuming(split.fact))
            yield from leaves(region.assuming(split.fact.negated()))

    found = tuple(leaves(Region(len(variables), len(reals))))
    if not found:
        raise Unproved("its assumptions contradict each other")
    return Obligation(claim, given, variables, found)


class _Reader:
    """Turns expressions into (numerator, denominator) in one region."""

    def __init__(self, region: Region, variables: tuple[Expr, ...]) -> None:
        self.region, self.variables, self.signs = region, variables, Signs(region)
        self.one = self.signs.context.constant(1)
        self.value = cache(self._value)

    def holds(self, condition: Any) -> bool:
        if condition in (sympy.true, sympy.false):
            return bool(condition)
        if isinstance(condition, sympy.And | sympy.Or):
            return (all if isinstance(condition, sympy.And) else any)(map(self.holds, condition.args))
        if isinstance(condition, sympy.Eq | sympy.Ne):
            left, right = condition.args
            equal = self._at_least(left, right, False) and self._at_least(right, left, False)
            return equal == isinstance(condition, sympy.Eq)
        return self._at_least(condition.gts, condition.lts, condition.rel_op in ("<", ">"))

    def _at_least(self, large: Expr, small: Expr, strict: bool) -> bool:
        top, bottom = self._difference(large, small)
        if bottom != 1 or (form := self.signs.form(top)) is None:
            raise Unproved(f"the condition on {large} and {small} is not linear")
        fact = Fact(form, strict)
        if self.region.implies(fact):
            return True
        if self.region.implies(fact.negated()):
            return False
        raise _Split(fact)

    def show(self, claim: Any) -> None:
        if isinstance(claim, sympy.Eq):
            shown = self._difference(*claim.args)[0].is_zero()
        else:
            sign = self._sign(*self._difference(claim.gts, claim.lts))
            shown = sign is not None and sign.side >= 0 and (sign.strict or claim.rel_op in ("<=", ">="))
        if not shown:
            raise Unproved(f"it does not follow where {self._where()}")

    def _sign(self, top: Any, bottom: Any) -> Sign | None:
        above, below = self.signs.of(top), self.signs.of(bottom)
        return above.times(below) if above and below else None

    def _difference(self, left: Expr, right: Expr) -> tuple[Any, Any]:
        top, bottom = self.value(right)
        return _plus(self.value(left), (-top, bottom))

    def _value(self, node: Expr) -> tuple[Any, Any]:
        if node in self.variables:
            return self.signs.values[self.variables.index(node)], self.one
        if node.is_Rational:
            return self.one * int(node.p) / int(node.q), self.one
        if node.is_Add or node.is_Mul:
            return reduce(_plus if node.is_Add else _times, map(self.value, node.args))
        if node.is_Pow and node.exp.is_Integer:
            return self._power(self.value(node.base), int(node.exp))
        if isinstance(node, sympy.Piecewise):
            return self.value(next(value for value, condition in node.args if self.holds(condition)))
        if isinstance(node, sympy.Min):
            return self.value(reduce(lambda a, b: a if self._at_least(b, a, False) else b, node.args))
        if isinstance(node, Growth) and node.args[0] == B and self.holds(B > 1):
            return self._growth(node.args[1])
        raise Unproved(f"{node} has no meaning where {self._where()}")

    def _power(self, base: tuple[Any, Any], exponent: int) -> tuple[Any, Any]:
        top, bottom = base
        if exponent < 0:
            if not (sign := self.signs.of(top)) or not sign.strict:
                raise Unproved(f"it may divide by zero where {self._where()}")
            top, bottom = bottom, top
        return _reduced(top ** abs(exponent), bottom ** abs(exponent))

    def _growth(self, exponent: Expr) -> tuple[Any, Any]:
        top, bottom = self.value(exponent)
        weights = self.signs.coefficients(top) if bottom == 1 else None
        if weights is None or any(weights[: self.region.reals]) or any(w.denominator != 1 for w in weights):
            raise Unproved(f"the exponent {exponent} is not a whole number")
        price = self.signs.values[0]
        bases = [*((power, self.one) for power in self.signs.powers), (price, price - 1)]
        return reduce(_times, (self._power(base, int(w)) for base, w in zip(bases, weights, strict=True)))

    def _where(self) -> str:
        def written(form: Form) -> Expr:
            return sum(weight * name for weight, name in zip(form, [*self.variables, 1], strict=True))

        equations = [f"{written(form)} = 0" for _, form in self.region.equations]
        facts = (fact for level in self.region.bounds or [] for fact in level)
        return ", ".join([*equations, *(f"{written(form)} {'>' if strict else '≥'} 0" for form, strict in facts)])


def _reduced(top: Any, bottom: Any) -> tuple[Any, Any]:
    common = top.gcd(bottom) * bottom.leading_coefficient()
    return top / common, bottom / common


def _plus(left: tuple[Any, Any], right: tuple[Any, Any]) -> tuple[Any, Any]:
    return _reduced(left[0] * right[1] + right[0] * left[1], left[1] * right[1])


def _times(left: tuple[Any, Any], right: tuple[Any, Any]) -> tuple[Any, Any]:
    return _reduced(left[0] * right[0], left[1] * right[1])
