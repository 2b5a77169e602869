"""A statement about nothing is true, but is not what its author meant. So it fails."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

import sympy
from gmpy2 import mpq

from exactski.model.evaluation import Values, value_of
from exactski.model.expressions import Given, compare, is_whole
from exactski.prover import paper
from exactski.prover.rules.algebra import Plain
from exactski.prover.rules.algorithms import Algorithm
from exactski.prover.rules.each_day import AfterEachDay
from exactski.prover.rules.lower_bound import LowerBound
from exactski.prover.rules.obligations import discharge
from exactski.prover.rules.proposition import Proposition
from exactski.prover.rules.symbols import T
from exactski.prover.rules.upper_bound import UpperBound
from exactski.prover.search import points
from exactski.prover.search.plays import allowed_chances, plays
from exactski.prover.search.points import meets
from exactski.support.errors import InputError
from exactski.symbolic.decide import Unproved

MAX_STATES_VISITED = 20_000


def why_vacuous(stated: Proposition) -> str | None:
    if (known := an_instance(stated)) is None:
        is_a_trade_off = isinstance(stated, LowerBound) and stated.robustness is not None
        robust = ", and at which some algorithm has that robustness" if is_a_trade_off else ""
        return f"No point was found that meets its assumptions{robust}."
    for players in filter(None, _playing_together(stated)):
        for point in points.spread(stated.scope, known, [each.when for each in players]):
            with suppress(ArithmeticError):
                if why := _why_no_play(players, point):
                    return f"It is vacuous: at {points.place(point)}, {why}."
    if isinstance(stated, Plain) and stated.chosen and not _some_play_is_chosen(stated, known):
        return "No sequence was found that meets its assumptions."
    return None


def _playing_together(stated: Proposition) -> list[list[Algorithm]]:
    together = [[each for each in stated.algorithms if each.when != sympy.true]]
    if isinstance(stated, AfterEachDay) and stated.when != sympy.true:
        together.append([Algorithm("it", stated.policy, stated.when)])
    return together


def limited_players(stated: Proposition) -> list[Algorithm]:
    """Those that have a `when`."""
    return list(chain.from_iterable(_playing_together(stated)))


def _some_play_is_chosen(stated: Plain, known: Values) -> bool:
    for point in points.spread(stated.scope, known, []):
        with suppress(ArithmeticError, InputError):
            if any(meets(stated.chosen, played) for played, _ in plays(stated, point)):
                return True
    return False


def an_instance(stated: Proposition) -> Values | None:
    return next(_instances(stated), None)


def conditions_of(stated: Proposition) -> Given:
    """What a point must meet for the statement to say something there."""
    if isinstance(stated, LowerBound) and stated.robustness is not None:
        least = paper.deterministic_ratio(T) if stated.deterministic else paper.value(T)
        return *stated.scope.given, compare(least, "<=", stated.robustness)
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

    # The hints come last, since Z3 finds them against the clock.
    solved = _on_the_equations(conditions, points.small_points(symbols))
    tried = chain(points.small_points(symbols), solved, points.completed(symbols, hints()))
    return (point for point in tried if meets(conditions, point))


def _on_the_equations(conditions: Given, near: Iterator[Values]) -> Iterator[Values]:
    """A grid misses a condition like x = η(T, 1), so each point is moved onto it."""
    equations = [each.args for each in conditions if isinstance(each, sympy.Eq)]
    fixed = [(one, other) for sides in equations for one, other in (sides, sides[::-1]) if one.is_Symbol]
    for point in near if fixed else ():
        moved = dict(point)
        with suppress(ArithmeticError):
            for symbol, value in fixed:
                moved[symbol.name] = value_of(value, moved)
            if all(moved[symbol.name].denominator == 1 for symbol, _ in fixed if is_whole(symbol)):
                yield moved


def _why_no_play(players: list[Algorithm], point: Values) -> str | None:
    """Searches depth first for days that meet each `when`. A search that is cut short says nothing."""
    lengths = [value_of(player.days, point) for player in players]
    waiting, visited, furthest = [(0, 0)], set[tuple[int, int]](), 0
    while waiting and len(visited) < MAX_STATES_VISITED:
        if (state := waiting.pop()) not in visited:
            visited.add(state)
            over, seen = state
            if (furthest := max(furthest, over)) >= max(lengths):
                return None
            for weather in (0, 1):
                today = {**point, "day": mpq(over + 1), "goods": mpq(seen + weather), "good": mpq(weather)}
                playing = (player for player, length in zip(players, lengths, strict=True) if over < length)
                if all(allowed_chances(player, today) for player in playing):
                    waiting.append((over + 1, seen + weather))
    return None if waiting else f"no play meets `when` on day {furthest + 1}; move such a condition into the claim"
