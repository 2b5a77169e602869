"""The largest ratio over p, by branch and bound in ball arithmetic.

The range of p is halved into parts. On each, the cost is a polynomial in a local x from -1 to 1. Its high powers
soon become negligible and move into the radius, so that the work on a narrow part does not depend on T.

Why the bound is true: a ball always contains the value that it stands for, and a comparison of balls holds only if it
holds for all their points. A part is put aside only when (level + gap) · OPT_p - cost is shown positive on all of it,
with a lower bound in place of OPT_p. Any other part is halved. The level only rises, so a part that was put aside stays
under the final bound.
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

_ORDER = 8  # Of the Taylor polynomial that stands for (1 - p)^k on a part.


class _Subinterval(NamedTuple):
    """For p = middle + radius·x, (cost(p) - cost(0)) / p lies in the ball `over_p(x)`."""

    middle: mpq
    radius: mpq
    over_p: arb_poly


class BranchAndBound:
    """Finds a `p` whose ratio is at least `level`, such that no ratio on [delta, 1] exceeds `level` + gap."""

    def __init__(self, game: Game, cost: fmpq_poly, delta: mpq, gap: mpq, p: mpq, level: mpq) -> None:
        self.game, self.cost, self.delta, self.gap, self.p, self.level = game, cost, delta, gap, p, level
        self.bits = 2 * (bits_of(gap) + bits_of(level) + bits_of(game.B)) + 64

    def run(self) -> tuple[mpq, mpq]:
        over_p = self.cost.right_shift(1)
        with precision(self._bits_for(over_p.degree())):
            whole = self._half(_Subinterval(ZERO, ONE, arb_poly(over_p)), 1)
        parts = deque([whole])
        for part in progress(_drained(parts), "bounding the ratio"):
            with precision(self.bits):
                self._raise_level(part)
                cleared = self._is_under_bound(part)
            if not cleared:
                halves = (self._half(part, side) for side in (-1, 1))
                parts.extend(half for half in halves if half.middle + half.radius > self.delta)
        return self.p, self.level

    def _bits_for(self, degree: int) -> int:
        """The coefficients of a polynomial that is small on [0, 1] may still reach 4^degree."""
        return self.bits + 2 * max(degree, 0)

    def _half(self, part: _Subinterval, side: int) -> _Subinterval:
        with precision(self._bits_for(part.over_p.degree())):
            terms = part.over_p(arb_poly([arb(side) / 2, arb(1) / 2])).coeffs()
            negligible, dropped = arb(2) ** (32 - self.bits), arb(0)
            while len(terms) > 1 and abs(terms[-1]) < negligible:
                dropped += terms.pop().abs_upper()
            return _Subinterval(
                part.middle + side * part.radius / 2, part.radius / 2, arb_poly(terms) + arb(0, dropped)
            )

    def _raise_level(self, part: _Subinterval) -> None:
        if part.middle >= self.delta:
            p, k = ball(part.middle), bayes.last_buying_day(self.game, part.middle)
            optimum = bayes.cost_until(self.game.T, ball(self.game.B), k, p)
            ratio = (arb(self.cost[0]) + p * part.over_p[0]) / optimum
            if ratio > ball(self.level):
                self.p, self.level = part.middle, lower_end(ratio)

    def _is_under_bound(self, part: _Subinterval) -> bool:
        bound = ball(self.level + self.gap)
        if part.middle > part.radius:
            p = arb_poly([ball(part.middle), ball(part.radius)])
            return _positive(self._optimum_lower_bound(part, p) * bound - p * part.over_p - arb(self.cost[0]))
        # Both costs vanish at p = 0, so here they are divided by p. OPT_p / p falls as p rises.
        optimum = ball(bayes.optimal_cost_over_p(self.game, 2 * part.radius))
        return not self.cost[0] and _positive(bound * optimum - part.over_p)

    def _optimum_lower_bound(self, part: _Subinterval, p: arb_poly) -> arb_poly:
        """The cost of the rule that is optimal at the part's lowest p, less the most that a higher p's rule saves.

        That rule is ready to buy on later days too, and each such day j saves p (1-p)^(j-1) (p (T-j) - B + 1).
        """
        T, B, low, high = self.game.T, self.game.B, part.middle - part.radius, part.middle + part.radius
        first, last = bayes.last_buying_day(self.game, low), bayes.last_buying_day(self.game, high)
        most_saved = ball((last - first) * high * (high * (T - first - 1) - B + 1)) * ball(1 - low) ** first
        return bayes.cost_given_all_bad(T, ball(B), first, p, _chance_of_all_bad(part, first)) - most_saved


def _chance_of_all_bad(part: _Subinterval, days: int) -> arb_poly:
    """(1 - p)^days, as a Taylor polynomial with Lagrange's remainder."""
    bad, step = ball(1 - part.middle), ball(-part.radius)
    terms = [comb(days, n) * bad ** (days - n) * step**n for n in range(min(days + 1, _ORDER))]
    if days >= _ORDER:
        terms[0] += arb(0, (comb(days, _ORDER) * (bad - step) ** (days - _ORDER) * step**_ORDER).abs_upper())
    return arb_poly(terms)


def _positive(poly: arb_poly) -> bool:
    """True only if it is positive for every x from -1 to 1, where no term can exceed its coefficient in size."""
    return poly[0] > sum((term.abs_upper() for term in poly.coeffs()[1:]), arb(0))


def _drained(parts: deque[_Subinterval]) -> Iterator[_Subinterval]:
    while parts:
        yield parts.popleft()
