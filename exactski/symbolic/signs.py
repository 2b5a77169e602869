"""The sign of a polynomial throughout a region, from the signs of its factors.

The polynomial's variables are the region's own, such as B and k. After those come the powers: for each base b > 1,
one variable for b^B, one for b^k, and so on. So b^(2k - 1) is written (b^k)²/b.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from math import lcm
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from exactski.symbolic.quotients import Quotient
from exactski.symbolic.regions import Fact, Form, Region

TRIED_EXPONENTS = range(3, -4, -1)


class Sign(NamedTuple):
    """`side` is -1, 0 or 1. Unless strict, the value may also be 0."""

    side: int
    strict: bool

    def times(self, other: Sign) -> Sign:
        return Sign(self.side * other.side, self.strict and other.strict)


class Power(NamedTuple):
    """The base with this number, to a linear exponent."""

    base: int
    exponent: Form


class Excess(NamedTuple):
    """A power less 1, where its exponent is at least 0."""

    power: Power


type Summand = tuple[Quotient | Power | Excess, ...]
"""A product of things whose signs are known."""


class Signs:
    """`facts_used` and `powers_used` record what the answers rest on: those facts, and that those powers are ≥ 1.

    `sums` has each nonlinear factor whose sign was found, by its text, as a sum of terms that share that sign.
    """

    def __init__(self, region: Region, most_bases: int, bases: list[Quotient]) -> None:
        self.region, self.size, self.bases = region, len(region.bounds), bases
        self.context = fmpq_mpoly_ctx.get(("x", self.size * (1 + most_bases)), "lex")
        self.one, self.generators = self.context.constant(1), self.context.gens()
        self.values = list(self.generators[: self.size])
        for variable, form in reversed(region.equations):
            self.values[variable] = self.generators[variable] - self.linear(form) / form[variable]
        self.facts_used: set[Fact] = set()
        self.powers_used: set[Power] = set()
        self.sums: dict[str, tuple[Summand, ...]] = {}
        self._known: dict[str, Sign | None] = {}

    def implies(self, fact: Fact) -> bool:
        if implied := self.region.implies(fact):
            self.facts_used.add(fact)
        return implied

    def linear(self, form: Form) -> fmpq_mpoly:
        terms = (weight * value for weight, value in zip(form[:-1], self.values, strict=True) if weight)
        return sum(terms, self.one * form[-1])

    def power(self, power: Power) -> Quotient:
        product = self.bases[power.base] ** power.exponent[-1]
        for variable, weight in enumerate(power.exponent[:-1]):
            if weight:
                product *= Quotient(self.generators[self.size * (1 + power.base) + variable], self.one) ** weight
        return product

    def coefficients(self, poly: fmpq_mpoly) -> list[fmpq] | None:
        """Those of a linear polynomial without powers, the constant last."""
        if poly.total_degree() > 1:
            return None
        found = [fmpq(0)] * (self.size + 1)
        for exponents, value in poly.terms():
            if any(exponents[self.size :]):
                return None
            found[exponents.index(1) if any(exponents) else -1] = value
        return found

    def form(self, poly: fmpq_mpoly) -> Form | None:
        """A positive multiple of a linear polynomial, in whole numbers."""
        if (values := self.coefficients(poly)) is None:
            return None
        scale = lcm(*(int(value.denominator) for value in values))
        return tuple(int(value * scale) for value in values)

    def least(self, exponent: Form) -> int | None:
        """The largest small number that this exponent is known to reach."""
        return next((n for n in TRIED_EXPONENTS if self.implies(Fact(plus(exponent, -n)))), None)

    def of(self, poly: fmpq_mpoly) -> Sign | None:
        """None if no rule decides it."""
        if poly.is_zero():
            return Sign(0, False)
        constant, factors = factored(poly)
        product = Sign(1 if constant > 0 else -1, True)
        for factor, times in factors:
            sign = self.of_factor(factor)
            if sign is None and times % 2:
                return None
            product = product.times(Sign(sign.side ** int(times), sign.strict) if sign else Sign(1, False))
        return product

    def of_factor(self, factor: fmpq_mpoly) -> Sign | None:
        key = str(factor)
        if key not in self._known:
            form = self.form(factor)
            self._known[key] = self._of_linear(form) if form else self._of_nonlinear(factor)
        return self._known[key]

    def _of_linear(self, form: Form) -> Sign | None:
        for strict in (True, False):
            if self.implies(Fact(form, strict)):
                return Sign(1, strict)
            if self.implies(Fact(form, not strict).negated()):
                return Sign(-1, strict)
        return None

    def _of_nonlinear(self, factor: fmpq_mpoly) -> Sign | None:
        """Groups the terms by their powers, which are positive."""
        groups: dict[Form, dict[Form, fmpq]] = defaultdict(dict)
        for exponents, value in factor.terms():
            powers = tuple(map(int, exponents[self.size :]))
            groups[powers][(*exponents[: self.size], *[0] * len(powers))] = value
        parts = [(powers, self.context.from_dict(terms)) for powers, terms in groups.items()]
        if len(parts) == 1:
            return self._by_bounds(factor) if parts[0][1] == factor else self.of(parts[0][1])
        if len(parts) == 2:
            return self._by_least_power(factor, *parts) or self._by_least_power(factor, *reversed(parts))
        return None

    def _by_bounds(self, factor: fmpq_mpoly) -> Sign | None:
        """Divides by a linear fact of the region, so that factor = quotient·fact + remainder.

        The fact is at least 0. So if the quotient and the remainder have the same sign, the factor has that sign too.
        """
        variable = next(index for index, degree in enumerate(factor.degrees()) if degree)
        for form, strict in reversed(self.region.bounds[variable]):
            quotient, remainder = divmod(factor, self.linear(form))
            if (sign := self.of(quotient)) and (total := _of_sum(sign.times(Sign(1, strict)), self.of(remainder))):
                self.facts_used.add(Fact(form, strict))
                times, bound, rest = (Quotient(each, self.one) for each in (quotient, self.linear(form), remainder))
                self.sums[str(factor)] = (times, bound), (rest,)
                return total
        return None

    def _by_least_power(
        self, factor: fmpq_mpoly, low: tuple[Form, fmpq_mpoly], high: tuple[Form, fmpq_mpoly]
    ) -> Sign | None:
        """The factor is a positive power times low + high·Q, where Q is a power b^x with b > 1.

        If x ≥ n in the region then Q ≥ b^n, and low + high·Q = (low + high·b^n) + high·(Q - b^n). So if high and
        low + high·b^n have the same sign, the factor has that sign too.
        """
        gaps = [upper - lower for upper, lower in zip(high[0], low[0], strict=True)]
        base, *other_bases = {index // self.size for index, gap in enumerate(gaps) if gap}
        exponent = (*gaps[base * self.size : (base + 1) * self.size], 0)
        if other_bases or (least := self.least(exponent)) is None or (slope := self.of(high[1])) is None:
            return None
        self.powers_used.add(Power(base, plus(exponent, -least)))
        lowest = self.bases[base] ** least
        above, below = self.of(low[1] * lowest.bottom + high[1] * lowest.top), self.of(lowest.bottom)
        if above is None or below is None:
            return None
        common = Quotient(self.context.from_dict({(*[0] * self.size, *low[0]): 1}), self.one)
        at_least = Quotient(low[1] * lowest.bottom + high[1] * lowest.top, lowest.bottom)
        rise = Quotient(high[1], self.one), Power(base, plus((0,) * len(exponent), least))
        self.sums[str(factor)] = (common, at_least), (common, *rise, Excess(Power(base, plus(exponent, -least))))
        return _of_sum(above.times(Sign(below.side, True)), Sign(slope.side, False))


def factored(poly: fmpq_mpoly) -> tuple[fmpq, list[tuple[fmpq_mpoly, int]]]:
    """Factoring is the dearest step. A linear polynomial needs none, and neighbouring cases meet the same others."""
    if poly.total_degree() == 1:
        return fmpq(1), [(poly, 1)]
    return _factored(_Hashable(poly.context().nvars(), str(poly), poly))


@dataclass(frozen=True)
class _Hashable:
    size: int
    text: str
    poly: fmpq_mpoly = field(compare=False)


@lru_cache(20_000)
def _factored(key: _Hashable) -> tuple[fmpq, list[tuple[fmpq_mpoly, int]]]:
    return key.poly.factor()


def plus(form: Form, constant: int) -> Form:
    return (*form[:-1], form[-1] + constant)


def negative(form: Form) -> Form:
    return tuple(-weight for weight in form)


def _of_sum(first: Sign, second: Sign | None) -> Sign | None:
    if second is None or first.side * second.side < 0:
        return None
    return Sign(first.side or second.side, first.strict or second.strict)
