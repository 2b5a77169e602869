"""Regions cut out by linear facts, over real and whole variables, by Fourier-Motzkin elimination.

A lower and an upper bound on a variable add up to a fact without it. Doing so for one variable after another ends in
facts about numbers alone, and the region is empty if one of those is false. A fact about whole variables is also
rounded: 2k ≥ 1 becomes k ≥ 1. That may miss an empty region, which can only make a proof fail.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from math import gcd
from operator import add, sub
from typing import NamedTuple

type Form = tuple[int, ...]
"""One coefficient for each variable, the real ones first, and then a constant."""


class Fact(NamedTuple):
    """form ≥ 0, or form > 0 if strict."""

    form: Form
    strict: bool = False

    def negated(self) -> Fact:
        return Fact(tuple(-value for value in self.form), not self.strict)


type Bounds = tuple[tuple[Fact, ...], ...]
"""For each variable, its bounds in terms of later ones."""


@dataclass(frozen=True, eq=False)
class Region:
    """The points that satisfy `facts` and `equations`. The first `reals` variables are real, and the rest whole.

    Each of `equations` is a variable and a form that is 0. That variable is in no fact and no later equation.
    The methods do not apply the equations to a fact that they are given, so substitute them first: once x = 2 has
    become an equation, `implies` no longer finds that x ≥ 0.
    """

    reals: int
    bounds: Bounds
    facts: tuple[Fact, ...] = ()
    equations: tuple[tuple[int, Form], ...] = ()
    _implied: dict[Fact, bool] = field(default_factory=dict)
    _parts: dict[Fact, Region | None] = field(default_factory=dict)

    def implies(self, fact: Fact) -> bool:
        """True is a proof that the fact holds throughout. False means only that none was found."""
        if fact not in self._implied:
            self._implied[fact] = self._bounds_with([fact.negated()]) is None
        return self._implied[fact]

    def assuming(self, fact: Fact) -> Region | None:
        """The part where this fact holds, or None if that is shown to be empty. A part may still be empty."""
        if fact not in self._parts:
            self._parts[fact] = self._with([fact])
        return self._parts[fact]

    def needed_facts(self) -> list[Fact]:
        """The facts, without those that the others imply."""
        kept = list(dict.fromkeys(self.facts))
        for fact in list(kept):
            others = [other for other in kept if other != fact]
            if everywhere(len(self.bounds), self.reals)._bounds_with([*others, fact.negated()]) is None:
                kept = others
        return kept

    def _with(self, facts: list[Fact]) -> Region | None:
        """Adds facts. A new bound that can only hold with equality becomes an equation, and its variable goes."""
        bounds = self._bounds_with(facts)
        if bounds is None:
            return None
        region = Region(self.reals, bounds, (*self.facts, *facts), self.equations)
        for variable, (old, level) in enumerate(zip(self.bounds, bounds, strict=True)):
            for form, strict in level[len(old) :]:
                # Solving for a whole variable must not divide, or its being whole would be forgotten.
                solvable = variable < self.reals or abs(form[variable]) == 1
                if solvable and not strict and region.implies(Fact(form, strict=True).negated()):
                    rest = [Fact(_cancelled(fact.form, form, variable), fact.strict) for fact in region.facts]
                    return Region(self.reals, ((),) * len(bounds), (), (*self.equations, (variable, form)))._with(rest)
        return region

    def _bounds_with(self, facts: list[Fact]) -> Bounds | None:
        """The bounds with these facts added, or None on a contradiction.

        Only the new facts are paired with others: the old ones have been already.
        """
        bounds, new = [], [self.rounded(fact) for fact in facts]
        for variable, old in enumerate(self.bounds):
            level, later = list(old), []
            for fact in new:
                if not fact.form[variable]:
                    later.append(fact)
                elif not is_subsumed(fact, level):
                    for other in level:
                        if other.form[variable] * fact.form[variable] < 0:
                            joined = Fact(_cancelled(fact.form, other.form, variable), fact.strict or other.strict)
                            later.append(self.rounded(joined))
                    level.append(fact)
            bounds.append(tuple(level))
            new = later
        # Only whole constants are left, for which c > 0 is c ≥ 1.
        return tuple(bounds) if all(form[-1] >= strict for form, strict in new) else None

    def rounded(self, fact: Fact) -> Fact:
        """In lowest terms. A fact about whole numbers alone is made as strong as rounding allows."""
        form, strict = fact
        if any(form[: self.reals]):
            divisor = gcd(*form)
        else:
            form, strict = (*form[:-1], form[-1] - strict), False
            divisor = gcd(*form[:-1])
        if divisor > 1:
            form = tuple(value // divisor for value in form)
        return Fact(form, strict)


@cache
def everywhere(size: int, reals: int) -> Region:
    """The region with no facts, over `size` variables of which the first `reals` are real.

    It is cached, so that obligations with the same assumptions share their regions.
    """
    return Region(reals, ((),) * size)


def _cancelled(form: Form, other: Form, variable: int) -> Form:
    """A positive multiple of `form` plus a multiple of `other`, without this variable."""
    scale, share = abs(other[variable]), form[variable] * (1 if other[variable] > 0 else -1)
    if scale == abs(share):
        return tuple(map(sub if share > 0 else add, form, other, strict=False))
    return tuple([scale * mine - share * theirs for mine, theirs in zip(form, other, strict=True)])


def is_subsumed(fact: Fact, others: Iterable[Fact]) -> bool:
    """Whether one of the others has the same coefficients and is at least as tight."""
    direction, slack = fact.form[:-1], (fact.form[-1], not fact.strict)
    return any(form[:-1] == direction and (form[-1], not strict) <= slack for form, strict in others)
