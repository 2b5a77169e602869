"""What to split a case on when no certificate is found for it whole. Each gives None if it has no new split."""

from itertools import product

import sympy
from flint import fmpq, fmpq_mpoly
from sympy import Expr
from sympy.core.relational import Relational

from exactski.model.expressions import built, compare, to_sympy
from exactski.prover.lean.inequalities import Inequality
from exactski.symbolic.cases import Case
from exactski.symbolic.quotients import Quotient
from exactski.symbolic.regions import Fact

MOST_POWERS_IN_A_TERM = 3


def on_the_sign(case: Case, factor: fmpq_mpoly, known: Inequality | None) -> Fact | Relational | None:
    is_weak = known is not None and known.relation == ">="
    if form := case.signs.form(factor):
        return _open(case, Fact(form, strict=True)) or _open(case, Fact(form))
    if (written := _up_to_a_power(case, factor)) is None:
        return None
    comparison = compare(written, "==" if is_weak else ">", 0)
    return comparison if isinstance(comparison, Relational) and comparison not in case.decided else None


def on_a_fraction(case: Case, point: list[fmpq]) -> Fact | None:
    """Rules out a point at which a whole variable is not whole."""
    wholes = range(case.region.reals, len(case.variables))
    facts = (_at_least(case, at, fmpq(point[at].ceil())) for at in wholes if point[at].denominator != 1)
    return next(filter(None, facts), None)


def in_the_middle(case: Case, variables: set[int]) -> Fact | None:
    """Of the widest range that one of these variables has. A range with one end is cut ever further out."""
    cuts = []
    for variable in sorted(at for at in variables if at < len(case.variables)):
        forms = [form for form, _ in case.region.bounds[variable] if sum(map(bool, form[:-1])) == 1]
        low = max((fmpq(-form[-1], form[variable]) for form in forms if form[variable] > 0), default=None)
        high = min((fmpq(-form[-1], form[variable]) for form in forms if form[variable] < 0), default=None)
        if low is not None and high is not None:
            cuts.append((high - low, variable, (low + high) / 2))
        elif low is not None:
            cuts.append((1 / (abs(low) + 1), variable, low + abs(low) + 1))
        elif high is not None:
            cuts.append((1 / (abs(high) + 1), variable, high - abs(high) - 1))
        else:
            cuts.append((fmpq(1), variable, fmpq(0)))
    facts = (_at_least(case, variable, cut) for width, variable, cut in sorted(cuts, reverse=True) if width * 256 > 1)
    return next(filter(None, facts), None)


def _at_least(case: Case, variable: int, least: fmpq) -> Fact | None:
    form = case.signs.form(case.signs.values[variable] - least)
    return _open(case, Fact(form)) if form else None


def _open(case: Case, fact: Fact) -> Fact | None:
    return None if case.region.implies(fact) or case.region.implies(fact.negated()) else fact


def _up_to_a_power(case: Case, poly: fmpq_mpoly) -> Expr | None:
    """The polynomial over a product of powers, which is positive, in the case's own nodes."""
    signs = case.signs
    monomials = [signs.context.from_dict({exponents: value}) for exponents, value in poly.terms()]
    unit = Quotient(signs.context.from_dict({(0,) * signs.size + poly.monoms()[-1][signs.size :]: 1}), signs.one)
    nodes = {power: node for node, power in case.powers.items()}
    steps = [(node, signs.power(power)) for power, node in nodes.items()]
    steps += [(built(sympy.Pow, node, sympy.S.NegativeOne), value**-1) for node, value in steps]
    terms = []
    for monomial in monomials:
        for chosen in (each for size in range(MOST_POWERS_IN_A_TERM + 1) for each in product(steps, repeat=size)):
            rest = Quotient(monomial, signs.one) * unit**-1
            for _, value in chosen:
                rest *= value**-1
            if not any((rest.top * rest.bottom).degrees()[signs.size :]):
                below = [built(sympy.Pow, _plain(case, rest.bottom), sympy.S.NegativeOne)] * (not rest.bottom.is_one())
                terms.append(built(sympy.Mul, _plain(case, rest.top), *below, *(node for node, _ in chosen)))
                break
        else:
            return None
    return built(sympy.Add, *terms)


def _plain(case: Case, poly: fmpq_mpoly) -> Expr:
    """A polynomial without powers."""
    terms = []
    for exponents, value in poly.terms():
        factors = [node for node, times in zip(case.variables, exponents, strict=False) for _ in range(times)]
        terms.append(built(sympy.Mul, to_sympy(value), *factors))
    return built(sympy.Add, *terms)
