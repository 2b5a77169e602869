"""The best rule for a season under tail limits: a linear programme with a row for each limit and length."""

from typing import NamedTuple

from gmpy2 import mpq

from exactski.exact.simplex import Programme, minimise
from exactski.model.mix import over_one_denominator
from exactski.referee.design_bounds import Multipliers, Problem, Tail, Weights
from exactski.solutions.design.buy_days import late_days
from exactski.support.errors import within
from exactski.support.progress import forewarn

MAX_PRICE_ONE_TAIL = 2200
MAX_PRICE_SEVERAL_TAILS = 1800
MAX_TAIL_ENTRIES = 10_000_000
MAX_TAIL_BITS = 100_000
_MOST_COLUMNS_UNGUESSED = 30  # A smaller programme is solved before HiGHS has loaded.


class _Constraint(NamedTuple):
    """The chances of the A^l times `by_day` sum to at most `bound`."""

    by_day: list[int]
    bound: mpq


class TailProgramme:
    """For 1 < B < T. Past B days a ratio can only rise with the season, so the longest stands for all of those."""

    def __init__(self, problem: Problem) -> None:
        self.problem, floor = problem, problem.game.floor
        most = MAX_PRICE_ONE_TAIL if len(problem.tails) == 1 else MAX_PRICE_SEVERAL_TAILS
        within(problem.game.ceil, most, "B, with a season and this many tail limits,", "count in longer days")
        late = late_days(problem)
        entries = (floor + len(late)) * (floor + 1) * (len(problem.tails) + 1)
        within(entries, MAX_TAIL_ENTRIES, "the programme's size, B² for each tail and once more,", "use longer days")
        bits = floor * problem.game.B.numerator.bit_length()
        within(bits, MAX_TAIL_BITS, "the length of a chance in bits, with tail limits,", "give B fewer digits")
        self.seconds = entries / 10**6 + floor**2 * bits / 2e9
        self.rents = [*range(floor), *late]
        self.lengths = [*range(1, floor + 1), problem.longest]

    def best(self) -> tuple[Weights, Multipliers]:
        """For limits that some rule meets."""
        problem = self.problem
        costs = [int(cost) for cost in problem.total_costs(problem.season, self.rents)]
        caps = {}
        if problem.robustness is not None:
            caps = {k: _Constraint(self.costs(k), problem.robustness * problem.hindsight(k)) for k in self.lengths}
        tails = [_Constraint(row, tail.chance) for tail in problem.tails for row in self.risks(tail)]
        x, multipliers = self.solve(costs, [*caps.values(), *tails])

        weights, _ = over_one_denominator(x)
        rule = {l: weight for l, weight in zip(self.rents, weights, strict=True) if weight}
        # The costs were multiplied by B's denominator and the chances were not, which their multipliers make up for.
        bottom = problem.game.B.denominator
        whole, scale = over_one_denominator(
            [*multipliers[: len(caps)], *(multiplier / bottom for multiplier in multipliers[len(caps) :])]
        )
        unread = iter(whole)
        by_length = {k: next(unread) for k in caps}
        by_tail = tuple({k: next(unread) for k in self.lengths} for _ in problem.tails)
        return rule, Multipliers(scale, by_length, by_tail)

    def costs(self, k: int) -> list[int]:
        return [int(self.problem.cost(l, k)) for l in self.rents]

    def risks(self, tail: Tail) -> list[list[int]]:
        spans = (self.problem.risky(tail, k) for k in self.lengths)
        return [[int(l in span) for l in self.rents] for span in spans]

    def solve(self, costs: list[int], limits: list[_Constraint]) -> tuple[list[mpq], list[mpq]]:
        """The chances, and the limits' multipliers. The chances sum to at least 1, and more would never help."""
        forewarn(self.seconds, "designing under tail limits")
        whole = _Constraint([-1] * len(self.rents), mpq(-1))
        rows = [limit.by_day for limit in [*limits, whole]]
        bounds, scale = over_one_denominator(limit.bound for limit in [*limits, whole])
        programme = Programme(costs, rows, [int(bound) for bound in bounds])
        vertex = minimise(programme, guess=len(costs) > _MOST_COLUMNS_UNGUESSED)
        return [value / scale for value in vertex.x], vertex.duals[:-1]
