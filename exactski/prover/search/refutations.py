"""Each kind of statement tried at one exact point, from the definitions of the game and not from the rules."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import singledispatch
from itertools import groupby, product

from gmpy2 import mpq, mpz
from sympy import Expr

from exactski.exact.balls import Ball, Undecided, rational_below
from exactski.model.evaluation import REAL, ROUGH, Operations, Undefined, Values, value_of
from exactski.model.expressions import parts_of
from exactski.model.game import Game, advance, hindsight, read_game
from exactski.model.policy import ONE, ZERO, CountPolicy
from exactski.prover.rules.algebra import ClosedSum, Plain
from exactski.prover.rules.each_day import AfterEachDay
from exactski.prover.rules.expectation import InExpectation, choices, expected
from exactski.prover.rules.lower_bound import LowerBound
from exactski.prover.rules.proposition import Proposition
from exactski.prover.rules.roots import OPENING, Start
from exactski.prover.rules.symbols import day, k
from exactski.prover.rules.upper_bound import UpperBound
from exactski.prover.search.points import Miss, false_part, meets, shown
from exactski.referee import dynamic_programme
from exactski.referee.design_bounds import Problem, Weights
from exactski.referee.subgames import worst_of_plan
from exactski.referee.worst import Position, answered
from exactski.solutions.design.optimum import best_deterministic_rule, best_rule
from exactski.solutions.hedge import Hedge
from exactski.support.errors import within

MAX_TERMS_TRIED = 10_000
MAX_DAYS_TRIED = 130
MAX_DAYS_IN_A_ROW = 20_000
MAX_DAYS_TIED = 600
MAX_PRICE_DESIGNED = 5000
MAX_LISTED = 8
MAX_DAYS_SOLVED = 300
MAX_DAYS_FORWARD = 6
MAX_DAYS_BACKWARD = 3
CHANCES_TRIED = (ZERO, ONE, mpq(1, 2))


@singledispatch
def miss_at(proposition: Proposition, point: Values) -> Miss | None:
    """How the statement is false at this point of its scope, if it is. It raises where it cannot tell."""
    raise Undefined("statements of this kind are not searched")


@miss_at.register
def _plain(stated: Plain, point: Values) -> Miss | None:
    return false_part(parts_of(stated.claim), point)


@miss_at.register
def _sum(stated: ClosedSum, point: Values) -> Miss | None:
    low, high = _whole(stated.first, point), _whole(stated.last, point)
    within(high - low, MAX_TERMS_TRIED, "the number of terms", "try a smaller point")
    terms = (value_of(stated.term, {**point, stated.index.name: mpq(n)}, REAL) for n in range(low, high + 1))
    left, right = sum(terms, mpq(0)), value_of(stated.value, point, REAL)
    return None if left == right else Miss(f"the sum is {shown(left, right)}, not {shown(right, left)}", left, right)


@miss_at.register
def _upper_bound(stated: UpperBound, point: Values) -> Miss | None:
    game, position = read_game(point["T"], point["B"]), _position(stated.start, point)
    past = "0" * (game.T - position.left - position.goods) + "1" * position.goods + position.today
    within(game.T, MAX_DAYS_TRIED if stated.policy.has(day) else MAX_DAYS_IN_A_ROW, "T", "try a smaller point")
    try:
        if stated.policy.has(day):
            return _above_the_bound(stated, point, game, past, _dearest(stated.policy, point, game, position, past))
        # Long powers are slow, so balls go first. Rationals then give the sides of a miss, or settle a tie.
        try:
            if not _above_the_bound(stated, point, game, past, _in_a_row(stated.policy, point, position, ROUGH)):
                return None
        except Undecided:
            within(game.T, MAX_DAYS_TIED, "T", "try a smaller point")
        return _above_the_bound(stated, point, game, past, _in_a_row(stated.policy, point, position, REAL))
    except _NotAChance as error:
        return error.miss


class _NotAChance(Exception):
    def __init__(self, miss: Miss) -> None:
        self.miss = miss


type _Season = tuple[int, mpq, str | None]
"""The good days in all, the cost, and the days to come, or None if their good days come first."""


def _above_the_bound(
    stated: UpperBound, point: Values, game: Game, past: str, seasons: Iterable[_Season]
) -> Miss | None:
    ratio = None if stated.ratio.has(k) else value_of(stated.ratio, point, REAL)
    covered, undecided = False, None
    for count, cost, rest in seasons:
        if count and meets(stated.chosen, season := {**point, "k": mpq(count)}):
            covered, best = True, hindsight(game, count)
            try:
                bound = (value_of(stated.ratio, season, REAL) if ratio is None else ratio) * best
                if cost > bound:
                    weather = (past + (rest or "1" * (count - past.count("1")))).ljust(game.T, "0")
                    sides = f"{shown(cost, bound)}, above the bound {shown(bound, cost)}"
                    how = f"on {_weather_shown(weather)} it costs {sides} (hindsight pays {best})"
                    return Miss(how, cost, bound, weather)
            except Undecided as error:
                undecided = error
    if undecided or not covered:
        raise undecided or Undefined("no season meets the assumptions")
    return None


def _in_a_row(policy: Expr, point: Values, position: Position, operations: Operations) -> Iterator[_Season]:
    """A policy that ignores bad days costs the same on all sequences with as many good days."""
    _, seen, alive, spent, today = position
    if today != "1":
        yield seen, spent, None
    for count in range(seen + 1, seen + position.most_to_come + 1):
        alive, spent = advance(point["B"], alive, spent, _chance_on(count, policy, point, operations), 1)
        yield count, spent, None


def _chance_on(count: int, policy: Expr, point: Values, operations: Operations) -> mpq:
    state = {**point, "goods": mpq(count)}
    with suppress(Undecided):
        if 0 <= (buying := value_of(policy, state, operations)) <= 1:
            return buying
    if miss := no_chance({(count, count): (buying := value_of(policy, state, REAL))}):
        raise _NotAChance(miss)
    return buying


def _dearest(policy: Expr, point: Values, game: Game, position: Position, past: str) -> Iterator[_Season]:
    """The sequences are chosen against rational chances next to the policy's, and then played with its own."""
    chances = chances_at(policy, point)
    if miss := no_chance(chances):
        raise _NotAChance(miss)
    if position.today:
        position = answered(game, position, chances[len(past), position.goods + 1] if position.today == "1" else ZERO)
    player = CountPolicy(game, "stated", lambda today, seen: rational_below(chances[today, seen]))
    for _, rest in dynamic_programme.extremes(player, (len(past), position.goods), position.left, position.left):
        _, seen, alive, spent, _ = position
        for today, weather in enumerate(rest, len(past) + 1):
            if weather == "1":
                seen += 1
                alive, spent = advance(game.B, alive, spent, chances[today, seen], 1)
        yield seen, spent, rest


def _weather_shown(weather: str) -> str:
    runs = [(len(list(run)), "good" if kind == "1" else "bad") for kind, run in groupby(weather)]
    if len(weather) <= 40 or len(runs) > MAX_LISTED:
        return weather
    return " and then ".join(f"{days} {kind} day{'s' * (days > 1)}" for days, kind in runs)


@miss_at.register
def _lower_bound(stated: LowerBound, point: Values) -> Miss | None:
    game, bound = read_game(point["T"], point["B"]), value_of(stated.ratio, point, REAL)
    if stated.season is not None or (stated.start == OPENING and game.T > MAX_LISTED):
        best, rule = _designed(stated, point, game)
    else:
        best, rule = _best_plan(stated, game, _position(stated.start, point))
    if best > bound or (best == bound and not stated.strictly):
        return None
    return Miss(f"{rule} has ratio {shown(best, bound)}, against the bound {shown(bound, best)}", bound, best)


def _best_plan(stated: LowerBound, game: Game, position: Position) -> tuple[mpq, str]:
    """The least worst ratio from a position, and the rule that has it, in words."""
    days = position.most_to_come
    within(game.T, MAX_DAYS_SOLVED, "T", "try a smaller point")
    if days < position.fewest_to_come:
        raise Undefined("no season has a ratio")
    if stated.deterministic:
        plans = [[ONE if more > l else ZERO for more in range(1, days + 1)] for l in range(days + 1)]
    else:
        plans = [list(Hedge(game, position).chances())]
    best, plan = min((worst_of_plan(game, position, plan), plan) for plan in plans)
    until_sure = ", ".join(map(shown, plan[: plan.index(ONE) + 1] if ONE in plan else plan))
    return best, f"buying on the good days to come with chances ({until_sure})"


def _designed(stated: LowerBound, point: Values, game: Game) -> tuple[mpq, str]:
    """The same for the whole game, at any size, and for a trade-off."""
    design = best_deterministic_rule if stated.deterministic else best_rule
    if not stated.deterministic:
        within(game.ceil, MAX_PRICE_DESIGNED, "B", "try a smaller point")
    if stated.season is None:
        optimum = design(Problem(game))
        return optimum.ratio, _rule_shown(game, optimum.rule)
    season, cap = _whole(stated.season, point), value_of(stated.robustness, point, REAL)
    if not 1 <= season <= game.T:
        raise Undefined("the season does not fit in the horizon")
    # A rule that keeps a limit just under an irrational one keeps that too.
    optimum = design(Problem(game, {season: mpz(1)}, rational_below(cap)))
    rule = f"{_rule_shown(game, optimum.rule)} has robustness {shown(optimum.robustness)}"
    return optimum.ratio, f"{rule}, and on a season of length {season} it"


def _rule_shown(game: Game, rule: Weights) -> str:
    def action(l: int) -> str:
        return f"buying on good day {l + 1}" if l < game.T else "never buying"

    waits, total = sorted(rule), sum(rule.values())
    if len(waits) == 1:
        return action(waits[0])
    if len(waits) > MAX_LISTED:
        return f"the best rule that `design` gives, which mixes {len(waits)} buy days,"
    return " or ".join(f"{action(l)} with chance {shown(mpq(rule[l], total))}" for l in waits)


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
                story = f"after {past} with chances ({', '.join(map(shown, played))})" if past else "at the start"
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
    for found in expected_costs(
        [value_of(p, point, REAL) for p in stated.odds], stated.policy, stated.on_bad_days, point
    ):
        paid = {symbol.name: cost for symbol, cost in zip(stated.costs, found, strict=True)}
        if miss := false_part(parts_of(stated.conclusion), {**point, **paid}):
            costs = ", ".join(f"{name}={shown(cost)}" for name, cost in paid.items())
            return miss._replace(how=f"an algorithm has {costs}, and {miss.how}")
    return None


def expected_costs(odds: list[mpq], policy: Expr | None, on_bad_days: bool, point: Values) -> list[tuple[mpq, ...]]:
    """Those of every algorithm, or of the policy."""
    days = int(point["T"])
    within(days, MAX_DAYS_BACKWARD if policy is None else MAX_DAYS_FORWARD, "T", "try a smaller point")
    chances = {} if policy is None else chances_at(policy, point)
    if no_chance(chances) or not all(0 <= p <= 1 for p in odds):
        raise Undefined("a chance is not between 0 and 1")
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
    return sorted(costs[0], key=lambda found: tuple(map(rational_below, found)))


def _whole(node: Expr, point: Values) -> int:
    value = value_of(node, point, REAL)
    if isinstance(value, Ball) or value.denominator != 1:
        raise Undefined("a count is not a whole number")
    return int(value)


def _position(start: Start, point: Values) -> Position:
    if not meets(start.conditions(), point):
        raise Undefined("no play reaches the root")
    over, seen, alive, spent = (value_of(part, point) for part in start[:4])
    today = "" if start.today is None else str(value_of(start.today, point))
    return Position(int(point["T"] - over), int(seen), alive, spent, today)


def chances_at(policy: Expr, point: Values) -> dict[tuple[int, int], mpq]:
    """The chance of buying for each day and count of good days."""
    states = [(today, seen) for today in range(1, int(point["T"]) + 1) for seen in range(1, today + 1)]
    return {state: value_of(policy, {**point, "day": mpq(state[0]), "goods": mpq(state[1])}, REAL) for state in states}


def no_chance(chances: dict[tuple[int, int], mpq]) -> Miss | None:
    for (today, seen), buying in chances.items():
        if not 0 <= buying <= 1:
            return Miss(f"the policy gives {shown(buying, ONE)} for day={today}, goods={seen}, which is not a chance")
    return None
