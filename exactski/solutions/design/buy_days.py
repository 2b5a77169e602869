"""Single buy days: the best deterministic rule, and the late days that a mix may need."""

from gmpy2 import mpq

from exactski.referee.design_bounds import Problem


def worst_ratio(problem: Problem, l: int) -> mpq:
    """A^l does worst when the season ends on its buy day, or for one that never buys, at the horizon."""
    k = min(l + 1, problem.longest)
    return mpq(problem.cost(l, k), problem.hindsight(k))


def best_day(problem: Problem, cap: mpq | None = None) -> int | None:
    """The l of the best A^l with a worst ratio of at most `cap`, if there is one. Ties go to the more robust.

    Renting a day more only adds to the cost on the season, unless that sees out one of its lengths. It lowers
    the worst ratio until about B days, and raises it after. So few l need a look.
    """
    game = problem.game
    rents = {0, game.floor - 1, game.floor, problem.most_rents, *problem.season}
    if cap is not None and cap > 1:
        rents.add(-int((cap - game.B) // (cap - 1)))  # The first l with l + B ≤ cap·(l + 1).
    worst = {l: worst_ratio(problem, l) for l in sorted(rents) if 0 <= l <= problem.most_rents}
    allowed = [l for l in worst if cap is None or worst[l] <= cap]
    cost = dict(zip(allowed, problem.total_costs(problem.season, allowed), strict=True))
    return min(allowed, key=lambda l: (cost[l], worst[l]), default=None)


def late_days(problem: Problem) -> list[int]:
    """The l ≥ ⌊B⌋ that a best mix may need, in rising order.

    All of these rent through every season of at most B days, and do worst on the longest. So one is of no use
    if another costs no more on the longest season, and no more on the predicted one.
    """
    rents = {problem.game.floor, problem.most_rents, *problem.season}
    late = sorted(l for l in rents if l >= problem.game.floor)
    cost = dict(zip(late, problem.total_costs(problem.season, late), strict=True))
    useful: list[int] = []
    for l in sorted(late, key=lambda l: (problem.cost(l, problem.longest), cost[l])):
        if not useful or cost[l] < cost[useful[-1]]:
            useful.append(l)
    return sorted(useful)
