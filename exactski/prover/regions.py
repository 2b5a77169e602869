"""Regions cut out by linear facts, over real and integer variables, by Fourier-Motzkin elimination.

Every inference is sound. The method is not complete for integers, which can only make a proof fail.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import gcd
from typing import NamedTuple

Form = tuple[int, ...]
"""One coefficient for each variable, the real ones first, and then a constant."""


class Fact(NamedTuple):
    """form ≥ 0, or form > 0 if strict."""

    form: Form
    strict: bool = False

    def negated(self) -> "Fact":
        return Fact(tuple(-value for value in self.form), not self.strict)


def _cancelled(form: Form, other: Form, variable: int) -> Form:
    """A positive multiple of `form` plus a multiple of `other`, without this variable."""
    scale, share = abs(other[variable]), form[variable] * (1 if other[variable] > 0 else -1)
    return tuple(scale * mine - share * theirs for mine, theirs in zip(form, other, strict=True))


@dataclass(frozen=True)
class Region:
    size: int
    reals: int
    facts: tuple[Fact, ...] = ()
    equations: tuple[tuple[int, Form], ...] = ()
    """Each form is 0, and its variable appears in no fact and no later equation."""

    @cached_property
    def bounds(self) -> list[list[Fact]] | None:
        """For each variable, its bounds in terms of later ones. None if the region is empty."""
        facts, levels = self._strongest(self.facts), []
        for variable in range(self.size):
            levels.append([fact for fact in facts if fact.form[variable]])
            sums = (
                Fact(_cancelled(low.form, high.form, variable), low.strict or high.strict)
                for low in levels[-1]
                if low.form[variable] > 0
                for high in levels[-1]
                if high.form[variable] < 0
            )
            facts = self._strongest([*(fact for fact in facts if not fact.form[variable]), *sums])
        return levels if all(form[-1] >= strict for form, strict in facts) else None

    def _strongest(self, facts: Iterable[Fact]) -> list[Fact]:
        """Rounds each fact about integers alone, and keeps one fact for each direction."""
        kept: dict[Sequence[int], Fact] = {}
        for form, strict in facts:
            if not any(form[: self.reals]):
                form, strict = (*form[:-1], form[-1] - strict), False
                divisor = gcd(*form[:-1])
            else:
                divisor = gcd(*form)
            fact = Fact(tuple(value // (divisor or 1) for value in form), strict)
            old = kept.setdefault(fact.form[:-1], fact)
            if (fact.form[-1], not strict) < (old.form[-1], not old.strict):
                kept[fact.form[:-1]] = fact
        return list(kept.values())

    def implies(self, fact: Fact) -> bool:
        return Region(self.size, self.reals, (*self.facts, fact.negated())).bounds is None

    def assuming(self, *facts: Fact) -> "Region | None":
        """The part where these facts hold, with each equation that they force solved for a variable."""
        region = Region(self.size, self.reals, (*self.facts, *facts), self.equations)
        if region.bounds is None:
            return None
        for variable, level in enumerate(region.bounds):
            for form, strict in level:
                solvable = variable < self.reals or abs(form[variable]) == 1
                if solvable and not strict and region.implies(Fact(form, strict=True).negated()):
                    rest = (Fact(_cancelled(fact.form, form, variable), fact.strict) for fact in region.facts)
                    return Region(self.size, self.reals, (), (*self.equations, (variable, form))).assuming(*rest)
        return region
