"""Why a linear fact holds in a case: the elimination of symbolic/regions.py, with each step written down."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from math import gcd
from typing import NamedTuple

from flint import fmpq

from exactski.prover.lean import laws
from exactski.prover.lean.deductions import (
    SUPPOSED,
    Deduction,
    Signed,
    Support,
    by_identity,
    by_law,
    by_refutation,
    by_sign,
    signed,
)
from exactski.prover.lean.terms import ONE, ZERO, NotExportable, Term, constant, numeral
from exactski.symbolic.regions import Fact, Form, Region, is_subsumed
from exactski.symbolic.signs import negative


class _Known(NamedTuple):
    """A fact, and a way to get a term that equals its form. Most are never needed, so that is put off."""

    fact: Fact
    reason: Callable[[], Signed]


class Equation(NamedTuple):
    """`form` is 0, and `solved` says what that makes the variable."""

    variable: int
    form: Form
    solved: Deduction


@dataclass(frozen=True, eq=False)
class Linear:
    """`assumed` has the facts that the case was split on. `whole_symbols` says that each whole symbol is so."""

    variables: tuple[Term, ...]
    space: Region
    whole_symbols: dict[Term, Deduction]
    assumed: tuple[tuple[Fact, Deduction], ...] = ()
    equations: tuple[Equation, ...] = ()

    def form(self, form: Form) -> Term:
        total = ZERO
        for weight, variable in zip(form, (*self.variables, ONE), strict=True):
            if weight:
                part = (
                    numeral(abs(weight))
                    if variable is ONE
                    else variable
                    if abs(weight) == 1
                    else numeral(abs(weight)) * variable
                )
                total = part if total is ZERO and weight > 0 else total + part if weight > 0 else total - part
        return total

    def comparison(self, fact: Fact) -> Term:
        return ZERO < self.form(fact.form) if fact.strict else ZERO <= self.form(fact.form)

    def assuming(self, fact: Fact, assumption: Deduction, equations: tuple[tuple[int, Form], ...]) -> Linear:
        """`equations` are those that the region then has."""
        linear = replace(self, assumed=(*self.assumed, (fact, assumption)))
        for variable, form in equations[len(self.equations) :]:
            linear = linear._solving(variable, form)
        return linear

    def _solving(self, variable: int, form: Form) -> Linear:
        weight, name = form[variable], self.variables[variable]
        rest = self.form(tuple(0 if place == variable else each for place, each in enumerate(form)))
        value = -rest if weight == 1 else rest if weight == -1 else rest / constant(-weight)
        up, down = (
            signed(self.prove(Fact(each))).scaled(fmpq(1, abs(weight)))
            for each in (form, negative(form))[:: 1 if weight > 0 else -1]
        )
        solved = by_law(
            laws.BOTH_WAYS, (name, value), by_sign((name <= value, True), down), by_sign((value <= name, True), up)
        )
        return replace(self, equations=(*self.equations, Equation(variable, form, solved)))

    def rewrites(self, form: Form) -> Support:
        """The equations that take the solved variables out of it."""
        found, present = {}, {place for place, weight in enumerate(form) if weight}
        for variable, equation, solved in self.equations:
            if variable in present:
                found[solved] = True
                present |= {place for place, weight in enumerate(equation) if weight}
        return found

    @cache  # noqa: B019 (the cases of one obligation all live until it is written)
    def prove(self, fact: Fact) -> Deduction:
        goal = self.comparison(fact)
        if assumed := next((each for _, each in self.assumed if each.literal == (goal, True)), None):
            return assumed
        supposed = fact.negated(), Deduction((goal, False), SUPPOSED)
        if contradiction := self._contradiction([supposed, *self.assumed], []):
            return by_refutation((goal, True), contradiction)
        raise NotExportable("a linear fact could not be shown again")

    def contradiction(self) -> Deduction:
        """For an empty region. That may show only once the equations that it forces are solved."""
        derived: list[Fact] = []
        if found := self._contradiction(list(self.assumed), derived):
            return found
        for form, strict in derived:
            variable = next(place for place, weight in enumerate(form) if weight)
            above = Fact(form, strict=True), Deduction((self.comparison(Fact(form, True)), True), SUPPOSED)
            is_solvable = not strict and (variable < self.space.reals or abs(form[variable]) == 1)
            if is_solvable and self._contradiction([above, *self.assumed], []):
                return self._solving(variable, form).contradiction()
        raise NotExportable("an empty region could not be shown empty again")

    def _contradiction(self, assumed: list[tuple[Fact, Deduction]], derived: list[Fact]) -> Deduction | None:
        """The earlier facts come first, so that what is shown rests on splits near the top of the tree."""
        waiting = [self._rounded(self._substituted(*each)) for each in assumed]
        for variable in range(len(self.variables)):
            if any(_is_false(each.fact) for each in waiting):
                break
            level: list[_Known] = []
            later = [each for each in waiting if not each.fact.form[variable]]
            for each in waiting:
                if each.fact.form[variable] and not is_subsumed(each.fact, (other.fact for other in level)):
                    later += (self._rounded(total) for total in _eliminated(each, level, variable))
                    level.append(each)
            derived += (each.fact for each in level)
            waiting = later
        for (form, _), reason in waiting:
            if _is_false(Fact(form, _)):
                return by_sign(None, reason().plus(Signed(numeral(-form[-1]), {})))
        return None

    def _substituted(self, fact: Fact, assumption: Deduction) -> _Known:
        form, scale = fact.form, 1 if assumption.truth else -1
        for variable, equation, _ in self.equations:
            if share := form[variable] * (1 if equation[variable] > 0 else -1):
                form = tuple(
                    abs(equation[variable]) * mine - share * theirs for mine, theirs in zip(form, equation, strict=True)
                )
                scale *= abs(equation[variable])
        return _Known(Fact(form, fact.strict), lambda: signed(assumption, self.rewrites(fact.form)).scaled(scale))

    def _rounded(self, known: _Known) -> _Known:
        (form, strict), reason = known
        if not any(form[:-1]):
            return known
        stronger = self.space.rounded(known.fact)
        divisor = gcd(*form[:-1]) // gcd(*stronger.form[:-1])
        if stronger.strict == strict and stronger.form[-1] * divisor == form[-1]:
            return _Known(stronger, lambda: reason().scaled(fmpq(1, divisor)))

        @cache
        def rounded() -> Signed:
            whole, slack = self.form(stronger.form), divisor * (stronger.form[-1] + 1) - form[-1]
            above = by_sign((-ONE < whole, True), reason().plus(Signed(numeral(slack), {})).scaled(fmpq(1, divisor)))
            return signed(by_law(laws.ROUND, [whole], self.whole(whole), above))

        return _Known(stronger, rounded)

    def whole(self, value: Term) -> Deduction:
        """For a term that is whole by its form. Raises KeyError for any other."""
        if value in self.whole_symbols:
            return self.whole_symbols[value]
        if value.op == "num" and value.detail < 2:
            found = by_law(laws.WHOLE_NUMERALS[value.detail], ())
        elif value.op == "num":
            half = numeral(value.detail // 2)
            built = half + half + ONE if value.detail % 2 else half + half
            found = by_law(laws.WHOLE_IF_EQUAL, (built, value), self.whole(built), by_identity(built, value))
        else:
            law = laws.WHOLE[value.op]
            found = by_law(law, value.parts, *(() if value.op in ("floor", "ceil") else map(self.whole, value.parts)))
        return self.whole_symbols.setdefault(value, found)


def _is_false(fact: Fact) -> bool:
    return not any(fact.form[:-1]) and fact.form[-1] < fact.strict


def _eliminated(one: _Known, others: list[_Known], variable: int) -> Iterator[_Known]:
    for other in others:
        mine, theirs = one.fact.form[variable], other.fact.form[variable]
        if mine * theirs < 0:
            form = tuple(abs(theirs) * a + abs(mine) * b for a, b in zip(one.fact.form, other.fact.form, strict=True))

            def reason(other: _Known = other, mine: int = mine, theirs: int = theirs) -> Signed:
                return one.reason().scaled(abs(theirs)).plus(other.reason().scaled(abs(mine)))

            yield _Known(Fact(form, one.fact.strict or other.fact.strict), reason)
