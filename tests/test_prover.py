"""The prover refuses what is false, and Z3 re-checks all that it accepted."""

import operator
from functools import cache, reduce

import pytest
import sympy
import z3

from exactski.model.symbolic import B, Growth, T, k, symbolic_game
from exactski.prover.obligations import INTEGERS
from exactski.prover.proof import Failure, Proof, load, script
from exactski.prover.runner import CLAIMS
from exactski.solutions import forms

PROVED = [claim for claim in CLAIMS if ".proved(" in script(claim).read_text(encoding="utf-8")]
GAME = symbolic_game()


@pytest.mark.parametrize(
    ("relation", "left", "right", "given"),
    [
        ("equal", forms.short_ratio(GAME), forms.ratio(GAME), B > 1),
        ("equal", GAME.floor, GAME.ceil - 1, True),
        ("below", 1, forms.ratio(GAME), T >= 1),
        ("below", 1, Growth(B, k), (B > 1) & (k >= 0)),
        ("at_most", 1, Growth(B, k), (B > 1) & (k >= -1)),
        ("at_most", Growth(B, k), 1000, (B > 1) & (k >= 0)),
        ("at_most", 0, (B - 2) * (B - 3), True),
        ("equal", (B**2 - 4) / (B - 2), B + 2, True),
        ("equal", Growth(B, B), Growth(B, GAME.floor), B > 1),
        ("equal", 0, 1, (k > 0) & (k < 1)),
    ],
)
def test_false_undefined_and_empty_statements_are_refused(relation, left, right, given):
    with pytest.raises(Failure):
        getattr(Proof(), relation)("false", left, right, given)


RELATIONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
FLOOR, CEIL = sympy.floor(B), sympy.ceiling(B)


@cache
def linear(node):
    """A condition or a piecewise linear term, with integers as integers."""
    if node == CEIL:
        return z3.If(linear(B) == linear(FLOOR), linear(FLOOR), linear(FLOOR) + 1)
    if node in INTEGERS or node.is_Symbol:
        return z3.Int(str(node)) if node in INTEGERS else z3.Real(str(node))
    if node in (sympy.true, sympy.false):
        return z3.BoolVal(bool(node))
    if node.is_Rational:
        return z3.IntVal(int(node)) if node.is_Integer else z3.RealVal(str(node))
    if isinstance(node, sympy.Piecewise):
        *guarded, (default, _) = node.args
        return reduce(lambda rest, case: z3.If(linear(case[1]), linear(case[0]), rest), guarded[::-1], linear(default))
    parts = list(map(linear, node.args))
    if node.is_Relational:
        return RELATIONS[node.rel_op](*parts)
    if isinstance(node, sympy.Min):
        return reduce(lambda a, b: z3.If(a <= b, a, b), parts)
    return {sympy.And: z3.And, sympy.Or: z3.Or, sympy.Add: z3.Sum, sympy.Mul: z3.Product}[type(node)](parts)


def impossible(solver, *facts):
    solver.set(timeout=30_000)
    answer = solver.check(*facts)
    assert answer != z3.unknown
    return answer == z3.unsat


def written(form, variables):
    return sympy.Add(*(weight * name for weight, name in zip(form, [*variables, 1], strict=True)))


def region_facts(leaf, variables):
    facts = (fact for level in leaf.region.bounds for fact in level)
    return [sympy.Rel(written(form, variables), 0, ">" if strict else ">=", evaluate=False) for form, strict in facts]


def recheck_leaf(claim, variables, leaf, inside):
    """Takes from the prover only the region and the hints about powers, and checks the hints."""
    solver, values, needs = z3.SimpleSolver(), {}, []
    solver.add(inside)
    if impossible(solver):
        return
    for index, form in reversed(leaf.region.equations):
        values[variables[index]] = (variables[index] - written(form, variables) / form[index]).xreplace(values)

    def holds(condition):
        true = impossible(solver, z3.Not(linear(condition)))
        assert true or impossible(solver, linear(condition))
        return true

    def least(*terms):
        return reduce(lambda a, b: a if holds(sympy.Le(a, b, evaluate=False)) else b, terms)

    def power(exponent):
        assert holds(B > 1)
        exponent = exponent.replace(sympy.Min, least)
        product = z3.RealVal(1)
        for name, times in sympy.expand(exponent.xreplace(values)).as_coefficients_dict().items():
            assert times.is_Integer
            assert name == 1 or name in INTEGERS
            base = real(B) / (real(B) - 1) if name == 1 else z3.Real(f"power of {name}")
            product = reduce(operator.mul if times > 0 else operator.truediv, [base] * abs(times), product)
        return product

    @cache
    def real(node):
        if node in variables:
            return real(values[node]) if node in values else z3.Real(f"real {node}")
        if node.is_Rational:
            return z3.RealVal(str(node))
        if isinstance(node, sympy.Piecewise):
            return real(next(value for value, condition in node.args if holds(condition)))
        if isinstance(node, sympy.Min):
            return real(least(*node.args))
        if isinstance(node, Growth):
            return power(node.args[1])
        if node.is_Pow:
            needs.extend([real(node.base) != 0] * (int(node.exp) < 0))
            return reduce(
                operator.mul if node.exp > 0 else operator.truediv, [real(node.base)] * abs(node.exp), z3.RealVal(1)
            )
        parts = list(map(real, node.args))
        return RELATIONS[node.rel_op](*parts) if node.is_Relational else (z3.Sum if node.is_Add else z3.Product)(parts)

    known = [real(fact) for fact in region_facts(leaf, variables)] + [z3.Real(f"power of {n}") > 0 for n in INTEGERS]
    for form in leaf.power_facts:
        assert impossible(solver, linear(written(form, variables)) < 0)
        known.append(power(written(form, variables)) >= 1)
    for goal in [real(claim), *needs]:
        nonlinear = z3.Then("simplify", "purify-arith", "qfnra-nlsat").solver()
        nonlinear.set(timeout=30_000)
        nonlinear.add(*known, z3.Not(goal))
        assert nonlinear.check() == z3.unsat, (goal, known)


def recheck(obligation):
    claim, given, variables, leaves = obligation
    regions = []
    for leaf in leaves:
        equations = [linear(written(form, variables)) == 0 for _, form in leaf.region.equations]
        regions.append(z3.And(*equations, *map(linear, region_facts(leaf, variables))))
    price = sympy.And(B > 0, B - FLOOR >= 0, B - FLOOR < 1)
    assert impossible(z3.SimpleSolver(), linear(price), linear(given), z3.Not(z3.Or(regions))), (
        "the regions leave a gap"
    )
    for leaf, inside in zip(leaves, regions, strict=True):
        recheck_leaf(claim, variables, leaf, inside)


@pytest.mark.parametrize("claim", PROVED)
def test_z3_agrees_with_each_obligation(claim):
    proof = Proof(max_T=2)
    assert load(claim)(proof).word == "proved"
    for _, obligation in proof.obligations:
        recheck(obligation)


def test_z3_would_notice_a_gap_or_a_false_claim():
    proof = Proof()
    proof.at_most("true", 1, forms.ratio(GAME), T >= 1)
    ((_, obligation),) = proof.obligations
    recheck(obligation)
    for broken in ({"leaves": obligation.leaves[1:]}, {"claim": sympy.Lt(*obligation.claim.args, evaluate=False)}):
        with pytest.raises(AssertionError):
            recheck(obligation._replace(**broken))
