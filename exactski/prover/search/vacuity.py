"""A statement about nothing is true, but is not what its author meant. So it fails."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, pairwise

import sympy
from gmpy2 import mpq
from sympy import Expr
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from exactski.model.evaluation import Undefined, Values, value_of
from exactski.model.expressions import Given
from exactski.model.policy import ONE, ZERO
from exactski.prover.rules.each_day import AfterEachDay
from exactski.prover.rules.obligations import discharge
from exactski.prover.rules.proposition import Proposition
from exactski.prover.rules.symbols import chance
from exactski.prover.rules.upper_bound import UpperBound
from exactski.prover.search import points
from exactski.prover.search.points import meets
from exactski.prover.search.refutations import CHANCES_TRIED
from exactski.symbolic.decide import Unproved

MAX_STATES_VISITED = 20_000


def why_vacuous(stated: Proposition) -> str | None:
    if (known := next(_instances(stated), None)) is None:
        return "No point was found that meets its assumptions."
    if isinstance(stated, AfterEachDay) and stated.when != sympy.true:
        for point in points.spread(stated.scope, known, [stated.when]):
            if why := _why_no_play(stated.when, stated.policy, point):
                return f"It is vacuous: at {points.place(point)}, {why}."
    return None


def conditions_of(stated: Proposition) -> Given:
    """What a point must meet for the statement to say something there."""
    return *stated.scope.given, *(stated.seasons() if isinstance(stated, UpperBound) else ())


def _instances(stated: Proposition) -> Iterator[Values]:
    conditions = conditions_of(stated)
    written = set().union(*(condition.free_symbols for condition in conditions))
    symbols = [symbol for symbol in stated.scope.symbols if symbol in written]
    symbols += sorted(written - set(symbols), key=str)

    def hints() -> Iterator[Values]:
        try:
            discharge(sympy.false, conditions)
        except Unproved as unproved:
            yield from points.samples(unproved.case)

    tried = chain(points.small_points(symbols), points.completed(symbols, hints()))
    return (point for point in tried if meets(conditions, point))


def _why_no_play(when: Boolean, policy: Expr | None, point: Values) -> str | None:
    """Searches depth first for T days that meet `when`. A search that is cut short says nothing."""
    waiting, visited, furthest = [(0, 0)], set[tuple[int, int]](), 0
    while waiting and len(visited) < MAX_STATES_VISITED:
        if (state := waiting.pop()) not in visited:
            visited.add(state)
            over, seen = state
            if (furthest := max(furthest, over)) == point["T"]:
                return None
            for weather in (0, 1):
                today = {**point, "day": mpq(over + 1), "goods": mpq(seen + weather), "good": mpq(weather)}
                if any(meets([when], {**today, "chance": each}) for each in _chances_to_try(when, policy, today)):
                    waiting.append((over + 1, seen + weather))
    return None if waiting else f"no play meets `when` on day {furthest + 1}; move such a condition into the claim"


def _chances_to_try(when: Boolean, policy: Expr | None, today: Values) -> list[mpq]:
    """The policy's chance, or else each value at which a comparison in `when` may turn, and one between each two."""
    if not when.has(chance):
        return [ZERO]
    if policy is not None:
        return [value_of(policy, today) if today["good"] else ZERO]
    turns = set(CHANCES_TRIED)
    for comparison in when.atoms(Relational):
        with suppress(Undefined):
            at_0, at_1 = (value_of(comparison.lhs - comparison.rhs, {**today, "chance": end}) for end in (ZERO, ONE))
            if at_0 * at_1 < 0:
                turns.add(at_0 / (at_0 - at_1))
    return [*turns, *((low + high) / 2 for low, high in pairwise(sorted(turns)))]
