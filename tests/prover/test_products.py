"""Certificates that a case is empty, re-checked here with sympy and none of the code that made them."""

from functools import cache
from pathlib import Path

import pytest
import sympy
from sympy import Rational, exp, sqrt

from exactski.prover.lean.inequalities import BySigns, Combination, Decided, Divisor, FromLaw, Inequality, Sharpened
from exactski.prover.lean.products import certified_empty
from exactski.prover.proof import Proof
from exactski.prover.rules.symbols import integer, real
from exactski.prover.scripts import _load
from exactski.symbolic.cases import SIGNS_ALLOWED
from exactski.symbolic.decide import decide, follows

x, y, z, n = real("x"), real("y"), real("z"), integer("n")
PROOFS = Path(__file__).parents[2] / "proofs"


def check(case, proof):
    """That it says 0 > 0, and that each reason gives the value and the relation that are stated."""
    field = sympy.QQ.frac_field(*sympy.symbols(f"v:{len(case.signs.generators)}")).field

    def poly(value):
        terms = {tuple(map(int, key)): sympy.QQ(int(weight.p), int(weight.q)) for key, weight in value.terms()}
        return field(field.ring.from_dict(terms))

    def fraction(value):
        return poly(value.top) / poly(value.bottom)

    def term(product):
        value, signs = poly(case.signs.one * product.coefficient), {1 if product.coefficient > 0 else -1}
        for factor, times in product.factors:
            assert times > 0 or 0 not in signs_of(factor)
            value *= fraction(factor.value) ** times
            signs = {sign * other ** abs(times) for sign in signs for other in signs_of(factor)}
        if product.square is not None:
            value, signs = value * poly(product.square) ** 2, signs | {0}
        if product.multiplier is not None:
            value, signs = value * poly(product.multiplier), {0} if signs == {0} else {-1, 0, 1}
        return value, signs

    @cache
    def signs_of(inequality):
        value = fraction(inequality.value)
        match inequality.reason:
            case BySigns():
                sign = case.signs.of(inequality.value.top)
                assert inequality.value.bottom.is_one()
                found = {sign.side} if sign.strict else {sign.side, 0}
            case Decided(comparison):
                allowed, difference = SIGNS_ALLOWED[comparison.rel_op], fraction(case.difference(comparison))
                found = allowed if case.decided[comparison] else {-1, 0, 1} - allowed
                assert value in (difference, -difference)
                found = {abs(side) for side in found} if value == 0 else found
                found = found if value == difference else {-side for side in found}
            case FromLaw(law, nonzero):
                gap = fraction(law.strict_unless) if law.strict_unless else field(0)
                assert value == fraction(law.value)
                assert nonzero is None or (fraction(nonzero.value) == gap and 0 not in signs_of(nonzero))
                found = {1} if nonzero or (gap and gap.numer.is_ground and gap.denom.is_ground) else {0, 1}
            case Divisor():
                bottoms = (case.difference(comparison).bottom for comparison in case.decided)
                assert any(inequality.value.top in (factor for factor, _ in each.factor()[1]) for each in bottoms)
                found = {-1, 1}
            case Sharpened(weak, nonzero):
                assert fraction(weak.value) == value and fraction(nonzero.value) in (value, -value)
                found = signs_of(weak) - {0} if 0 not in signs_of(nonzero) else signs_of(weak)
            case Combination(products):
                values, signs = zip(*map(term, products), strict=True)
                assert sum(values) == value
                assert len({factor for product in products for factor, _ in product.factors}) <= 60
                assert len(signs) == 1 or all(min(each) >= 0 for each in signs)
                found = signs[0] if len(signs) == 1 else {max(map(min, signs)), max(map(max, signs))}
        stated = SIGNS_ALLOWED[inequality.relation]
        assert found <= stated or (value == 0 and inequality.relation == "!=" and 0 not in found)
        return frozenset(stated)

    assert proof.value.top.is_zero() and signs_of(proof) == {1}


def certificates(claim, given):
    return [(step.case, step.emptiness) for step in decide(claim, tuple(given), certified_empty) if step.emptiness]


TRUE = {
    "a product of bounds": (x * z >= 1, [x * y >= 1, z >= y, x > 0]),
    "a square": (x**2 + y**2 + 1 > x * y + x, []),
    "a denominator": (x / (x * y + 1) < z, [x * y > 0, x > 0, z * y > 1]),
    "an equation": (x + y > 2, [sympy.Eq(x * y, 2), x > 0]),
    "a root": (x * sqrt(5) < Rational(9, 4), [x**2 <= 1]),
    "a strict tangent": (exp(x) > 1 + x, [sympy.Ne(x, 0)]),
    "a power": ((1 + x) ** n >= 1 + n * x, [x > 0, n >= 0]),
    "whole numbers": (sympy.Ne(n**2, 2), []),
    "a range": (x**4 - x + Rational(1, 2) > 0, [x >= 0, x <= 1]),
    "a factor of unknown sign": ((x * y - 1) * z > 0, [(x * y - 1) * (x * z - 1) > 0, (x * z - 1) * z > 0]),
}
FALSE = {
    "a product of bounds": (x * z > 1, [x * y >= 1, z >= y, x > 0]),
    "a square": (x**2 + y**2 > x * y + x, []),
    "a denominator": (x / (x * y + 1) < z, [x * y > 0, z * y > 1]),
    "an equation": (x + y > 3, [sympy.Eq(x * y, 2), x > 0]),
    "a root": (x * sqrt(5) < Rational(223, 100), [x**2 <= 1]),
    "a strict tangent": (exp(x) > 1 + x, []),
    "a power": ((1 + x) ** n > 1 + n * x, [x > 0, n >= 0]),
    "whole numbers": (sympy.Ne(n**2, 4), []),
    "a range": (x**4 - x + Rational(47, 100) > 0, [x >= 0, x <= 1]),
    "a factor of unknown sign": ((x * y - 1) * z > 0, [(x * y - 1) * (x * z - 1) > 0, (x * z - 1) * z >= 0]),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_true_inequality_has_certificates_that_add_up(name):
    found = certificates(*TRUE[name])
    assert found
    for case, proof in found:
        check(case, proof)


@pytest.mark.parametrize("name", FALSE)
def test_a_false_inequality_has_none(name):
    claim, given = FALSE[name]
    assert not follows(claim, tuple(given), certified_empty)


def test_the_check_notices_a_wrong_coefficient():
    case, proof = certificates(*TRUE["a square"])[0]
    first, *rest = proof.reason.products
    wrong = Combination((first._replace(coefficient=2 * first.coefficient), *rest))
    with pytest.raises(AssertionError):
        check(case, Inequality(proof.value, ">", wrong))


@pytest.mark.parametrize("script", ["karlin", "purohit_deterministic", "theorem_26", "classical_limit"])
def test_a_script_needs_no_trust_in_z3(script):
    proof = Proof(2)
    _load(PROOFS / f"{script}.py")[0](proof)
    found = [
        each for entry in proof.entries for shown in entry.shown for each in certificates(shown.claim, shown.given)
    ]
    assert found
    for case, certificate in found:
        check(case, certificate)
