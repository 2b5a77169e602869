"""What one case knows, as inequalities between polynomials and 0, with factors of known sign divided out."""

from collections.abc import Iterable
from functools import reduce
from operator import add
from typing import Literal

from flint import fmpq, fmpq_mpoly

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
from exactski.prover.solver.laws import Law, bounds_of_powers
from exactski.prover.solver.queries import Query
from exactski.symbolic.cases import SIGNS_ALLOWED
from exactski.symbolic.quotients import Quotient

Relation = Literal[">", ">=", "==", "!="]
_RELATIONS: dict[tuple[int, ...], Relation] = {(1,): ">", (0, 1): ">=", (0,): "==", (-1, 1): "!="}


class Empty(Exception):
    """0 > 0 was reached."""

    def __init__(self, proof: Inequality) -> None:
        self.proof = proof


def factors_of(poly: fmpq_mpoly) -> list[fmpq_mpoly]:
    return [factor for factor, _ in poly.factor()[1]]


def relation_of(product: Product) -> Relation:
    relations = {factor.relation for factor, times in product.factors if times % 2 or factor.relation != "!="}
    if "==" in relations:
        return "=="
    if "!=" in relations:
        return "!="
    return ">=" if ">=" in relations or product.square is not None else ">"


class Known:
    """`rows` has the polynomial inequalities. One about an irreducible polynomial also gives that factor's sign."""

    def __init__(self, query: Query) -> None:
        self.signs, self.one = query.signs, query.signs.one
        self.rows: dict[str, Inequality] = {}
        self._signs: dict[str, Inequality | None] = {}
        self._stated: list[Inequality] = []
        for fact in sorted(query.facts()):
            for factor in factors_of(self.signs.linear(fact.form)):
                self.sign(factor)
        for comparison, value in query.differences.items():
            allowed = SIGNS_ALLOWED[comparison.rel_op]
            sides = allowed if query.case.decided[comparison] else {-1, 0, 1} - allowed
            if 1 not in sides:
                sides, value = {-side for side in sides}, -value
            self._stated.append(Inequality(value, _RELATIONS[tuple(sorted(sides))], Decided(comparison)))
            for factor in factors_of(value.bottom):
                self._learn(Inequality(self.quotient(factor), "!=", Divisor()))
        for power in self.signs.generators[self.signs.size :]:
            self.sign(power)
        self.add_laws(bounds_of_powers(query.case))

    def add_laws(self, laws: Iterable[Law]) -> None:
        """Goes over all that was stated until it learns no more, as one sign may help to find another."""
        laws, before = list(laws), None
        while before != (before := dict(self._signs)):
            for stated in (*self._stated, *map(self._from_law, laws)):
                self.add(stated)

    def _from_law(self, law: Law) -> Inequality:
        gap = law.strict_unless
        if gap is not None and not gap.top.is_zero():
            if gap.top.is_constant() and gap.bottom.is_constant():
                return Inequality(law.value, ">", FromLaw(law))
            if (product := self.as_product(gap)) and all(each.relation in (">", "!=") for each, _ in product.factors):
                return Inequality(law.value, ">", FromLaw(law, Inequality(gap, "!=", Combination((product,)))))
        return Inequality(law.value, ">=", FromLaw(law))

    def quotient(self, poly: fmpq_mpoly) -> Quotient:
        return Quotient(poly, self.one)

    def value(self, product: Product) -> Quotient:
        value = self.quotient(self.one * product.coefficient)
        for factor, times in product.factors:
            value *= factor.value**times
        for poly in (product.square, product.square, product.multiplier):
            value *= self.quotient(self.one if poly is None else poly)
        return value

    def combined(self, *products: Product) -> Inequality:
        """The value and the relation are worked out here, exactly, whatever the search had in mind."""
        relations = {relation_of(product) for product in products}
        for product in products:
            is_signed = product.coefficient > 0 and product.multiplier is None
            if not (is_signed or relation_of(product) == "==") or ("!=" in relations and len(products) > 1):
                raise ArithmeticError("a product in a certificate has no known sign")
        order: tuple[Relation, ...] = "!=", ">", ">=", "=="
        relation = next(each for each in order if each in relations)
        return Inequality(reduce(add, map(self.value, products)), relation, Combination(products))

    def sign(self, factor: fmpq_mpoly) -> Inequality | None:
        """About plus or minus this irreducible polynomial."""
        if (key := str(factor)) not in self._signs:
            self._signs[key] = None
            if sign := self.signs.of(factor):
                self._learn(Inequality(self.quotient(factor * sign.side), ">" if sign.strict else ">=", BySigns()))
        return self._signs[key]

    def is_settled(self, factor: fmpq_mpoly) -> bool:
        """Whether it is known to be positive, or to be negative, or to be 0."""
        sign = self.sign(factor)
        return sign is not None and sign.relation in (">", "==")

    def as_product(self, value: Quotient) -> Product | None:
        """The value in terms of what is known of its factors. The coefficient may be negative."""
        factors = []
        for poly, side in ((value.top, 1), (value.bottom, -1)):
            for factor, times in poly.factor()[1]:
                if (sign := self.sign(factor)) is None:
                    return None
                factors.append((sign, side * int(times)))
        product = Product(fmpq(1), tuple(factors))
        return product._replace(coefficient=(value * self.value(product) ** -1).top.leading_coefficient())

    def add(self, stated: Inequality) -> None:
        """Clears its denominator and divides out what factors it can. Raises Empty if it is plainly false."""
        if stated.value.top.is_zero():
            self._check_zero(stated)
            return
        factors = [(stated, 1)]
        for poly, side in ((stated.value.top, 1), (stated.value.bottom, -1)):
            for factor, times in poly.factor()[1]:
                sign, exponent = self.sign(factor), side * int(times)
                if sign and sign.relation in (">", "!="):
                    kept = exponent % 2 if sign.relation == "!=" and stated.relation != "!=" else 0
                    factors += [(sign, kept - exponent)] if kept != exponent else []
                elif side < 0:
                    return
        product = Product(fmpq(1), tuple(factors))
        size = abs(self.value(product).top.factor()[0])
        row = stated if len(factors) == 1 and size == 1 else self.combined(product._replace(coefficient=1 / size))
        self._check_signs(row)
        if [times for _, times in row.value.top.factor()[1]] == [1]:
            self._learn(row)
        elif not row.value.top.is_constant():
            self._keep(row)

    def _check_zero(self, zero: Inequality) -> None:
        if zero.relation == "!=":
            raise Empty(self.combined(Product(fmpq(1), ((zero, 2),))))
        if zero.relation == ">":
            raise Empty(zero)

    def _check_signs(self, row: Inequality) -> None:
        """Adds it to the product of its factors, in case that gives 0 > 0."""
        if (product := self.as_product(-row.value)) is None:
            return
        itself, relation = Product(fmpq(1), ((row, 1),)), relation_of(product)
        if row.relation == "!=" and relation == "==":
            itself, product = Product(fmpq(1), ((row, 2),)), product._replace(multiplier=row.value.top)
        elif row.relation == "==" and relation == "!=":
            itself = itself._replace(multiplier=-row.value.top)
            product = Product(product.coefficient**2, tuple((each, 2 * times) for each, times in product.factors))
        elif row.relation == "==" and product.coefficient < 0:
            itself, product = itself._replace(coefficient=fmpq(-1)), product._replace(coefficient=-product.coefficient)
        elif "!=" in (row.relation, relation) or (product.coefficient < 0 and relation != "=="):
            return
        self._check_zero(self.combined(itself, product))

    def _learn(self, new: Inequality) -> None:
        """It is about plus or minus an irreducible polynomial."""
        (factor,) = factors_of(new.value.top)
        if old := self.sign(factor):
            if {old.relation, new.relation} == {">=", "!="}:
                weak, nonzero = (old, new) if old.relation == ">=" else (new, old)
                new = Inequality(weak.value, ">", Sharpened(weak, nonzero))
            elif old.relation in (">", "==") or old.relation == new.relation:
                if new.relation == ">=" == old.relation and old.value != new.value:
                    self._keep(new)
                return
            self.rows.pop(_key(old), None)
        self._signs[str(factor)] = new
        self._keep(new)

    def _keep(self, row: Inequality) -> None:
        self.rows.setdefault(_key(row), row)


def _key(row: Inequality) -> str:
    return f"{row.value.top} {row.relation}"
