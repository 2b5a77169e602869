"""Designing the best rule for a predicted season, under limits."""

from collections.abc import Iterable

from exactski.exact import read
from exactski.exact.argument_types import FileName, Horizon, Number, Numbers
from exactski.exact.ranges import read_values
from exactski.files.certificates import write_design_certificate
from exactski.files.output import protect_inputs
from exactski.files.season_argument import Season, season_weights
from exactski.model.game import Game, read_game
from exactski.oracle.precision import SINGLE, intended
from exactski.referee.design_bounds import Problem, Weights
from exactski.solutions.design.arguments import read_robustness, read_tails, whole_season
from exactski.solutions.design.frontier import corners, sampled
from exactski.solutions.design.optimum import best_deterministic_rule, best_rule
from exactski.solutions.design.results import Design, Frontier, design_of, frontier_of
from exactski.support.errors import flag

type TailLimit = tuple[Number, Number]


def design(
    *,
    B: Number,
    T: Horizon = "inf",
    rent: Number = 1,
    season: Season | None = None,
    robustness: Number | None = None,
    tail: TailLimit | Iterable[TailLimit] | None = None,
    deterministic: bool = False,
    certificate: FileName | None = None,
) -> Design:
    """The best of all algorithms for a predicted season, within limits on the worst case.

    Args:
        B: The price.
        T: The number of days, or "inf".
        rent: A day's rent, in the units of B. The result gives the price in days of rent, B / rent.
        season: A predicted number of good days, a list of observed ones, {length: chance or count}, or a file of
            them. The rule minimises E[cost] / E[hindsight] on it. With none, it minimises the worst ratio.
        robustness: The most that the expected ratio may be, on any sequence.
        tail: A pair (γ, δ), or several: on any sequence, the realised ratio exceeds γ with chance at most δ.
        deterministic: Choose among the rules that toss no coins.
        certificate: A file to write the certificate to.

    Raises:
        InputError: No rule meets the limits, and the message gives the nearest that one does; or an argument is
            not valid, or past a limit.

    Example:
        >>> best = exactski.design(B=10, season=15, robustness=2)
        >>> best.ratio, best.robustness
        (Fraction(77147, 59049), Fraction(2, 1))
    """
    protect_inputs([season], [certificate])
    game = _read_game(T, B, rent)
    lengths = _read_season(game, season)
    problem = Problem(game, lengths, read_robustness(robustness), read_tails(tail))
    optimum = best_deterministic_rule(problem) if flag(deterministic, "deterministic") else best_rule(problem)
    write_design_certificate(problem, optimum, certificate)
    return design_of(problem, optimum)


def frontier(
    *, B: Number, T: Horizon = "inf", rent: Number = 1, season: Season | None = None, robustness: Numbers | None = None
) -> Frontier:
    """The best consistency at each robustness: the ratio when a prediction is right, against the worst ratio.

    Args:
        B, T, rent: As for `design`.
        season: A prediction, as `design` takes it. With none, the worst predicted length at each robustness.
        robustness: Values to find it at, such as "1.6..2:0.1". With none, every corner of the frontier.

    Raises:
        InputError: No rule is that robust; or an argument is not valid, or past a limit.

    Example:
        >>> exactski.frontier(B=2).consistency
        {Fraction(4, 3): Fraction(4, 3), Fraction(2, 1): Fraction(1, 1)}
    """
    game = _read_game(T, B, rent)
    lengths = _read_season(game, season)
    if robustness is None:
        return frontier_of(game, lengths, corners(game, lengths), complete=True)
    caps = sorted({read.positive(value, "robustness") for value in read_values(robustness, "robustness")})
    return frontier_of(game, lengths, sampled(game, caps, lengths), complete=False)


def _read_game(T: Horizon, B: Number, rent: Number) -> Game:
    """Ratios do not depend on the unit of money, so the game is the one whose rent is 1."""
    price, days_rent = (read.positive(intended(value, name), name) for value, name in ((B, "B"), (rent, "rent")))
    return read_game(T, price / days_rent)


def _read_season(game: Game, season: Season | None) -> Weights:
    """A length of inf is the longest that the game takes."""
    longest = read.MAX_COUNT if game.endless else game.T
    return {} if season is None else whole_season(game, season_weights(season, intended, SINGLE.tolerance, longest))
