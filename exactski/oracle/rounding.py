"""Tables whose decimals were rounded: how far each entry may be from the truth, and whether a rule rounds to them."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactski.model.game import Game
from exactski.model.mix import MAX_STREAMED_BITS, Atoms, Mix
from exactski.model.policy import ZERO
from exactski.oracle.cells import DOUBLE, EXACT, exact, precision_of
from exactski.solutions import forms
from exactski.solutions.equilibrium import algorithm_mix, listed_bits

LEAST_PLACES = 4
_FULL_DIGITS = 16  # A double printed in full, which the tolerance covers.


class Cell(NamedTuple):
    value: mpq
    radius: mpq


UNLISTED = Cell(ZERO, ZERO)


def rounded_cells(values: Sequence[Any], least_places: int = LEAST_PLACES) -> list[Cell] | None:
    """None unless the table has decimals of at least `least_places` places.

    Writers round to a number of places or of significant digits, and may drop trailing zeros. So the
    longest entries tell how the table was rounded.
    """
    typed: dict[int, Decimal] = {}
    for index, value in enumerate(values):
        if precision_of(value) != EXACT:
            typed[index] = Decimal(str(value).strip())
            if len(typed[index].as_tuple().digits) >= _FULL_DIGITS:
                return None
    places = max((-int(number.as_tuple().exponent) for number in typed.values()), default=0)
    if places < least_places:
        return None
    digits = max(len(number.as_tuple().digits) for number in typed.values())

    def radius(value: mpq, number: Decimal | None) -> mpq:
        if number is None and value.denominator != 1:
            return ZERO
        kept = min(places, digits - 1 - (number.adjusted() if number else 0)) if value else places
        return mpq(1, 2 * 10 ** max(kept, least_places)) + DOUBLE.unit * value

    numbers = [exact(value, "a chance") for value in values]
    return [Cell(value, radius(value, typed.get(index))) for index, value in enumerate(numbers)]


def has_optimum_to_round(game: Game, entries: int) -> bool:
    """Whether the optimal rule is random, fits a table of this many entries, and is short enough to write out."""
    return not forms.trivial(game) and forms.hedging_days(game) <= entries and listed_bits(game) <= MAX_STREAMED_BITS


def optimal_mixes(game: Game, cells: Mapping[int, Cell], conditional: bool) -> Iterator[Mix]:
    """Those of the candidates for an optimal mix that round to these chances, which are keyed by the wait."""
    ours = algorithm_mix(game)
    for mix in (ours, *_with_a_tie_broken(game, ours, cells, conditional)):
        if _rounds_to(game, mix, cells, conditional):
            yield mix


def _with_a_tie_broken(game: Game, ours: Mix, cells: Mapping[int, Cell], conditional: bool) -> Iterator[Mix]:
    """When buying after the hedging days costs the same as never buying, some weight may move from one to the other."""
    tie = forms.hedging_days(game)
    if game.T - tie != game.B or not forms.short(game) or tie not in cells:
        return
    never, least = forms.algorithm(game, game.T), cells[tie].value - cells[tie].radius
    most_left = sum(cells.get(game.T, UNLISTED))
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


def _rounds_to(game: Game, mix: Mix, cells: Mapping[int, Cell], conditional: bool) -> bool:
    unmatched, alive = dict(cells), mix.total
    for wait, weight in mix.atoms():
        if conditional and wait == game.T:
            break
        value, radius = unmatched.pop(wait, UNLISTED)
        whole = alive if conditional else mix.total
        if abs(value * whole - weight) > radius * whole:
            return False
        alive -= weight
    return not any(value for value, _ in unmatched.values())
