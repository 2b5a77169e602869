"""What a rule can be judged against. Each objective says what to measure, and names the best that can be done."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

from gmpy2 import mpq

from exactski.exact.write import decimal, fraction
from exactski.model.game import require_finite
from exactski.model.policy import ZERO, Policy
from exactski.oracle.cells import DOUBLE
from exactski.oracle.clocks import shown
from exactski.oracle.finding import Finding, Subject
from exactski.oracle.limits import Bounds, Limit, exactly, game_value
from exactski.oracle.setting import Setting
from exactski.oracle.weather import found, wasteful
from exactski.referee.subgames import READINGS, Reading, position_after
from exactski.referee.worst import Position
from exactski.solutions.subgame import standings
from exactski.support.errors import InputError

ObjectiveName = Literal["worst-case", "deterministic", "conditional", "reordered", "committed", "prior-independent"]


class Standing(NamedTuple):
    """`finding` is set beside `optimum`. A claimed bound applies to `worst`, the largest ratio anywhere."""

    finding: Finding
    optimum: Limit
    worst: Bounds


class Objective(NamedTuple):
    """`measure` gives ever closer standings. `advise` may say why a rule that failed did."""

    measure: Callable[[Subject], Iterator[Standing]]
    advise: Callable[[Setting, Standing], str | None] = lambda setting, standing: None


def _worst_case(subject: Subject) -> Iterator[Standing]:
    optimum = subject.setting.clock.optimum(subject.setting.game)
    for finding in subject.findings():
        yield Standing(finding, optimum, finding.bounds)


def _deterministic(subject: Subject) -> Iterator[Standing]:
    optimum = subject.setting.clock.deterministic_optimum(subject.setting.game)
    for finding in subject.findings():
        if isinstance(finding.ratio, mpq) and finding.ratio < optimum.low * (
            1 - subject.setting.cells.coarsest.tolerance
        ):
            raise InputError(
                f"the ratio is below {shown(optimum.low)}, which no deterministic rule's is; "
                'the rule tosses coins, so leave out objective="deterministic"'
            )
        # A mistake and a stray draw are so only beside the best random rule.
        yield Standing(replace(finding, mistake=None, stray=None), optimum, finding.bounds)


def _off_by_a_day(setting: Setting, standing: Standing) -> str | None:
    shifted = standing.finding.shifted
    for days, word in ((-1, "earlier"), (1, "later")):
        if shifted and standing.optimum.admits(shifted(days), setting.cells.tolerance):
            return f"it would be optimal if it bought one day {word}; check how days are counted"
    return None


def _advise_worst_case(setting: Setting, standing: Standing) -> str | None:
    finding, best = standing.finding, setting.clock.deterministic_optimum(setting.game).low
    if advice := _off_by_a_day(setting, standing):
        return advice
    if (finding.deterministic or finding.ratio == best) and not standing.optimum.admits(best):
        return f'the best deterministic ratio is {shown(best)}; to judge against that, pass objective="deterministic"'
    return finding.stray


def _on_weather(name: str, measure: Callable[[Setting, Policy], Standing], subject: Subject) -> Iterator[Standing]:
    require_finite(subject.setting.game, f"the {name} objective")
    policy = subject.policy()
    if finding := wasteful(policy):
        yield Standing(finding, game_value(policy.game), finding.bounds)
    else:
        yield measure(subject.setting, policy)


def _in_subgames(reading: Reading, setting: Setting, policy: Policy) -> Standing:
    rows = [row for row in standings(policy, reading) if row.reached]
    furthest = max(rows, key=lambda row: (row.achieved / row.value, -len(row.history)))
    worst = max(row.achieved for row in rows)
    finding = found(policy, position_after(policy, furthest.history, reading), furthest.achieved, furthest.witness)
    scope = (
        f"all {len(rows):,} subgames it can reach, where its largest ratio is {shown(worst)}; "
        f"the figures are for history '{furthest.history}'"
    )
    return Standing(replace(finding, scope=scope), exactly(furthest.value), Bounds(worst, worst))


def _over_p(setting: Setting, policy: Policy) -> Standing:
    # These load FLINT and numpy.
    from exactski.solutions.iid.prior import solve_prior
    from exactski.solutions.iid.ratio_curve import Curve, cost_polynomial

    curve = Curve(policy.game, cost_polynomial(policy), ZERO)
    # The optimum is seldom rational, so even exact code is judged within a tolerance.
    setting.cells.notice(DOUBLE)
    eps = min(setting.cells.tolerance or DOUBLE.tolerance, DOUBLE.tolerance) / 16
    best, (p, ratio, bound) = solve_prior(policy.game, eps), curve.peak(eps)
    finding = replace(
        found(policy, Position(policy.game.T), ratio, ""),
        bounds=Bounds(ratio, bound),
        witness=fraction(p),
        worst_input=f"p = {shown(p)}" if p else "p tending to 0",
        scope=f"every p in (0, 1]; the true ratio and optimum are at most {decimal(eps)} above those shown",
        doubt="the ratio is within the search's precision of the limit; raise the tolerance",
        ratio_at=_no_lengths,
        lengths=range(0),
        mistake=None,
    )
    return Standing(finding, Limit(mpq(best.lower), mpq(best.upper)), finding.bounds)


def _no_lengths(length: object) -> mpq:
    raise InputError("the prior-independent objective has no ratio by season length; use the worst-case one")


OBJECTIVES: dict[str, Objective] = {
    "worst-case": Objective(_worst_case, _advise_worst_case),
    "deterministic": Objective(_deterministic, _off_by_a_day),
    **{reading: Objective(partial(_on_weather, reading, partial(_in_subgames, reading))) for reading in READINGS},
    "prior-independent": Objective(partial(_on_weather, "prior-independent", _over_p)),
}
