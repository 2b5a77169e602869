"""No algorithm of Definition 3 beats c. The adversary plays the F^k: all good days first."""

from collections.abc import Iterator
from typing import NamedTuple

import sympy
from gmpy2 import mpq
from sympy import Expr

from exactski.exact.write import text
from exactski.model.evaluation import Values, value_of
from exactski.model.expressions import ascending, compare, every
from exactski.model.game import hindsight, read_game
from exactski.model.policy import ONE, ZERO
from exactski.model.symbolic_game import symbolic_game
from exactski.prover.notation import say
from exactski.prover.obligations import Obligation
from exactski.prover.rules import guesses, roots
from exactski.prover.rules.argument import Argument, forbid, forbid_the_state, one_day
from exactski.prover.rules.roots import OPENING, Root, Start
from exactski.prover.search import Miss, shown
from exactski.prover.symbols import B, Condition, Inputs, Scope, T, Value, day, goods, k
from exactski.referee.subgames import worst_of_plan
from exactski.solutions.hedge import Hedge
from exactski.support.errors import InputError, within

MAX_DAYS_SOLVED = 300


class Tails(NamedTuple):
    """Closed forms in k for sums over the seasons of j ≥ k good days.

    `chance` is the sum of Pr[F^j], and `weight` the sum of Pr[F^j]/min(j, B). `cost` is at most what any algorithm
    that still rents pays from good day k on, summed with those weights.
    """

    chance: Expr
    weight: Expr
    cost: Expr


def no_algorithm_beats(
    ratio: Value,
    given: Condition | None,
    adversary: Value | None,
    tails: Tails | None,
    root: Root,
    deterministic: bool,
    strictly: bool,
) -> Argument:
    inputs = Inputs([ratio, given, adversary, *(tails or ()), *roots.values_in(root)], own=[day, goods, k])
    ratio, start, scope = inputs.expression(ratio), roots.read_root(inputs, root), inputs.scope(given, T, B)
    forbid([day, goods, k], sympy.Tuple(ratio, *scope.conditions), "the ratio and `given`")
    forbid_the_state(scope)
    if deterministic and (adversary is not None or start.today is not None):
        raise InputError("a bound on deterministic algorithms takes no adversary, and no root with `today`")
    mix = None if adversary is None else inputs.expression(adversary)
    given_tails = tuple(map(inputs.expression, tails or ()))
    forbid([day, goods], sympy.Tuple(mix or 0, *given_tails), "the adversary and its tails")
    relation = "<" if strictly else "<="

    def obligations() -> Iterator[Obligation]:
        yield from start.obligations(scope)
        if deterministic:
            yield from _against_one_day(ratio, relation, start, scope)
        elif mix is None:
            raise guesses.NoGuess("give `adversary`, the chance of a season of k good days")
        elif tails is None and start != OPENING:
            raise guesses.NoGuess("give `tails`, which are not derived in a subgame")
        else:
            closed = given_tails or guesses.tails(mix, ratio, scope.given)
            yield from _against_a_mix(inputs, ratio, relation, start, scope, mix, closed)

    def test(point: Values) -> Miss | None:
        game, position, bound = read_game(point["T"], point["B"]), start.position(point), value_of(ratio, point)
        days = position.most_to_come
        within(game.T, MAX_DAYS_SOLVED, "T", "try a smaller point")
        if days < position.fewest_to_come:
            return None
        if deterministic:
            plans = [[ONE if more > l else ZERO for more in range(1, days + 1)] for l in range(days + 1)]
        else:
            plans = [list(Hedge(game, position).chances())]
        best, plan = min((worst_of_plan(game, position, plan), plan) for plan in plans)
        if best > bound or (best == bound and not strictly):
            return None
        how = f"buying on the good days to come with chances {_until_sure(plan)} has ratio {text(best)}"
        return Miss(f"{how}, against the bound {shown(bound)}", bound, best)

    kind = "deterministic algorithm" if deterministic else "algorithm"
    statement = say(f"Every {kind} has a ratio {'above' if strictly else 'of at least'} {{}}", ratio)
    if mix is None:
        statement = say("{} on some sequence", statement)
    else:
        statement = say(
            "{} on average, when {} good days come first with a chance in proportion to {}", statement, k, mix
        )
    return Argument(start.introducing(statement), scope, obligations, test, plays=start.plays())


def _against_one_day(ratio: Expr, relation: str, start: Start, scope: Scope) -> Iterator[Obligation]:
    """When every day is good, it first buys on good day k, or never. The season ends right then."""
    game, (_, most) = symbolic_game(), start.lengths()
    buying = start.spent + start.alive * (k - 1 - start.goods + B)
    seasons = (*scope.given, *ascending(start.goods + 1, k, most))
    yield Obligation("it buys on good day k", compare(ratio * hindsight(game, k), relation, buying), seasons)
    renting = compare(ratio * hindsight(game, most), relation, start.spent + start.alive * (most - start.goods))
    yield Obligation("it never buys", every(*ascending(1, most), renting), scope.given)


def _against_a_mix(
    inputs: Inputs, ratio: Expr, relation: str, start: Start, scope: Scope, mix: Expr, tails: tuple[Expr, ...]
) -> Iterator[Obligation]:
    """By induction from the last good day back. After a bad day an algorithm can only pay more."""
    N, S, L = (inputs.define(name, [k], tail) for name, tail in zip("NSL", tails, strict=True))
    (fewest, most), after = start.lengths(), start.answered(0)
    seasons = (*scope.given, *ascending(1, k, most))
    weight = mix / hindsight(symbolic_game(), k)
    sums = every(compare(0, "<=", mix), compare(N(k), "==", mix + N(k + 1)), compare(S(k), "==", weight + S(k + 1)))
    yield start.widened(Obligation("the mix and its tails", sums, (*seasons, *ascending(after.goods, k))))
    ends = compare(N(most + 1), "==", 0), compare(S(most + 1), "==", 0), compare(L(most + 1), "<=", 0)
    yield Obligation("after the last day", every(*ends, compare(0, "<", N(fewest))), scope.given)

    steps = [one_day(chance, 1) for chance in (0, 1)]
    floors = (compare(L(k), "<=", cost * S(k) + renting * L(k + 1)) for renting, cost in steps)
    yield start.widened(Obligation("renting or buying", every(*floors), (*seasons, *ascending(after.goods + 1, k))))
    answers = dict.fromkeys(start.answered(chance) for chance in (0, 1))
    paid = (answer.spent * S(fewest) + answer.alive * L(after.goods + 1) for answer in answers)
    yield Obligation("the ratio", every(*(compare(ratio * N(fewest), relation, cost) for cost in paid)), scope.given)


def _until_sure(plan: list[mpq]) -> str:
    reached = plan[: plan.index(ONE) + 1] if ONE in plan else plan
    return f"({', '.join(map(text, reached))})"
