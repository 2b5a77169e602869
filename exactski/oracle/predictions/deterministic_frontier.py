"""The best that a rule which tosses no coins can do: for each prediction, it chooses one wait.

Waiting longer only adds to the cost on a prediction's seasons, until the wait outlasts one of them. It lowers the worst
ratio until about B, and raises it after. So few waits need a look, in days or in real time.
"""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from gmpy2 import mpq

from exactski.exact.write import fraction
from exactski.model.mix import NEVER, Length
from exactski.model.policy import ONE, ZERO
from exactski.oracle.clocks import best_cost
from exactski.oracle.limits import Ratio, exactly
from exactski.oracle.predictions.meaning import Meaning
from exactski.oracle.setting import Setting


class _Piece(NamedTuple):
    """A wait of `start` or more has a consistency of at most max(floor, base + slope·wait).

    That is the consistency itself until the next piece starts.
    """

    start: Length
    floor: mpq
    base: mpq
    slope: mpq

    def at(self, wait: Length) -> mpq:
        return max(self.floor, self.base + self.slope * wait)


def best_consistency(setting: Setting, meanings: Iterable[Meaning], robustness: Ratio) -> Fraction:
    """The least consistency of any deterministic rule that is this robust."""
    game, step = setting.game, setting.clock.step
    cap = robustness if robustness == math.inf else max(robustness, setting.clock.deterministic_optimum(game).low)
    waits: list[Length] = [0, *_safest_waits(setting)]
    if not isinstance(cap, float) and cap > 1:
        earliest = max(ZERO, (game.B - cap * step) / (cap - 1))  # From here on, wait + B ≤ cap·(wait + step).
        waits.append(math.ceil(fraction(earliest)) if step else earliest)
    allowed = [wait for wait in waits if _is_robust(setting, wait, cap)]

    def best(meaning: Meaning) -> mpq:
        return min(
            piece.at(wait)
            for piece in _pieces(setting, meaning)
            for wait in (max(piece.start, min(allowed)), setting.last)
            if _is_robust(setting, wait, cap)
        )

    return fraction(max(map(best, meanings)))


def needs_its_robustness(setting: Setting, meanings: Iterable[Meaning], robustness: Ratio, slack: mpq) -> bool:
    """Whether each robustness lower by more than the share `slack` has a worse best consistency."""
    consistency = mpq(best_consistency(setting, meanings, robustness))

    def safest(piece: _Piece) -> Ratio:
        latest = (consistency - piece.base) / piece.slope if piece.slope else mpq(setting.last)
        end = math.floor(fraction(latest)) if setting.clock.step else latest
        return min(_worst_ratio(setting, min(max(piece.start, wait), end)) for wait in _safest_waits(setting))

    needed = max(
        min(safest(piece) for piece in _pieces(setting, meaning) if piece.at(piece.start) <= consistency)
        for meaning in meanings
    )
    return isinstance(needed, float) or (not isinstance(robustness, float) and robustness <= needed * (1 + slack))


def _safest_waits(setting: Setting) -> list[Length]:
    """One of these has the least worst ratio. The last is never buying."""
    game = setting.game
    return [max(0, game.floor - 1), game.floor, setting.last] if setting.clock.step else [game.B]


def _is_robust(setting: Setting, wait: Length, cap: Ratio) -> bool:
    return isinstance(cap, float) or exactly(cap).admits(_worst_ratio(setting, wait))


def _worst_ratio(setting: Setting, wait: Length) -> Ratio:
    """The worst season ends just as the rule buys."""
    game, season = setting.game, wait + setting.clock.step
    if wait >= setting.last:
        return math.inf if setting.last == NEVER else setting.last / best_cost(game, setting.last)
    return (wait + game.B) / best_cost(game, season) if season else math.inf


def _pieces(setting: Setting, meaning: Meaning) -> Iterator[_Piece]:
    """One for each number of the seasons that the wait outlasts. Those cost their length, and the rest wait + B."""
    game, starts = setting.game, (0, *meaning.lengths)
    if not meaning.weights:
        for start, following in zip(starts, (*meaning.lengths, None), strict=True):
            slope = 1 / best_cost(game, following) if following else ZERO
            yield _Piece(start, max(ONE, start / game.B), game.B * slope, slope)
        return
    hindsight = sum((weight * best_cost(game, length) for length, weight in meaning.distribution.items()), ZERO)
    outlasted, longer = ZERO, sum(meaning.weights, ZERO)
    for start, weight in zip(starts, (ZERO, *meaning.weights), strict=True):
        outlasted, longer = outlasted + weight * start, longer - weight
        yield _Piece(start, ONE, (outlasted + longer * game.B) / hindsight, longer / hindsight)
