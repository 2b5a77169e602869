"""The largest ratio over p, by branch and bound in ball arithmetic.

The range of p is halved into patches. On each, the cost is a polynomial in a local x from -1 to 1. Its high powers
soon become negligible and move into the radius, so that the work on a narrow patch does not depend on T.
"""

from collections import deque
from collections.abc import Iterator
from math import comb
from typing import NamedTuple

from flint import arb, arb_poly, fmpq_poly
from gmpy2 import mpq

from exactski.exact.balls import ball, bits_of, lower_end, precision
from exactski.model.game import Game
from exactski.model.policy import ONE, ZERO
from exactski.solutions.iid import bayes
from exactski.support.progress import progress

_ORDER = 8  # Of the Taylor polynomial that stands for (1 - p)^k on a patch.


class _Patch(NamedTuple):
    """For p = middle + radius·x, (cost(p) - cost(0)) / p lies in the ball `over_p(x)`."""

    middle: mpq
    radius: mpq
    over_p: arb_poly


class Climb:
    """Finds a `p` whose ratio is at least `level`, such that no ratio on [delta, 1] exceeds `level` + gap."""

    def __init__(self, game: Game, cost: fmpq_poly, delta: mpq, gap: mpq, p: mpq, level: mpq) -> None:
        self.game, self.cost, self.delta, self.gap, self.p, self.level = game, cost, delta, gap, p, level
        self.bits = 2 * (bits_of(gap) + bits_of(level) + bits_of(game.B)) + 64

    def run(self) -> tuple[mpq, mpq]:
        over_p = self.cost.right_shift(1)
        with precision(self._bits_for(over_p.degree())):
            whole = self._half(_Patch(ZERO, ONE, arb_poly(over_p)), 1)
        patches = deque([whole])
        for patch in progress(_drained(patches), "bounding the ratio"):
            with precision(self.bits):
                self._try(patch)
                cleared = self._clears(patch)
            if not cleared:
                halves = (self._half(patch, side) for side in (-1, 1))
                patches.extend(half for half in halves if half.middle + half.radius > self.delta)
        return self.p, self.level

    def _bits_for(self, degree: int) -> int:
        """The coefficients of a polynomial that is small on [0, 1] may still reach 4^degree."""
        return self.bits + 2 * max(degree, 0)

    def _half(self, patch: _Patch, side: int) -> _Patch:
        with precision(self._bits_for(patch.over_p.degree())):
            terms = patch.over_p(arb_poly([arb(side) / 2, arb(1) / 2])).coeffs()
            negligible, dropped = arb(2) ** (32 - self.bits), arb(0)
            while len(terms) > 1 and abs(terms[-1]) < negligible:
                dropped += terms.pop().abs_upper()
            return _Patch(patch.middle + side * patch.radius / 2, patch.radius / 2, arb_poly(terms) + arb(0, dropped))

    def _try(self, patch: _Patch) -> None:
        if patch.middle >= self.delta:
            p, k = ball(patch.middle), bayes.last_buying_day(self.game, patch.middle)
            optimum = bayes.cost_until(self.game.T, ball(self.game.B), k, p)
            ratio = (arb(self.cost[0]) + p * patch.over_p[0]) / optimum
            if ratio > ball(self.level):
                self.p, self.level = patch.middle, lower_end(ratio)

    def _clears(self, patch: _Patch) -> bool:
        bound = ball(self.level + self.gap)
        if patch.middle > patch.radius:
            p = arb_poly([ball(patch.middle), ball(patch.radius)])
            return _positive(self._under_optimum(patch, p) * bound - p * patch.over_p - arb(self.cost[0]))
        # Both costs vanish at p = 0, so here they are divided by p. OPT_p / p falls as p rises.
        optimum = ball(bayes.optimal_cost_over_p(self.game, 2 * patch.radius))
        return not self.cost[0] and _positive(bound * optimum - patch.over_p)

    def _under_optimum(self, patch: _Patch, p: arb_poly) -> arb_poly:
        """Being ready to buy on a later day j too saves p (1-p)^(j-1) (p (T-j) - B + 1)."""
        T, B, low, high = self.game.T, self.game.B, patch.middle - patch.radius, patch.middle + patch.radius
        first, last = bayes.last_buying_day(self.game, low), bayes.last_buying_day(self.game, high)
        most_saved = ball((last - first) * high * (high * (T - first - 1) - B + 1)) * ball(1 - low) ** first
        return bayes.cost_unless_dry(T, ball(B), first, p, _dry_spell(patch, first)) - most_saved


def _dry_spell(patch: _Patch, days: int) -> arb_poly:
    """(1 - p)^days, as a Taylor polynomial with Lagrange's remainder."""
    bad, step = ball(1 - patch.middle), ball(-patch.radius)
    terms = [comb(days, n) * bad ** (days - n) * step**n for n in range(min(days + 1, _ORDER))]
    if days >= _ORDER:
        terms[0] += arb(0, (comb(days, _ORDER) * (bad - step) ** (days - _ORDER) * step**_ORDER).abs_upper())
    return arb_poly(terms)


def _positive(poly: arb_poly) -> bool:
    """True only if it is positive for every x from -1 to 1."""
    return poly[0] > sum((term.abs_upper() for term in poly.coeffs()[1:]), arb(0))


def _drained(patches: deque[_Patch]) -> Iterator[_Patch]:
    while patches:
        yield patches.popleft()
