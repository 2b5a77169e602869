"""The best that any rule can do, over the predictions that an audit examined.

`lengths` are the seasons that bear those predictions out, in rising order.
"""

from collections.abc import Sequence
from fractions import Fraction

from gmpy2 import mpq, mpz

from exactski.exact.write import fraction
from exactski.model.game import Game
from exactski.model.mix import Length
from exactski.model.policy import ONE
from exactski.oracle.limits import Ratio
from exactski.oracle.setting import Setting
from exactski.solutions import forms
from exactski.support.errors import InputError
from exactski.support.progress import progress

_STEP = mpq(1, 10**30)


def best_consistency(setting: Setting, lengths: Sequence[Length], robustness: Ratio) -> Fraction | None:
    """The least consistency of any rule that is this robust, or None if it is not known."""
    best = ONE if isinstance(robustness, float) else _best(setting, lengths, robustness)
    return None if best is None else fraction(best)


def needs_its_robustness(setting: Setting, lengths: Sequence[Length], robustness: Ratio, slack: mpq) -> bool | None:
    """Whether each robustness lower by more than the share `slack` has a worse best consistency. None is not known.

    The best consistency is convex in the robustness, so it falls strictly until it reaches 1, and is level from there.
    """
    if isinstance(robustness, float):
        # Only in real time is buying at once unbounded, and only a season longer than B calls for it.
        return not setting.clock.step and lengths[-1] > setting.game.B
    cap, optimum = robustness / (1 + slack), setting.clock.optimum(setting.game)
    if optimum.admits(cap):
        return True
    if (best := _best(setting, lengths, cap)) != 1:
        return None if best is None else True
    step = min(_STEP, (cap - optimum.exact()) / 2)
    near, far = (_best(setting, lengths, cap - steps * step) for steps in (1, 2))
    if near == 1:
        return False
    # Three points of a convex curve in line show that it is straight between them, and so first reaches 1 at `cap`.
    return True if near and far and far - near == near - 1 else None


def _best(setting: Setting, lengths: Sequence[Length], robustness: mpq) -> mpq | None:
    game, longest = setting.game, lengths[-1]
    if longest <= game.B and robustness >= 1 + (game.floor / game.B if setting.clock.step else 1):
        return ONE  # It can rent through every season of at most B, and then buy.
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
    # Only predictions need the solver, which is slow to load.
    from exactski.solutions.design import frontier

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
