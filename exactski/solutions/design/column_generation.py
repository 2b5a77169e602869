"""The best rule for a season at a given robustness r, by column generation (Dantzig and Wolfe's method).

On k ≤ B good days a rule pays k, plus l + B - k for each purchase after l < k rents. So the limit on k days bounds
the chance of buying on day k, given those on earlier days. A *plan* is a set of such days, on each of which the rule
buys as much as its limit allows. Every way to meet these limits is a mix of plans, so only three limits are left:
the plans' shares, that the chances sum to 1, and that the longest season's ratio is at most r.

A linear programme with those three rows mixes the plans found so far. At its dual values, one pass backwards over
the days finds the plan that would lower the cost most. That plan is added as a column, until none would lower it.

Why the answer can be trusted: nothing here needs to be right. The last pass also gives a Lagrange multiplier for every
limit. `optimum.best_rule` has the referee cost the rule and compute the lower bound that the multipliers prove, both
from the definitions, and it raises an error unless the two are equal.
"""

from collections.abc import Iterator
from typing import NamedTuple

from gmpy2 import mpq, mpz

from exactski.exact.simplex import Basis, Programme, Vertex, minimise
from exactski.model.mix import over_one_denominator
from exactski.referee.design_bounds import Multipliers, Problem, Weights
from exactski.solutions.design.buy_days import late_days
from exactski.support.progress import progress

type Plan = tuple[int, ...]
"""The l < ⌊B⌋ after which it buys, in rising order; or one later l, which no short season limits."""

_ROUGH_UNIT = mpz(2) ** 96
_ROUGH_SLACK = mpq(1, 2**48)  # Keeps rounding from putting the least robustness out of reach.


class _PlanColumn(NamedTuple):
    """A plan, or one late day. `room` is how much of r - 1 it takes up on the short seasons."""

    days: Plan
    season_cost: int
    room: int
    mass: int
    longest_cost: int


def solve_by_columns(problem: Problem, robustness: mpq) -> tuple[Weights, Multipliers]:
    """For 1 < B < T, and a robustness that some rule has."""
    game = problem.game
    # Passes in rounded numbers find the plans. Then each division is made exact, and they mostly only confirm.
    rough = _Plans(problem, _ROUGH_UNIT)
    # The optimal worst-case rule is made of these, so they meet every robustness that can be met.
    hedging = tuple(range(problem.early_days))
    safe = [hedging, (min(rough.late, key=rough.longest_cost.__getitem__),)]
    columns, vertex, _ = rough.optimise(robustness + _ROUGH_SLACK, safe)
    used = [columns[j].days for j in vertex.basis.columns]
    exact = _Plans(problem, (game.B.numerator - game.B.denominator) ** game.floor)
    start = Basis(vertex.basis.rows, tuple(range(len(used))))
    columns, vertex, multipliers = exact.optimise(robustness, [*used, *safe], start)
    return exact.rule(columns, vertex), multipliers


class _Plans:
    """Counts in multiples of 1/unit. Each pass divides by B - 1 at most once a day, rounding down."""

    def __init__(self, problem: Problem, unit: mpz) -> None:
        self.problem, self.unit = problem, unit
        self.top, self.bottom, self.floor = problem.game.B.numerator, problem.game.B.denominator, problem.game.floor
        self.late = late_days(problem)
        rents = [*range(self.floor), *self.late]
        self.season_cost = dict(zip(rents, problem.total_costs(problem.season, rents), strict=True))
        self.longest_cost = {l: problem.cost(l, problem.longest) for l in rents}

    def optimise(
        self, robustness: mpq, first: list[Plan], basis: Basis | None = None
    ) -> tuple[list[_PlanColumn], Vertex, Multipliers]:
        columns = {days: self.column(days) for days in dict.fromkeys(first)}
        (room, mass, longest_cost), _ = over_one_denominator([robustness - 1, mpq(1), robustness * self.top])
        while True:
            _, costs, rooms, masses, longest_costs = zip(*columns.values(), strict=True)
            rows = [rooms, [-mass for mass in masses], longest_costs]
            vertex = minimise(Programme(costs, rows, [int(room), -int(mass), int(longest_cost)]), basis)
            better, multipliers = self.improvements(vertex)
            new = [days for days in better if days not in columns]
            if not new:
                return list(columns.values()), vertex, multipliers
            columns |= {days: self.column(days) for days in new}
            basis = vertex.basis

    def purchases(self, days: Plan, share: mpz) -> Iterator[tuple[int, mpz]]:
        """The weight of each day when the column is taken `share` times. A plan, taken once, is for r - 1 = unit."""
        if days[0] >= self.floor:
            yield days[0], share
            return
        room, paid, gap = share * self.unit, mpz(0), self.top - self.bottom
        for l in days:
            weight = (room * ((l + 1) * self.bottom) - paid) // gap
            room, paid = room + weight, paid + weight * self.longest_cost[l]
            yield l, weight

    def column(self, days: Plan) -> _PlanColumn:
        early = days[0] < self.floor
        season_cost = mass = longest_cost = mpz(0)
        for l, weight in self.purchases(days, mpz(1)):
            season_cost += weight * self.season_cost[l]
            mass += weight
            longest_cost += weight * self.longest_cost[l]
        return _PlanColumn(days, int(season_cost), int(self.unit) if early else 0, int(mass), int(longest_cost))

    def improvements(self, vertex: Vertex) -> tuple[list[Plan], Multipliers]:
        """The plan and the late day that would lower the cost, if any; and a multiplier for every limit."""
        whole, common = over_one_denominator(vertex.duals)
        per_season, per_room, per_mass, per_longest = (value * self.unit for value in [common, *whole])

        def loss(l: int) -> mpz:
            return per_season * self.season_cost[l] + per_longest * self.longest_cost[l] - per_mass

        # The least multiplier for the limit on l + 1 days that leaves no gain in buying after l rents.
        lengths: dict[int, mpz] = {}
        later, penalty, gap = mpz(0), mpz(0), self.top - self.bottom
        for l in progress(reversed(range(self.floor)), "designing", self.floor):
            penalty -= later * self.bottom
            gain = -loss(l) - penalty
            if gain > 0:
                lengths[l + 1] = multiplier = gain // gap
                later, penalty = later + multiplier, penalty + multiplier * gap

        better: list[Plan] = []
        if self.problem.total_hindsight(lengths) > per_room:
            better.append(tuple(k - 1 for k in reversed(lengths)))
        late = min(self.late, key=loss)
        if loss(late) < 0:
            better.append((late,))
        return better, Multipliers(per_season, lengths | {self.problem.longest: per_longest}, ())

    def rule(self, columns: list[_PlanColumn], vertex: Vertex) -> Weights:
        rule: dict[int, mpz] = {}
        shares, _ = over_one_denominator(vertex.x)
        for column, share in zip(columns, shares, strict=True):
            if share:
                for l, weight in self.purchases(column.days, share):
                    rule[l] = rule.get(l, 0) + weight
        return {l: rule[l] for l in sorted(rule) if rule[l]}
