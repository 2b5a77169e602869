"""The chance that the realised ratio, after the rule's coins have fallen, exceeds a number."""

from collections.abc import Callable, Iterator

from gmpy2 import mpq, mpz

from exactski.oracle.clocks import Length
from exactski.oracle.finding import best_cost
from exactski.oracle.setting import Setting


def worst_tail(
    setting: Setting, waits: Callable[[], Iterator[tuple[Length, mpz]]], price: mpq, longest: Length, gamma: mpq
) -> tuple[mpq, Length]:
    """The largest such chance over seasons up to `longest`, and the first season to have it.

    `waits()` gives rising waits with their weights. The chance rises only when somebody buys, or once
    renting has cost γ·B, and then it never falls again.
    """
    game, step = setting.game, setting.clock.step
    earliest = waits()
    oldest = next(earliest, None)
    total, bought, within_gamma = mpz(0), mpz(0), mpz(0)
    worst = mpz(0)
    witness: Length = longest
    for wait, weight in waits():
        total += weight
        if wait < longest:
            bought += weight
            while oldest and oldest[0] <= wait and price + oldest[0] <= gamma * best_cost(game, wait + step):
                within_gamma += oldest[1]
                oldest = next(earliest, None)
            if bought - within_gamma > worst:
                worst, witness = bought - within_gamma, wait + step
    if longest > gamma * game.B:
        above = sum((weight for wait, weight in waits() if price + wait > gamma * game.B or wait >= longest), mpz(0))
        if above > worst:
            worst, witness = above, longest
    return mpq(worst, total), witness
