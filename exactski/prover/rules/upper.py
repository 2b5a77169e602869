"""A policy is c-competitive on every sequence."""

from collections.abc import Iterator
from functools import partial

import sympy
from gmpy2 import mpq
from sympy import Expr
from sympy.logic.boolalg import Boolean

from exactski.model.evaluation import Values, value_of
from exactski.model.expressions import ascending, compare, every
from exactski.model.game import advance, hindsight, read_game
from exactski.model.policy import ZERO, CountPolicy
from exactski.model.symbolic_game import symbolic_game
from exactski.prover.notation import listed, say
from exactski.prover.obligations import Obligation
from exactski.prover.rules import guesses, roots
from exactski.prover.rules.argument import Argument, forbid, forbid_the_state, one_day
from exactski.prover.rules.roots import OPENING, Root, Start
from exactski.prover.search import Miss, meets, shown
from exactski.prover.symbols import B, Condition, Inputs, Scope, T, Value, day, goods, k
from exactski.referee import dynamic_programme
from exactski.referee.worst import answered
from exactski.support.errors import within

MAX_DAYS_TRIED = 130


def competitive(policy: Value, ratio: Value, given: Condition | None, potential: Value | None, root: Root) -> Argument:
    """The parts of `given` that speak of k, the good days in all, choose the sequences."""
    inputs = Inputs([policy, ratio, given, potential, *roots.values_in(root)], own=[day, goods, k])
    policy, ratio, start = roots.read_policy(inputs, policy), inputs.expression(ratio), roots.read_root(inputs, root)
    symbols, conditions = inputs.scope(given, T, B)
    forbid([day, goods], sympy.Tuple(ratio, *conditions), "the ratio and `given`")
    scope = Scope(symbols, tuple(each for each in conditions if k not in each.free_symbols))
    forbid_the_state(scope)
    chosen = tuple(each for each in conditions if k in each.free_symbols)
    fewest, most = start.lengths()
    seasons = (*ascending(fewest, k, most), *chosen)

    def obligations() -> Iterator[Obligation]:
        yield from start.obligations(scope)
        yield start.widened(roots.is_a_chance(inputs, policy, scope))
        after = start
        if start.today is not None:
            after = start.answered(start.today * roots.as_function(inputs, policy)(start.day + 1, start.goods + 1))
        if potential is not None:
            to_go, steps = _by_potential(inputs, policy, inputs.expression(potential), after, scope)
        elif day in policy.free_symbols:
            to_go, steps = _by_potential(inputs, policy, guesses.potential(policy), after, scope)
        else:
            to_go, steps = _by_good_days(inputs, policy, after, scope)
        yield from map(start.widened, steps)
        claim = compare(after.spent + after.alive * to_go, "<=", ratio * hindsight(symbolic_game(), k))
        yield Obligation("the cost of a season", claim, (*scope.given, *seasons))

    words = "Buying on a good day with chance {} costs at most {} on every sequence with {} good days"
    statement = say(words, policy, ratio * hindsight(symbolic_game(), k), k >= 1)
    plays = start.plays()
    if chosen:
        statement = say("{} such that {}", statement, listed(chosen, " and "))
        plays += (say("on sequences of {} good days such that {}", k, listed(chosen, " and ")),)
    test = partial(_test, policy, ratio, start, chosen)
    return Argument(start.introducing(statement), scope, obligations, test, seasons, plays)


def _by_potential(
    inputs: Inputs, policy: Expr, potential: Expr, start: Start, scope: Scope
) -> tuple[Expr, list[Obligation]]:
    """U(day, goods) bounds the cost to come for one who is still renting, by induction from the last day back."""
    q, U = roots.as_function(inputs, policy), inputs.define("U", [day, goods], potential)
    reached = (*scope.given, *ascending(0, goods, day))
    last_day = (*scope.given, *ascending(0, k, T))
    if start != OPENING:
        reached += (*ascending(start.goods, goods), *ascending(goods - start.goods, day - start.day))
        last_day += ascending(start.goods, k, start.goods + T - start.day)
    renting, cost = one_day(q(day + 1, goods + 1), 1)
    good_day = compare(cost + renting * U(day + 1, goods + 1), "<=", U(day, goods))
    renting, cost = one_day(0, 0)
    bad_day = compare(cost + renting * U(day + 1, goods), "<=", U(day, goods))
    return U(start.day, start.goods), [
        Obligation("a good day", good_day, (*reached, *ascending(1, k - goods, T - day))),
        Obligation("a bad day", bad_day, (*reached, *ascending(0, k - goods, T - day - 1))),
        Obligation("after the last day", compare(0, "<=", U(T, k)), last_day),
    ]


def _by_good_days(inputs: Inputs, policy: Expr, start: Start, scope: Scope) -> tuple[Expr, list[Obligation]]:
    """For a policy that ignores bad days: its chance of still renting and its cost, by induction on the good ones."""
    closed = guesses.renting_and_cost(policy, start.goods + 1, scope.given)
    renting, cost = inputs.define("renting", [goods], closed[0]), inputs.define("cost", [goods], closed[1])

    def reaches(count: Expr, state: tuple[Expr, Expr]) -> Boolean:
        return every(compare(renting(count), "==", state[0]), compare(cost(count), "==", state[1]))

    step = advance(B, renting(goods - 1), cost(goods - 1), roots.as_function(inputs, policy)(goods, goods), 1)
    counts = (*scope.given, *ascending(start.goods + 1, goods, start.goods + T - start.day))
    return cost(k), [
        Obligation("before any good day", reaches(start.goods, (1, 0)), scope.given),
        Obligation("a good day", reaches(goods, step), counts),
    ]


def _test(policy: Expr, ratio: Expr, start: Start, chosen: tuple[Boolean, ...], point: Values) -> Miss | None:
    game, position = read_game(point["T"], point["B"]), start.position(point)
    within(game.T, MAX_DAYS_TRIED, "T", "try a smaller point")
    chances = roots.chances_at(policy, point)
    if miss := roots.no_chance(chances):
        return miss
    past = "0" * (game.T - position.left - position.goods) + "1" * position.goods + position.today
    if position.today:
        position = answered(game, position, chances[len(past), position.goods + 1] if position.today == "1" else ZERO)
    player = CountPolicy(game, "stated", lambda today, seen: chances[today, seen])
    for to_go, rest in dynamic_programme.extremes(player, (len(past), position.goods), position.left, position.left):
        count = position.goods + rest.count("1")
        if count and meets(chosen, season := {**point, "k": mpq(count)}):
            cost, best = position.spent + position.alive * to_go, hindsight(game, count)
            if cost > (bound := value_of(ratio, season) * best):
                how = f"on {past + rest} it costs {shown(cost)}, above the bound {shown(bound)} (hindsight pays {best})"
                return Miss(how, cost, bound, past + rest)
    return None
