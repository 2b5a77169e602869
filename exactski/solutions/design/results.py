"""A designed rule and a frontier, as users read them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

from gmpy2 import mpq

from exactski.exact.lazy_results import Entries, Result
from exactski.exact.write import fraction
from exactski.model.game import Game, read_index
from exactski.model.mix import Mix
from exactski.model.policy import ONE, MixPolicy, Policy
from exactski.referee.design_bounds import Problem, Weights, as_mix, tail_chance
from exactski.solutions.design.optimum import Optimum


@dataclass(frozen=True)
class Design(Result):
    """The best rule within the limits.

    `ratio` is E[cost] / E[hindsight] on `season`, which gives each length's chance, or with no season the worst
    ratio. `robustness` is the rule's worst ratio. `tails` gives, for each limited ratio, the rule's largest chance
    of exceeding it. `algorithm[l]` is the chance of renting on l good days and then buying, and 0 where not
    listed; l = T never buys. `policy` plays the rule.
    """

    T: int | float
    B: Fraction
    season: Mapping[int, Fraction] | None = field(hash=False)
    deterministic: bool
    ratio: Fraction
    robustness: Fraction
    tails: Mapping[Fraction, Fraction] = field(hash=False)
    algorithm: Mapping[int, Fraction] = field(hash=False)
    policy: Policy = field(repr=False, compare=False)


@dataclass(frozen=True)
class Frontier(Result):
    """`consistency[r]` is the least ratio on `season` of any rule whose robustness is at most r.

    With no season it is that of the worst predicted length. If `complete`, the keys are all the corners of the
    frontier, which is straight between them and level after the last.
    """

    T: int | float
    B: Fraction
    season: Mapping[int, Fraction] | None = field(hash=False)
    consistency: Mapping[Fraction, Fraction] = field(hash=False)
    complete: bool


def design_of(problem: Problem, optimum: Optimum) -> Design:
    game, rule = problem.game, as_mix(optimum.rule)
    return Design(
        game.horizon,
        fraction(game.B),
        _chances(problem.season),
        optimum.multipliers is None,
        fraction(optimum.ratio),
        fraction(optimum.robustness),
        {fraction(tail.ratio): fraction(tail_chance(problem, optimum.rule, tail)) for tail in problem.tails},
        Entries(partial(_chance_of_wait, game, rule), range(0), *sorted(optimum.rule)),
        MixPolicy(game, "designed", rule, afterwards=ONE),
    )


def frontier_of(game: Game, season: Weights, points: list[tuple[mpq, mpq]], complete: bool) -> Frontier:
    consistency = {fraction(robustness): fraction(ratio) for robustness, ratio in points}
    return Frontier(game.horizon, fraction(game.B), _chances(season), consistency, complete)


def _chances(season: Weights) -> dict[int, Fraction] | None:
    total = sum(season.values())
    return {k: fraction(mpq(season[k], total)) for k in sorted(season)} or None


def _chance_of_wait(game: Game, rule: Mix[int], l: object) -> mpq:
    return rule.chance(read_index(game, l, "l", 0))
