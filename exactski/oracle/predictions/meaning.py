"""A prediction as the user gave it, and the seasons on which it is right."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Number
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactski.model.mix import NEVER, Length
from exactski.oracle.clocks import Clock
from exactski.oracle.limits import simply

_MOST_RUNS = 12
_MOST_EXAMPLES = 4


class Meaning(NamedTuple):
    """Rising season lengths. With `weights` they are a distribution, and without, any one of them may come."""

    lengths: tuple[Length, ...] = ()
    weights: tuple[mpq, ...] = ()

    @property
    def distribution(self) -> dict[Length, mpq]:
        return dict(zip(self.lengths, self.weights, strict=True))

    def words(self, clock: Clock) -> str:
        if not self.lengths:
            return "no season with a good day, so it counts for the robustness alone"
        if len(self.lengths) == 1:
            return season_words(clock, self.lengths[0])
        lengths = [
            "inf" if length == NEVER else int(length) if length == int(length) else simply(mpq(length))
            for length in self.lengths
        ]
        return f"{'a distribution over' if self.weights else 'any one of'} the seasons {named(lengths)}"


@dataclass(frozen=True, eq=False)
class Prediction:
    """`value` goes to the user's code. It may be anything, so it is never hashed, compared or copied.

    `predicted` are the rising numbers that the error is measured from. They may include some that no season has.
    `is_length` is whether the value is a number that stands for itself, as it is with no `means`.
    """

    value: Any
    name: str
    meaning: Meaning
    predicted: Sequence[Any]
    is_length: bool = False

    def stands_in_for(self, value: Any) -> bool:
        """Whether this is the user's value. Things that are merely equal, as 1 and True are, may get other rules."""
        if isinstance(value, Number | str) and (self.is_length or type(value) is type(self.value)):
            return bool(value == self.value)
        return value is self.value

    def error(self, season: Any) -> Any:
        """The distance from the season to the nearest length that was predicted."""
        if len(self.predicted) == 1:
            return abs(self.predicted[0] - season)
        above = bisect_left(self.predicted, season)
        return min(abs(length - season) for length in self.predicted[max(0, above - 1) : above + 1])


def season_words(clock: Clock, length: Length) -> str:
    return "a season that never ends" if length == NEVER else clock.season(length)


def readings(clock: Clock, predictions: Sequence[Prediction]) -> Iterator[str]:
    """How the predictions were read: the first few of each kind, so that a misreading shows at once."""
    kinds: dict[object, list[Prediction]] = defaultdict(list)
    for prediction in predictions:
        lengths, weights = prediction.meaning
        kinds[min(len(lengths), 2), len(weights) > 1].append(prediction)
    for alike in kinds.values():
        lines = [f"prediction {each.name} stands for {each.meaning.words(clock)}" for each in alike[:_MOST_EXAMPLES]]
        if len(alike) > len(lines):
            lines[-1] += f"; {len(alike) - len(lines):,} more were read in this way"
        yield from lines


def named(items: Sequence[Any]) -> str:
    """Such as "1 to 40, 100, 1000"."""
    runs: list[list[Any]] = []
    for item in items:
        if runs and isinstance(item, int) and not isinstance(runs[-1][-1], str) and item == runs[-1][-1] + 1:
            runs[-1].append(item)
        else:
            runs.append([item])
    if len(runs) > _MOST_RUNS:
        return f"from {items[0]} to {items[-1]}, {len(items):,} in all"
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def listed(predictions: Sequence[Prediction]) -> str:
    if predictions[0].is_length:
        return named([prediction.value for prediction in predictions])
    names = ", ".join(prediction.name for prediction in predictions[:_MOST_EXAMPLES])
    more = len(predictions) - _MOST_EXAMPLES
    return f"{names} and {more:,} more" if more > 0 else names
