"""The least worst ratio under tail limits, by buying as much on each day as a target ratio allows.

Each limit on a season of k ≤ B days caps the chance of having bought by day k, and buying more on earlier days only
raises that cap. So one rule has bought the most by every day at once: the *greedy* rule. Buying early is also what
the longest season's limits ask for, so if the greedy rule breaks one of those, no rule meets the target.

Following the caps backwards from the broken limit then gives Lagrange multipliers, which prove a higher lower bound.
That is the next target. This is Newton's method on a piecewise linear function, so it ends exactly at the optimum.

Nothing here needs to be right for the optimum to be: `optimum.best_rule` has the referee check it from both sides.
"""

from dataclasses import replace
from typing import NamedTuple

from gmpy2 import lcm, mpq, mpz

from exactski.exact.simplex import Programme, minimise
from exactski.model.mix import over_one_denominator
from exactski.referee.design_bounds import Multipliers, Problem, Tail, Weights, forced
from exactski.solutions.design.buy_days import late_days
from exactski.support.errors import within
from exactski.support.progress import progress

MAX_GREEDY_PRICE = 10_000
MAX_TAIL_DAYS = 1_000_000
_ROUGH_UNIT = mpz(2) ** 96
_BY_RATIO, _BY_CERTAINTY = -1, -2  # What caps a day's chance, where it is not the tail of that number.


class _Attempt(NamedTuple):
    """`bought[k] / whole` is the greedy rule's chance of having bought by day k, and `caps[k]` says what limits it."""

    whole: mpz
    bought: list[mpz]
    caps: dict[int, int]

    @property
    def divisions(self) -> int:
        return sum(cap == _BY_RATIO for cap in self.caps.values())


def solve_greedily(problem: Problem) -> tuple[Weights, Multipliers]:
    """For no season, 1 < B < T, and tail limits that some rule meets."""
    greedy = _Greedy(problem)
    target, proof = mpq(1), None
    # Rounded numbers come near the optimum cheaply. Whatever multipliers they give, the referee's bound is true.
    while True:
        attempt = greedy.attempt(target, _ROUGH_UNIT)
        objection = greedy.objection(attempt, target, _ROUGH_UNIT)
        if objection is None or (bound := forced(problem, objection)) <= target:
            break
        target, proof = bound, objection

    divisions = attempt.divisions
    while True:
        unit = greedy.gap**divisions
        attempt = greedy.attempt(target, unit)
        if attempt.divisions > divisions:  # Then it may have been rounded.
            divisions = attempt.divisions
        elif objection := greedy.objection(attempt, target, unit):
            target, proof = forced(problem, objection), objection
        else:
            assert proof is not None  # No rule has ratio 1, so the first target met an objection.
            return greedy.rule(attempt), proof
        del attempt  # Its numbers are long, and the next needs the room.


def nearest_tails(problem: Problem) -> tuple[Tail, ...]:
    """The tails with their chances raised, by the least sum, so that some rule meets them all. For 1 < B < T.

    An objection to the tails alone says that some whole multiples of their chances must sum to at least 1. A small
    linear programme meets the objections found so far, until there is no new one.
    """
    tails, target = problem.tails, problem.game.B  # Every rule has a ratio of at most B on the short seasons.
    rows: list[list[int]] = []
    bounds: list[mpq] = []
    while True:
        greedy = _Greedy(replace(problem, season={}, tails=tails))
        objection = greedy.tail_objection(greedy.attempt(target, mpz(1)), mpz(1))
        if objection is None:
            return tails
        multiples = [int(sum(table.values())) for table in objection.tails]
        rows.append([-multiple for multiple in multiples])
        bounds.append(sum((n * tail.chance for n, tail in zip(multiples, problem.tails, strict=True)), mpq(-1)))
        whole_bounds, scale = over_one_denominator(bounds)
        added = minimise(Programme([1] * len(tails), rows, [int(bound) for bound in whole_bounds])).x
        tails = tuple(Tail(t.ratio, t.chance + more / scale) for t, more in zip(problem.tails, added, strict=True))


class _Greedy:
    """Divides by B - 1 on each day that the ratio caps, rounding down. A `unit` of `gap ** divisions` is exact."""

    def __init__(self, problem: Problem) -> None:
        game = problem.game
        within(game.ceil, MAX_GREEDY_PRICE, "B, with tail limits,", "count in longer days")
        within(game.floor * len(problem.tails), MAX_TAIL_DAYS, "B times the number of tail limits", "give fewer")
        self.problem, self.days = problem, problem.early_days
        self.bottom, self.gap = game.B.denominator, game.B.numerator - game.B.denominator
        self.rents = [*range(self.days), *late_days(problem)]
        self.longest_costs = [problem.cost(l, problem.longest) for l in self.rents]
        # On k days, a tail limits the chance of buying after day `first_risky[k]`, and by day k.
        self.first_risky = [[problem.risky(tail, k).start for k in range(self.days + 1)] for tail in problem.tails]

    def attempt(self, target: mpq, unit: mpz) -> _Attempt:
        """The greedy rule for this target, up to the day by which it has surely bought."""
        chances = [tail.chance for tail in self.problem.tails]
        whole = unit * target.denominator * lcm(*(chance.denominator for chance in chances))
        allowances = [whole // chance.denominator * chance.numerator for chance in chances]
        daily_room = whole // target.denominator * (target.numerator - target.denominator)
        # The ratio on k days is within the target if (B - 1)·bought[k] ≤ (target - 1)·k + the sum of bought[:k].
        bought, caps, room = [mpz(0)], {}, mpz(0)
        for k in progress(range(1, self.days + 1), "designing", self.days):
            most, caps[k] = whole, _BY_CERTAINTY
            for number, first in enumerate(self.first_risky):
                if first[k] < k and (allowed := bought[first[k]] + allowances[number]) < most:
                    most, caps[k] = allowed, number
            room += daily_room + bought[-1]
            if (allowed := room * self.bottom // self.gap) < most:
                most, caps[k] = allowed, _BY_RATIO
            bought.append(bought[-1] if most == bought[-1] else most)  # Days with no purchase share one number.
            if caps[k] == _BY_CERTAINTY:
                break
        return _Attempt(whole, bought, caps)

    def objection(self, attempt: _Attempt, target: mpq, unit: mpz) -> Multipliers | None:
        """Multipliers that rule out the target, if the attempt breaks a limit on the longest season."""
        if objection := self.tail_objection(attempt, unit):
            return objection
        costs, longest = self.longest_costs, self.problem.longest
        savings = {k: costs[k] - costs[k - 1] for k in attempt.caps}  # From having bought by day k, not a day later.
        cost = attempt.whole * costs[len(savings)] - sum(saving * attempt.bought[k] for k, saving in savings.items())
        if cost * target.denominator <= target.numerator * self.problem.hindsight(longest) * attempt.whole:
            return None
        multipliers = self.traced_back(attempt, savings, unit)
        return multipliers._replace(lengths={**multipliers.lengths, longest: unit * self.bottom})

    def tail_objection(self, attempt: _Attempt, unit: mpz) -> Multipliers | None:
        """The same for the tails alone. On the longest season, each wants enough bought by its last safe day."""
        longest = self.problem.longest
        for number, tail in enumerate(self.problem.tails):
            risky = self.problem.risky(tail, longest)
            day = min(risky.start, len(attempt.caps))
            if self.rents[-1] in risky and attempt.whole - attempt.bought[day] > tail.chance * attempt.whole:
                multipliers = self.traced_back(attempt, {day: mpz(1)}, unit)
                tails = list(multipliers.tails)
                tails[number] = {**tails[number], longest: unit}
                return multipliers._replace(tails=tuple(tails))
        return None

    def traced_back(self, attempt: _Attempt, gains: Weights, unit: mpz) -> Multipliers:
        """What each day's cap is worth, if having bought by day k is worth `gains[k] * unit` in itself."""
        by_length: dict[int, mpz] = {}
        by_tail: tuple[dict[int, mpz], ...] = tuple({} for _ in self.first_risky)
        through_ratios = mpz(0)
        through_tails: dict[int, mpz] = {}
        for k, cap in progress(reversed(attempt.caps.items()), "designing", len(attempt.caps)):
            worth = gains.get(k, 0) * unit + through_ratios + through_tails.pop(k, 0)
            if worth and cap == _BY_RATIO:
                by_length[k] = worth * self.bottom // self.gap
                through_ratios += by_length[k]
            elif worth and cap != _BY_CERTAINTY:
                by_tail[cap][k], earlier = worth, self.first_risky[cap][k]
                through_tails[earlier] = through_tails.get(earlier, 0) + worth
        return Multipliers(mpz(0), by_length, by_tail)

    def rule(self, attempt: _Attempt) -> Weights:
        """Whoever has not bought on an early day takes the late one. Empties the attempt, to save memory."""
        weights, later = {}, attempt.whole
        for l in reversed(self.rents[: len(attempt.bought)]):
            earlier = attempt.bought.pop()
            weights[l], later = later - earlier, earlier
        return {l: weight for l, weight in reversed(weights.items()) if weight}
