"""What is known in one case, as SMT-LIB assertions about polynomials."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import combinations

import sympy
from flint import fmpq, fmpq_mpoly, fmpz_mat
from sympy import Expr
from sympy.core.relational import Relational

from exactski.model.expressions import is_whole
from exactski.symbolic.cases import SIGNS_ALLOWED, Case, Stuck
from exactski.symbolic.quotients import Quotient
from exactski.symbolic.regions import Fact, Form
from exactski.symbolic.signs import Power, factored, negative, plus

RELATIONS = {"==": "=", "!=": "distinct", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


@cache
def name_of(variables: tuple[Expr, ...], variable: Expr) -> str:
    """Letters and digits only, and numbered, so that it is legal and no other's."""
    letters = re.sub("[^A-Za-z]+", "_", str(variable)).strip("_")[:24]
    return f"{letters or 'x'}_{variables.index(variable)}"


def number(value: fmpq | int) -> str:
    size = abs(fmpq(value))
    text = f"{size}.0" if size.denominator == 1 else f"(/ {size.numerator}.0 {size.denominator}.0)"
    return f"(- {text})" if value < 0 else text


def declared(name: str, whole: bool) -> str:
    """SMT-LIB does not mix sorts, so every term is real, and a whole variable is the real value of an integer."""
    if whole:
        return f"(declare-const {name}_whole Int) (define-fun {name} () Real (to_real {name}_whole))"
    return f"(declare-const {name} Real)"


def in_integers(comparison: str, variables: tuple[Expr, ...]) -> str:
    """A linear comparison of whole numbers alone is written in their own sort, where solvers know to round."""
    names = {name_of(variables, variable): is_whole(variable) for variable in variables}
    if "/" in comparison or not all(names.get(word, True) for word in re.findall(r"\w+", comparison)):
        return comparison
    renamed = re.sub(r"\w+", lambda word: f"{word[0]}_whole" if word[0] in names else word[0], comparison)
    return renamed.replace(".0", "")


def joined(operator: str, parts: Iterable[str], empty: str) -> str:
    """SMT-LIB's operators take two arguments or more."""
    kept = [part for part in parts if part != empty]
    if len(kept) > 1:
        return f"({operator} {' '.join(kept)})"
    return kept[0] if kept else empty


def product(parts: Iterable[str]) -> str:
    return joined("*", parts, "1.0")


def total(parts: Iterable[str]) -> str:
    return joined("+", parts, "0.0")


class Query:
    """A power b^x is a variable of its own, `power0_x`, of which only the facts written here are known."""

    def __init__(self, case: Case) -> None:
        self.case, self.signs = case, case.signs
        self.variables = [name_of(case.variables, variable) for variable in case.variables]
        self.powers = [f"power{base}_{name}" for base in range(case.most_bases) for name in self.variables]
        self.differences: dict[Relational, Quotient] = {}
        for comparison in list(case.decided):
            # Only in an empty case can a comparison lose its meaning, once an equation is solved.
            with suppress(Stuck):
                self.differences[comparison] = case.difference(comparison)

    def text(self, assertions: Iterable[str], whole: bool = False) -> str:
        """Unless `whole`, whole variables are taken as real, which only makes the assertions easier to meet."""
        body = "\n".join(f"(assert {assertion})" for assertion in dict.fromkeys(assertions))
        used = set(re.findall(r"\w+", body))
        lines = [f"(set-logic {'QF_NIRA' if whole else 'QF_NRA'})"]
        for index, name in enumerate(self.variables):
            lines.append(declared(name, whole and index >= self.case.region.reals))
        needed = self._needed_powers()
        for name in self.powers:
            if name in needed:
                lines += [f"(declare-const {name} Real)", f"(assert (> {name} 0.0))"]
            elif name in used:
                lines.append(f"(define-fun {name} () Real 1.0) ; it occurs only in fixed products with the others")
        return "\n".join([*lines, body, "(check-sat)", ""])

    def _needed_powers(self) -> set[str]:
        """Enough to give the powers that were met any values that they can have together. The rest may be 1."""
        needed = set()
        for base in range(len(self.case.bases)):
            exponents = [list(power.exponent[:-1]) for power in self.case.powers.values() if power.base == base]
            echelon, _, rank = fmpz_mat(exponents).rref()
            for row in echelon.tolist()[:rank]:
                needed.add(self.powers[base * self.signs.size + next(at for at, entry in enumerate(row) if entry)])
        return needed

    def known(self) -> list[str]:
        bounds = list(self.bounds_of_powers())
        return [*bounds, *self.equations(), *self.linear(self.facts()), *map(self.decided, self.differences)]

    def facts(self) -> set[Fact]:
        region = self.case.region
        return {*region.facts, *(fact for level in region.bounds for fact in level), *self.signs.facts_used}

    def equations(self) -> list[str]:
        return [self._compared(form, "==") for _, form in self.case.region.equations]

    def linear(self, facts: set[Fact]) -> list[str]:
        return [self._compared(form, ">" if strict else ">=") for form, strict in sorted(facts) if any(form[:-1])]

    def _compared(self, form: Form, relation: str) -> str:
        names = zip(form, [*self.variables, "1.0"], strict=True)
        term = total(product([number(weight), name]) for weight, name in names if weight)
        return f"({RELATIONS[relation]} {term} 0.0)"

    def decided(self, comparison: Relational) -> str:
        relation = comparison.rel_op if self.case.decided[comparison] else _OPPOSITE[comparison.rel_op]
        return self._signed(self.differences[comparison], relation)

    def at_least_one(self, power: Power) -> str:
        return self._signed(self.signs.power(power) - Quotient(self.signs.one, self.signs.one), ">=")

    def _powers(self) -> list[Power]:
        """Those met, the quotient of each two, and the inverses of all these."""
        met = sorted(set(self.case.powers.values()))
        quotients = [
            Power(one.base, tuple(a - b for a, b in zip(one.exponent, other.exponent, strict=True)))
            for one, other in combinations(met, 2)
            if one.base == other.base
        ]
        varying = [power for power in (*met, *quotients) if any(power.exponent[:-1])]
        return [each for power in varying for each in (power, Power(power.base, negative(power.exponent)))]

    def bounds_of_powers(self) -> Iterator[str]:
        """A power is at least 1 where its exponent is at least 0."""
        for base, exponent in self._powers():
            if (least := self.signs.least(exponent)) is not None:
                yield self.at_least_one(Power(base, plus(exponent, -least)))

    def growth_of_powers(self) -> Iterator[str]:
        """Bernoulli's inequality, b^n ≥ 1 + n(b - 1) for whole n, and two bounds that tie e to b^n."""
        one = Quotient(self.signs.one, self.signs.one)
        for base, exponent in self._powers():
            b = self.case.bases[base]
            # It is sharpest near n = 0, so n is counted from the end of the exponent's range.
            least, most = self.signs.least(exponent), self.signs.least(negative(exponent))
            n = plus(exponent, most or 0) if least is None else plus(exponent, -least)
            yield self._signed(self.signs.power(Power(base, n)) - one - self._linear(n) * (b - one), ">=")
            if sympy.E in self.case.variables:
                e = self.case.value(sympy.E)
                for n in (plus(exponent, -1), exponent, plus(exponent, 1)):
                    # With y = n·ln b, these follow from exp(y) ≥ e·y and 1 - 1/b < ln b < b - 1.
                    power, times = self.signs.power(Power(base, n)), self._linear(n)
                    yield self._signed(power - e * times * (one - b**-1), ">")
                    yield f"(=> {self._signed(times * (b - one) - one, '<=')} {self._signed(power - e, '<')})"

    def _linear(self, form: Form) -> Quotient:
        return Quotient(self.signs.linear(form), self.signs.one)

    def _signed(self, value: Quotient, relation: str) -> str:
        """By the signs of its factors, which keeps the degrees low."""
        if value.top.is_zero():
            return "true" if 0 in SIGNS_ALLOWED[relation] else "false"
        (constant, above), (scale, below) = factored(value.top), factored(value.bottom)
        if not below and [times for _, times in above] == [1]:
            return f"({RELATIONS[relation]} {self.written(value.top)} 0.0)"
        zero = joined("or", (f"(= {self.written(factor)} 0.0)" for factor, _ in above), "false")
        turns = [f"(< {self.written(factor)} 0.0)" for factor, times in (*above, *below) if times % 2]
        minus = joined("xor", [*turns, "true" if constant * scale < 0 else "false"], "false")
        cases = {0: zero, -1: f"(and (not {zero}) {minus})", 1: f"(and (not {zero}) (not {minus}))"}
        return joined("or", (cases[side] for side in sorted(SIGNS_ALLOWED[relation])), "false")

    def written(self, poly: fmpq_mpoly) -> str:
        terms = []
        for exponents, value in poly.terms():
            names = zip([*self.variables, *self.powers], exponents, strict=True)
            terms.append(product([number(value), *(name for name, times in names for _ in range(times))]))
        return total(terms)
