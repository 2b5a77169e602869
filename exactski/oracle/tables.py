"""Rules that are tables of chances by good day: each day's own chance, or its chance given no purchase so far."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gmpy2 import mpq

from exactski.exact.write import decimal
from exactski.model.mix import Mix, mix_of, mix_of_floats, over_one_denominator
from exactski.model.policy import ZERO, Policy, Schedule
from exactski.oracle.cells import MOST_ROUNDING, NEAR_ONE, Precision, precision_of_all
from exactski.oracle.clocks import NEVER
from exactski.oracle.finding import Finding, Subject, repeats_for
from exactski.oracle.purchases import Purchases, conditional, listed
from exactski.oracle.rounding import LEAST_PLACES, UNLISTED, Cell, has_optimum_to_round, optimal_mixes, rounded_cells
from exactski.oracle.seasons import measure
from exactski.oracle.setting import Setting
from exactski.support.errors import InputError, within
from exactski.support.progress import forewarn

MAX_PRODUCT_BITS = 10**9


@dataclass(frozen=True)
class ByGoodDay(Subject):
    """A rule that ignores bad days."""

    @abstractmethod
    def purchases(self) -> Purchases: ...

    def findings(self) -> Iterator[Finding]:
        yield measure(self.setting, self.purchases())

    def policy(self) -> Policy:
        game, rule = self.setting.game, self.purchases()
        if rule.price != game.B:
            return super().policy()
        alive, chances = sum(weight for _, weight in rule.atoms()), {}
        for wait, weight in rule.atoms():
            alive, chances[wait + 1] = alive - weight, mpq(weight, alive)
        return Schedule(game, "audited", lambda k: chances.get(k, ZERO))

    def _cells(self, values: Sequence[Any]) -> list[Cell] | None:
        """None unless these values may be an optimal rule's, rounded."""
        return rounded_cells(values) if has_optimum_to_round(self.setting.game, len(values)) else None


@dataclass(frozen=True)
class Known(ByGoodDay):
    """One whose exact purchases are at hand."""

    rule: Purchases

    def purchases(self) -> Purchases:
        return self.rule


@dataclass(frozen=True)
class Probabilities(ByGoodDay):
    """`values[i]` is the chance of waiting `waits[i]` days. The waits rise."""

    waits: Sequence[int]
    values: Sequence[Any]

    def purchases(self) -> Purchases:
        return listed(self.setting.price(), distribution(self.setting, self.waits, self.values, self._optimal_mixes()))

    def unrounded(self) -> Iterator[Subject]:
        for ours in _known(self.setting, self._optimal_mixes()):
            # What never="rest" leaves over is a real chance, even if rounding could explain it.
            if self.purchases().last < NEVER or self.setting.last < NEVER:
                yield ours

    def _optimal_mixes(self) -> Iterator[Mix]:
        game, cells = self.setting.game, self._cells(self.values)
        if cells is None:
            return
        by_wait: dict[int, Cell] = {}
        for wait, (value, radius) in zip(self.waits, cells, strict=True):
            # Every wait past the horizon is never buying.
            before = by_wait.get(min(wait, game.T), UNLISTED)
            by_wait[min(wait, game.T)] = Cell(before.value + value, before.radius + radius)
        if self.setting.never == "rest" and self.setting.last < NEVER:
            rest = 1 - sum(cell.value for wait, cell in by_wait.items() if wait < game.T)
            by_wait[game.T] = Cell(max(ZERO, ZERO + rest), sum((radius for _, radius in cells), ZERO))
        yield from optimal_mixes(game, by_wait, conditional=False)

    def repeats(self) -> int:
        return 2


def _known(setting: Setting, mixes: Iterator[Mix]) -> Iterator[Subject]:
    return (Known(setting, listed(setting.price(), mix)) for mix in mixes)


def distribution(setting: Setting, indices: Sequence[int], values: Sequence[Any], originals: Iterable[Mix] = ()) -> Mix:
    """The mix with these chances at rising indices, the last of which may be NEVER.

    If one of `originals` rounds to them, they are scaled to sum to 1 however far off they are.
    """
    cells = setting.cells
    precision = cells.notice(precision_of_all(values))
    if indices and indices[-1] == NEVER and _is_left_over(values, precision):
        cells.repairs.add("a chance of never buying within rounding of 0 was taken as 0")
        indices, values = indices[:-1], values[:-1]
    mix, total = _weights(setting, indices, values, precision)
    if total == 1:
        return mix
    if setting.never == "rest" and 1 - total > precision.drift(sum(1 for _ in mix.atoms()) or 1):
        setting.assume("what the probabilities leave over is the chance of never buying")
        weights = {index: total * weight / mix.total for index, weight in mix.atoms()}
        return mix_of(weights | {NEVER: weights.get(NEVER, ZERO) + 1 - total})
    off, in_floats = abs(total - 1), precision.compounded(len(values))
    if not total or not (off <= in_floats or off <= _rounding_in_sum(setting, values) or any(originals)):
        fix = "give the chance of never buying too, or more digits"
        raise InputError(f"the probabilities sum to {decimal(total, 12)}, not 1; {fix}")
    cells.repairs.add("the probabilities were scaled to sum to exactly 1")
    return mix


def _is_left_over(values: Sequence[Any], precision: Precision) -> bool:
    """Whether the last value is what `1 - sum(the others)` leaves in floats, when it should leave nothing."""
    last = values[-1]
    if not isinstance(last, float) or not math.isfinite(last) or not last:
        return False
    return abs(mpq(last)) <= precision.drift(len(values) - 1) and (mpq(last) / precision.unit).denominator == 1


def _weights(setting: Setting, indices: Sequence[int], values: Sequence[Any], precision: Precision) -> tuple[Mix, mpq]:
    """The values in proportion, and their exact sum."""
    plain = values and set(map(type, values)) <= {float, int} and 0 <= min(values) and max(values) <= 1
    if plain and math.isfinite(sum(values)):
        return mix_of_floats(indices, values)
    weights: dict[int, mpq] = {}
    for place, (index, value) in enumerate(zip(indices, values, strict=True), 1):
        weights[index] = setting.cells.chance(value, f"probability number {place}", precision, len(values))
    scaled, common = over_one_denominator(weights.values())
    return mix_of(weights), mpq(sum(scaled), common)


def _rounding_in_sum(setting: Setting, values: Sequence[Any]) -> mpq:
    """How far rounding the decimals can have moved their sum. Short ones count only up to a chosen tolerance."""

    def in_all(least_places: int) -> mpq:
        return sum((radius for value, radius in rounded_cells(values, least_places) or () if value), ZERO)

    return max(min(in_all(LEAST_PLACES), MOST_ROUNDING), min(in_all(1), setting.cells.chosen or ZERO))


@dataclass(frozen=True)
class Hazards(ByGoodDay):
    """`values[i]` is the chance of buying after waiting `waits[i]` days, having rented until then.

    For a function, `asked` is the number of days that it was asked about, and its answers of 0 are left out.
    """

    waits: Sequence[int]
    values: Sequence[Any]
    asked: int | None = None

    def purchases(self) -> Purchases:
        cells = self.setting.cells
        precision = cells.notice(precision_of_all(self.values))
        chances: list[tuple[int, mpq]] = []
        alive = 1.0
        for wait, value in zip(self.waits, self.values, strict=True):
            if type(value) is float and 0 < value < NEAR_ONE:
                chance = mpq(value)
            else:
                name = f"the chance on good day {wait + 1}"
                chance = cells.conditional_chance(value, name, precision, len(chances) + 1, alive)
            alive *= 1 - float(chance)
            if chance:
                chances.append((wait, chance))
            if chance == 1:
                break
        bits = sum(chance.denominator.bit_length() for _, chance in chances)
        within(bits, MAX_PRODUCT_BITS, "the chances' length in bits", "give each day's probability instead")
        forewarn(bits / 2e6, "multiplying out the chances")
        return conditional(self.setting.price(), chances)

    def findings(self) -> Iterator[Finding]:
        rule = self.purchases()
        yield measure(self.setting, rule, self._known_days(rule))

    def _known_days(self, rule: Purchases) -> int | None:
        return self.asked if rule.last == NEVER and self.asked != self.setting.last else None

    def policy(self) -> Policy:
        return Subject.policy(self) if self._known_days(self.purchases()) else super().policy()

    def unrounded(self) -> Iterator[Subject]:
        cells = self._cells(self.values)
        if cells is None:
            return
        rule = self.purchases()
        if not self._known_days(rule):
            last = min(rule.last, self.setting.last - 1)
            reached = {wait: cell for wait, cell in zip(self.waits, cells, strict=True) if wait <= last}
            yield from _known(self.setting, optimal_mixes(self.setting.game, reached, conditional=True))

    def repeats(self) -> int:
        return repeats_for(self.asked or 0, self.values)
