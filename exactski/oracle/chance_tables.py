"""Turns a table of chances by wait into a mix, and finds the optimal mixes that a table of decimals was rounded from.

A table gives either probabilities (the chance that each wait is the one) or hazards (the chance of buying after each
wait, having rented until then). In both, `values[i]` belongs to `waits[i]`, and the waits rise.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from gmpy2 import mpq

from exactski.exact.write import decimal
from exactski.model.game import Game
from exactski.model.mix import (
    MAX_STREAMED_BITS,
    NEVER,
    Atoms,
    HazardMix,
    Length,
    Mix,
    mix_of,
    mix_of_floats,
    over_one_denominator,
)
from exactski.model.policy import ZERO
from exactski.oracle.measurement import Later, repeats_for
from exactski.oracle.precision import (
    NEAR_ONE,
    UNLISTED,
    NumberReader,
    Precision,
    RoundedDecimal,
    is_left_over,
    precision_of_all,
    rounded_entries,
    rounding_in_sum,
)
from exactski.oracle.setting import Setting
from exactski.oracle.waiting_rules import WaitingRule
from exactski.solutions import forms
from exactski.solutions.equilibrium import algorithm_mix, listed_bits
from exactski.support.errors import InputError, within
from exactski.support.progress import forewarn

MAX_PRODUCT_BITS = 10**9


def probability_rule(setting: Setting, waits: Sequence[int], values: Sequence[Any]) -> WaitingRule:
    def rounded_from(mix: Mix[Length]) -> Iterable[Mix[int]]:
        # What never="rest" leaves over is a real chance, even if rounding could explain it.
        unbounded = mix.extremes[1] == setting.last == NEVER
        return () if unbounded else _optimal_probabilities(setting, waits, values)

    def mix() -> Mix[Length]:
        return read_probabilities(setting, waits, values, _optimal_probabilities(setting, waits, values))

    return WaitingRule(setting, (waits, values), 2, Later(mix), rounded_from=rounded_from)


def hazard_rule(setting: Setting, waits: Sequence[int], values: Sequence[Any], asked: int | None = None) -> WaitingRule:
    """For a function, `asked` is the number of days that it was asked about, and its answers of 0 are left out."""

    def rounded_from(mix: Mix[Length]) -> Iterable[Mix[int]]:
        if (entries := _rounded_like_an_optimum(setting.game, values)) is None:
            return ()
        last = min(mix.extremes[1], setting.last - 1)
        reached = {wait: entry for wait, entry in zip(waits, entries, strict=True) if wait <= last}
        return _optimal_mixes(setting.game, reached, conditional=True)

    repeats = repeats_for(asked, values) if asked else 0
    mix = Later[Mix[Length]](partial(_read_hazards, setting.numbers, waits, values))
    return WaitingRule(setting, (waits, values, asked), repeats, mix, asked, rounded_from)


def read_probabilities(
    setting: Setting, waits: Sequence[int], values: Sequence[Any], originals: Iterable[Mix[int]] = ()
) -> Mix[int]:
    """The mix with these chances at rising waits, the last of which may be NEVER.

    If one of `originals` rounds to them, they are scaled to sum to 1 however far off they are.
    """
    numbers = setting.numbers
    precision = numbers.notice(precision_of_all(values))
    if waits and waits[-1] == NEVER and is_left_over(values, precision):
        numbers.repairs.add("a chance of never buying within rounding of 0 was taken as 0")
        waits, values = waits[:-1], values[:-1]
    mix, total = _weights(numbers, waits, values, precision)
    if total == 1:
        return mix
    if setting.never == "rest" and 1 - total > precision.drift(sum(1 for _ in mix.atoms()) or 1):
        setting.assume("what the probabilities leave over is the chance of never buying")
        weights = {wait: total * weight / mix.total for wait, weight in mix.atoms()}
        return mix_of(weights | {NEVER: weights.get(NEVER, ZERO) + 1 - total})
    _allow_scaling(numbers, total, values, precision, originals)
    return mix


def read_distribution(numbers: NumberReader, values: Sequence[Any]) -> Mix[int]:
    """The mix that gives each place in the list its chance."""
    precision = numbers.notice(precision_of_all(values))
    mix, total = _weights(numbers, range(len(values)), values, precision)
    if total != 1:
        _allow_scaling(numbers, total, values, precision)
    return mix


def _allow_scaling(
    numbers: NumberReader, total: mpq, values: Sequence[Any], precision: Precision, originals: Iterable[Mix[int]] = ()
) -> None:
    """Refuses probabilities whose total is further from 1 than rounding explains."""
    off, in_floats = abs(total - 1), precision.compounded(len(values))
    if not total or not (off <= in_floats or off <= rounding_in_sum(values, numbers.chosen or ZERO) or any(originals)):
        fix = "give the chance of never buying too, or more digits"
        raise InputError(f"the probabilities sum to {decimal(total, 12)}, not 1; {fix}")
    numbers.repairs.add("the probabilities were scaled to sum to exactly 1")


def _weights(
    numbers: NumberReader, waits: Sequence[int], values: Sequence[Any], precision: Precision
) -> tuple[Mix[int], mpq]:
    """The values in proportion, and their exact sum."""
    plain = values and set(map(type, values)) <= {float, int} and 0 <= min(values) and max(values) <= 1
    if plain and math.isfinite(sum(values)):
        return mix_of_floats(waits, values)
    weights: dict[int, mpq] = {}
    for place, (wait, value) in enumerate(zip(waits, values, strict=True), 1):
        weights[wait] = numbers.chance(value, f"probability number {place}", precision, len(values))
    scaled, common = over_one_denominator(weights.values())
    return mix_of(weights), mpq(sum(scaled), common)


def _read_hazards(numbers: NumberReader, waits: Sequence[int], values: Sequence[Any]) -> HazardMix:
    precision = numbers.notice(precision_of_all(values))
    hazards: list[tuple[int, mpq]] = []
    alive = 1.0
    for wait, value in zip(waits, values, strict=True):
        if type(value) is float and 0 < value < NEAR_ONE:
            chance = mpq(value)
        else:
            name = f"the chance on good day {wait + 1}"
            chance = numbers.conditional_chance(value, name, precision, len(hazards) + 1, alive)
        alive *= 1 - float(chance)
        if chance:
            hazards.append((wait, chance))
        if chance == 1:
            break
    bits = sum(chance.denominator.bit_length() for _, chance in hazards)
    within(bits, MAX_PRODUCT_BITS, "the chances' length in bits", "give each day's probability instead")
    forewarn(bits / 2e6, "multiplying out the chances")
    return HazardMix(hazards)


def _rounded_like_an_optimum(game: Game, values: Sequence[Any]) -> list[RoundedDecimal] | None:
    """The entries, if they are rounded and the optimal rule is random, fits the table, and can be written out."""
    if forms.trivial(game) or forms.hedging_days(game) > len(values) or listed_bits(game) > MAX_STREAMED_BITS:
        return None
    return rounded_entries(values)


def _optimal_probabilities(setting: Setting, waits: Sequence[int], values: Sequence[Any]) -> Iterator[Mix[int]]:
    game = setting.game
    if (entries := _rounded_like_an_optimum(game, values)) is None:
        return
    by_wait: dict[int, RoundedDecimal] = {}
    for wait, (value, radius) in zip(waits, entries, strict=True):
        # Every wait past the horizon is never buying.
        before = by_wait.get(min(wait, game.T), UNLISTED)
        by_wait[min(wait, game.T)] = RoundedDecimal(before.value + value, before.radius + radius)
    if setting.never == "rest" and setting.last < NEVER:
        rest = 1 - sum(entry.value for wait, entry in by_wait.items() if wait < game.T)
        by_wait[game.T] = RoundedDecimal(max(ZERO, ZERO + rest), sum((radius for _, radius in entries), ZERO))
    yield from _optimal_mixes(game, by_wait, conditional=False)


def _optimal_mixes(game: Game, entries: Mapping[int, RoundedDecimal], conditional: bool) -> Iterator[Mix[int]]:
    """Those of the candidates for an optimal mix that round to these chances, which are keyed by the wait."""
    ours = algorithm_mix(game)
    for mix in (ours, *_with_a_tie_broken(game, ours, entries, conditional)):
        if _rounds_to(game, mix, entries, conditional):
            yield mix


def _with_a_tie_broken(
    game: Game, ours: Mix[int], entries: Mapping[int, RoundedDecimal], conditional: bool
) -> Iterator[Mix[int]]:
    """When buying after the hedging days costs the same as never buying, some weight may move from one to the other."""
    tie = forms.hedging_days(game)
    if game.T - tie != game.B or not forms.short(game) or tie not in entries:
        return
    never, least = forms.algorithm(game, game.T), entries[tie].value - entries[tie].radius
    most_left = sum(entries.get(game.T, UNLISTED))
    moved = least * never if conditional else max(least, never - most_left)
    if 0 < moved <= never:
        scale, weight = moved.denominator, moved.numerator * ours.total

        def atoms() -> Atoms:
            for wait, before in ours.atoms():
                if wait == game.T:
                    yield tie, weight
                    yield wait, before * scale - weight
                else:
                    yield wait, before * scale

        yield Mix(ours.total * scale, atoms)


def _rounds_to(game: Game, mix: Mix[int], entries: Mapping[int, RoundedDecimal], conditional: bool) -> bool:
    unmatched, alive = dict(entries), mix.total
    for wait, weight in mix.atoms():
        if conditional and wait == game.T:
            break
        value, radius = unmatched.pop(wait, UNLISTED)
        whole = alive if conditional else mix.total
        if abs(value * whole - weight) > radius * whole:
            return False
        alive -= weight
    return not any(value for value, _ in unmatched.values())
