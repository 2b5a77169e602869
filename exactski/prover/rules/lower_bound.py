"""No algorithm of Definition 3 beats c. The adversary plays the F^k: all good days first."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sympy import Expr

from exactski.model.expressions import ascending, compare, every, substituted, whole_numbers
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

    With `season` and `robustness` it is a trade-off: each algorithm whose ratio is at most `robustness` on every
    sequence has that ratio on this one season.

    Unless only `deterministic` algorithms count, it needs an `adversary` and its `tails`.
    """

    ratio: Expr
    start: Start
    deterministic: bool
    strictly: bool
    adversary: Expr | None
    tails: Tails | None
    season: Expr | None = None
    robustness: Expr | None = None

    @property
    def relation(self) -> str:
        return "<" if self.strictly else "<="

    def preliminaries(self) -> Iterator[Obligation]:
        yield from super().preliminaries()
        yield from self.start.obligations((*self.scope.given, *self.hypotheses))
        if self.season is not None:
            fits = every(*whole_numbers(self.season), *ascending(1, self.season, T))
            yield Obligation("the season fits in the horizon", fits, self.scope.given)

    def steps(self) -> Iterator[Obligation]:
        if not self.deterministic:
            return self._against_a_mix()
        return self._against_one_day() if self.season is None else self._against_a_robust_day()

    def _against_a_robust_day(self) -> Iterator[Obligation]:
        """When every day is good, it first buys on good day k, or never. It is robust if the season ends right then."""
        assert self.season is not None
        given, least = (*self.scope.given, *self.hypotheses), self.ratio * hindsight(self.season)
        buying, renting = (compare(least, self.relation, cost) for cost in (k - 1 + B, self.season))
        robust = compare(k - 1 + B, "<=", self.robustness * hindsight(k))
        yield Obligation("it buys on good day k", buying, (*given, *ascending(1, k, self.season), robust))
        later = (*given, *ascending(self.season + 1, k, T), robust)
        yield Obligation("it buys on good day k, after the season", renting, later)
        yield Obligation("it never buys", renting, (*given, compare(T, "<=", self.robustness * hindsight(T))))

    def _against_one_day(self) -> Iterator[Obligation]:
        """When every day is good, it first buys on good day k, or never. The season ends right then."""
        start, given, (_, most) = self.start, (*self.scope.given, *self.hypotheses), self.start.lengths()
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
        given += self.hypotheses
        if self.season is not None:
            # On every other season, its ratio is at most the robustness.
            share = substituted(mix, {k: self.season})
            at_most = self.ratio * share + self.robustness * (N(1) - share)
            yield Obligation("the ratio", every(compare(0, "<", share), compare(at_most, self.relation, L(1))), given)
            return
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
    season: Value | None = None,
    robustness: Value | None = None,
) -> LowerBound:
    if (season is None) != (robustness is None) or (season is not None and root != Root()):
        raise InputError("a trade-off takes both `season` and `robustness`, and no `root`")
    if isinstance(season, Collection) and not isinstance(season, str):
        raise InputError("`season` is one length here; for a distribution of lengths at one price, use `design`")
    inputs = Inputs(
        [ratio, given, season, robustness, adversary, *(tails or ()), *values_in(root)], own=[day, goods, k]
    )
    ratio, start, scope = inputs.expression(ratio), read_root(inputs, root), inputs.scope(given, T, B)
    length, most = inputs.optional(season), inputs.optional(robustness)
    forbid(
        [day, goods, k], [ratio, length, most, *scope.conditions], "the ratio, the season, the robustness and `given`"
    )
    forbid_the_state(scope)
    if tails is not None and adversary is None:
        raise InputError("`tails` are the sums of an `adversary`; give both, or neither")
    if deterministic and (adversary is not None or start.today is not None):
        raise InputError("a bound on deterministic algorithms takes no adversary, and no root with `today`")
    mix, sums = inputs.optional(adversary), None if tails is None else Tails(*map(inputs.expression, tails))
    forbid([day, goods], [mix, *(sums or ())], "the adversary and its tails")
    return LowerBound(scope, ratio, start, deterministic, strictly, mix, sums, length, most)
