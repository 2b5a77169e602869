"""Chooses the method for a problem, and has the referee confirm its answer from both sides."""

from typing import NamedTuple

from gmpy2 import mpq, mpz

from exactski.exact.write import brief, fixed, round_up, text
from exactski.model.game import Game
from exactski.model.mix import over_one_denominator
from exactski.referee.design_bounds import Multipliers, Problem, Weights, achieved, forced
from exactski.solutions import forms
from exactski.solutions.design.buy_days import best_day, worst_ratio
from exactski.solutions.design.column_generation import solve_by_columns
from exactski.solutions.design.greedy import nearest_tails, solve_greedily
from exactski.solutions.design.tail_programme import TailProgramme
from exactski.solutions.equilibrium import adversary_mix, algorithm_mix
from exactski.support.errors import InputError, within

MAX_RULE_PRICE = 16_000
MAX_RULE_BITS = 4 * 10**9


class Optimum(NamedTuple):
    """A best rule, what the referee found it to achieve, and if randomised, the multipliers that prove it best."""

    ratio: mpq
    robustness: mpq
    rule: Weights
    multipliers: Multipliers | None


def best_rule(problem: Problem) -> Optimum:
    """The best of all randomised algorithms. Limits that none meets raise InputError, which names the nearest."""
    rule, multipliers = _proposed(problem)
    ratio, robustness = achieved(problem, rule)
    if forced(problem, multipliers) != ratio:
        raise ArithmeticError(f"the designed rule was not shown to be optimal at {problem.game}")
    return Optimum(ratio, robustness, rule, multipliers)


def best_deterministic_rule(problem: Problem) -> Optimum:
    l = best_day(problem, _sure_cap(problem))
    if l is None:
        least = _attainable(forms.deterministic_ratio(problem.game))
        raise InputError(f"no deterministic rule meets these limits; the least worst ratio of one is {least}")
    rule = {l: mpz(1)}
    return Optimum(*achieved(problem, rule), rule, None)


def require_short_rule(game: Game) -> None:
    """Refuses a price at which the chances of a randomised rule have too many digits to work with."""
    within(game.ceil, MAX_RULE_PRICE, "B, for a randomised rule,", "count in longer days")
    bits = game.floor**2 * game.B.numerator.bit_length()
    within(bits, MAX_RULE_BITS, "the rule's length in bits", "give B fewer digits")


def require_attainable(game: Game, robustness: mpq) -> None:
    if robustness < forms.value(game):
        raise _too_robust(forms.value(game))


def _sure_cap(problem: Problem) -> mpq | None:
    """The largest worst ratio that the limits allow a rule with no coins."""
    caps = [tail.ratio for tail in problem.tails if tail.chance < 1]
    return min(caps if problem.robustness is None else [problem.robustness, *caps], default=None)


def _proposed(problem: Problem) -> tuple[Weights, Multipliers]:
    game, cap = problem.game, problem.robustness
    # No coins are needed if the day that is best without limits meets them.
    day, sure_cap = best_day(problem), _sure_cap(problem)
    if day is not None and (sure_cap is None or worst_ratio(problem, day) <= sure_cap):
        no_tails: tuple[Weights, ...] = tuple({} for _ in problem.tails)
        if problem.season:
            return {day: mpz(1)}, Multipliers(mpz(1), {}, no_tails)
        if forms.trivial(game):
            return {day: mpz(1)}, Multipliers(mpz(0), {1: mpz(1)}, no_tails)
    if forms.trivial(game):
        raise _too_robust(mpq(1))

    require_short_rule(game)
    if problem.tails:
        return _under_tails(problem)
    if cap is not None:
        require_attainable(game, cap)
    if cap is not None and problem.season:
        return solve_by_columns(problem, cap)
    return _equilibrium(problem)


def _equilibrium(problem: Problem) -> tuple[Weights, Multipliers]:
    """Theorem 22's mixes. The adversary's weights on ratios, divided by hindsight, are multipliers of costs."""
    game = problem.game
    seasons = {problem.longest if k == game.T else k: weight for k, weight in adversary_mix(game).atoms()}
    multipliers, _ = over_one_denominator(mpq(weight, problem.hindsight(k)) for k, weight in seasons.items())
    rule = {l: weight for l, weight in algorithm_mix(game).atoms() if weight}
    return rule, Multipliers(mpz(0), dict(zip(seasons, multipliers, strict=True)), ())


def _under_tails(problem: Problem) -> tuple[Weights, Multipliers]:
    """First finds how near a rule can come to the limits, which does not depend on the season."""
    programme = TailProgramme(problem) if problem.season else None  # Made first, as it refuses what is too large.
    if (nearest := nearest_tails(problem)) != problem.tails:
        limits = " and ".join(f"a ratio above {text(t.ratio)} with chance {_attainable(t.chance)}" for t in nearest)
        raise InputError(f"no rule meets the tail limits; the nearest that one meets is {limits}")
    tails_alone = Problem(problem.game, tails=problem.tails)
    rule, multipliers = solve_greedily(tails_alone)
    if problem.robustness is not None and (least := forced(tails_alone, multipliers)) > problem.robustness:
        raise _too_robust(least)
    return programme.best() if programme else (rule, multipliers)


def _too_robust(least: mpq) -> InputError:
    return InputError(f"no rule meets these limits; the least robustness that one can have is {_attainable(least)}")


def _attainable(least: mpq) -> str:
    """A limit that can be met just as it is printed."""
    return brief(least) if len(text(least)) <= 40 else f"{fixed(round_up(least, 10))}, rounded up"
