"""Facts about powers, exp and log, which Z3 does not know.

Those about exp follow from exp(x + y) = exp(x)·exp(y) and 1 + x ≤ exp(x). The main one says that exp lies above its
tangents: exp(x) ≥ exp(y)·(1 + x - y), strictly unless x = y.
"""

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, product
from typing import NamedTuple

import sympy
from flint import fmpq

from exactski.exact import balls
from exactski.exact.polynomials import from_flint, to_flint
from exactski.symbolic.cases import Case
from exactski.symbolic.quotients import Quotient
from exactski.symbolic.regions import Fact
from exactski.symbolic.signs import Power, negative, plus

LARGEST_MULTIPLE = 16


class Law(NamedTuple):
    """value ≥ 0, and value > 0 wherever `strict_unless` is not 0. `name` and `parts` say which instance it is."""

    name: str
    parts: tuple[object, ...]
    value: Quotient
    strict_unless: Quotient | None = None


class ExpBound(NamedTuple):
    """`value` is positive, and at least exp(x) if `above`, or else at most that. `name` and `parts` say why."""

    name: str
    parts: tuple[object, ...]
    x: Quotient
    value: Quotient
    above: bool
    strict: bool = False

    def inverted(self) -> ExpBound:
        return ExpBound("inverse", (self,), -self.x, self.value**-1, not self.above, self.strict)

    def times(self, other: ExpBound) -> ExpBound:
        """Of two bounds on the same side."""
        return ExpBound("product", (self, other), self.x + other.x, self.value * other.value, self.above)


def powers_met(case: Case) -> list[Power]:
    """Those in the case, the quotient of each two, and the inverses of all these."""
    met = sorted(set(case.powers.values()))
    quotients = [
        Power(one.base, tuple(a - b for a, b in zip(one.exponent, other.exponent, strict=True)))
        for one, other in combinations(met, 2)
        if one.base == other.base
    ]
    varying = [power for power in (*met, *quotients) if any(power.exponent[:-1])]
    return [each for power in varying for each in (power, Power(power.base, negative(power.exponent)))]


def at_least_one(case: Case, power: Power) -> Law:
    """For a power whose exponent is at least 0. Every base is above 1."""
    return Law("at_least_one", (power,), case.signs.power(power) - case.number(1))


def bounds_of_powers(case: Case) -> Iterator[Law]:
    for base, exponent in powers_met(case):
        if (least := case.signs.least(exponent)) is not None:
            yield at_least_one(case, Power(base, plus(exponent, -least)))


def bernoulli(case: Case) -> Iterator[Law]:
    """b^n ≥ 1 + n(b - 1) for whole n. It is sharpest near n = 0, so n is also counted from the end of its range."""
    signs, one = case.signs, case.number(1)
    for base, exponent in powers_met(case):
        least, most = signs.least(exponent), signs.least(negative(exponent))
        for n in dict.fromkeys([plus(exponent, most or 0) if least is None else plus(exponent, -least), exponent]):
            rise = Quotient(signs.linear(n), signs.one) * (case.bases[base] - one)
            yield Law("bernoulli", (Power(base, n),), signs.power(Power(base, n)) - one - rise)


def exp_bounds(case: Case) -> list[ExpBound]:
    """What the case's exponentials, logarithms and powers say about exp."""
    exact = [ExpBound("zero", (), case.number(0), case.number(1), above) for above in (True, False)]
    for node, above in product(case.met, (True, False)):
        if node == sympy.E or isinstance(node, sympy.exp):
            x = case.number(1) if node == sympy.E else case.value(node.args[0])
            exact.append(ExpBound("exp", (node,), x, case.value(node), above))
        elif isinstance(node, sympy.log) and not case.value(node.args[0]).top.is_zero():
            exact.append(ExpBound("log", (node,), case.value(node), case.value(node.args[0]), above))
    exact += [bound.inverted() for bound in exact[2:]]
    of_powers = list(_of_powers(case, exact))
    return [*exact, *_products(exact[2:]), *of_powers, *(bound.inverted() for bound in of_powers)]


def _products(exact: list[ExpBound]) -> Iterator[ExpBound]:
    """Only those that meet another bound, as exp(x)·exp(y) meets exp(x + y)."""
    made = [one.times(other) for one, other in combinations_with_replacement(exact, 2) if one.above == other.above]
    for bound in exact:
        multiple = bound.times(bound)
        made += [multiple := multiple.times(bound) for _ in range(LARGEST_MULTIPLE - 2)]
    return (new for new in made if any(new.x == old.x or new.value == old.value for old in exact))


def _of_powers(case: Case, exact: list[ExpBound]) -> Iterator[ExpBound]:
    """b^n is exp(n·log b), and 1 - 1/b < log b < b - 1 for b > 1. If b is itself an exponential, log b is known."""
    signs, one = case.signs, case.number(1)
    for base, exponent in powers_met(case):
        b = case.bases[base]
        for n in (exponent, plus(exponent, -1), plus(exponent, 1)):
            if signs.implies(Fact(n)):
                power, strict = Power(base, n), signs.implies(Fact(n, strict=True))
                times, value = Quotient(signs.linear(n), signs.one), signs.power(power)
                yield ExpBound("power", (power,), times * (one - b**-1), value, True, strict)
                yield ExpBound("power", (power,), times * (b - one), value, False, strict)
                for known in (bound for bound in exact if bound.value == b):
                    yield ExpBound("power_of_exp", (power, known), times * known.x, value, known.above)


def at_a_number(case: Case, x: fmpq, bits: int) -> list[ExpBound]:
    """Rational bounds on exp(x), by ball arithmetic, each at least 2^-bits of it away."""
    with balls.precision(bits + 30):
        found = balls.ball(from_flint(x)).exp()
        ends = to_flint(balls.lower_end(found)), to_flint(balls.upper_end(found))
    step = fmpq(2) ** (int(ends[0].numer().bit_length() - ends[0].denom().bit_length()) - bits)
    low, high = ((ends[0] / step).floor() - 2) * step, ((ends[1] / step).ceil() + 2) * step
    sides = (low, False), (high, True)
    return [ExpBound("number", (x, end), case.number(x), case.number(end), above, True) for end, above in sides]


def tangent(case: Case, upper: ExpBound, lower: ExpBound) -> Law:
    """If 1 + x - y is negative it is plain, since both values are positive."""
    if not upper.above or lower.above:
        raise ArithmeticError("a tangent needs a bound from above and one from below")
    one, gap = case.number(1), upper.x - lower.x
    strict_unless = one if upper.strict or lower.strict else gap
    return Law("tangent", (upper, lower), upper.value - lower.value * (one + gap), strict_unless)


def cubics(case: Case, bounds: list[ExpBound]) -> Iterator[Law]:
    """exp(x) ≥ 1 + x + x²/2 + x³/6, for every x."""
    for bound in bounds:
        if bound.above:
            x, one = bound.x, case.number(1)
            series = one + x + x**2 * case.number(fmpq(1, 2)) + x**3 * case.number(fmpq(1, 6))
            yield Law("cubic", (bound,), bound.value - series)
