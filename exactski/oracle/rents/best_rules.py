"""The best ratios for a list of rents, with coins and without, and rules of (paid, rent) that attain them."""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, Protocol

from gmpy2 import mpq

from exactski.exact.write import fraction
from exactski.model.policy import ONE, ZERO
from exactski.oracle.clocks import e_over_e_minus_1
from exactski.oracle.limits import Limit, exactly
from exactski.oracle.measurement import Later
from exactski.oracle.optima import Optimum
from exactski.oracle.rents.rent_problem import RentProblem
from exactski.support.errors import InputError, quoted
from exactski.support.progress import progress

_WHOLE = 1 << 256


class RentRule(Protocol):
    """Gives the chance of buying today. True and False stand for 1 and 0."""

    def __call__(self, paid: Any, rent: Any) -> Fraction | float: ...


def optima(problem: RentProblem) -> tuple[Optimum[RentRule], Optimum[RentRule]]:
    """The randomised optimum and the deterministic one."""
    if not problem.rents:  # Rents may then be as small as you like, and the game is that of real time.
        smooth, break_even = partial(_hedge_any_rent, problem), _BuysWhenAllowed(problem, None)
        return Optimum(e_over_e_minus_1(), Later(lambda: smooth)), Optimum(exactly(mpq(2)), Later(lambda: break_even))
    hedge, without_coins = _Hedge(problem), _deterministic_ratio(problem)
    eager = _BuysWhenAllowed(problem, without_coins)
    return Optimum(hedge.limit(), Later(lambda: hedge)), Optimum(exactly(without_coins), Later(lambda: eager))


def _deterministic_ratio(problem: RentProblem) -> mpq:
    """Backward induction: the adversary picks each rent, and the rule buys or rents on, whichever is better."""
    price, rents = problem.price, list(filter(None, problem.rents))
    value: dict[int, mpq] = {}
    for paid in progress(reversed(problem.sums_below_price), "sums of rents", len(problem.sums_below_price)):
        # Once the day's rent would take the sum to the price, waiting can only cost more.
        value[paid] = max(
            min(mpq(paid + price, paid + rent), value[paid + rent]) if paid + rent < price else mpq(paid + price, price)
            for rent in rents
        )
    return value[0]


@dataclass(frozen=True)
class _BuysWhenAllowed:
    """Buys once the rents reach the price, or sooner if a season that ends that day would be within `ratio`."""

    problem: RentProblem
    ratio: mpq | None

    def __call__(self, paid: Any, rent: Any) -> bool:
        price, before = self.problem.price, self.problem.units(paid, "paid")
        total = before + self.problem.units(rent, "rent")
        return total >= price or (self.ratio is not None and before + price <= self.ratio * total)


class _Hedge:
    """The best randomised rule. It buys on each day as much as the best ratio allows.

    1. Hold the ratio at c. Then a day of rent r divides (c − the chance of still renting) by the factor 1 − r/B.
    2. The adversary wants that chance to stay high. So to reach a sum S, it picks the rents whose factors have the
       largest product, g(S).
    3. At any S below B, everybody must still be able to buy within the ratio. The least such c is 1/(1 − M), where M is
       the largest g(S)·S/B.
    4. The chance of still renting on those rents is then in proportion to 1 − M/g(S). The rule aims for that whichever
       rents came, since on other rents it costs less.

    The products are long, so they are compared as 256-bit numbers rounded down, and exactly only in a near tie.
    """

    def __init__(self, problem: RentProblem) -> None:
        self._problem, self._price, self._rents = problem, problem.price, frozenset(problem.rents)
        price, sums = problem.price, problem.sums_below_price
        self._error = len(sums)  # Each day loses less than 1 to rounding.
        self._last_rent: dict[int, int] = {}
        self._aims: dict[int, mpq] = {}
        rounded = {0: _WHOLE}
        # Taking one rent at a time meets each collection of rents once, and not in each of its orders.
        for rent in progress(list(filter(None, problem.rents)), "rents"):
            for paid in sums:
                if paid in rounded and (total := paid + rent) < price:
                    product = rounded[paid] * (price - rent) // price
                    lead = product - rounded.get(total, -_WHOLE)
                    if lead > self._error or (lead >= -self._error and self._is_better(paid, rent)):
                        self._last_rent[total] = rent
                    if lead > 0:
                        rounded[total] = product
        self._most = max(paid * product for paid, product in rounded.items())
        self._suspects = [paid for paid, product in rounded.items() if paid * (product + self._error) >= self._most]

    def _is_better(self, paid: int, rent: int) -> bool:
        return self._product(paid) * mpq(self._price - rent, self._price) > self._product(paid + rent)

    def _product(self, total: int) -> mpq:
        """g(total)."""
        days: Counter[int] = Counter()
        while total:
            days[self._last_rent[total]] += 1
            total -= self._last_rent[total]
        return math.prod((mpq(self._price - rent, self._price) ** count for rent, count in days.items()), start=ONE)

    @cached_property
    def _largest(self) -> mpq:
        """M."""
        return max(self._product(paid) * mpq(paid, self._price) for paid in self._suspects)

    def ratio(self) -> mpq:
        return 1 / (1 - self._largest)

    def limit(self) -> Limit:
        low = mpq(self._most, self._price * _WHOLE)
        most_days = self._price // min(filter(None, self._rents))
        bits = most_days * self._price.bit_length()
        return Limit(1 / (1 - low), 1 / (1 - low - mpq(self._error, _WHOLE)), self.ratio, bits)

    def _aim(self, paid: int) -> mpq:
        if paid not in self._aims:
            self._aims[paid] = max(ZERO, 1 - self._largest / self._product(paid)) if paid < self._price else ZERO
        return self._aims[paid]

    def __call__(self, paid: Any, rent: Any) -> Fraction:
        before, today = self._problem.units(paid, "paid"), self._problem.units(rent, "rent")
        is_a_sum = before == 0 or before >= self._price or before in self._last_rent
        if today not in self._rents or not is_a_sum:
            raise InputError(f"the listed rents never give paid={quoted(paid)}, rent={quoted(rent)}; list every rent")
        now, then = self._aim(int(before)), self._aim(int(before + today))
        return fraction(max(ZERO, 1 - then / now) if now else ONE)


def _hedge_any_rent(problem: RentProblem, paid: Any, rent: Any) -> float:
    """`_Hedge` as the rents tend to 0, where g(S) = exp(−S/B)."""
    before = problem.units(paid, "paid") / problem.price - 1
    after = before + problem.units(rent, "rent") / problem.price
    return 1.0 if after >= 0 else 1 - math.expm1(float(after)) / math.expm1(float(before))
