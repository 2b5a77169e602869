"""No algorithm of Definition 3 beats c. The adversary plays the F^k: all good days first."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sympy import Expr

from exactski.model.expressions import ascending, compare, every
from exactski.prover.rules.inputs import Condition, Inputs, Value, forbid
from exactski.prover.rules.obligations import Obligation
from exactski.prover.rules.proposition import Proposition, forbid_the_state, hindsight, one_day
from exactski.prover.rules.roots import Root, Start, read_root, values_in
from exactski.prover.rules.symbols import B, T, day, goods, k
from exactski.support.errors import InputError


class Tails(NamedTuple):
    """Closed forms in k for sums over the seasons of j ≥ k good days.

    `chance` is the sum of Pr[F^j], and `weight` the sum of Pr[F^j]/min(j, B). `cost` is at most what any algorithm
    that still rents pays from good day k on, summed with those weights.
    """

    chance: Expr
    weight: Expr
    cost: Expr


@dataclass(frozen=True)
class LowerBound(Proposition):
    """From `start` on, every algorithm has a ratio of at least `ratio`, or above it if `strictly`.

    Unless only `deterministic` algorithms count, it needs an `adversary` and its `tails`.
    """

    ratio: Expr
    start: Start
    deterministic: bool
    strictly: bool
    adversary: Expr | None
    tails: Tails | None

    @property
    def relation(self) -> str:
        return "<" if self.strictly else "<="

    def preliminaries(self) -> Iterator[Obligation]:
        return self.start.obligations(self.scope)

    def steps(self) -> Iterator[Obligation]:
        return self._against_one_day() if self.deterministic else self._against_a_mix()

    def _against_one_day(self) -> Iterator[Obligation]:
        """When every day is good, it first buys on good day k, or never. The season ends right then."""
        start, given, (_, most) = self.start, self.scope.given, self.start.lengths()
        buying = start.spent + start.alive * (k - 1 - start.goods + B)
        seasons = (*given, *ascending(start.goods + 1, k, most))
        yield Obligation("it buys on good day k", compare(self.ratio * hindsight(k), self.relation, buying), seasons)
        renting = start.spent + start.alive * (most - start.goods)
        never = compare(self.ratio * hindsight(most), self.relation, renting)
        yield Obligation("it never buys", every(*ascending(1, most), never), given)

    def _against_a_mix(self) -> Iterator[Obligation]:
        """By induction from the last good day back. After a bad day an algorithm can only pay more."""
        assert self.tails
        N, S, L = (self.define(name, [k], tail) for name, tail in zip("NSL", self.tails, strict=True))
        start, given, mix = self.start, self.scope.given, self.adversary
        (fewest, most), after = start.lengths(), start.answered(0)
        seasons, weight = (*given, *ascending(1, k, most)), mix / hindsight(k)
        sums = compare(0, "<=", mix), compare(N(k), "==", mix + N(k + 1)), compare(S(k), "==", weight + S(k + 1))
        yield start.widened(Obligation("the mix and its tails", every(*sums), (*seasons, *ascending(after.goods, k))))
        ends = compare(N(most + 1), "==", 0), compare(S(most + 1), "==", 0), compare(L(most + 1), "<=", 0)
        yield Obligation("after the last day", every(*ends, compare(0, "<", N(fewest))), given)

        steps = [one_day(buying, 1) for buying in (0, 1)]
        least = every(*(compare(L(k), "<=", cost * S(k) + renting * L(k + 1)) for renting, cost in steps))
        yield start.widened(Obligation("renting or buying", least, (*seasons, *ascending(after.goods + 1, k))))
        answers = dict.fromkeys(start.answered(buying) for buying in (0, 1))
        paid = (answer.spent * S(fewest) + answer.alive * L(after.goods + 1) for answer in answers)
        bounds = (compare(self.ratio * N(fewest), self.relation, cost) for cost in paid)
        yield Obligation("the ratio", every(*bounds), given)


def read_lower_bound(
    ratio: Value,
    given: Condition | None,
    adversary: Value | None,
    tails: Tails | None,
    root: Root,
    deterministic: bool,
    strictly: bool,
) -> LowerBound:
    inputs = Inputs([ratio, given, adversary, *(tails or ()), *values_in(root)], own=[day, goods, k])
    ratio, start, scope = inputs.expression(ratio), read_root(inputs, root), inputs.scope(given, T, B)
    forbid([day, goods, k], [ratio, *scope.conditions], "the ratio and `given`")
    forbid_the_state(scope)
    if deterministic and (adversary is not None or start.today is not None):
        raise InputError("a bound on deterministic algorithms takes no adversary, and no root with `today`")
    mix, sums = inputs.optional(adversary), None if tails is None else Tails(*map(inputs.expression, tails))
    forbid([day, goods], [mix, *(sums or ())], "the adversary and its tails")
    return LowerBound(scope, ratio, start, deterministic, strictly, mix, sums)
