"""The best rule under tail limits: one linear programme, with a column a buy day and a row a limit and length."""

from gmpy2 import mpq, mpz

from exactski.exact.errors import within
from exactski.exact.linear import Programme, Vertex, minimise
from exactski.model.mix import over_one_denominator
from exactski.referee.limits import Prices, Problem, Weights
from exactski.solutions.design.days import late_days

MAX_TAIL_ENTRIES = 10_000_000
_MOST_COLUMNS_UNGUESSED = 30  # A smaller programme is solved before HiGHS has loaded.


class TailProgramme:
    """The columns are the chances of the A^l, and last a slack t. For 1 < B < T.

    A ratio past B days can only rise with the season, so the longest season stands for all of those.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem, floor = problem, problem.game.floor
        late = late_days(problem)
        entries = (floor + len(late)) * (floor + 1) * (len(problem.tails) + 1)
        within(entries, MAX_TAIL_ENTRIES, "the programme's size, about B² for each limit,", "count in longer days")
        self.rents = [*range(floor), *late]
        self.lengths = [*range(1, floor + 1), problem.longest]

    def best(self) -> tuple[Weights, Prices]:
        """Raises Infeasible if no rule meets the limits. With no season, t is the worst ratio."""
        problem, cap = self.problem, self.problem.robustness
        capped = self.lengths if cap is not None or not problem.season else []
        rows = [[int(problem.cost(l, k)) for l in self.rents] for k in capped]
        if problem.season:
            costs = [*map(int, problem.total_costs(problem.season, self.rents)), 0]
            limits = [([*row, 0], (cap or 0) * problem.hindsight(k)) for k, row in zip(capped, rows, strict=True)]
        else:
            costs = [0] * len(self.rents) + [1]
            limits = [([*row, -int(problem.hindsight(k))], mpq(0)) for k, row in zip(capped, rows, strict=True)]
        vertex, _ = self.solve(costs, limits + self.tail_limits(slack=0))

        weights, _ = over_one_denominator(vertex.x[:-1])
        prices = iter(vertex.prices)
        lengths = {k: next(prices) for k in capped}
        tails = [{k: next(prices) / problem.game.B.denominator for k in self.lengths} for _ in problem.tails]
        _, scale = over_one_denominator(price for table in [lengths, *tails] for price in table.values())
        lengths_whole, *tails_whole = (
            {k: mpz(price * scale) for k, price in table.items() if price} for table in [lengths, *tails]
        )
        rule = {l: weight for l, weight in zip(self.rents, weights, strict=True) if weight}
        return rule, Prices(scale, lengths_whole, tuple(tails_whole))

    def shortfall(self) -> mpq:
        """The least t such that some rule meets the tail limits once t is added to each chance."""
        vertex, scale = self.solve([0] * len(self.rents) + [1], self.tail_limits(slack=1))
        return vertex.x[-1] / scale

    def tail_limits(self, slack: int) -> list[tuple[list[int], mpq]]:
        spans = [(self.problem.risky(tail, k), tail.chance) for tail in self.problem.tails for k in self.lengths]
        return [([*(int(l in span) for l in self.rents), -slack], chance) for span, chance in spans]

    def solve(self, costs: list[int], limits: list[tuple[list[int], mpq]]) -> tuple[Vertex, mpz]:
        """The vertex, with x multiplied by the number returned. More weight than 1 in all would never help."""
        rows = [*(row for row, _ in limits), [-1] * len(self.rents) + [0]]
        bounds, scale = over_one_denominator([*(bound for _, bound in limits), mpq(-1)])
        programme = Programme(costs, rows, [int(bound) for bound in bounds])
        return minimise(programme, guess=len(costs) > _MOST_COLUMNS_UNGUESSED), scale
