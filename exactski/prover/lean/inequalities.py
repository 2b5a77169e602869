"""Inequalities that hold in one case, each with a reason that Lean can follow."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from flint import fmpq, fmpq_mpoly
from sympy.core.relational import Relational

from exactski.prover.solver.laws import Law
from exactski.symbolic.quotients import Quotient


@dataclass(frozen=True, eq=False)
class Inequality:
    """`value` is so related to 0. A case is empty if it has 0 > 0."""

    value: Quotient
    relation: Literal[">", ">=", "==", "!="]
    reason: BySigns | Decided | FromLaw | Divisor | Sharpened | Combination


class BySigns(NamedTuple):
    """The case's sign rules find this sign of the value's top, and its bottom is 1. That covers the linear facts."""


class Decided(NamedTuple):
    """The value is plus or minus the difference of the sides of a comparison that the case has decided."""

    comparison: Relational


class FromLaw(NamedTuple):
    """The value is the law's. To be strict, it needs `strict_unless` to be a constant, or else shown not to be 0."""

    law: Law
    nonzero: Inequality | None = None


class Divisor(NamedTuple):
    """The value is not 0, since it is an irreducible factor of the bottom of something that the case has evaluated."""


class Sharpened(NamedTuple):
    """The value is at least 0, and a constant multiple of it is not 0."""

    weak: Inequality
    nonzero: Inequality


class Product(NamedTuple):
    """coefficient · Π value^exponent · square² · multiplier.

    An exponent may be negative if the value is not 0, and must be even if its sign is unknown. The coefficient must be
    positive, and the multiplier left out, unless one of the values is 0.
    """

    coefficient: fmpq
    factors: tuple[tuple[Inequality, int], ...]
    square: fmpq_mpoly | None = None
    multiplier: fmpq_mpoly | None = None


class Combination(NamedTuple):
    """The value is the sum of these products, and has the sign that theirs give it.

    One product alone may also carry over "!=", with any exponents and a coefficient of either sign.
    """

    products: tuple[Product, ...]
