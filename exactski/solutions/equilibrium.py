"""Theorem 22's equilibrium as a result to read, as mixes to referee, and as a policy to play."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.lazy_results import Entries, Result
from exactski.exact.write import fraction
from exactski.model.game import Game, read_index
from exactski.model.mix import MAX_STREAMED_BITS, Atoms, Mix, over_one_denominator
from exactski.model.policy import ONE, ZERO, Policy, Schedule
from exactski.model.weather import contiguous
from exactski.referee.best_response import best_response
from exactski.referee.reduced_game import best_buy_day, worst_season
from exactski.referee.worst import worst_sequence
from exactski.solutions import forms
from exactski.support.errors import InputError, flag, within
from exactski.support.progress import progress

MAX_DAYS_TO_BUY = 100_000


class Bounds(NamedTuple):
    """The `lower` bound that the adversary forces, and the `upper` one that the algorithm guarantees."""

    lower: Fraction
    upper: Fraction


@dataclass(frozen=True)
class Solution(Result):
    """The best possible ratio, and both players' optimal strategies. Entries that are not listed read as 0.

    Attributes:
        ratio: The game's value, which is the least worst-case ratio of any algorithm.
        algorithm: `algorithm[l]` is the chance of A^l, the rule that rents on l good days and buys on the next.
        adversary: `adversary[k]` is the chance of F^k, the weather whose first k days are good and the rest bad.
        eta: `eta[k]` is the chance of buying on the k-th good day, having rented until then. It lists the days that
            play can reach, and answers for the others too.
        policy: The optimal algorithm, as a `Policy`.
    """

    T: int | float
    B: Fraction
    ratio: Fraction
    algorithm: Mapping[int, Fraction] = field(compare=False)
    adversary: Mapping[int | float, Fraction] = field(compare=False)
    eta: Mapping[int, Fraction] = field(compare=False)
    policy: Policy = field(repr=False, compare=False)

    def check(self, full: bool = False) -> Bounds:
        """What the adversary's mix forces and what the algorithm's guarantees, by the referee.

        Both equal `ratio` exactly when the mixes are an equilibrium of the reduced game, or with `full`,
        of the game with all 2^T sequences and all algorithms.
        """
        game = self.policy.game
        if flag(full, "full"):
            upper, _ = worst_sequence(self.policy, "listing")
            lower, _ = best_response(game, adversary_sequences(game))
        else:
            upper, _ = worst_season(game, algorithm_mix(game))
            lower, _ = best_buy_day(game, adversary_mix(game))
        return Bounds(fraction(lower), fraction(upper))


def solve(game: Game) -> Solution:
    m, last = _run_length(game), _last_buy(game)
    never = last == game.T
    return Solution(
        game.horizon,
        fraction(game.B),
        fraction(forms.value(game)),
        Entries(partial(_entry, forms.algorithm, game, "l", 0), range(m), last),
        Entries(partial(_entry, forms.adversary, game, "k", 1), range(1, m + 1), game.horizon),
        Entries(partial(_eta_entry, game), range(1, m + 1 + (not never))),
        WorstCase(game),
    )


def _entry(form: Callable[[Game, int], mpq], game: Game, name: str, least: int, key: object) -> mpq:
    if not game.endless:
        return form(game, read_index(game, key, name, least))
    # The stand-in T plays the part of infinity, so nothing happens on it or after it.
    if read.is_infinite(key):
        return form(game, game.T)
    index = read_index(game, key, name, least)
    return form(game, index) if index < game.T else ZERO


def _eta_entry(game: Game, k: object) -> mpq:
    return WorstCase(game).eta(read_index(game, k, "k", 1))


def _run_length(game: Game) -> int:
    return 0 if forms.trivial(game) else int(forms.hedging_days(game))


def _last_buy(game: Game) -> int:
    return int(game.T if game.B > 1 and forms.short(game) else game.ceil - 1)


def listed_bits(game: Game) -> int:
    """About how long one mix is when written out."""
    return int(_run_length(game) ** 2 * game.B.numerator.bit_length())


def algorithm_mix(game: Game) -> Mix[int]:
    m = _run_length(game)
    return _geometric_mix(game, partial(forms.algorithm, game), range(m), [_last_buy(game)], rising=True)


def adversary_mix(game: Game) -> Mix[int]:
    m = _run_length(game)
    last_seasons = [m, game.T] if m else [game.T]
    return _geometric_mix(game, partial(forms.adversary, game), range(1, m), last_seasons, rising=False)


def _geometric_mix(game: Game, form: Callable[[int], mpq], run: range, rest: list[int], rising: bool) -> Mix[int]:
    """Expands a closed form in integers: on `run` it is a multiple of growth(l), or else of k / growth(k)."""
    within(listed_bits(game), MAX_STREAMED_BITS, "the length of the mix in bits", "`prove theorem-22` covers all B")
    step, ends = ONE, [ZERO, ZERO]
    if run:
        step = game.growth(1 if rising else -1)
        # A denominator that serves both ends of a geometric run serves all of it.
        ends = [form(run[0]), form(run[-1]) / (1 if rising else run[-1])]
    (first, _, *others), total = over_one_denominator([*ends, *map(form, rest)])

    def atoms() -> Atoms:
        term, up, down = first, step.numerator, step.denominator
        for index in progress(run, "checking", len(run)):
            yield index, term if rising else term * index
            term = term * up // down
        yield from zip(rest, others, strict=True)

    return Mix(total, atoms)


def adversary_sequences(game: Game) -> dict[str, mpq]:
    chances = ((k, forms.adversary(game, k)) for k in range(1, game.T + 1))
    return {contiguous(k, game.T): chance for k, chance in chances if chance}


class WorstCase(Schedule):
    """Theorem 22's policy."""

    def __init__(self, game: Game, name: str = "worst-case") -> None:
        super().__init__(game, name, partial(_eta, game))

    def mix(self) -> Mix[int]:
        return algorithm_mix(self.game)


def _eta(game: Game, k: int) -> mpq:
    """With no horizon, no day is too late to buy."""
    return forms.eta(game, min(k, game.ceil) if game.endless else k)


def within_horizon(policy: Policy) -> Policy:
    """The policy as it is; or for the classical problem, with a stand-in T long enough that it has surely bought."""
    game = policy.game
    if not game.endless or isinstance(policy, WorstCase):
        return policy
    chances: list[mpq] = []
    for chance, _ in progress(policy.steps("1" * MAX_DAYS_TO_BUY, policy.start), "days", MAX_DAYS_TO_BUY):
        chances.append(chance)
        if chance == 1:
            longer = replace(game, T=max(game.T, len(chances)), _named={})
            return Schedule(longer, policy.name, lambda k: chances[min(k, len(chances)) - 1])
    raise InputError(f"the policy may still be renting after {MAX_DAYS_TO_BUY:,} days; give T, or use `audit`")
