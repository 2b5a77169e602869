"""The call that audits a rule, given as code or as a file."""

from typing import Any

from exactski.exact.errors import InputError
from exactski.exact.kinds import FileName
from exactski.files.policies import read_policy
from exactski.model.game import read_game
from exactski.oracle.audit import audit_code
from exactski.oracle.report import Report


def audit(file: FileName | None = None, *, B: Any, T: Any = None, **options: Any) -> Report:
    """Judges a rent-or-buy rule. Without T, in the classical problem: no horizon and no bad days.

    Give the rule as a CSV or JSON file, or as exactly one of:
        buy_day=10                     the good day on which it buys
        probabilities=[...] or {...}   the chance that each good day is the one
        hazard=f, [...] or {...}       the chance of buying on a good day, having rented until then
        by_count=f(day, goods)         that chance, from the day and the good days so far
        by_history=f(weather)          that chance, from the 0s and 1s up to today
        stepper=f                      f() starts a season and returns step; step() is True to buy
        sampler=f(rng)                 draws a buy day
        total_cost=f(days)             the cost of a season of that many good days
        policy=...                     one of ours, by name or as an object

    Conventions, each repeated in the report:
        first_day   0 or 1; required wherever your code names a day
        buys        "before-rent" (default), "after-rent" or "next-day"
        rent        a day's rent, in the units of B (default 1)
        never       the day that means never buying (default inf); for a vector, "last" or "rest"

    Options: objective, tolerance, days (the range examined), random, samples and seed.
    """
    if file is None:
        return audit_code(B=B, T=T, **options)
    if not isinstance(file, str) and not hasattr(file, "__fspath__"):
        raise InputError("name the shape of your rule with a keyword, such as buy_day=10 or probabilities=vector")
    if fixed := {"first_day", "buys", "never"} & set(options):
        raise InputError(f"a file counts days from 1 and buys before the rent; leave out {fixed.pop()}")
    layout, chances, days = read_policy(file)
    if T is not None and days is not None and read_game(T, 1).horizon != read_game(days, 1).horizon:
        raise InputError(f"the file is for T = {days}; leave T out or give the same one")
    horizon = read_game(days or "inf" if T is None else T, 1).horizon
    if layout[:2] in (("day", "probability"), ("day", "eta")):
        shape = {"probability": "probabilities", "eta": "hazard"}[layout[1]]
        rule: dict[str, Any] = {shape: {day: chance for (day,), chance in chances.items()}}
    elif horizon == float("inf"):
        raise InputError("this file's policy depends on the weather, so it needs a last day; give T")
    elif layout[0] == "history":
        _require_inside(all(len(history) <= horizon for (history,) in chances))
        rule = {"by_history": lambda weather: chances.get(("".join(map(str, weather)),), 0)}
    else:
        _require_inside(all(day != "never" and goods <= day <= horizon for day, goods in chances))
        rule = {"by_count": lambda day, goods: chances.get((day, goods), 0)}
    return audit_code(B=B, T=horizon, first_day=1, **rule, **options)


def _require_inside(inside: bool) -> None:
    if not inside:
        raise InputError("a row lies outside the game: it is past day T, or has more good days than days")
