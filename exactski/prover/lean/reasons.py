"""Why, in one case, each comparison is as the case analysis found it."""

from collections import ChainMap
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import reduce
from math import gcd, lcm
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly
from sympy.core.relational import Relational

from exactski.prover.lean import laws
from exactski.prover.lean.deductions import (
    Deduction,
    Signed,
    Support,
    by_identity,
    by_law,
    by_sign,
    joined,
    of_a_formula,
    signed,
)
from exactski.prover.lean.laws import Literal, power
from exactski.prover.lean.linear import Linear
from exactski.prover.lean.terms import (
    COMPARISONS,
    ONE,
    ZERO,
    NotExportable,
    Term,
    constant,
    node_of,
    numeral,
    term,
    term_of,
)
from exactski.symbolic.cases import Case
from exactski.symbolic.quotients import Quotient
from exactski.symbolic.regions import Fact
from exactski.symbolic.signs import Excess, Power, Sign, factored

MOST_SUPPORT = 40


class Expansion(NamedTuple):
    """What Lean needs to work a term out, and how many divisions it then meets."""

    support: Support
    divisions: int = 0


def literal_of(comparison: Relational, truth: bool) -> Literal:
    read = term_of(comparison)
    return (read.parts[0], not truth) if read.op == "not" else (read, truth)


def remembered[Found](method: Callable[[Reasons, Any], Found]) -> Callable[[Reasons, Any], Found]:
    """A case also has what its ancestors found, until an equation changes how values are written."""

    def look_up(self: Reasons, argument: Hashable) -> Found:
        # An ancestor may have known less of a factor's sign.
        key = method, (str(argument), self.signs.of_factor(argument)) if isinstance(argument, fmpq_mpoly) else argument
        if key not in self.memory:
            self.memory[key] = method(self, argument)
        found: Found = self.memory[key]
        return found

    return look_up


class Reasons:
    """`assumed` has the nonlinear comparisons that the case was split on."""

    def __init__(self, case: Case, linear: Linear, assumed: dict[Term, Deduction], parent: Reasons | None) -> None:
        self.case, self.signs, self.linear, self.assumed = case, case.signs, linear, assumed
        self.first_met: dict[Term, Reasons] = dict(parent.first_met) if parent else {}
        for comparison in list(case.decided)[case.inherited :]:
            self.first_met.setdefault(literal_of(comparison, True)[0], self)
        self.memory: ChainMap[Hashable, Any] = ChainMap()
        if parent and parent.linear.equations == linear.equations and parent.case.definitions == case.definitions:
            self.memory = parent.memory.new_child()

    # Conditions

    def decided(self, atom: Term) -> Deduction | None:
        """From the first case that met it, so that all the cases below that one share the deduction."""
        if atom in self.assumed:
            return self.assumed[atom]
        if atom.op == "whole":
            return self._whole(atom.parts[0])
        return self.first_met[atom].compared(atom) if atom in self.first_met else None

    def condition(self, formula: Term) -> Deduction:
        if found := of_a_formula(formula, lambda atom: self.decided(atom) or self.compared(atom)):
            return found
        raise NotExportable("a condition was left undecided")

    def _whole(self, value: Term) -> Deduction | None:
        with suppress(KeyError):
            return self.linear.whole(value)
        floor = laws.floor(value)
        if not (same := self.decided(value.equals(floor))):
            return None
        same = by_law(laws.SYMMETRY[same.truth], (value, floor), same)
        if same.truth:
            return by_law(laws.WHOLE_IF_EQUAL, (floor, value), self.linear.whole(floor), same)
        return by_law(laws.WHOLE_IS_ITS_FLOOR, [value], same)

    @remembered
    def compared(self, comparison: Term) -> Deduction | None:
        """By the sign of the difference of its sides."""
        if comparison.op not in COMPARISONS:
            return None
        left, right = comparison.parts
        found = self.with_sign(self.value(right) - self.value(left))
        if not found:
            return None
        gap, (side, strict) = found
        truths = {
            {"le": each >= 0, "lt": each > 0, "eq": each == 0}[comparison.op]
            for each in ({side} if strict else {side, 0})
        }
        if len(truths) == 1:
            return by_sign((comparison, truths.pop()), gap, self.expansion(comparison).support)
        form = self.signs.form((self.value(right) - self.value(left)).top)
        if form and self.case.region.implies(Fact(form, strict=True).negated()):
            return self._pinned(comparison, form)
        return None

    def _pinned(self, comparison: Term, form: tuple[int, ...]) -> Deduction:
        """A linear difference that is both at least and at most 0, though the region could not solve for it."""
        (left, right), support = comparison.parts, self.expansion(comparison).support
        scale = (self.value(right) - self.value(left)).top.leading_coefficient() / self.signs.linear(
            form
        ).leading_coefficient()
        up, down = (signed(self.linear.prove(each)).scaled(scale) for each in (Fact(form), Fact(form, True).negated()))
        if comparison.op == "lt":
            return by_sign((comparison, False), down.scaled(-1), support)
        return by_law(
            laws.BOTH_WAYS,
            (left, right),
            by_sign((left <= right, True), up, support),
            by_sign((right <= left, True), down, support),
        )

    # Values

    def value(self, whole: Term) -> Quotient:
        return self.case.value(node_of(whole))

    @remembered
    def expansion(self, whole: Term) -> Expansion:
        """A sum of several fractions gets a lemma with its value in lowest terms, since Lean cancels nothing."""
        support, divisions = self._parts(whole)
        is_large = (whole.op in ("add", "sub") and divisions > 1) or len(support) > MOST_SUPPORT
        if not is_large or whole.op in ("le", "lt", "eq"):
            return Expansion(support, divisions)
        value = self.value(whole)
        written = self.quotient(value)
        same = by_identity(whole, written.term, support, written.support)
        return Expansion(joined({same: True}, written.support), int(not value.bottom.is_one()))

    def _parts(self, whole: Term) -> Expansion:
        if whole.op in ("ite", "min", "max", "abs"):
            one, other = whole.parts[0], whole.parts[-1]
            test = self.condition({"ite": one, "min": one <= other, "max": other <= one, "abs": ZERO <= one}[whole.op])
            return self._rewritten(by_law(laws.BRANCHES[whole.op, test.truth], whole.parts, test))
        if whole.op == "power":
            return self._power(whole)
        if whole.op == "var" and whole.detail in self.case.definitions:
            return self._rewritten(self.assumed[whole.equals(term_of(self.case.definitions[whole.detail]))])
        if whole in self.linear.variables:
            return Expansion(self.linear.rewrites(tuple(int(each is whole) for each in self.linear.variables)))
        parts = [self.expansion(part) for part in whole.parts]
        support, divisions = joined(*(part.support for part in parts)), sum(part.divisions for part in parts)
        if whole.op != "div" or (divisor := whole.parts[1]).op == "num":
            return Expansion(support, divisions)
        return Expansion(joined(support, {self._divisor(divisor): False}), divisions + 1)

    @remembered
    def _divisor(self, divisor: Term) -> Deduction:
        differs = signed(self.condition(divisor.equals(ZERO)), self.expansion(divisor).support)
        return by_sign((divisor, True), differs.scaled(-1))

    def _rewritten(self, equation: Deduction) -> Expansion:
        support, divisions = self.expansion(equation.term.parts[1])
        return Expansion(joined({equation: True}, support), divisions)

    def polynomial(self, poly: fmpq_mpoly) -> tuple[fmpq, Term]:
        """A positive number, and a term with whole coefficients that gives the polynomial when multiplied by it."""
        values = poly.coeffs()
        content = fmpq(gcd(*(int(each.numer()) for each in values)), lcm(*(int(each.denom()) for each in values)))
        total = ZERO
        for exponents, value in poly.terms():
            size = int(abs(value) / content)
            factors = [self.generator(place) for place, times in enumerate(exponents) for _ in range(times)]
            product = reduce(lambda rest, factor: factor * rest, reversed(factors), numeral(size))
            total = total + product if value > 0 else total - product
        return content, term("polynomial", total)

    def generator(self, place: int) -> Term:
        base, variable = divmod(place, self.signs.size)
        name = self.linear.variables[variable]
        return power(self.base(base - 1).term, name) if base else name

    def quotient(self, value: Quotient) -> Signed:
        """In factors, with those below shown not to be 0."""
        if value.top.is_zero():
            return Signed(ZERO, {})
        (above, tops), (below, bottoms) = factored(value.top), factored(value.bottom)
        scale, top, bottom = above / below, term("polynomial", ONE), Signed(ONE, {})
        for factor, times in tops:
            content, written = self.polynomial(factor)
            scale, top = scale * content**times, reduce(Term.__mul__, [written] * times, top)
        for factor, times in bottoms:
            scale /= self.polynomial(factor)[0] ** times
            bottom = reduce(Signed.times, [signed(self.nonzero(factor))] * times, bottom)
        product = Signed(top, {}).scaled(scale)
        return product.over(bottom) if bottoms else product

    @remembered
    def nonzero(self, factor: fmpq_mpoly) -> Deduction:
        """Of a factor's term. Either it has a sign, or it divides something that is known not to be 0."""
        content, written = self.polynomial(factor)
        if (sign := self.signs.of_factor(factor)) and sign.strict:
            return by_sign((written, True), self.factor(factor).scaled(1 / content))
        for comparison, truth in list(self.case.decided.items()):
            atom, holds = literal_of(comparison, truth)
            if holds == (atom.op == "lt"):
                gap = self.value(atom.parts[1]) - self.value(atom.parts[0])
                cofactor, remainder = divmod(gap.top, factor)
                if remainder.is_zero() and not cofactor.is_zero():
                    rest = self.quotient(Quotient(cofactor * content, gap.bottom))
                    differs = signed(self.condition(atom), self.expansion(atom).support, rest.support)
                    product = by_sign(((written * rest.term).equals(ZERO), False), differs.scaled(-1))
                    alone = by_law(laws.FACTOR_IS_NOT_ZERO, (written, rest.term), product)
                    return by_sign((written, True), signed(alone).scaled(-1))
        raise NotExportable("a divisor could not be shown not to be 0")

    # Signs

    def with_sign(self, value: Quotient) -> tuple[Signed, Sign] | None:
        if value.top.is_zero():
            return Signed(ZERO, {}), Sign(0, False)
        above, below = self.signs.of(value.top), self.signs.of(value.bottom)
        if not above or not below:
            return None
        (top_scale, tops), (bottom_scale, bottoms) = factored(value.top), factored(value.bottom)
        product = reduce(
            Signed.times, [self._raised(*each, False) for each in tops], Signed(constant(top_scale / bottom_scale), {})
        )
        if bottoms:
            product = product.over(reduce(Signed.times, [self._raised(*each, True) for each in bottoms]))
        return product, Sign(above.side * below.side, above.strict)

    def _raised(self, factor: fmpq_mpoly, times: int, is_a_divisor: bool) -> Signed:
        sign = self.signs.of_factor(factor)
        if sign and (sign.strict or not is_a_divisor):
            return self.factor(factor).raised(times)
        content, written = self.polynomial(factor)
        if not sign:
            unsigned = signed(self.nonzero(factor)) if is_a_divisor else Signed(written, {})
            return unsigned.raised(times).scaled(content**times)
        size = written if sign.side > 0 else -written
        weak = by_sign((ZERO <= size, True), self.factor(factor).scaled(sign.side / content))
        differs = by_sign((ZERO.equals(size), False), signed(self.nonzero(factor)).scaled(sign.side))
        return signed(by_law(laws.SHARPEN, (ZERO, size), weak, differs)).scaled(sign.side * content).raised(times)

    @remembered
    def factor(self, factor: fmpq_mpoly) -> Signed:
        """An irreducible one whose sign is known."""
        sign = self.signs.of_factor(factor)
        assert sign
        if form := self.signs.form(factor * sign.side):
            scale = factor.leading_coefficient() / self.signs.linear(form).leading_coefficient()
            return signed(self.linear.prove(Fact(form, sign.strict))).scaled(scale)
        if len(factor) == 1:
            place = next(place for place, degree in enumerate(factor.degrees()) if degree)
            base, name = self.generator(place).parts
            positive = by_law(laws.POWER_IS_POSITIVE, (base, name), self.above_one(place // self.signs.size - 1))
            return signed(positive).scaled(factor.leading_coefficient())
        content, written = self.polynomial(factor)
        total = reduce(
            Signed.plus, (reduce(Signed.times, map(self._known, summand)) for summand in self.signs.sums[str(factor)])
        )
        low, high = (ZERO, written)[:: sign.side]
        known = by_sign((low < high if sign.strict else low <= high, True), total.scaled(sign.side / content))
        return signed(known).scaled(sign.side * content)

    def _known(self, part: Quotient | Power | Excess) -> Signed:
        if isinstance(part, Quotient):
            found = self.with_sign(part)
            assert found
            return found[0]
        if isinstance(part, Excess):
            return self.excess(part.power)
        written = self.power(part)
        return signed(by_law(laws.POWER_IS_POSITIVE, written.term.parts, self.above_one(part.base)), written.support)

    # Powers

    @remembered
    def base(self, number: int) -> Signed:
        return self.quotient(self.case.bases[number])

    @remembered
    def above_one(self, number: int) -> Deduction:
        node = next(node for node, each in self.case.powers.items() if each.base == number)
        written, base = term_of(node).parts[0], self.base(number)
        if (rises := self.condition(ONE < written)).truth:
            gap = signed(rises)
        else:
            gap = signed(self.condition(written < ONE)).over(signed(self.condition(ZERO < written)))
        return by_sign((ONE < base.term, True), gap, base.support, self.expansion(written).support)

    @remembered
    def power(self, each: Power) -> Signed:
        """Its exponent is built up one variable or unit at a time, so that it comes apart into the case's powers."""
        (base, support), exponent = self.base(each.base), ZERO
        steps = [by_law(laws.POWER_ZERO, [base]), by_law(laws.POWER_ONE, [base])]
        for weight, name in zip(each.exponent, (*self.linear.variables, ONE), strict=True):
            op, rises = "add" if weight > 0 else "sub", self.above_one(each.base)
            for _ in range(abs(weight)):
                wholes = map(self.linear.whole, (exponent, name))
                steps.append(by_law(laws.POWER_STEP[op], (base, exponent, name), rises, *wholes))
                exponent = term(op, exponent, name)
            if weight < 0:
                positive = signed(by_law(laws.POWER_IS_POSITIVE, (base, name), rises))
                support = joined(support, {by_sign((power(base, name), True), positive): False})
        return Signed(power(base, exponent), joined(support, dict.fromkeys(steps, True)))

    def exponent_sign(self, each: Power, strict: bool = False) -> Deduction:
        exponent = self.power(each).term.parts[1]
        goal = ZERO < exponent if strict else ZERO <= exponent
        return by_sign((goal, True), signed(self.linear.prove(Fact(each.exponent, strict))))

    def excess(self, each: Power) -> Signed:
        written = self.power(each)
        at_least_one = by_law(
            laws.AT_LEAST_ONE, written.term.parts, self.above_one(each.base), self.exponent_sign(each)
        )
        return signed(at_least_one, written.support)

    def _power(self, whole: Term) -> Expansion:
        (base, exponent), node = whole.parts, node_of(whole)
        if (taken := self.case.branch(node)) != node:
            one, other = (term_of(part.base) for part in taken.args)
            premises = (self.condition(each) for each in (ZERO < one, ZERO < other, base.equals(one * other)))
            return self._rewritten(by_law(laws.POWER_OF_A_PRODUCT, (base, exponent, one, other), *premises))
        if not self.condition(ZERO < base).truth:
            if (is_zero := self.condition(exponent.equals(ZERO))).truth:
                return self._rewritten(by_law(laws.POWER_TO_ZERO, whole.parts, is_zero))
            premises = (self.condition(each) for each in (base.equals(ZERO), ZERO <= exponent))
            count = self.linear.form(self.case.whole_form(node.exp))
            counts = by_identity(count, exponent, self.expansion(exponent).support)
            is_whole = by_law(laws.WHOLE_IF_EQUAL, (count, exponent), self.linear.whole(count), counts)
            return self._rewritten(by_law(laws.POWER_OF_ZERO, whole.parts, is_zero, is_whole, *premises))
        rises = self.condition(ONE < base)
        if not rises.truth and not (falls := self.condition(base < ONE)).truth:
            return self._rewritten(by_law(laws.POWER_OF_ONE, whole.parts, rises, falls))
        value = self.value(whole)
        each = self.case.powers[node]
        written, supports = self.power(each), (self.expansion(base).support, self.expansion(exponent).support)
        rising, steps = written.term.parts
        needed, arguments = self.base(each.base).support, (base, exponent, rising, steps)
        if rises.truth:
            same = by_identity(base, rising, supports[0], needed), by_identity(exponent, steps, supports[1])
            equation = by_law(laws.SAME_POWER, arguments, *same)
        else:
            same = by_identity(base * rising, ONE, supports[0], needed), by_identity(exponent, -steps, supports[1])
            equation = by_law(laws.INVERSE_POWER, arguments, self.above_one(each.base), self.linear.whole(steps), *same)
        plain = self.quotient(value)
        lemma = by_identity(whole, plain.term, {equation: True}, written.support, plain.support)
        return Expansion(joined({lemma: True}, plain.support), int(not value.bottom.is_one()))
