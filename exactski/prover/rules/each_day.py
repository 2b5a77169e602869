"""A condition on the state of play holds after each day, by induction forward along the sequence."""

from collections.abc import Iterator
from dataclasses import dataclass

from sympy import Expr
from sympy.logic.boolalg import Boolean

from exactski.model.expressions import ascending, parts_of, substituted
from exactski.model.game import advance
from exactski.prover.rules.inputs import Condition, Inputs, Value, forbid
from exactski.prover.rules.obligations import Obligation
from exactski.prover.rules.policies import gives_chances, read_policy
from exactski.prover.rules.proposition import Proposition
from exactski.prover.rules.symbols import B, T, alive, chance, day, good, goods, k, spent

BEFORE_THE_END = ascending(0, goods, day, T - 1)


@dataclass(frozen=True)
class AfterEachDay(Proposition):
    """`claim` holds of (day, goods, alive, spent), for `policy` or, without one, for every algorithm.

    It is about the plays in which each day's (day, goods, good, chance) meets `when`. The hint `invariant` is what
    the induction keeps.
    """

    claim: Boolean
    policy: Expr | None
    when: Boolean
    invariant: Boolean

    def steps(self) -> Iterator[Obligation]:
        kept, given = self.invariant, self.scope.given
        if self.policy is not None:
            q = self.define("q", [day, goods], self.policy)
            yield gives_chances(q, self.scope)
        yield Obligation("before the first day", substituted(kept, {day: 0, goods: 0, alive: 1, spent: 0}), given)
        state = (*parts_of(kept), *ascending(0, alive, 1))
        for name, weather in (("a bad day", 0), ("a good day", 1)):
            if self.policy is None:
                buying, free = chance, ascending(0, chance, 1)
            else:
                buying, free = weather * q(day + 1, goods + 1), ()
            after = advance(B, alive, spent, buying, weather)
            today = {day: day + 1, goods: goods + weather, good: weather, chance: buying}
            allowed = (*given, *BEFORE_THE_END, *free, *parts_of(substituted(self.when, today)))
            yield Obligation(name, substituted(kept, today | {alive: after[0], spent: after[1]}), (*allowed, *state))
        if kept != self.claim:
            reached = (*given, *ascending(0, goods, day, T), *state, *self.hypotheses)
            yield Obligation("the claim follows", self.claim, reached)


def read_after_each_day(
    claim: Condition, given: Condition | None, policy: Value | None, when: Condition | None, invariant: Condition | None
) -> AfterEachDay:
    state = [day, goods, alive, spent]
    inputs = Inputs([claim, given, policy, when, invariant], own=[*state, good, chance, k])
    claim, when, scope = inputs.condition(claim), inputs.assumption(when), inputs.scope(given, T, B)
    kept = claim if invariant is None else inputs.condition(invariant)
    policy = None if policy is None else read_policy(inputs, policy)
    forbid([*state, good, chance], scope.conditions, "`given`")
    forbid([good, chance], [claim, kept], "the claim")
    forbid([alive, spent], [when], "`when`")
    forbid([k], [claim, kept, when, *scope.conditions], "apart from its policy, this kind of statement")
    return AfterEachDay(scope, claim, policy, when, kept)
