"""Each kind of statement tried at one exact point, from the definitions of the game and not from the rules."""

from functools import singledispatch
from itertools import product

from gmpy2 import mpq
from sympy import Expr

from exactski.exact.write import text
from exactski.model.evaluation import EULER, Undefined, Values, value_of
from exactski.model.expressions import parts_of
from exactski.model.game import advance, hindsight, read_game
from exactski.model.policy import ONE, ZERO, CountPolicy
from exactski.prover.rules.algebra import ClosedSum, Plain
from exactski.prover.rules.each_day import AfterEachDay
from exactski.prover.rules.expectation import InExpectation, choices, expected
from exactski.prover.rules.lower_bound import LowerBound
from exactski.prover.rules.proposition import Proposition
from exactski.prover.rules.roots import Start
from exactski.prover.rules.upper_bound import UpperBound
from exactski.prover.search.points import Miss, false_part, meets, place, shown
from exactski.referee import dynamic_programme
from exactski.referee.subgames import worst_of_plan
from exactski.referee.worst import Position, answered
from exactski.solutions.hedge import Hedge
from exactski.support.errors import within

MAX_TERMS_TRIED = 10_000
MAX_DAYS_TRIED = 130
MAX_DAYS_SOLVED = 300
MAX_DAYS_FORWARD = 6
MAX_DAYS_BACKWARD = 3
CHANCES_TRIED = (ZERO, ONE, mpq(1, 2))


@singledispatch
def miss_at(proposition: Proposition, point: Values) -> Miss | None:
    """How the statement is false at this point of its scope, if it is."""
    raise NotImplementedError


@miss_at.register
def _plain(stated: Plain, point: Values) -> Miss | None:
    return false_part(parts_of(stated.claim), point)


@miss_at.register
def _sum(stated: ClosedSum, point: Values) -> Miss | None:
    low, high = value_of(stated.first, point), value_of(stated.last, point)
    if low.denominator != 1 or high.denominator != 1:
        return None
    within(int(high - low), MAX_TERMS_TRIED, "the number of terms", "try a smaller point")
    terms = (value_of(stated.term, {**point, stated.index.name: mpq(n)}) for n in range(int(low), int(high) + 1))
    left, right = sum(terms, mpq(0)), value_of(stated.value, point)
    return None if left == right else Miss(f"the sum is {shown(left)}, not {shown(right)}", left, right)


@miss_at.register
def _upper_bound(stated: UpperBound, point: Values) -> Miss | None:
    game, position = read_game(point["T"], point["B"]), _position(stated.start, point)
    within(game.T, MAX_DAYS_TRIED, "T", "try a smaller point")
    chances = chances_at(stated.policy, point)
    if miss := no_chance(chances):
        return miss
    past = "0" * (game.T - position.left - position.goods) + "1" * position.goods + position.today
    if position.today:
        position = answered(game, position, chances[len(past), position.goods + 1] if position.today == "1" else ZERO)
    player = CountPolicy(game, "stated", lambda today, seen: chances[today, seen])
    for to_come, rest in dynamic_programme.extremes(player, (len(past), position.goods), position.left, position.left):
        count = position.goods + rest.count("1")
        if count and meets(stated.chosen, season := {**point, "k": mpq(count)}):
            cost, best = position.spent + position.alive * to_come, hindsight(game, count)
            if cost > (bound := value_of(stated.ratio, season) * best):
                how = f"on {past + rest} it costs {shown(cost)}, above the bound {shown(bound)} (hindsight pays {best})"
                return Miss(how, cost, bound, past + rest)
    return None


@miss_at.register
def _lower_bound(stated: LowerBound, point: Values) -> Miss | None:
    game, position = read_game(point["T"], point["B"]), _position(stated.start, point)
    days, bound = position.most_to_come, value_of(stated.ratio, point)
    within(game.T, MAX_DAYS_SOLVED, "T", "try a smaller point")
    if days < position.fewest_to_come:
        return None
    if stated.deterministic:
        plans = [[ONE if more > l else ZERO for more in range(1, days + 1)] for l in range(days + 1)]
    else:
        plans = [list(Hedge(game, position).chances())]
    best, plan = min((worst_of_plan(game, position, plan), plan) for plan in plans)
    if best > bound or (best == bound and not stated.strictly):
        return None
    until_sure = ", ".join(map(text, plan[: plan.index(ONE) + 1] if ONE in plan else plan))
    how = f"buying on the good days to come with chances ({until_sure}) has ratio {text(best)}"
    return Miss(f"{how}, against the bound {shown(bound)}", bound, best)


@miss_at.register
def _after_each_day(stated: AfterEachDay, point: Values) -> Miss | None:
    """Every sequence, with a few chances on each day."""
    days, policy = int(point["T"]), stated.policy
    within(days, MAX_DAYS_FORWARD, "T", "try a smaller point")
    chances = {} if policy is None else chances_at(policy, point)
    if miss := no_chance(chances):
        return miss
    states: dict[tuple[int, mpq, mpq], tuple[str, tuple[mpq, ...]]] = {(0, ONE, ZERO): ("", ())}
    for today in range(days + 1):
        before, states = states, {}
        for (seen, renting, cost), (past, played) in before.items():
            state = {"day": mpq(today), "goods": mpq(seen), "alive": renting, "spent": cost}
            if miss := false_part(parts_of(stated.claim), {**point, **state}):
                story = f"after {past} with chances ({', '.join(map(text, played))})" if past else "at the start"
                return miss._replace(how=f"{story}, {miss.how}", weather=past)
            for weather in (0, 1) if today < days else ():
                for buying in CHANCES_TRIED if policy is None else [weather * chances[today + 1, seen + 1]]:
                    move = {"day": mpq(today + 1), "goods": mpq(seen + weather), "good": mpq(weather), "chance": buying}
                    if meets([stated.when], {**point, **move}):
                        after = (seen + weather, *advance(point["B"], renting, cost, buying, weather))
                        states.setdefault(after, (past + str(weather), (*played, buying)))
    return None


@miss_at.register
def _in_expectation(stated: InExpectation, point: Values) -> Miss | None:
    for found in expected_costs([value_of(p, point) for p in stated.odds], stated.policy, stated.on_bad_days, point):
        paid = {symbol.name: cost for symbol, cost in zip(stated.costs, found, strict=True)}
        if miss := false_part(parts_of(stated.conclusion), {**point, **paid}):
            return miss._replace(how=f"an algorithm has {place(paid)}, and {miss.how}")
    return None


def expected_costs(odds: list[mpq], policy: Expr | None, on_bad_days: bool, point: Values) -> list[tuple[mpq, ...]]:
    """Those of every algorithm, or of the policy."""
    days = int(point["T"])
    within(days, MAX_DAYS_BACKWARD if policy is None else MAX_DAYS_FORWARD, "T", "try a smaller point")
    chances = {} if policy is None else chances_at(policy, point)
    if no_chance(chances) or not all(0 <= p <= 1 for p in odds):
        return []
    costs = [{(ZERO,) * len(odds)}] * (days + 1)
    for today in range(days, 0, -1):
        later, costs = costs, []
        for seen in range(today):
            ways = product(choices(chances.get((today, seen + 1)), on_bad_days), later[seen], later[seen + 1])
            costs.append(
                {
                    tuple(expected(point["B"], p, choice, after) for p, *after in zip(odds, bad, fine, strict=True))
                    for choice, bad, fine in ways
                }
            )
    return sorted(costs[0])


def _position(start: Start, point: Values) -> Position:
    if not meets(start.conditions(), point):
        raise Undefined("no play reaches the root")
    over, seen, alive, spent = (value_of(part, point) for part in start[:4])
    today = "" if start.today is None else str(value_of(start.today, point))
    return Position(int(point["T"] - over), int(seen), alive, spent, today)


def chances_at(policy: Expr, point: Values) -> dict[tuple[int, int], mpq]:
    """The chance of buying for each day and count of good days."""
    states = [(today, seen) for today in range(1, int(point["T"]) + 1) for seen in range(1, today + 1)]
    exact = {name: value for name, value in point.items() if name != EULER}
    return {state: value_of(policy, {**exact, "day": mpq(state[0]), "goods": mpq(state[1])}) for state in states}


def no_chance(chances: dict[tuple[int, int], mpq]) -> Miss | None:
    for (today, seen), buying in chances.items():
        if not 0 <= buying <= 1:
            return Miss(f"the policy gives {text(buying)} for day={today}, goods={seen}, which is not a chance")
    return None
