"""The least ratio on the longest season at every robustness, from both sides, in one pass over the days.

The referee is handed a *pace*: a weight for each early day. It checks that buying with chances in proportion to them
gives the same ratio on every season that ends on one of those days. Scale the pace so that this ratio is r, stop it
when its chances sum to 1, and give any chance that is left to the late day that is cheapest on the longest season.

That rule's ratio is at most r on every season of up to B days, since buying less in such a season only saves money.

No rule that robust does better on the longest season. On k ≤ B days a rule pays k + (B - 1)·S(k) - S(1) - ... - S(k-1),
where S(j) is its chance of having bought by day j. The pace meets each of these limits exactly, so by induction on k
no rule has a larger S(k). And on the longest season, each early day is cheaper than the next, and than any later one.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gmpy2 import mpq, mpz

from exactski.referee.design_bounds import Problem
from exactski.support.progress import progress


class _Costs(NamedTuple):
    """What a rule pays, times `weight`: beyond hindsight for each day of a short season, and on the longest season."""

    daily_excess: mpz
    longest_cost: mpz
    weight: mpz


def long_season_corners(problem: Problem, pace: Iterable[mpz]) -> Iterator[tuple[mpq, mpq]]:
    """For 1 < B < T: each r at which the pace stops after a whole day, falling, with the longest season's ratio.

    Between two of these the scaled pace is linear in r, and so is that ratio. They end before it would exceed r.
    """
    for costs in _stopped_paces(problem, pace):
        robustness = 1 + mpq(costs.daily_excess, costs.weight * problem.hindsight(1))
        if (ratio := _longest_ratio(problem, costs)) > robustness:
            return
        yield robustness, ratio


def long_season_ratios(problem: Problem, pace: Iterable[mpz], caps: Sequence[mpq]) -> list[mpq]:
    """For 1 < B < T: the least ratio on the longest season at each robustness. These rise, and some rule has each."""
    rules = _stopped_paces(problem, pace)
    bolder = safer = next(rules)
    ratios = []
    for cap in progress(reversed(caps), "frontier", len(caps)):
        while (room := _room(problem, safer, cap)) < 0:
            bolder, safer = safer, next(rules)
        mixed = safer
        if bolder is not safer:  # The mix of the two that leaves no room.
            overrun = -_room(problem, bolder, cap)
            mixed = _Costs(*(room * bold + overrun * safe for bold, safe in zip(bolder, safer, strict=True)))
        ratios.append(_longest_ratio(problem, mixed))
        if ratios[-1] > cap:
            raise ArithmeticError("the designed rule is not as robust as was asked")
    return ratios[::-1]


def _room(problem: Problem, costs: _Costs, cap: mpq) -> mpz:
    """How far under the cap the rule stays on the short seasons, times its weight and the cap's denominator."""
    allowed = (cap.numerator - cap.denominator) * problem.hindsight(1)
    return costs.weight * allowed - costs.daily_excess * cap.denominator


def _longest_ratio(problem: Problem, costs: _Costs) -> mpq:
    return mpq(costs.longest_cost, costs.weight * problem.hindsight(problem.longest))


def _stopped_paces(problem: Problem, pace: Iterable[mpz]) -> Iterator[_Costs]:
    """The rules that stop the pace after one day, after two, and so on; and last, the late day alone."""
    bought = paid = daily_excess = mpz(0)
    for l, weight in zip(range(problem.early_days), pace, strict=True):
        bought, paid = bought + weight, paid + weight * problem.cost(l, problem.longest)
        # On l + 1 days, all who have bought paid what they do on the longest season, and the others as in hindsight.
        excess = paid - bought * problem.hindsight(l + 1)
        if l == 0:
            daily_excess = excess
        if weight <= 0 or excess != daily_excess * (l + 1):
            raise ArithmeticError("the pace does not give the same ratio on every short season")
        yield _Costs(daily_excess, paid, bought)
    late = (problem.game.floor, problem.most_rents)
    yield _Costs(mpz(0), min(problem.cost(l, problem.longest) for l in late), mpz(1))
