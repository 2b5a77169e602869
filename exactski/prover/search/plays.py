"""The ways in which a statement's algorithms can play one small game, from the definitions."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise, product

from gmpy2 import mpq
from sympy.core.relational import Relational

from exactski.model.evaluation import REAL, Undefined, Values, value_of
from exactski.model.game import advance
from exactski.model.policy import ONE, ZERO
from exactski.model.weather import sequences
from exactski.prover.rules.algebra import Plain
from exactski.prover.rules.algorithms import Algorithm, quantities_in
from exactski.prover.rules.proposition import Proposition
from exactski.prover.rules.symbols import chance
from exactski.prover.search.points import Miss, meets
from exactski.prover.search.refutations import CHANCES_TRIED, MAX_DAYS_FORWARD, expected_costs, miss_at
from exactski.support.errors import within


def miss_in_any_play(stated: Proposition, point: Values) -> Miss | None:
    if not stated.algorithms:
        return miss_at(stated, point)
    conditions = stated.chosen if isinstance(stated, Plain) else ()
    chosen = [(played, weather) for played, weather in plays(stated, point) if meets(conditions, played)]
    if not chosen:
        raise Undefined("no play meets its conditions")
    for played, weather in chosen:
        if miss := miss_at(stated, played):
            return miss if miss.weather else miss._replace(how=f"on {weather}, {miss.how}", weather=weather)
    return None


def plays(stated: Proposition, point: Values) -> Iterator[tuple[Values, str]]:
    """The point with values for k and for the algorithms' quantities, and the sequence."""
    within(int(point["T"]), MAX_DAYS_FORWARD, "T", "try a smaller point")
    known = dict(point)
    for quantity in quantities_in(stated.nodes()):
        if quantity.odds is not None:
            if quantity.algorithm.policy is None:
                raise Undefined("the expected costs of an unknown algorithm are not searched")
            for (cost,) in expected_costs([value_of(quantity.odds, point)], quantity.algorithm.policy, False, point):
                known[quantity.name] = cost
            if quantity.name not in known:
                raise Undefined("it has no expected cost")
    for weather in sequences(int(point["T"])):
        for endings in product(*(_endings(player, weather, point) for player in stated.algorithms)):
            played = {**known, "k": mpq(weather.count("1"))}
            for player, (seen, renting, cost) in zip(stated.algorithms, endings, strict=True):
                played |= {player.goods.name: seen, player.alive.name: renting, player.cost.name: cost}
            yield played, weather


def _endings(player: Algorithm, weather: str, point: Values) -> list[tuple[mpq, mpq, mpq]]:
    """Its good days, its chance of still renting and its cost, for a few of the ways in which it may play."""
    days = value_of(player.days, point)
    if days not in range(len(weather) + 1):
        raise Undefined("it cannot play that many days")
    states, seen = [(ONE, ZERO)], ZERO
    for day, good in enumerate(map(int, weather[: int(days)]), 1):
        seen += good
        allowed = allowed_chances(player, {**point, "day": mpq(day), "goods": seen, "good": mpq(good)})
        states = list(
            dict.fromkeys(advance(point["B"], *state, buying, good) for state in states for buying in allowed)
        )
    return [(seen, *state) for state in states]


def allowed_chances(player: Algorithm, today: Values) -> list[mpq]:
    """The policy's chance, or else each value at which a comparison in `when` may turn, and one between each two."""
    assert player.when is not None
    if player.policy is not None:
        tried = [value_of(player.policy, today, REAL) if today["good"] else ZERO]
    else:
        turns = set(CHANCES_TRIED)
        for comparison in (each for each in player.when.atoms(Relational) if each.has(chance)):
            with suppress(Undefined):
                ends = ({**today, "chance": end} for end in (ZERO, ONE))
                at_0, at_1 = (value_of(comparison.lhs, end) - value_of(comparison.rhs, end) for end in ends)
                if at_0 * at_1 < 0:
                    turns.add(at_0 / (at_0 - at_1))
        between = [(low + high) / 2 for low, high in pairwise(sorted(turns))] if player.when.has(chance) else []
        tried = [*turns, *between]
    return [each for each in tried if 0 <= each <= 1 and meets([player.when], {**today, "chance": each})]
