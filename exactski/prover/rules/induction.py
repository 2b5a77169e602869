"""Induction over the days for every algorithm: forward along a sequence, or backward in expectation."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import pairwise, product

import sympy
from gmpy2 import mpq
from sympy import Expr
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from exactski.exact.write import text
from exactski.model.evaluation import Undefined, Values, value_of
from exactski.model.expressions import ascending, every, parts_of, substituted
from exactski.model.game import advance
from exactski.model.policy import ONE, ZERO
from exactski.prover.notation import listed, say
from exactski.prover.obligations import Obligation
from exactski.prover.rules import roots
from exactski.prover.rules.argument import Argument, forbid, forbid_the_state
from exactski.prover.search import Miss, false_part, meets, place
from exactski.prover.symbols import B, Condition, Inputs, T, Value, alive, chance, day, good, goods, k, real, spent
from exactski.support.errors import InputError, within

MAX_DAYS_FORWARD = 6
MAX_DAYS_BACKWARD = 3
MAX_STATES_VISITED = 20_000
CHANCES_TRIED = (ZERO, ONE, mpq(1, 2))
RESERVED = ("T", "B", "day", "goods", "k")
BEFORE_THE_END = ascending(0, goods, day, T - 1)


def after_each_day(
    claim: Condition, given: Condition | None, policy: Value | None, when: Condition | None, invariant: Condition | None
) -> Argument:
    """The state is (day, goods, alive, spent). `when` limits each day's (day, goods, good, chance)."""
    state = [day, goods, alive, spent]
    inputs = Inputs([claim, given, policy, when, invariant], own=[*state, good, chance, k])
    claim, when, scope = inputs.condition(claim), inputs.assumption(when), inputs.scope(given, T, B)
    kept = claim if invariant is None else inputs.condition(invariant)
    policy = None if policy is None else roots.read_policy(inputs, policy)
    forbid([*state, good, chance], sympy.Tuple(*scope.conditions), "`given`")
    forbid([good, chance], sympy.Tuple(claim, kept), "the claim")
    forbid([alive, spent], when, "`when`")
    forbid([k], sympy.Tuple(claim, kept, when, *scope.conditions), "apart from its policy, this kind of statement")

    def obligations() -> Iterator[Obligation]:
        if policy is not None:
            yield roots.is_a_chance(inputs, policy, scope)
        yield Obligation("before the first day", substituted(kept, {day: 0, goods: 0, alive: 1, spent: 0}), scope.given)
        now, assumed = _solved(kept, [alive, spent])
        if now[alive] == alive:
            assumed += ascending(0, alive, 1)
        for name, weather in (("a bad day", 0), ("a good day", 1)):
            if policy is None:
                buying, free = chance, ascending(0, chance, 1)
            else:
                buying, free = weather * roots.as_function(inputs, policy)(day + 1, goods + 1), ()
            after = advance(B, now[alive], now[spent], buying, weather)
            today = {day: day + 1, goods: goods + weather, good: weather, chance: buying}
            allowed = (*scope.given, *BEFORE_THE_END, *free, *parts_of(substituted(when, today)))
            yield Obligation(name, substituted(kept, today | {alive: after[0], spent: after[1]}), (*allowed, *assumed))
        if kept != claim:
            reached = (*scope.given, *ascending(0, goods, day, T), *assumed)
            yield Obligation("the claim follows", substituted(claim, now), reached)

    who = say("any algorithm") if policy is None else say("buying on a good day with chance {}", policy)
    statement = say("With {}, {} at the start and after each day", who, claim)
    argument = Argument(statement, scope, obligations, lambda point: _play(claim, policy, when, point))
    if when == sympy.true:
        return argument
    plays = say("so long as each day has {}", when)
    return argument._replace(
        statement=say("{}, {}", statement, plays), plays=(plays,), why_empty=partial(_why_no_play, when, policy)
    )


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


def in_expectation(
    claim: Condition,
    costs: Mapping[Expr, Value],
    given: Condition | None,
    policy: Value | None,
    invariant: Condition | None,
    on_bad_days: bool,
) -> Argument:
    """Each of `costs` is what one algorithm, still renting after (day, goods), expects to pay from then on."""
    names = list(costs)
    if not names or not all(name.is_Symbol and name == real(name.name) and name.name not in RESERVED for name in names):
        raise InputError('`costs` maps symbols of your own to chances of a good day, such as {real("x"): p}')
    later = [[real(f"{name.name} after {weather}") for name in names] for weather in (0, 1)]
    own = [day, goods, *names, *later[0], *later[1]]
    inputs = Inputs([claim, *costs.values(), given, policy, invariant], own=[*own, k])
    claim, scope = inputs.condition(claim), inputs.scope(given, T, B)
    kept = claim if invariant is None else inputs.condition(invariant)
    odds = [inputs.expression(p) for p in costs.values()]
    policy = None if policy is None else roots.read_policy(inputs, policy)
    forbid(own, sympy.Tuple(*odds, *scope.conditions), "`given` and the chances of a good day")
    forbid(own[2:], sympy.Tuple(policy or 0), "the policy")
    forbid([*later[0], *later[1]], sympy.Tuple(claim, kept), "the claim")
    forbid([k], sympy.Tuple(claim, kept, *odds, *scope.conditions), "apart from its policy, this kind of statement")
    forbid_the_state(scope)
    conclusion = substituted(claim, {day: 0, goods: 0})

    def obligations() -> Iterator[Obligation]:
        yield Obligation("the weather", every(*(part for p in odds for part in ascending(0, p, 1))), scope.given)
        if policy is not None:
            yield roots.is_a_chance(inputs, policy, scope)
        ended = substituted(kept, {day: T} | dict.fromkeys(names, 0))
        yield Obligation("after the last day", ended, (*scope.given, *ascending(0, goods, T)))
        tomorrow, assumed = [], (*scope.given, *BEFORE_THE_END)
        for weather, renamed in enumerate(later):
            moved = {day: day + 1, goods: goods + weather} | dict(zip(names, renamed, strict=True))
            values, rest = _solved(substituted(kept, moved), renamed)
            tomorrow.append(list(values.values()))
            assumed += rest
        buying = None if policy is None else roots.as_function(inputs, policy)(day + 1, goods + 1)
        for choice in _choices(buying, on_bad_days):
            today = {
                name: _expected(B, p, choice, after) for name, p, *after in zip(names, odds, *tomorrow, strict=True)
            }
            title = "a day" if policy is not None else "chance {} on a bad day, {} on a good one".format(*choice)
            yield Obligation(title, substituted(kept, today), assumed)
        if kept != claim:
            values, rest = _solved(substituted(kept, {day: 0, goods: 0}), names)
            yield Obligation("the claim follows", substituted(conclusion, values), (*scope.given, *rest))

    def test(point: Values) -> Miss | None:
        for found in expected_costs([value_of(p, point) for p in odds], policy, on_bad_days, point):
            paid = {name.name: cost for name, cost in zip(names, found, strict=True)}
            if miss := false_part(parts_of(conclusion), {**point, **paid}):
                return miss._replace(how=f"an algorithm has {place(paid)}, and {miss.how}")
        return None

    if policy is not None:
        who = say("buying on a good day with chance {}", policy)
    else:
        who = say("any deterministic algorithm" + ("" if on_bad_days else " that buys on good days only"))
    meanings = (say("{} when days are good with chance {}", name, p) for name, p in zip(names, odds, strict=True))
    statement = say("{}, where {} has expected cost {}", conclusion, who, listed(meanings, ", and "))
    return Argument(statement, scope, obligations, test)


def _solved(known: Boolean, unknowns: list[Expr]) -> tuple[dict[Expr, Expr], tuple[Boolean, ...]]:
    """What each unknown is, where an equation says so, and the rest of what is known."""
    values, rest = {unknown: unknown for unknown in unknowns}, []
    for part in parts_of(known):
        if isinstance(part, sympy.Eq) and values.get(part.lhs) == part.lhs and not part.rhs.has(*unknowns):
            values[part.lhs] = part.rhs
        else:
            rest.append(part)
    return values, tuple(substituted(part, values) for part in rest)


def _choices(buying: Expr | None, on_bad_days: bool) -> list[tuple[Expr, Expr]]:
    """The chances of buying on a bad day and on a good one."""
    if buying is not None:
        return [(0, buying)]
    return list(product((0, 1) if on_bad_days else (0,), (0, 1)))


def _expected(price: Expr, p: Expr, choice: tuple[Expr, Expr], later: list[Expr]) -> Expr:
    """The cost from today on, from the cost after a bad day and after a good one. For symbols and rationals alike."""
    paid = []
    for weather in (0, 1):
        renting, cost = advance(price, price**0, price * 0, choice[weather], weather)
        paid.append(cost + renting * later[weather])
    return (1 - p) * paid[0] + p * paid[1]


def _play(claim: Boolean, policy: Expr | None, when: Boolean, point: Values) -> Miss | None:
    """Every sequence, with a few chances on each day."""
    days = int(point["T"])
    within(days, MAX_DAYS_FORWARD, "T", "try a smaller point")
    chances = {} if policy is None else roots.chances_at(policy, point)
    if miss := roots.no_chance(chances):
        return miss
    states: dict[tuple[int, mpq, mpq], tuple[str, tuple[mpq, ...]]] = {(0, ONE, ZERO): ("", ())}
    for today in range(days + 1):
        before, states = states, {}
        for (seen, renting, cost), (past, played) in before.items():
            state = {"day": mpq(today), "goods": mpq(seen), "alive": renting, "spent": cost}
            if miss := false_part(parts_of(claim), {**point, **state}):
                story = f"after {past} with chances ({', '.join(map(text, played))})" if past else "at the start"
                return miss._replace(how=f"{story}, {miss.how}", weather=past)
            for weather in (0, 1) if today < days else ():
                for buying in CHANCES_TRIED if policy is None else [weather * chances[today + 1, seen + 1]]:
                    move = {"day": mpq(today + 1), "goods": mpq(seen + weather), "good": mpq(weather), "chance": buying}
                    if meets([when], {**point, **move}):
                        after = (seen + weather, *advance(point["B"], renting, cost, buying, weather))
                        states.setdefault(after, (past + str(weather), (*played, buying)))
    return None


def expected_costs(odds: list[mpq], policy: Expr | None, on_bad_days: bool, point: Values) -> list[tuple[mpq, ...]]:
    """Those of every algorithm, or of the policy."""
    days = int(point["T"])
    within(days, MAX_DAYS_BACKWARD if policy is None else MAX_DAYS_FORWARD, "T", "try a smaller point")
    chances = {} if policy is None else roots.chances_at(policy, point)
    if roots.no_chance(chances) or not all(0 <= p <= 1 for p in odds):
        return []
    costs = [{(ZERO,) * len(odds)}] * (days + 1)
    for today in range(days, 0, -1):
        later, costs = costs, []
        for seen in range(today):
            ways = product(_choices(chances.get((today, seen + 1)), on_bad_days), later[seen], later[seen + 1])
            costs.append(
                {
                    tuple(_expected(point["B"], p, choice, after) for p, *after in zip(odds, bad, fine, strict=True))
                    for choice, bad, fine in ways
                }
            )
    return sorted(costs[0])
