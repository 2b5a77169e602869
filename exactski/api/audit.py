"""The call that audits a rule, given as code or as a file."""

import math
from collections.abc import Callable
from functools import partial
from os import PathLike
from random import Random

from exactski.exact.argument_types import FileName, Number
from exactski.files.policy_files import BY_COUNT, BY_GOOD_DAY, BY_HISTORY, PROBABILITIES, names_a_file, read_policy
from exactski.files.season_argument import Season, season_weights
from exactski.model.game import read_game
from exactski.oracle.limits import Bound, read_limit
from exactski.oracle.objectives import OBJECTIVES, ObjectiveName
from exactski.oracle.precision import SINGLE, Answer, intended
from exactski.oracle.report import Report
from exactski.oracle.setting import Buys, Setting
from exactski.oracle.shapes import ABSENT, Chances, Code, Step, Times, shapes_passed
from exactski.oracle.verdict import judge, with_season, with_tail
from exactski.oracle.weather_rules import ChanceTable
from exactski.solutions.named_policies import PolicyLike
from exactski.support.errors import InputError, one_of


def audit(
    file: FileName | None = None,
    *,
    B: Number,
    T: Number | None = None,
    buy_day: Number | ABSENT | None = ABSENT,
    probabilities: Chances | None = None,
    hazard: Chances | Callable[[int], Answer] | None = None,
    by_count: Callable[[int, int], Answer] | None = None,
    by_history: Callable[[tuple[int, ...]], Answer] | None = None,
    stepper: Callable[[], Step] | None = None,
    sampler: Callable[[Random], Answer | None] | None = None,
    total_cost: Callable[[int], Answer] | None = None,
    policy: PolicyLike | PathLike[str] | None = None,
    buy_time: Times | ABSENT = ABSENT,
    time_sampler: Callable[[Random], Answer | None] | None = None,
    time_cdf: Callable[[float], Answer] | None = None,
    first_day: int | None = None,
    buys: Buys = "before-rent",
    rent: Number = 1,
    never: Number | None = math.inf,
    objective: ObjectiveName = "worst-case",
    at_most: Bound | None = None,
    season: Season | None = None,
    tail: Number | None = None,
    tolerance: Number | None = None,
    days: Number | None = None,
    random: bool = False,
    margin: Number | None = None,
    samples: Number = 10_000,
    max_samples: Number = 30_000_000,
    seed: Number = 0,
) -> Report:
    """Judges a rent-or-buy rule, given as a file or as exactly one of the keywords `buy_day` to `time_cdf`.

    Args:
        file: A CSV or JSON table of chances.
        B: The price. Here it may be any float, as may `rent` and `at_most`.
        T: The number of days, good or bad. Without it, there is no horizon and no bad day.
        buy_day: The good day on which it buys.
        probabilities: The chance that each good day is the one: a list, an array, or a dict or Series by day.
        hazard: The chance of buying on a good day, having rented until then: such a table, or f(day).
        by_count: That chance, as f(day, good days so far).
        by_history: That chance, as f(the 0s and 1s up to today).
        stepper: f() starts a season and returns `step`. `step()`, or `step(good)` with a T, is True to buy.
        sampler: f(rng) draws a buy day.
        total_cost: f(days) is the cost of a season of that many good days.
        policy: One of ours by name, or anything that `cost` takes as a policy.
        buy_time: In real time, how long it waits before buying, or a dict from such times to their chances.
        time_sampler: f(rng) draws such a time.
        time_cdf: f(t) is the chance that it has bought by time t.
        first_day: 0 or 1; required wherever your code names a day.
        buys: Whether buying saves that day's rent, pays it too, or takes place on the next good day.
        rent: The rent for a day or a unit of time, in the units of B.
        never: The day or time that means never buying. For a vector, "last" or "rest".
        objective: What to judge it against.
        at_most: A bound to check the worst ratio against, in place of the optimum. It may be a sympy number.
        season: A known length, observed lengths, a dict from length to chance or count, or a file of them.
        tail: A ratio γ. The report gives the worst chance that the realised ratio exceeds it.
        tolerance: The relative slack on the ratio; by default 0, 1e-9 or 1e-5, by the numbers' precision.
        days: Judge code that names no last day on seasons up to this length only.
        random: The `stepper` or `total_cost` tosses its own coins, and is to be sampled.
        margin: How much too high a ratio may pass: by default 5% for random code and 0.1% for `time_cdf`.
        samples: The runs before the first look at a sample.
        max_samples: The runs after which to give up, undecided.
        seed: For `rng`, and for the global generators of `random` and numpy while the code runs.

    Returns:
        A `Report`, which is true if the rule was shown to be optimal, or within `at_most`.

    Raises:
        InputError: If the rule's answers are not those of a rule, or a convention is missing.

    Example:
        >>> report = exactski.audit(B=10, buy_day=10, first_day=1)
        >>> print(report.ratio, report.witness, report.optimal)
        19/10 10 False
    """
    arguments = dict(locals())
    one_of(objective, OBJECTIVES, "objective")
    if file is None and names_a_file(policy):
        file, arguments["policy"] = policy, None
    passed = shapes_passed(audit, arguments)
    if file is not None:
        if passed or first_day is not None or buys != "before-rent" or never != math.inf:
            raise InputError("a file is the whole rule, with days from 1; leave out shapes, first_day, buys and never")
        passed, arguments["T"] = shape_of_file(file, T)
        arguments["first_day"] = 1
    code = Code(passed, random)
    setting = Setting(code.shape.clock, arguments)
    limit = None if at_most is None else read_limit(at_most, "the bound")
    weights = {} if season is None else season_weights(season, intended, SINGLE.tolerance, setting.last)
    lengths = {setting.clock.read_length(length): weight for length, weight in weights.items()}
    gamma = None if tail is None else intended(tail, "tail")

    rule = code.read(setting)
    if callable(code.given):
        code.require_repeatable(rule, partial(code.read, setting), rule.repeats)
    report, measurement = code.measuring(rule, partial(judge, rule, objective, limit))
    if lengths:
        report = with_season(report, setting.game, lengths)
    return report if gamma is None else with_tail(report, measurement, gamma)


def shape_of_file(file: object, T: Number | None) -> tuple[dict[str, object], Number]:
    """The file's rule as a shape, and its horizon."""
    if not isinstance(file, str | PathLike):
        raise InputError("name the shape of your rule with a keyword, such as buy_day=10 or probabilities=vector")
    layout, chances, days = read_policy(file)
    horizons = {read_game(given, 1).horizon for given in (T, days) if given is not None}
    if len(horizons) > 1:
        raise InputError(f"the file is for T = {days}; give that T, or a file that names none")
    horizon = min(horizons, default=math.inf)
    if layout in (PROBABILITIES, BY_GOOD_DAY):
        by_day = {day: chance for (day,), chance in chances.items()}
        return {"probabilities" if layout == PROBABILITIES else "hazard": by_day}, horizon
    if horizon == math.inf:
        raise InputError("this file's policy depends on the weather, so it needs a last day; give T")
    if layout == BY_HISTORY and all(len(history) <= horizon for (history,) in chances):
        return {
            "by_history": ChanceTable({(tuple(map(int, history)),): chance for (history,), chance in chances.items()})
        }, horizon
    if layout == BY_COUNT and all(day != "never" and goods <= day <= horizon for day, goods in chances):
        return {"by_count": ChanceTable(chances)}, horizon
    raise InputError("a row lies outside the game: it is past day T, or has more good days than days")
