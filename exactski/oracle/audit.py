"""One entry point for every shape of outside code."""

import math
from dataclasses import replace
from typing import Any

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.errors import InputError, one_of, quoted, within
from exactski.exact.write import fraction
from exactski.model import iid
from exactski.model.game import Game, read_game, require_finite
from exactski.model.policy import ZERO, Policy, Schedule
from exactski.oracle import shapes
from exactski.oracle.cells import Cells
from exactski.oracle.conventions import Conventions
from exactski.oracle.report import Report
from exactski.oracle.sampling import sampled
from exactski.oracle.seasons import judge_costs, judge_purchases
from exactski.oracle.shapes import Costs, Draws, Purchases, Subject
from exactski.oracle.statistics import judge_draws
from exactski.oracle.weather import judge_policy
from exactski.referee.subgames import READINGS

OBJECTIVES = ("worst-case", *READINGS, "prior-independent")
_FUNCTIONS = ("by_count", "by_history", "stepper", "total_cost", "sampler")
SHAPES = ("buy_day", "probabilities", "hazard", *_FUNCTIONS, "policy")


def audit_code(
    *,
    B: Any,
    T: Any = None,
    first_day: int | None = None,
    buys: str = "before-rent",
    rent: Any = 1,
    never: Any = math.inf,
    objective: str = "worst-case",
    tolerance: Any = None,
    days: Any = None,
    random: bool = False,
    samples: Any = 50_000,
    seed: Any = 0,
    **code: Any,
) -> Report:
    for name in code:
        one_of(name, SHAPES, "keyword")
    if len(code) != 1:
        raise InputError(f"pass your rule as exactly one of {', '.join(SHAPES)}")
    one_of(objective, OBJECTIVES, "objective")
    ((shape, given),) = code.items()
    if shape in _FUNCTIONS and not callable(given):
        raise InputError(f"{shape} must be a function, not {quoted(given)}")
    rent = read.positive(rent, "rent")
    game = read_game(math.inf if T is None else T, read.positive(B, "B") / rent)
    rules = Conventions(game, Cells(tolerance), rent, first_day, buys, never, days)
    if objective != "worst-case":
        require_finite(game, f"the {objective} objective")

    if shape == "sampler" or (random and shape in ("stepper", "total_cost")):
        samples, seed = (read.integer(samples, "samples", 1000, 10**8), read.integer(seed, "seed", 0, 2**32 - 1))
        subject: Subject = sampled(rules, shape, given, samples, seed)
    elif random:
        raise InputError(f"{shape} is taken as it is, not sampled; pass random code as sampler, stepper or total_cost")
    else:
        subject = getattr(shapes, shape)(rules, given)

    report = _judge(game, subject, objective, rules.cells)
    return replace(
        report,
        objective=objective,
        tolerance=fraction(ZERO if report.statistical else rules.cells.tolerance),
        assumptions=(*rules.assumed, *sorted(rules.cells.repairs)),
    )


def _judge(game: Game, subject: Subject, objective: str, cells: Cells) -> Report:
    if isinstance(subject, Policy):
        return judge_policy(subject, objective, cells)
    if objective != "worst-case":
        return judge_policy(_as_policy(game, subject, objective), objective, cells)
    if isinstance(subject, Draws):
        return judge_draws(game, subject)
    if isinstance(subject, Costs):
        return judge_costs(game, subject, cells.tolerance)
    return judge_purchases(game, subject, cells.tolerance)


def _as_policy(game: Game, subject: Subject, objective: str) -> Policy:
    within(game.T, iid.MAX_DAYS, "T", "the worst-case objective takes any T")
    if not isinstance(subject, Purchases) or subject.price != game.B or subject.known_days:
        raise InputError(f"the {objective} objective needs the rule's chance on every day, buying before the rent")
    alive, chances = subject.mix.total, {}
    for l, weight in subject.mix.atoms():
        alive, chances[l + 1] = alive - weight, mpq(weight, alive)
    return Schedule(game, "audited", lambda k: chances.get(k, ZERO))
