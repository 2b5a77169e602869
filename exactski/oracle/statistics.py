"""Judges random code from its draws.

Every optimal policy has the same chance of having bought by each of the hedging days, and uses only best
responses to the adversary's mix. So one forbidden draw is a proof, and otherwise the sample's distribution
function must stay in the Dvoretzky-Kiefer-Wolfowitz band, with Massart's constant, around the optimal one.
"""

from dataclasses import replace

from gmpy2 import isqrt, mpq, mpz

from exactski.exact.write import decimal, fraction
from exactski.model.game import Game
from exactski.model.mix import mix_of
from exactski.model.policy import ZERO
from exactski.oracle.report import Mistake, Report
from exactski.oracle.seasons import judge_purchases
from exactski.oracle.shapes import Draws, Purchases
from exactski.solutions import forms
from exactski.solutions.equilibrium import WorstCase, algorithm_mix

FALSE_ALARMS = "1e-6"
_LOG_TWO_OVER_ALARMS = mpq(1451, 100)  # Just above ln(2 / 1e-6).


def judge_draws(game: Game, draws: Draws) -> Report:
    runs = draws.counts.total()
    band = mpq(isqrt(mpz(_LOG_TWO_OVER_ALARMS * 10**12 / (2 * runs))) + 1, 10**6)
    sample = judge_purchases(game, Purchases(mix_of(draws.counts), draws.price), ZERO)
    scope = (
        f"{runs:,} runs; optimal code fails with probability at most {FALSE_ALARMS}, and an error of about"
        f" {decimal(band, 2)} or less in the chance of having bought by some day can pass"
    )
    if forms.trivial(game):
        return replace(sample, statistical=True, scope=scope, hint=None)
    day = _first_day_off(game, draws, band)
    mistake = None
    if day is not None:
        arrived = sum(count for l, count in draws.counts.items() if l >= day - 1)
        chance = mpq(draws.counts[day - 1], arrived or 1)
        mistake = Mistake(day, None, fraction(chance), fraction(WorstCase(game).eta(day)))
    return replace(sample, optimal=day is None, first_mistake=mistake, statistical=True, scope=scope, hint=None)


def _first_day_off(game: Game, draws: Draws, band: mpq) -> int | None:
    counts, runs, m = draws.counts, draws.counts.total(), int(forms.hedging_days(game))
    if draws.price != game.B and min(counts) < game.horizon:
        return min(counts) + 1
    optimal, seen, expected = algorithm_mix(game), 0, mpz(0)
    for (l, weight), _ in zip(optimal.atoms(), range(m), strict=False):
        seen, expected = seen + counts[l], expected + weight
        if abs(seen * optimal.total - expected * runs) * band.denominator > band.numerator * runs * optimal.total:
            return l + 1
    late = sorted(l for l in counts if l >= m)
    if not forms.short(game):
        return m + 1 if late and late[-1] > m else None
    # At a whole price A^m ties with never buying, and may take as much mass as F^(m+1) can bear.
    if game.T - m == game.B and late[:1] == [m]:
        room = (forms.value(game) - forms.algorithm(game, game.T)) / (game.B - 1)
        if m + 1 < game.B and mpq(seen + counts[m], runs) > mpq(expected, optimal.total) + room + band:
            return m + 1
        del late[0]
    return late[0] + 1 if late and late[0] < game.T else None
