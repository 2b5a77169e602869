"""Making a policy."""

from collections.abc import Callable
from functools import partial

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.argument_types import Number
from exactski.model.game import read_game
from exactski.model.policy import CountPolicy, HistoryPolicy, Policy, Remembered, Schedule
from exactski.solutions.named_policies import PolicyLike, policy_for
from exactski.support.errors import InputError


def policy(
    T: Number,
    B: Number,
    name: PolicyLike | None = None,
    *,
    by_good_day: Callable[[int], Number] | None = None,
    by_count: Callable[[int, int], Number] | None = None,
    by_history: Callable[[tuple[int, ...]], Number] | None = None,
) -> Policy:
    """A policy for one game: ours by name, or yours from its exact chance of buying today, having rented so far.

    Args:
        T: The number of days, or "inf".
        B: The price.
        name: "worst-case", "subgame", "resolving" or "prior-independent"; or a sympy expression in T, B, day and goods.
        by_good_day: The chance on the k-th good day, counted from 1.
        by_count: The chance on a good day, from (day, goods). Both count from 1 and include today.
        by_history: The chance on any day, from the 0s and 1s up to and including today.

    Returns:
        A `Policy`, which every call takes in place of a name.

    Raises:
        InputError: Not exactly one rule was given. A chance outside [0, 1] raises it when the policy is played.

    Example:
        >>> exactski.policy(T=5, B=3, by_good_day=lambda k: k >= 3).chances("1101")
        (Fraction(0, 1), Fraction(0, 1), Fraction(0, 1), Fraction(1, 1))
    """
    game = read_game(T, B)
    match name, by_good_day, by_count, by_history:
        case named, None, None, None if named is not None:
            return policy_for(game, named)
        case None, rule, None, None if callable(rule):
            return Schedule(game, "custom", partial(_chance, rule))
        case None, None, counted, None if callable(counted):
            return CountPolicy(game, "custom", Remembered(partial(_chance, counted)))
        case None, None, None, remembering if callable(remembering):
            return HistoryPolicy(game, "custom", partial(_chance_after, remembering))
    raise InputError("pass exactly one of a name and the functions by_good_day, by_count and by_history")


def _chance(rule: Callable[..., Number], *arguments: object) -> mpq:
    value = rule(*arguments)
    return read.probability(int(value) if isinstance(value, bool) else value, "the policy's chance")


def _chance_after(rule: Callable[[tuple[int, ...]], Number], history: str) -> mpq:
    return _chance(rule, tuple(map(int, history)))
