"""One case of an obligation: a region, and the truth in it of each comparison met so far.

In a case every Piecewise, Min and Max has taken a branch, so an expression is a quotient of polynomials in the
symbols, in each floor, exponential and the like, and in powers. A comparison that the case leaves open splits it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from operator import add, mul

import sympy
from flint import fmpq
from sympy import Expr
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean, BooleanAtom

from exactski.model.expressions import CONNECTIVES, B, Named, built, compare, is_whole
from exactski.symbolic.quotients import Quotient
from exactski.symbolic.regions import Fact, Form, Region, everywhere
from exactski.symbolic.signs import Power, Signs, factored, plus
from exactski.symbolic.unknowns import (
    base_of,
    domain,
    is_power,
    is_variable,
    meaning,
    related_bases,
    spelled_out,
    unknowns,
)

MAX_DEGREE = 500
SIGNS_ALLOWED = {"==": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}


class Split(Exception):
    """The case must be looked at with and without this linear fact, or this nonlinear comparison."""

    def __init__(self, on: Fact | Relational) -> None:
        self.on = on


class Impossible(Exception):
    """The case gives a floor, a root or the like a value that it does not have, so it holds no point."""


class Stuck(Exception):
    """What is asked fails in this case, so the case had better be empty. The argument says why."""


def _rank(variable: Expr) -> tuple[bool, bool, bool, str]:
    """Reals first, as regions need. Then each before those that usually bound it."""
    return is_whole(variable), not variable.is_Symbol, str(variable) in ("T", "B"), str(variable)


def whole_space(conditions: Iterable[Boolean], relate_bases: bool = False) -> Case:
    found = frozenset[Expr]().union(*map(unknowns, conditions))
    variables = tuple(sorted(filter(is_variable, found), key=_rank))
    bases = {base_of(node) for node in found if is_power(node)}
    factors = related_bases(bases) if relate_bases else {}
    reals = sum(not is_whole(variable) for variable in variables)
    return Case(variables, len(bases) + 2 * len(factors), factors, everywhere(len(variables), reals))


@dataclass
class Case:
    """A part of the space in which each comparison met so far is either true throughout or false throughout.

    `region` holds the linear facts that it was split on, and `assumed` the nonlinear comparisons. `decided` has the
    truth of every comparison met, and the first `inherited` of those were met before the last split.
    `definitions` has each symbol that an assumed equation gives a value to. `factors` are from `related_bases`.
    """

    variables: tuple[Expr, ...]
    most_bases: int
    factors: dict[Expr, tuple[Expr, Expr]]
    region: Region
    definitions: dict[Expr, Expr] = field(default_factory=dict)
    assumed: dict[Relational, bool] = field(default_factory=dict)
    decided: dict[Relational, bool] = field(default_factory=dict)
    inherited: int = 0
    bases: list[Quotient] = field(default_factory=list)
    powers: dict[Expr, Power] = field(default_factory=dict)
    _values: dict[Expr, Quotient] = field(default_factory=dict)
    met: list[Expr] = field(default_factory=list)
    _tied: int = 0

    @cached_property
    def signs(self) -> Signs:
        return Signs(self.region, self.most_bases, self.bases)

    def halves(self, on: Fact | Relational) -> Iterator[Case]:
        if isinstance(on, Fact):
            for fact in (on, on.negated()):
                if region := self.region.assuming(fact):
                    yield self._narrowed(region, {})
        else:
            yield self._narrowed(self.region, {on: False})
            yield self._narrowed(self.region, {on: True}, {on.lhs: on.rhs} if self._is_a_definition(on) else {})

    def _is_a_definition(self, comparison: Relational) -> bool:
        """Whether it is x = ..., for a real symbol x on which the right side does not depend."""
        symbol = comparison.lhs
        if comparison.rel_op != "==" or not symbol.is_Symbol or is_whole(symbol) or symbol in (B, *self.definitions):
            return False
        needed = set(comparison.rhs.free_symbols)
        for _ in self.definitions:
            needed |= {each for name in needed & set(self.definitions) for each in self.definitions[name].free_symbols}
        return symbol not in needed

    def _narrowed(self, region: Region, more: dict[Relational, bool], defined: dict[Expr, Expr] | None = None) -> Case:
        known = self.definitions | (defined or {}), self.assumed | more, self.decided | more
        case = Case(self.variables, self.most_bases, self.factors, region, *known)
        case.inherited, case.met = len(self.decided), list(self.met)
        if region.equations == self.region.equations and not defined:
            case.bases, case.powers, case._values = list(self.bases), dict(self.powers), dict(self._values)
        return case

    def open_exponent(self) -> Fact | None:
        """A last thing to split on: whether some exponent is 0, 1 or -1, where its power is known."""
        facts = (Fact(plus(power.exponent, -n)) for power in self.powers.values() for n in (0, 1, -1, 2))
        undecided = (fact for fact in facts if not self.region.implies(fact) and self.region.assuming(fact))
        return next(undecided, None)

    def refutes(self, claim: Iterable[Boolean], given: Iterable[Boolean]) -> bool:
        self._tie_variables()
        return not self.any_is(False, given) and self.any_is(False, claim)

    def holds(self, condition: Boolean) -> bool:
        if condition.is_Relational:
            if condition not in self.decided:
                difference = self.difference(condition)
                self._tie_variables()
                self.decided[condition] = self.decide(condition, difference)
            return self.decided[condition]
        if isinstance(condition, BooleanAtom):
            return bool(condition)
        if isinstance(condition, sympy.And):
            return not self.any_is(False, condition.args)
        if isinstance(condition, sympy.Or):
            return self.any_is(True, condition.args)
        if isinstance(condition, sympy.Not):
            return not self.holds(condition.args[0])
        if isinstance(condition, CONNECTIVES):
            return self.holds(built(condition.func, *condition.args))
        raise Stuck(f"the prover cannot work with {condition}")

    def any_is(self, truth: bool, parts: Iterable[Boolean]) -> bool:
        """A part that settles the whole excuses an undefined one, wherever it stands."""
        stuck = None
        for part in parts:
            try:
                if self.holds(part) == truth:
                    return True
            except Stuck as error:
                stuck = error
        if stuck:
            raise stuck
        return False

    def difference(self, comparison: Relational) -> Quotient:
        return self.value(comparison.lhs) - self.value(comparison.rhs)

    def decide(self, comparison: Relational, difference: Quotient) -> bool:
        allowed = SIGNS_ALLOWED[comparison.rel_op]
        if difference.bottom.is_one() and (form := self.signs.form(difference.top)):
            return self._side(form, allowed) in allowed
        above, below = self.signs.of(difference.top), self.signs.of(difference.bottom)
        if above and (below or not above.side):
            side = above.side * below.side if below else 0
            possible = {side} if above.strict else {side, 0}
            if possible <= allowed or not possible & allowed:
                return possible <= allowed
        self._split_on_a_linear_factor(difference)
        raise Split(comparison)

    def grounds(self, comparison: Relational) -> Signs:
        """Decides it afresh, to see what it rests on."""
        afresh = replace(self)
        afresh.decide(comparison, self.difference(comparison))
        return afresh.signs

    def _side(self, form: Form, allowed: set[int]) -> int:
        """The sign of a linear form, with 0 told from a side only where the comparison tells them apart."""
        if (1 in allowed) != (0 in allowed) and self._follows(Fact(form, strict=True)):
            return 1
        if (-1 in allowed) != (0 in allowed) and not self._follows(Fact(form)):
            return -1
        return 0

    def _follows(self, fact: Fact) -> bool:
        if self.signs.implies(fact):
            return True
        if self.signs.implies(fact.negated()):
            return False
        raise Split(fact)

    def _split_on_a_linear_factor(self, difference: Quotient) -> None:
        """Only if that will decide the sign, as it will once the nonlinear factors have theirs."""
        factors = [factor for poly in (difference.top, difference.bottom) for factor, _ in factored(poly)[1]]
        forms = [self.signs.form(factor) for factor in factors]
        if all(form or self.signs.of_factor(factor) for form, factor in zip(forms, factors, strict=True)):
            for form in filter(None, forms):
                self._side(form, {0})

    def branch(self, node: Expr) -> Expr:
        """What a name stands for, or the branch that is taken here. Any other node is itself."""
        if node in self.definitions:
            return self.definitions[node]
        if isinstance(node, Named) and self.any_is(False, node.requirements):
            raise Stuck(f"an argument of {type(node).__name__} was not shown to be as its parameter is declared")
        if is_power(node) and (parts := self.factors.get(base_of(node))):
            is_product = compare(base_of(node), "==", built(sympy.Mul, *parts))
            if not self.any_is(False, [*(compare(part, ">", 0) for part in parts), is_product]):
                return built(sympy.Mul, *(built(sympy.Pow, part, node.args[1]) for part in parts))
        if isinstance(node, sympy.Piecewise):
            for value, condition in node.args:
                if self.holds(condition):
                    return value
            raise Stuck("no case of a Piecewise was shown to apply")
        if isinstance(node, sympy.Min | sympy.Max):
            keeps = "<=" if isinstance(node, sympy.Min) else ">="
            return reduce(lambda best, other: best if self.holds(compare(best, keeps, other)) else other, node.args)
        if isinstance(node, sympy.Abs):
            inside = node.args[0]
            return inside if self.holds(compare(inside, ">=", 0)) else sympy.Mul(-1, inside, evaluate=False)
        return spelled_out(node)

    def value(self, node: Expr) -> Quotient:
        if node not in self._values:
            self._values[node] = self._value(node)
        return self._values[node]

    def _value(self, node: Expr) -> Quotient:
        if node.is_Rational:
            return self.number(int(node.p), int(node.q))
        if node.is_Add or node.is_Mul:
            return reduce(add if node.is_Add else mul, [self.value(part) for part in node.args])
        if (taken := self.branch(node)) != node:
            return self.value(taken)
        if is_variable(node):
            return self._variable(node)
        if is_power(node):
            return self._power(node)
        if node.is_Pow and node.exp.is_Integer and abs(node.exp) <= MAX_DEGREE:
            base = self.value(node.base)
            if int(node.exp) < 0 and not self.holds(compare(node.base, "!=", 0)):
                raise Stuck("it may divide by zero")
            if int(node.exp) < 0 and base.top.is_zero():
                raise Stuck("it divides by zero")
            return base ** int(node.exp)
        raise Stuck(f"the prover cannot work with {node}")

    def number(self, top: int | fmpq, bottom: int = 1) -> Quotient:
        return Quotient(self.signs.one * top / bottom, self.signs.one)

    def _variable(self, node: Expr) -> Quotient:
        for argument in node.args:
            self.value(argument)
        if self.any_is(False, domain(node)):
            raise Stuck(f"{node} was not shown to be defined")
        if not node.is_Symbol and node not in self.met:
            self.met.append(node)
        return Quotient(self.signs.values[self.variables.index(node)], self.signs.one)

    def _tie_variables(self) -> None:
        """A floor, a root or the like is held to its meaning once it is met, and so is known to have one."""
        while self._tied < len(self.met):
            node = self.met[self._tied]
            self._tied += 1
            if self.any_is(False, meaning(node)):
                raise Impossible
            if isinstance(node, sympy.ceiling) and (floor := sympy.floor(*node.args, evaluate=False)) in self.variables:
                self.holds(compare(floor, "<", node))  # Once this is known, one is the other plus 0 or 1.

    def _power(self, node: Expr) -> Quotient:
        """Every base is kept above 1, by turning it over if need be."""
        base, exponent = base_of(node), node.args[1]
        if not self.holds(compare(base, ">", 0)):
            if self.holds(compare(base, "==", 0)) and self.holds(compare(exponent, ">=", 0)):
                return self.number(int(self.holds(compare(exponent, "==", 0))))
            raise Stuck(f"the base {base} of a power was not shown to be positive")
        form = self.whole_form(exponent)
        if self.holds(compare(base, ">", 1)):
            side = 1
        elif self.holds(compare(base, "<", 1)):
            side = -1
        else:
            return self.number(1)
        if self.value(base).top.is_zero():
            raise Stuck(f"the base {base} of a power is zero")
        rising = self.value(base) ** side
        if rising not in self.bases:
            self.bases.append(rising)
        self.powers[node] = Power(self.bases.index(rising), tuple(side * weight for weight in form))
        return self.signs.power(self.powers[node])

    def whole_form(self, exponent: Expr) -> Form:
        value = self.value(exponent)
        weights = self.signs.coefficients(value.top) if value.bottom.is_one() else None
        if weights is None or any(weights[: self.region.reals]) or any(w.denominator != 1 for w in weights):
            raise Stuck(f"the exponent {exponent} is not a sum of whole numbers; declare them with integer()")
        if any(abs(weight) > MAX_DEGREE for weight in weights):
            raise Stuck(f"the exponent {exponent} has a coefficient past {MAX_DEGREE}")
        return tuple(int(weight) for weight in weights)
