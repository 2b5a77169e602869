"""The price and the rents of one audit, and how amounts pass to and from the user's code."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import Any

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.write import fraction, text
from exactski.model.mix import over_one_denominator
from exactski.oracle.clocks import MAX_PRICE
from exactski.oracle.limits import simply
from exactski.oracle.precision import DOUBLE, intended
from exactski.support.errors import InputError, quoted, within

type Money = int | float | Fraction | Decimal
"""An amount as the user's code sees it."""

MAX_QUESTIONS = 5_000_000
MAX_TRACE_DAYS = 1_000_000
FEWER_SUMS = "round the rents, list fewer, or give a trace alone"
_SHOWN_RUNS = 12


class RentProblem:
    """Inside the oracle, money is a whole number of units, and `scale` units make 1.

    `rents` are those that a day may have, in rising order. With none listed, any rent may come.
    """

    def __init__(self, B: Any, rents: Any, trace: Any) -> None:
        listed, traced = _listed(rents, "rents"), _listed(trace, "trace")
        if not listed and not traced:
            raise InputError("list the rents that a day may have, such as rents=[1, 2, 5], or give a trace")
        price = read.positive(intended(B, "B"), "B")
        amounts = [price, *(intended(rent, "a rent") for rent in (*listed, *traced))]
        if (lowest := min(amounts)) < 0:
            raise InputError(f"a rent is {simply(lowest)}; it must be at least 0")
        if min(filter(None, amounts)) * MAX_PRICE < price or max(amounts) > price * MAX_PRICE:
            raise InputError("B divided by a rent must lie between 1e-90 and 1e90; write a rent of nothing as 0")
        units, scale = over_one_denominator(amounts)
        self.scale, self.price = int(scale), int(units[0])
        self.rents = sorted(set(map(int, units[1 : len(listed) + 1])))
        self.trace = list(map(int, units[len(listed) + 1 :]))
        samples = {type(value): value for value in (B, *listed, *traced)}.values()
        self.in_floats = any(map(read.is_float, samples))
        kinds = set(map(type, samples))
        self._in_decimals = Decimal in kinds and kinds <= {Decimal, int}
        given = zip(map(int, units[1:]), (*listed, *traced), strict=True)
        self._float_rents = {rent: value for rent, value in given if self.in_floats and read.is_float(value)}
        self._require_a_game()

    def _require_a_game(self) -> None:
        if not any(self.trace or self.rents):
            raise InputError("every rent is 0, so nothing is ever paid; give one above 0")
        if self.rents and (unlisted := set(self.trace) - set(self.rents)):
            raise InputError(
                f"the trace has a rent of {self.written(min(unlisted))}; add it to rents, or leave those out"
            )

    @cached_property
    def sums_below_price(self) -> list[int]:
        return self.sums_below(self.price, "B", FEWER_SUMS)

    def sums_below(self, limit: int | mpq, name: str, fix: str) -> list[int]:
        """What can have been paid in rent while that is less than the limit, in rising order from 0."""
        sums, what = [0], f"the number of rents, times the number of their sums below {name},"
        for rent in filter(None, self.rents):
            known = set(sums)
            for paid in sums:  # The list grows as it is read.
                if paid + rent < limit and paid + rent not in known:
                    sums.append(paid + rent)
                    known.add(paid + rent)
                    within(len(sums) * len(self.rents), MAX_QUESTIONS, what, fix)
        return sorted(sums)

    def handed_rent(self, units: int) -> Money:
        """A float goes back as it came, so that the code can look it up."""
        return self._float_rents.get(units) or self.handed(units)

    def handed(self, units: int) -> Money:
        """The amount, as the kind of number in which the user wrote the price and the rents."""
        if self.in_floats:
            return units / self.scale
        if self._in_decimals:
            return Context(prec=units.bit_length() + self.scale.bit_length()).divide(units, self.scale)
        return units // self.scale if units % self.scale == 0 else fraction(mpq(units, self.scale))

    def units(self, amount: Any, name: str) -> mpq:
        """The reverse of `handed`. A running sum of floats drifts, so one next to a whole unit stands for it."""
        units = intended(amount, name) * self.scale
        if units.denominator == 1 or not read.is_float(amount):
            return units
        nearest = mpq((2 * units + 1) // 2)
        return nearest if abs(units - nearest) <= units * DOUBLE.tolerance else units

    def written(self, units: int) -> str:
        return f"{self.handed(units)}".removesuffix(".0") if self.in_floats else text(mpq(units, self.scale))

    def in_words(self, sequence: Iterable[int]) -> str:
        """Such as "1 (9 days), 5"."""
        runs = [(self.written(rent), len(list(days))) for rent, days in groupby(sequence)]
        parts = [rent if days == 1 else f"{rent} ({days:,} days)" for rent, days in runs]
        if len(parts) > _SHOWN_RUNS:
            parts[_SHOWN_RUNS - 2 : -2] = ["..."]
            parts[-1] += f" ({sum(days for _, days in runs):,} days in all)"
        return ", ".join(parts)

    def assumptions(self) -> list[str]:
        rents = f"one of {self.in_words(self.rents)}" if self.rents else "any amount"
        if len(self.rents) > _SHOWN_RUNS:
            rents = f"one of {len(self.rents):,} from {self.written(self.rents[0])} to {self.written(self.rents[-1])}"
        return [
            f"the price is {self.written(self.price)}, and a day's rent is {rents}",
            "the rule sees the day's rent first, and buying saves it",
        ]


def _listed(given: Any, name: str) -> Sequence[Any]:
    if given is None:
        return ()
    unordered = Mapping | set | frozenset if name == "trace" else Mapping
    if isinstance(given, str | bytes | unordered) or not hasattr(given, "__len__") or getattr(given, "ndim", 1) != 1:
        raise InputError(f"{name} must be a list of numbers, not {quoted(given)}")
    within(len(given), MAX_TRACE_DAYS, f"the length of {name}", "give fewer")
    if not len(given):
        raise InputError(f"{name} is empty; give at least one rent")
    return list(given)
