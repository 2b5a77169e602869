"""The sign of a polynomial throughout a region, from the signs of its factors.

The polynomial's variables are the region's, then one power (B/(B-1))^x for each of them.
"""

from collections import defaultdict
from math import lcm
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly_ctx

from exactski.prover.regions import Fact, Form, Region


class Sign(NamedTuple):
    """`side` is -1, 0 or 1. Unless strict, the value may also be 0."""

    side: int
    strict: bool

    def times(self, other: "Sign") -> "Sign":
        return Sign(self.side * other.side, self.strict and other.strict)


def _sum_sign(first: Sign | None, second: Sign | None) -> Sign | None:
    if first is None or second is None or first.side * second.side < 0:
        return None
    return Sign(first.side or second.side, first.strict or second.strict)


class Signs:
    def __init__(self, region: Region) -> None:
        self.region = region
        self.context = fmpq_mpoly_ctx.get(("x", 2 * region.size), "lex")
        self.variables, self.powers = self.context.gens()[: region.size], self.context.gens()[region.size :]
        self.values = list(self.variables)
        for variable, form in reversed(region.equations):
            self.values[variable] = self.variables[variable] - self.linear(form) / form[variable]
        self.power_facts: set[Form] = set()
        """Exponents shown to be at least 0, whose powers were then taken to be at least 1."""
        self._known: dict[str, Sign | None] = {}

    def linear(self, form: Form) -> Any:
        return sum(weight * value for weight, value in zip(form, [*self.values, 1], strict=True))

    def coefficients(self, poly: Any) -> list[Any] | None:
        """Those of a linear polynomial without powers, the constant last."""
        if poly.total_degree() > 1 or any(degree > 0 for degree in poly.degrees()[self.region.size :]):
            return None
        terms = {(*exponents, 1).index(1): value for exponents, value in poly.to_dict().items()}
        return [terms.get(index, fmpq(0)) for index in (*range(self.region.size), 2 * self.region.size)]

    def form(self, poly: Any) -> Form | None:
        """A positive multiple of a linear polynomial, in integers."""
        if (values := self.coefficients(poly)) is None:
            return None
        scale = lcm(*(int(value.denominator) for value in values))
        return tuple(int(value * scale) for value in values)

    def of(self, poly: Any) -> Sign | None:
        """None if no rule decides it."""
        if poly.is_zero():
            return Sign(0, False)
        constant, factors = poly.factor()
        product = Sign(1 if constant > 0 else -1, True)
        for factor, power in factors:
            if (key := str(factor)) not in self._known:
                self._known[key] = self._of_factor(factor)
            sign = self._known[key] or (None if power % 2 else Sign(1, False))
            if sign is None:
                return None
            product = product.times(Sign(sign.side ** int(power), sign.strict))
        return product

    def _of_factor(self, factor: Any) -> Sign | None:
        if form := self.form(factor):
            options = ((Fact(form, strict), 1) for strict in (True, False))
            opposite = ((Fact(form, not strict).negated(), -1) for strict in (True, False))
            facts = (*options, *opposite)
            return next((Sign(side, fact.strict) for fact, side in facts if self.region.implies(fact)), None)
        size = self.region.size
        groups: dict[Form, dict[Form, Any]] = defaultdict(dict)
        for exponents, value in factor.to_dict().items():
            groups[tuple(map(int, exponents[size:]))][(*exponents[:size], *[0] * size)] = value
        parts = [(powers, self.context.from_dict(terms)) for powers, terms in groups.items()]
        if len(parts) == 1:
            return self._by_bounds(factor) if parts[0][1] == factor else self.of(parts[0][1])
        return (self._by_least_power(*parts) or self._by_least_power(*parts[::-1])) if len(parts) == 2 else None

    def _by_bounds(self, factor: Any) -> Sign | None:
        """Writes it as quotient·bound + remainder, for a bound on its first variable."""
        assert self.region.bounds is not None
        variable = next(index for index, degree in enumerate(factor.degrees()) if degree)
        for form, strict in self.region.bounds[variable]:
            quotient, remainder = divmod(factor, self.linear(form))
            if (sign := self.of(quotient)) and (total := _sum_sign(sign.times(Sign(1, strict)), self.of(remainder))):
                return total
        return None

    def _by_least_power(self, low: tuple[Form, Any], high: tuple[Form, Any]) -> Sign | None:
        """low + high·Q is its value at the least that the power Q can be, plus high times Q's excess."""
        exponent = [upper - lower for upper, lower in zip(high[0], low[0], strict=True)]
        least = next((n for n in range(3, -4, -1) if self.region.implies(Fact((*exponent, -n)))), None)
        if least is None or (slope := self.of(high[1])) is None:
            return None
        self.power_facts.add((*exponent, -least))
        up, down = (self.values[0], self.values[0] - 1)[:: 1 if least >= 0 else -1]
        return _sum_sign(self.of(low[1] * down ** abs(least) + high[1] * up ** abs(least)), Sign(slope.side, False))
