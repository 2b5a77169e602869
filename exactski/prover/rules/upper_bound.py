"""A policy is c-competitive on every sequence."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from sympy import Expr
from sympy.logic.boolalg import Boolean

from exactski.model.expressions import Given, ascending, compare, every
from exactski.model.game import advance
from exactski.prover.rules.inputs import Condition, Inputs, Scope, Value, forbid
from exactski.prover.rules.obligations import Obligation
from exactski.prover.rules.policies import gives_chances, read_policy
from exactski.prover.rules.proposition import Proposition, forbid_the_state, hindsight, one_day
from exactski.prover.rules.roots import OPENING, Root, Start, read_root, values_in
from exactski.prover.rules.symbols import B, T, day, goods, k


@dataclass(frozen=True)
class UpperBound(Proposition):
    """From `start` on, `policy` pays at most `ratio` times hindsight on each sequence whose k meets `chosen`.

    It needs one of two hints. `potential` bounds the cost to come. `schedule` is for a policy that ignores bad days:
    its chance of still renting, and its cost since the start, after `goods` good days.
    """

    policy: Expr
    ratio: Expr
    start: Start
    chosen: Given
    potential: Expr | None
    schedule: tuple[Expr, Expr] | None = None

    def seasons(self) -> Given:
        fewest, most = self.start.lengths()
        return *ascending(fewest, k, most), *self.chosen

    def preliminaries(self) -> Iterator[Obligation]:
        yield from super().preliminaries()
        yield from self.start.obligations((*self.scope.given, *self.hypotheses))
        yield self.start.widened(gives_chances(self.define("q", [day, goods], self.policy), self.scope))

    def steps(self) -> Iterator[Obligation]:
        start, q = self.start, self.define("q", [day, goods], self.policy)
        after = start if start.today is None else start.answered(start.today * q(start.day + 1, start.goods + 1))
        to_come, steps = self._by_good_days(q, after, *self.schedule) if self.schedule else self._by_potential(q, after)
        yield from map(start.widened, steps)
        claim = compare(after.spent + after.alive * to_come, "<=", self.ratio * hindsight(k))
        yield Obligation("the cost of a season", claim, (*self.scope.given, *self.seasons(), *self.hypotheses))

    def _by_potential(self, q: Callable[..., Expr], start: Start) -> tuple[Expr, list[Obligation]]:
        """U(day, goods) bounds the cost to come for one who is still renting, by induction from the last day back."""
        U = self.define("U", [day, goods], self.potential)
        reached = (*self.scope.given, *ascending(0, goods, day))
        last_day = (*self.scope.given, *ascending(0, k, T))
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

    def _by_good_days(
        self, q: Callable[..., Expr], start: Start, still_renting: Expr, paid: Expr
    ) -> tuple[Expr, list[Obligation]]:
        """Both closed forms are right, by induction on the good days."""
        if day in self.policy.free_symbols:
            raise ArithmeticError("a policy that reacts to bad days has no schedule")
        renting, cost = self.define("renting", [goods], still_renting), self.define("cost", [goods], paid)

        def reaches(count: Expr, state: tuple[Expr, Expr]) -> Boolean:
            return every(compare(renting(count), "==", state[0]), compare(cost(count), "==", state[1]))

        step = advance(B, renting(goods - 1), cost(goods - 1), q(goods, goods), 1)
        counts = (*self.scope.given, *ascending(start.goods + 1, goods, start.goods + T - start.day))
        return cost(k), [
            Obligation("before any good day", reaches(start.goods, (1, 0)), self.scope.given),
            Obligation("a good day", reaches(goods, step), counts),
        ]


def read_upper_bound(
    policy: Value, ratio: Value, given: Condition | None, potential: Value | None, root: Root
) -> UpperBound:
    """The parts of `given` that speak of k, the good days in all, choose the sequences."""
    inputs = Inputs([policy, ratio, given, potential, *values_in(root)], own=[day, goods, k])
    policy, ratio, start = read_policy(inputs, policy), inputs.expression(ratio), read_root(inputs, root)
    symbols, conditions = inputs.scope(given, T, B)
    forbid([day, goods], [ratio, *conditions], "the ratio and `given`")
    scope = Scope(symbols, tuple(each for each in conditions if k not in each.free_symbols))
    forbid_the_state(scope)
    chosen = tuple(each for each in conditions if k in each.free_symbols)
    return UpperBound(scope, policy, ratio, start, chosen, inputs.optional(potential))
