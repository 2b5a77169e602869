"""Making a policy."""

from collections.abc import Callable

from gmpy2 import mpq

from exactski.api.policy_argument import AnnouncedRepairs, PolicyOrFile, read_player
from exactski.exact import read
from exactski.exact.argument_types import Horizon, Number
from exactski.model.game import read_game
from exactski.model.policy import CountPolicy, HistoryPolicy, Policy, Remembered, Schedule
from exactski.oracle.precision import Answer, NumberReader
from exactski.support.errors import InputError


def policy(
    T: Horizon,
    B: Number,
    name: PolicyOrFile | None = None,
    *,
    by_good_day: Callable[[int], Answer] | None = None,
    by_count: Callable[[int, int], Answer] | None = None,
    by_history: Callable[[tuple[int, ...]], Answer] | None = None,
) -> Policy:
    """Makes a policy for one game: a rule that gives the chance of buying today, if you have not bought yet.

    Give either `name` or one of the three functions. A function may return a fraction, a float, a bool or a numpy
    value. A float counts as the exact value that it holds.

    Args:
        T: The number of days, or "inf".
        B: The price.
        name: "worst-case", "subgame", "resolving" or "prior-independent"; a policy file; or a sympy expression in
            T, B, day and goods.
        by_good_day: A function from k to the chance of buying on the k-th good day, counted from 1.
        by_count: A function from the day and the number of good days so far to the chance of buying on a good day.
            Both count from 1 and include today.
        by_history: A function from the weather so far to the chance of buying today, good or bad. The weather is a
            tuple of 0s and 1s that ends with today.

    Returns:
        A `Policy`, which every call takes in place of a name.

    Raises:
        InputError: No rule was given, or more than one. A chance outside [0, 1] raises it when the policy is played.

    Example:
        >>> exactski.policy(T=5, B=3, by_good_day=lambda k: k >= 3).chances("1101")
        (Fraction(0, 1), Fraction(0, 1), Fraction(0, 1), Fraction(1, 1))
    """
    game = read_game(T, B)
    match name, by_good_day, by_count, by_history:
        case named, None, None, None if named is not None:
            return read_player(game, named)
        case None, rule, None, None if callable(rule):
            return Schedule(game, "custom", _Answers(rule).by_good_day)
        case None, None, counted, None if callable(counted):
            return CountPolicy(game, "custom", Remembered(_Answers(counted).by_count))
        case None, None, None, remembering if callable(remembering):
            return HistoryPolicy(game, "custom", _Answers(remembering).by_history)
    raise InputError("pass exactly one of a name and the functions by_good_day, by_count and by_history")


class _Answers:
    """Asks a user's function for its chances, and reads them as `audit` does."""

    def __init__(self, rule: Callable[..., Answer]) -> None:
        self.rule, self.numbers = rule, NumberReader()
        self.numbers.repairs = AnnouncedRepairs()

    def by_good_day(self, goods: int) -> mpq:
        return self._read(self.rule(goods), goods)

    def by_count(self, day: int, goods: int) -> mpq:
        return self._read(self.rule(day, goods), goods)

    def by_history(self, history: str) -> mpq:
        return self._read(self.rule(tuple(map(int, history))), history.count("1"))

    def _read(self, answer: object, goods: int) -> mpq:
        name = "the policy's chance"
        if isinstance(answer, read.StandIn):  # In a formula, the answer is a function of the price.
            return read.probability(answer, name)
        return self.numbers.answer(answer, name, max(goods, 1))
