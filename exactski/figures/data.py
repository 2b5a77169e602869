"""The exact data behind each figure."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.errors import InputError, within
from exactski.exact.parallel import run_all
from exactski.exact.write import fraction, text
from exactski.model.game import Game, read_game
from exactski.model.policy import ZERO, CountPolicy, Policy, stopping_days
from exactski.solutions import forms
from exactski.solutions.curve import Curve, cost_polynomial, ratio_against
from exactski.solutions.policies import policy_for
from exactski.solutions.prior import solve_prior

COMPARED = ("worst-case", "subgame", "prior-independent")
SWEEP = 80
MAX_HEAT_DAYS = 300

Series = dict[Fraction, Fraction]


class Panel(NamedTuple):
    """`kind` is lines, bars or heat. A heat map has one series for each number of good days."""

    kind: str
    title: str
    x: str
    y: str
    series: dict[str, Series]


class Request(NamedTuple):
    """Empty lists stand for the paper's own choices."""

    days: list[int]
    prices: list[Any]
    policies: list[str | Policy]
    jobs: int

    def horizon(self, default: int) -> int:
        if len(self.days) > 1:
            raise InputError("this figure takes one T; only figure 2 takes several")
        return self.days[0] if self.days else default

    def games(self, T: int, *default: Any) -> list[Game]:
        within(len(self.prices), 6, "the number of panels", "give fewer prices")
        return [read_game(T, B) for B in self.prices or default]

    def sweep(self, T: int, skipped: int = 0) -> list[Any]:
        """About SWEEP prices from 1 to T. Small denominators keep the exact costs short."""
        step = mpq(max(1, round(T / SWEEP)), max(1, round(SWEEP / max(1, T - 1))))
        grid = [1 + step * number for number in range((T - 1) // step + 1)]
        return self.prices or grid[skipped:] or grid


def _name(policy: str | Policy) -> str:
    return policy if isinstance(policy, str) else policy.name


def _against_worst_prior(T: int, names: Sequence[str], B: Any) -> list[Fraction]:
    game = read_game(T, B)
    solution = solve_prior(game)
    policies = (solution.policy if name == "prior-independent" else policy_for(game, name) for name in names)
    return [fraction(ratio_against(policy, solution.prior)) for policy in policies]


def comparison(skipped: int, request: Request) -> list[Panel]:
    """Figures 1 and 3: each policy's expected ratio against the prior-independent game's worst prior."""
    T, names = request.horizon(9), [_name(policy) for policy in request.policies or COMPARED]
    prices = request.sweep(T, skipped)
    rows = run_all(partial(_against_worst_prior, T, names), prices, request.jobs, "prices")
    by_policy = zip(names, zip(*rows, strict=True), strict=True)
    series = {name: dict(zip(map(fraction, prices), ratios, strict=True)) for name, ratios in by_policy}
    return [Panel("lines", f"T = {T}", "stopping cost B", "ratio against the worst prior", series)]


def _certified_upper(instance: tuple[int, Any]) -> Fraction:
    return solve_prior(read_game(*instance)).upper


def prior_ratios(request: Request) -> list[Panel]:
    """Figure 2: the prior-independent ratio (its certified upper bound) beside the worst-case one."""
    if request.policies:
        raise InputError("figure 2 shows the optimal ratios, not policies; leave policy out")
    instances = [(T, B) for T in request.days or (5, 10, 15, 20) for B in request.sweep(T)]
    ours: dict[str, Series] = {}
    worst: dict[str, Series] = {}
    for (T, B), upper in zip(instances, run_all(_certified_upper, instances, request.jobs, "games"), strict=True):
        ours.setdefault(f"T = {T}", {})[fraction(B)] = upper
        worst.setdefault(f"T = {T}", {})[fraction(B)] = fraction(forms.value(read_game(T, B)))
    titled = {"prior-independent": ours, "worst-case": worst}
    return [Panel("lines", title, "stopping cost B", "optimal ratio", series) for title, series in titled.items()]


def stopping(bad_days: int, prices: tuple[int, int], request: Request) -> list[Panel]:
    """Figures 4 and 5: the chance that each day is the one of buying, up to the last day that matters."""
    T, panels = request.horizon(11), []
    weather = ("0" * bad_days + "1" * T)[:T]
    for game in request.games(T, *prices):
        days = {_name(p): stopping_days(policy_for(game, p), weather) for p in request.policies or COMPARED[1:]}
        last = max((day for row in days.values() for day, chance in enumerate(row, 1) if chance), default=T)
        series = {name: {Fraction(day): row[day - 1] for day in range(1, last + 1)} for name, row in days.items()}
        title = f"T = {T}, B = {text(game.B)}, " + (f"{bad_days} bad days first" if bad_days else "all days good")
        panels.append(Panel("bars", title, "day", "probability of stopping", series))
    return panels


def ratio_over_p(request: Request) -> list[Panel]:
    panels, points = [], [mpq(step, 200) for step in range(201)]
    for game in request.games(request.horizon(9), "9/2"):
        curves = {
            _name(p): Curve(game, cost_polynomial(policy_for(game, p)), ZERO) for p in request.policies or COMPARED
        }
        series = {name: {fraction(p): fraction(curve.ratio(p)) for p in points} for name, curve in curves.items()}
        title = f"T = {game.T}, B = {text(game.B)}"
        panels.append(Panel("lines", title, "chance p of a good day", "ratio to the Bayesian optimum", series))
    return panels


def heat_map(request: Request) -> list[Panel]:
    T, panels = read.integer(request.horizon(11), "T", 1, MAX_HEAT_DAYS), []
    for game in request.games(T, 4):
        for policy in (policy_for(game, given) for given in request.policies or ["subgame"]):
            if not isinstance(policy, CountPolicy):
                raise InputError(f"policy {policy.name} depends on the whole history; use `tree` for it")
            series = {
                str(goods): {Fraction(day): fraction(policy.rule(day, goods)) for day in range(goods, T + 1)}
                for goods in range(1, T + 1)
            }
            title = f"{policy.name}, T = {T}, B = {text(game.B)}"
            panels.append(Panel("heat", title, "day", "probability of stopping on a good day", series))
    return panels


FIGURES: dict[str, Callable[[Request], list[Panel]]] = {
    "1": partial(comparison, 0),
    "2": prior_ratios,
    "3": partial(comparison, 1),
    "4": partial(stopping, 0, (4, 7)),
    "5": partial(stopping, 3, (2, 3)),
    "ratio": ratio_over_p,
    "heatmap": heat_map,
}
