"""Why an inequality from products.py holds, with the laws of powers and of exp that it may cite."""

from functools import cache, reduce
from typing import Any, NamedTuple

from flint import fmpq

from exactski.prover.lean import laws
from exactski.prover.lean.deductions import (
    Deduction,
    Signed,
    Support,
    by_identity,
    by_law,
    by_sign,
    consequences,
    joined,
    signed,
)
from exactski.prover.lean.inequalities import (
    BySigns,
    Combination,
    Decided,
    Divisor,
    FromLaw,
    Inequality,
    Product,
    Sharpened,
)
from exactski.prover.lean.laws import exp
from exactski.prover.lean.reasons import Reasons, literal_of
from exactski.prover.lean.terms import ONE, ZERO, NotExportable, Term, constant, term_of
from exactski.prover.solver.laws import ExpBound
from exactski.symbolic.quotients import Quotient

MOST_HALVINGS = 200


class Bound(NamedTuple):
    """An ExpBound as terms. `known` has the comparisons of `value` with exp(x) and with 0."""

    x: Term
    value: Term
    known: dict[Term, Deduction]
    support: Support


class Nonlinear:
    def __init__(self, reasons: Reasons) -> None:
        self.reasons = reasons
        self.shown = cache(self._shown)

    def contradiction(self, impossible: Inequality) -> Deduction:
        return by_sign(None, self._with_its_sign(impossible))

    def _shown(self, inequality: Inequality) -> Signed:
        """As a comparison with 0, so that what rests on it need not work its reason out again."""
        written, reason = self.reasons.quotient(inequality.value), inequality.reason
        if isinstance(reason, Sharpened):
            weak = by_sign((ZERO <= written.term, True), self._multiple(reason.weak, inequality.value), written.support)
            differs = by_sign(
                (ZERO.equals(written.term), False), self._multiple(reason.nonzero, inequality.value), written.support
            )
            return signed(by_law(laws.SHARPEN, (ZERO, written.term), weak, differs), written.support)
        goal = {">": ZERO < written.term, ">=": ZERO <= written.term}.get(
            inequality.relation, ZERO.equals(written.term)
        )
        known = by_sign((goal, inequality.relation != "!="), self._with_its_sign(inequality), written.support)
        return signed(known, written.support)

    def _multiple(self, inequality: Inequality, value: Quotient) -> Signed:
        return self.shown(inequality).scaled(_ratio(value, inequality.value))

    def _with_its_sign(self, inequality: Inequality) -> Signed:
        reasons, value = self.reasons, inequality.value
        match inequality.reason:
            case BySigns():
                found = reasons.with_sign(value)
                assert found
                return found[0]
            case Decided(comparison):
                atom, _ = literal_of(comparison, True)
                gap = reasons.value(atom.parts[1]) - reasons.value(atom.parts[0])
                return signed(reasons.condition(atom), reasons.expansion(atom).support).scaled(_ratio(value, gap))
            case Divisor():
                return signed(reasons.nonzero(value.top)).scaled(reasons.polynomial(value.top)[0])
            case Combination(products):
                return reduce(Signed.plus, map(self._product, products))
            case FromLaw(law, nonzero):
                return self._law(law.name, law.parts, inequality.relation == ">", nonzero, law.strict_unless)
        return self.shown(inequality)

    def _product(self, product: Product) -> Signed:
        total, one = Signed(constant(product.coefficient), {}), self.reasons.signs.one
        for inequality, exponent in product.factors:
            if exponent:
                raised = self.shown(inequality).raised(abs(exponent))
                total = total.times(raised) if exponent > 0 else total.over(raised)
        for poly, exponent in ((product.square, 2), (product.multiplier, 1)):
            if poly is not None:
                total = total.times(self.reasons.quotient(Quotient(poly, one)).raised(exponent))
        return total

    def _law(
        self, name: str, parts: tuple[Any, ...], strict: bool, nonzero: Inequality | None, gap: Quotient | None
    ) -> Signed:
        reasons = self.reasons
        if name == "at_least_one":
            return reasons.excess(parts[0])
        if name == "bernoulli":
            written = reasons.power(parts[0])
            premises = [reasons.above_one(parts[0].base), reasons.linear.whole(written.term.parts[1])]
            return signed(by_law(laws.BERNOULLI, written.term.parts, *premises), written.support)
        x, u, known, support = self._bound(parts[0])
        if name == "cubic":
            return signed(consequences(laws.CUBIC, (x, u), *known.values())[laws.cubic(x) <= u], support)
        y, v, also_known, more = self._bound(parts[1])
        premises, support = [*known.values(), *also_known.values()], joined(support, more)
        if strict and gap and not (parts[0].strict or parts[1].strict):
            apart = self._multiple(nonzero, gap) if nonzero else Signed(constant(gap.top.leading_coefficient()), {})
            premises.append(by_sign(((x - y).equals(ZERO), False), apart.scaled(-1), support))
        tangent = v * (ONE + (x - y))
        return signed(
            consequences(laws.TANGENT, (x, u, y, v), *premises)[tangent < u if strict else tangent <= u], support
        )

    def _bound(self, bound: ExpBound) -> Bound:
        reasons, parts = self.reasons, list[Any](bound.parts)
        match bound.name:
            case "zero":
                return Bound(ZERO, ONE, consequences(laws.EXP_OF_ZERO, ()), {})
            case "exp" | "log":
                node = term_of(parts[0])
                (inside,) = node.parts
                support = joined(reasons.expansion(node).support, reasons.expansion(inside).support)
                if bound.name == "exp":
                    return Bound(inside, node, consequences(laws.EXP_ITSELF, [inside]), support)
                return Bound(
                    node, inside, consequences(laws.EXP_OF_LOG, [inside], reasons.condition(ZERO < inside)), support
                )
            case "inverse":
                return _inverse(self._bound(parts[0]))
            case "product":
                return _product(self._bound(parts[0]), self._bound(parts[1]))
            case "number":
                return _at_a_number(parts[0], parts[1], bound.above)
        each, (written, support) = parts[0], reasons.power(parts[0])
        (b, n), rises = written.parts, reasons.above_one(each.base)
        premises = [
            rises,
            reasons.linear.whole(n),
            reasons.exponent_sign(each),
            by_law(laws.POWER_IS_POSITIVE, (b, n), rises),
        ]
        if bound.name == "power_of_exp":
            y, u, known, more = self._bound(parts[1])
            premises += [*known.values(), by_identity(u, b, support, more)]
            return Bound(
                n * y, written, consequences(laws.POWER_OF_EXP, (b, n, y, u), *premises), joined(support, more)
            )
        premises += [reasons.exponent_sign(each, strict=True)] if bound.strict else []
        if not bound.above:
            return Bound(n * (b - ONE), written, consequences(laws.POWER_BELOW, (b, n), *premises), support)
        divisor = by_sign((b, True), signed(rises, reasons.base(each.base).support).plus(Signed(ONE, {})))
        return Bound(
            n * (ONE - ONE / b),
            written,
            consequences(laws.POWER_ABOVE, (b, n), *premises),
            joined(support, {divisor: False}),
        )


def _ratio(value: Quotient, multiple: Quotient) -> fmpq:
    return fmpq(1) if value.top.is_zero() else value.top.leading_coefficient() / multiple.top.leading_coefficient()


def _inverse(bound: Bound) -> Bound:
    x, value, known, support = bound
    known = consequences(laws.EXP_INVERSE, (x, value), *known.values())
    divisor = by_sign((value, True), signed(known[ZERO < value], support))
    return Bound(-x, ONE / value, known, joined(support, {divisor: False}))


def _product(one: Bound, other: Bound) -> Bound:
    known = consequences(laws.EXP_PRODUCT, (*one[:2], *other[:2]), *one.known.values(), *other.known.values())
    return Bound(one.x + other.x, one.value * other.value, known, joined(one.support, other.support))


def _at_a_number(x: fmpq, end: fmpq, above: bool) -> Bound:
    """exp(x) is exp(x/2^n) squared n times, and the cubic is close to that small one."""
    if above:
        closer = end * (1 - fmpq(1, 4 * int(end.numer() * end.denom())))
        return _rounded(_inverse(_at_a_number(-x, 1 / closer, False)), x, closer, end)
    for halvings in range(int(abs(x).ceil()).bit_length(), MOST_HALVINGS):
        small = x / 2**halvings
        exact, values = 1 + small + small**2 / 2 + small**3 / 6, []
        for step in range(halvings + 1):
            grid = fmpq(2) ** (4 * halvings + 10 + max(0, exact.denom().bit_length() - exact.numer().bit_length()))
            values.append((exact, end if step == halvings else ((exact * grid).ceil() - 1) / grid))
            exact = values[-1][1] ** 2
        if values[-1][0] > end:
            start = constant(small)
            bound = Bound(start, laws.cubic(start), consequences(laws.CUBIC, (start, ONE)), {})
            for step, (exact, lower) in enumerate(values):
                bound = _rounded(_product(bound, bound) if step else bound, small * 2**step, exact, lower)
            return bound
    raise NotExportable("exp is needed too precisely")


def _rounded(bound: Bound, x: fmpq, exact: fmpq, looser: fmpq) -> Bound:
    """With plain numbers in place of its terms."""
    y, v = constant(x), constant(looser)
    order = by_sign(
        (v < bound.value if looser < exact else bound.value < v, True),
        Signed(constant(abs(exact - looser)), bound.support),
    )
    premises = by_identity(bound.x, y), order, by_sign((ZERO < v, True), Signed(v, {}))
    known = consequences(laws.EXP_ROUNDED, (bound.x, bound.value, y, v), *bound.known.values(), *premises)
    return Bound(
        y,
        v,
        {each: known[each] for each in (ZERO < v, v <= exp(y), v < exp(y), exp(y) <= v, exp(y) < v) if each in known},
        {},
    )
