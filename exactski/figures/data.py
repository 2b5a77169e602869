"""The data behind each figure: exact, or between certified bounds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from gmpy2 import mpq

from exactski.exact.write import brief, fraction, round_up
from exactski.figures.jumps import Sampled, find_jumps
from exactski.figures.panels import Jump, Panel, Point, Series
from exactski.model.game import Game, read_game, read_index, require_finite
from exactski.model.policy import CountPolicy, Policy, stopping_days
from exactski.referee.design_bounds import Weights
from exactski.solutions import forms
from exactski.solutions.design import frontier
from exactski.solutions.iid.bayes import Prior
from exactski.solutions.iid.prior import solve_prior
from exactski.solutions.iid.ratio_curve import ratio_bounds
from exactski.solutions.named_policies import PolicyLike, policy_for
from exactski.support.errors import InputError, within
from exactski.support.processes import run_all
from exactski.support.progress import forewarn, progress

MAX_PANELS = 6
MAX_HEAT_DAYS = 300
MAX_BAR_DAYS = 2000

_COMPARED: dict[str, PolicyLike] = {name: name for name in ("worst-case", "subgame", "prior-independent")}
_SWEEP = 80  # About how many prices a figure over B shows by default.
_MOST_CORNERS = 200  # The frontier has about B corners. Past this many, it is sampled.
_FEWEST_JOINED = 20
_WIDEST_JOINED = mpq(1, 4)

type Enclosure = tuple[mpq, mpq]
"""A lower and an upper bound, which are equal where the value is exact."""


class Request(NamedTuple):
    """The user's choices for a figure. Where one is empty, the paper's is used. Each T is whole, or "inf"."""

    days: Sequence[int | str]
    prices: Sequence[mpq]
    policies: Mapping[str, PolicyLike]
    jobs: int
    season: Weights | None
    marks: Mapping[str, Point]

    def horizon(self, default: int | str) -> int | str:
        if len(self.days) > 1:
            raise InputError("this figure takes one T; only figure 2 takes several")
        return self.days[0] if self.days else default

    def games(self, T: int | str, *prices: int | str) -> list[Game]:
        """One for each panel, with the defaults given."""
        within(len(self.prices), MAX_PANELS, "the number of panels", "give fewer prices")
        return [read_game(self.horizon(T), B) for B in self.prices or prices]

    def sweep(self, days: int | str, skipped: int = 0) -> list[Game]:
        """By default, about 80 prices from 1 to T. Small denominators keep the exact costs short."""
        require_finite(read_game(days, 1), "i.i.d. weather")
        T = int(days)
        step = mpq(max(1, round(T / _SWEEP)), max(1, round(_SWEEP / max(1, T - 1))))
        grid = [1 + step * number for number in range((T - 1) // step + 1)]
        return [read_game(T, B) for B in self.prices or grid[skipped:] or grid]


def _title(game: Game) -> str:
    return f"B = {brief(game.B)}" if game.endless else f"T = {game.T}, B = {brief(game.B)}"


def _solving_seconds(games: Sequence[Game]) -> float:
    """Roughly, for the prior-independent game."""
    return sum(0.02 + game.T / 1000 + (game.T / 1000) ** 2 for game in games)


def _series(bounds: Mapping[str, Iterable[tuple[mpq, Enclosure]]]) -> tuple[dict[str, Series], dict[str, Series]]:
    """The values or upper bounds, and the lower bounds where they differ."""
    upper: dict[str, Series] = {name: {} for name in bounds}
    lower: dict[str, Series] = {}
    for name, points in bounds.items():
        for x, (low, high) in points:
            upper[name][fraction(x)] = fraction(high)
            if low != high:
                lower.setdefault(name, {})[fraction(x)] = fraction(low)
    return upper, lower


class _Compared(NamedTuple):
    """A game's worst prior, and each policy's expected ratio against it."""

    prior: Prior
    ratios: dict[str, Enclosure]


def _compare(policies: Mapping[str, PolicyLike], game: Game) -> _Compared:
    solution = solve_prior(game)
    prior = {mpq(p): mpq(weight) for p, weight in solution.prior.items()}
    ratios = {
        name: ratio_bounds(solution.policy if rule == "prior-independent" else policy_for(game, rule), [prior])[0]
        for name, rule in policies.items()
    }
    return _Compared(prior, ratios)


def comparison(skipped: int, request: Request) -> list[Panel]:
    """Figures 1 and 3: each policy's expected ratio against the prior-independent game's worst prior."""
    games, policies = request.sweep(request.horizon(9), skipped), request.policies or _COMPARED
    forewarn(2 * _solving_seconds(games) / request.jobs, "this figure")
    prices = [game.B for game in games]
    found = dict(zip(prices, run_all(partial(_compare, policies), games, request.jobs, "prices"), strict=True))
    series, lower = _series({name: [(B, found[B].ratios[name]) for B in prices] for name in policies})
    labels = (f"T = {games[0].T}", "stopping cost B", "ratio against the worst prior")
    # A policy may jump at every whole price. A line through few or distant prices would hide that.
    if len(prices) < _FEWEST_JOINED or any(after - before > _WIDEST_JOINED for before, after in pairwise(prices)):
        return [Panel("points", *labels, series, lower)]
    return [Panel("lines", *labels, series, lower, _jumps(games[0].T, policies, series, found))]


def _jumps(
    T: int, policies: Mapping[str, PolicyLike], series: Mapping[str, Series], found: Mapping[mpq, _Compared]
) -> dict[str, list[Jump]]:
    compared = cache(lambda B: _compare(policies, read_game(T, B)))

    def at(name: str, B: Fraction) -> Fraction:
        return fraction(compared(B).ratios[name][1])

    def beside(name: str, sample: Fraction, B: Fraction) -> Fraction:
        """Against the sample's own prior, which saves solving another game."""
        ((_, upper),) = ratio_bounds(policy_for(read_game(T, B), policies[name]), [found[mpq(sample)].prior])
        return fraction(upper)

    ys = [y for points in series.values() for y in points.values()]
    least = (max(ys) - min(ys)) / 200
    return {
        name: list(find_jumps(Sampled(series[name], partial(at, name), partial(beside, name)), least))
        for name, policy in progress(policies.items(), "looking for jumps")
        if policy != "prior-independent"  # Its ratio is the game's value, which is continuous.
    }


def _prior_bounds(game: Game) -> Enclosure:
    solution = solve_prior(game)
    return mpq(solution.lower), mpq(solution.upper)


def prior_ratios(request: Request) -> list[Panel]:
    """Figure 2: the prior-independent ratio beside the worst-case one."""
    games = [game for T in request.days or (5, 10, 15, 20) for game in request.sweep(T)]
    forewarn(_solving_seconds(games) / request.jobs, "this figure")
    prior: dict[str, list[tuple[mpq, Enclosure]]] = {}
    worst: dict[str, Series] = {}
    for game, bounds in zip(games, run_all(_prior_bounds, games, request.jobs, "games"), strict=True):
        prior.setdefault(f"T = {game.T}", []).append((game.B, bounds))
        worst.setdefault(f"T = {game.T}", {})[fraction(game.B)] = fraction(forms.value(game))
    axes = ("stopping cost B", "optimal ratio")
    return [Panel("lines", "prior-independent", *axes, *_series(prior)), Panel("lines", "worst-case", *axes, worst)]


def stopping(bad_days: int, prices: tuple[int, int], request: Request) -> list[Panel]:
    """Figures 4 and 5: the chance that each day is the one of buying, up to the last that matters, and of never."""
    panels = []
    for game in request.games(11, *prices):
        within(game.T, MAX_BAR_DAYS, "the number of days", "use a smaller T or B")
        default = ["subgame"] if game.endless else ["subgame", "prior-independent"]
        policies = request.policies or {name: _COMPARED[name] for name in default}
        weather = "0" * bad_days + "1" * MAX_BAR_DAYS if game.endless else ("0" * bad_days + "1" * game.T)[: game.T]
        days = {name: stopping_days(policy_for(game, policy), weather) for name, policy in policies.items()}
        never = {name: fraction(1 - sum(map(mpq, row), mpq(0))) for name, row in days.items()}
        if game.endless and any(never.values()):
            raise InputError(f"a policy may still be renting after {MAX_BAR_DAYS:,} days; give T")
        last = max((day for row in days.values() for day, chance in enumerate(row, 1) if chance), default=game.T)
        series = {name: {Fraction(day): row[day - 1] for day in range(1, last + 1)} for name, row in days.items()}
        title = f"{_title(game)}, " + (f"after {bad_days} bad days" if bad_days else "all days good")
        panels.append(Panel("bars", title, "day", "probability of stopping", series, never=never))
    return panels


def ratio_over_p(request: Request) -> list[Panel]:
    panels, points = [], [mpq(step, 200) for step in range(201)]
    for game in request.games(9, "9/2"):
        require_finite(game, "i.i.d. weather")
        bounds = {
            name: zip(points, ratio_bounds(policy_for(game, policy), [{p: mpq(1)} for p in points]), strict=True)
            for name, policy in (request.policies or _COMPARED).items()
        }
        axes = ("chance p of a good day", "ratio to the Bayesian optimum")
        panels.append(Panel("lines", _title(game), *axes, *_series(bounds)))
    return panels


def heat_map(request: Request) -> list[Panel]:
    games, policies = request.games(11, 4), request.policies or {"subgame": _COMPARED["subgame"]}
    within(len(games) * len(policies), MAX_PANELS, "the number of panels", "give fewer prices or policies")
    within(max(game.T for game in games), MAX_HEAT_DAYS, "the number of days in a heat map", "use a smaller T or B")
    return [_heat_panel(name, policy_for(game, policy)) for game in games for name, policy in policies.items()]


def _heat_panel(name: str, policy: Policy) -> Panel:
    if not isinstance(policy, CountPolicy):
        raise InputError(f"policy {name} depends on the whole history; use `tree` for it")
    T = policy.game.T
    series = {
        str(goods): {Fraction(day): fraction(policy.rule(day, goods)) for day in range(goods, T + 1)}
        for goods in progress(range(1, T + 1), "rows", T)
    }
    return Panel("heat", f"{name}, {_title(policy.game)}", "day", "chance of buying, if good", series)


def tradeoff(request: Request) -> list[Panel]:
    """The frontier is level after its last corner. It is drawn on past that, and past every marked rule."""
    panels = []
    for game in request.games("inf", 10):
        for length in request.season or ():
            read_index(game, length, "season", 1)
        corners = {fraction(r): fraction(c) for r, c in _frontier_points(game, request.season)}
        start, last = min(corners), max(corners)
        end = max([last, *(robustness for robustness, _ in request.marks.values())])
        corners[end + max(end - start, Fraction(1)) / 10] = corners[last]
        series = {"best possible": corners}
        title = f"{_title(game)}, prediction {min(request.season)}" if request.season else _title(game)
        panels.append(Panel("corners", title, "robustness", "consistency", series, marks=request.marks))
    return panels


def _frontier_points(game: Game, season: Weights | None) -> list[tuple[mpq, mpq]]:
    """Its corners; or where they are too many, points that lie closer together where it is steep."""
    if min(game.floor, game.T) <= _MOST_CORNERS or forms.trivial(game):
        return frontier.corners(game, season)
    least = forms.value(game)
    caps = (round_up(least + (game.B - least) * mpq(3, 4) ** step, 4) for step in range(40))
    return frontier.sampled(game, sorted({least, *caps}), season)


FIGURES: dict[str, Callable[[Request], list[Panel]]] = {
    "1": partial(comparison, 0),
    "2": prior_ratios,
    "3": partial(comparison, 1),
    "4": partial(stopping, 0, (4, 7)),
    "5": partial(stopping, 3, (2, 3)),
    "ratio": ratio_over_p,
    "heatmap": heat_map,
    "frontier": tradeoff,
}
