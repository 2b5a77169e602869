"""The best that any rule can do, over the meanings of the predictions that an audit examined."""

import math
from collections.abc import Collection, Sequence
from fractions import Fraction

from gmpy2 import mpq, mpz

from exactski.exact.write import fraction
from exactski.model.game import Game
from exactski.model.mix import Length, over_one_denominator
from exactski.model.policy import ONE
from exactski.oracle.limits import Ratio
from exactski.oracle.predictions.meaning import Meaning
from exactski.oracle.setting import Setting
from exactski.solutions import forms
from exactski.support.errors import InputError
from exactski.support.progress import progress
lazy from exactski.solutions.design import frontier

_STEP = mpq(1, 10**30)


def best_consistency(setting: Setting, meanings: Collection[Meaning], robustness: Ratio) -> Fraction | None:
    """The least consistency of any rule that is this robust, or None if it is not known."""
    best = _best(setting, meanings, robustness)
    return None if best is None else fraction(best)


def needs_its_robustness(setting: Setting, meanings: Collection[Meaning], robustness: Ratio, slack: mpq) -> bool | None:
    """Whether each robustness lower by more than the share `slack` has a worse best consistency. None is not known.

    The best consistency is convex in the robustness, so it falls strictly until it is least, and is level from there.
    """
    if (least := _best(setting, meanings, math.inf)) is None:
        return None
    if isinstance(robustness, float):
        # Only in real time is buying at once unbounded, and only a season longer than B calls for it.
        return not setting.clock.step and any(meaning.lengths[-1] > setting.game.B for meaning in meanings)
    cap, optimum = robustness / (1 + slack), setting.clock.optimum(setting.game)
    if optimum.admits(cap):
        return True
    if (best := _best(setting, meanings, cap)) != least:
        return None if best is None else True
    step = min(_STEP, (cap - optimum.exact()) / 2)
    near, far = (_best(setting, meanings, cap - steps * step) for steps in (1, 2))
    if near == least:
        return False
    # Three points of a convex curve in line show that it is straight between them, and so is first least at `cap`.
    return True if near and far and far - near == near - least else None


def _best(setting: Setting, meanings: Collection[Meaning], robustness: Ratio) -> mpq | None:
    """Each prediction gets a rule of its own, so the best consistency is that of the hardest prediction."""
    lengths, distributions = set(), []
    for meaning in meanings:
        # Of seasons of B or more the longest is worst, since cost rises with the season and hindsight does not.
        if len(meaning.lengths) == 1 or (meaning.lengths[0] >= setting.game.B and not meaning.weights):
            lengths.add(meaning.lengths[-1])
        elif meaning.weights:
            distributions.append(meaning)
        elif not _can_outlast(setting, meaning.lengths[-1], robustness):
            return None
    found = [_best_on_lengths(setting, sorted(lengths), robustness) if lengths else ONE]
    for meaning in progress(distributions, "best possible", len(distributions)):
        found.append(_best_on_distribution(setting, meaning, robustness))
    return None if None in found else max(filter(None, found))


def _can_outlast(setting: Setting, length: Length, robustness: Ratio) -> bool:
    """Whether a rule this robust can have a ratio of 1 on every season up to this length, by renting until B."""
    game = setting.game
    needed = 1 + (game.floor / game.B if setting.clock.step else 1)
    return length <= game.B and (isinstance(robustness, float) or robustness >= needed)


def _best_on_distribution(setting: Setting, meaning: Meaning, robustness: Ratio) -> mpq | None:
    if not setting.clock.step:
        return None
    season = dict(zip(map(int, meaning.lengths), over_one_denominator(meaning.weights)[0], strict=True))
    try:
        cap = None if isinstance(robustness, float) else max(robustness, forms.value(setting.game))
        return frontier.best_consistency(setting.game, cap, season)
    except InputError:  # B is past the solver's limit.
        return None


def _best_on_lengths(setting: Setting, lengths: Sequence[Length], robustness: Ratio) -> mpq | None:
    """For predictions of one length each, in rising order."""
    game, longest = setting.game, lengths[-1]
    if isinstance(robustness, float) or _can_outlast(setting, longest, robustness):
        return ONE
    try:
        on_any_prediction = setting.clock.best_consistency(game, robustness)
        if setting.clock.step:
            return _best_in_days(game, lengths, max(robustness, forms.value(game)), on_any_prediction)
    except InputError:  # B is past the solver's limit.
        return None
    # That rule has surely bought by B·ln(r/(r-1)). Waiting out a season pays only if it ends within B of that time.
    return on_any_prediction if longest >= game.B * (1 + on_any_prediction / robustness) else None


def _best_in_days(game: Game, lengths: Sequence[Length], robustness: mpq, on_any_prediction: mpq) -> mpq:
    """Of the seasons of B days or more the longest is worst, and with no horizon, 2⌈B⌉ is as bad as any longer."""
    longest = min(int(lengths[-1]), 2 * game.ceil if game.endless else game.T)
    short = [int(length) for length in reversed(lengths[:-1]) if length < game.B]
    if robustness >= 1 + game.floor / game.B:
        short = []
    best = ONE
    for length in progress([longest, *short], "best possible", 1 + len(short)):
        best = max(best, frontier.best_consistency(game, robustness, {length: mpz(1)}))
        if best == on_any_prediction:
            break
    return best
