"""What is known in one case, as SMT-LIB assertions about polynomials."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

from flint import fmpq, fmpq_mpoly, fmpz_mat
from gmpy2 import mpq
from sympy import Expr
from sympy.core.relational import Relational

from exactski.exact.polynomials import to_flint
from exactski.model.expressions import is_whole
from exactski.prover.solver import laws
from exactski.prover.solver.laws import Law
from exactski.symbolic.cases import SIGNS_ALLOWED, Case, Stuck
from exactski.symbolic.quotients import Quotient
from exactski.symbolic.regions import Fact, Form
from exactski.symbolic.signs import factored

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
        bounds = [self.law(law) for law in laws.bounds_of_powers(self.case)]
        decided = [*map(self.decided, self.differences), *self._definitions()]
        return [*bounds, *self.equations(), *self.linear(self.facts()), *decided]

    def _definitions(self) -> Iterator[str]:
        """The region may hold facts about a symbol from before it was defined."""
        for symbol in self.case.definitions:
            with suppress(Stuck):
                own = Quotient(self.signs.values[self.case.variables.index(symbol)], self.signs.one)
                yield self._signed(own - self.case.value(symbol), "==")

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

    def law(self, law: Law) -> str:
        weak = self._signed(law.value, ">=")
        if law.strict_unless is None or law.strict_unless.top.is_zero():
            return weak
        strict = self._signed(law.value, ">")
        if law.strict_unless.top.is_constant():
            return strict
        return f"(or {strict} (and {weak} {self._signed(law.strict_unless, '==')}))"

    def point(self, values: dict[str, str]) -> list[fmpq]:
        """Z3's values, in the order of the polynomials' variables."""
        plain = {name.removesuffix("_whole"): to_flint(mpq(value)) for name, value in values.items()}
        return [
            *(plain.get(name, fmpq(0)) for name in self.variables),
            *(plain.get(name, fmpq(1)) for name in self.powers),
        ]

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
