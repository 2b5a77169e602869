"""A condition on expected costs in i.i.d. weather, by induction from the last day back."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product

from sympy import Expr
from sympy.logic.boolalg import Boolean

from exactski.model.expressions import ascending, every, parts_of, substituted
from exactski.model.game import advance
from exactski.prover.rules.each_day import BEFORE_THE_END
from exactski.prover.rules.inputs import Condition, Inputs, Value, forbid
from exactski.prover.rules.obligations import Obligation
from exactski.prover.rules.policies import gives_chances, read_policy
from exactski.prover.rules.proposition import Proposition, forbid_the_state
from exactski.prover.rules.symbols import B, T, day, goods, k, real
from exactski.support.errors import InputError

RESERVED = ("T", "B", "day", "goods", "k")


@dataclass(frozen=True)
class InExpectation(Proposition):
    """`claim` holds of one algorithm's expected `costs`, each when days are good with the matching one of `odds`.

    That algorithm is `policy` or, without one, any deterministic one. In the hint `invariant`, each cost is what the
    algorithm expects to pay from then on, if it still rents after (day, goods).
    """

    claim: Boolean
    costs: tuple[Expr, ...]
    odds: tuple[Expr, ...]
    policy: Expr | None
    on_bad_days: bool
    invariant: Boolean

    @property
    def conclusion(self) -> Boolean:
        return substituted(self.claim, {day: 0, goods: 0})

    def steps(self) -> Iterator[Obligation]:
        kept, given, buying = self.invariant, self.scope.given, None
        yield Obligation("the weather", every(*(part for p in self.odds for part in ascending(0, p, 1))), given)
        if self.policy is not None:
            q = self.define("q", [day, goods], self.policy)
            buying = q(day + 1, goods + 1)
            yield gives_chances(q, self.scope)
        ended = substituted(kept, {day: T} | dict.fromkeys(self.costs, 0))
        yield Obligation("after the last day", ended, (*given, *ascending(0, goods, T)))
        tomorrow, assumed = [], (*given, *BEFORE_THE_END)
        for weather in (0, 1):
            later = later_costs(self.costs, weather)
            moved = {day: day + 1, goods: goods + weather} | dict(zip(self.costs, later, strict=True))
            tomorrow.append(later)
            assumed += parts_of(substituted(kept, moved))
        for choice in choices(buying, self.on_bad_days):
            each_cost = zip(self.costs, self.odds, *tomorrow, strict=True)
            today = {cost: expected(B, p, choice, after) for cost, p, *after in each_cost}
            title = "a day" if buying is not None else "chance {} on a bad day, {} on a good one".format(*choice)
            yield Obligation(title, substituted(kept, today), assumed)
        if kept != self.claim:
            at_the_start = parts_of(substituted(kept, {day: 0, goods: 0}))
            yield Obligation("the claim follows", self.conclusion, (*given, *at_the_start, *self.hypotheses))


def read_in_expectation(
    claim: Condition,
    costs: Mapping[Expr, Value],
    given: Condition | None,
    policy: Value | None,
    invariant: Condition | None,
    on_bad_days: bool,
) -> InExpectation:
    names = tuple(costs)
    if not names or not all(name.is_Symbol and name == real(name.name) and name.name not in RESERVED for name in names):
        raise InputError('`costs` maps symbols of your own to chances of a good day, such as {real("x"): p}')
    later = [*later_costs(names, 0), *later_costs(names, 1)]
    inputs = Inputs([claim, *costs.values(), given, policy, invariant], own=[day, goods, *names, *later, k])
    claim, scope = inputs.condition(claim), inputs.scope(given, T, B)
    kept = claim if invariant is None else inputs.condition(invariant)
    odds = tuple(inputs.expression(p) for p in costs.values())
    policy = None if policy is None else read_policy(inputs, policy)
    forbid([day, goods, *names, *later], [*odds, *scope.conditions], "`given` and the chances of a good day")
    forbid([*names, *later], [policy], "the policy")
    forbid(later, [claim, kept], "the claim")
    forbid([k], [claim, kept, *odds, *scope.conditions], "apart from its policy, this kind of statement")
    forbid_the_state(scope)
    return InExpectation(scope, claim, names, odds, policy, on_bad_days, kept)


def later_costs(costs: tuple[Expr, ...], weather: int) -> list[Expr]:
    """Symbols for the costs to come after one more day of this weather."""
    return [real(f"{cost.name} after {weather}") for cost in costs]


def choices(buying: Expr | None, on_bad_days: bool) -> list[tuple[Expr, Expr]]:
    """The chances of buying on a bad day and on a good one."""
    if buying is not None:
        return [(0, buying)]
    return list(product((0, 1) if on_bad_days else (0,), (0, 1)))


def expected(price: Expr, p: Expr, choice: tuple[Expr, Expr], later: list[Expr]) -> Expr:
    """The cost from today on, from the cost after a bad day and after a good one. For symbols and rationals alike."""
    paid = []
    for weather in (0, 1):
        renting, cost = advance(price, price**0, price * 0, choice[weather], weather)
        paid.append(cost + renting * later[weather])
    return (1 - p) * paid[0] + p * paid[1]
