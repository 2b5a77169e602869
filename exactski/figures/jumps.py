"""Finds where a sampled curve jumps, so that no line is drawn across the jump."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from exactski.figures.panels import Jump, Series

_NEAR = Fraction(1, 1000)  # "Just beside a sample", as a share of the distance between samples.
_HALVINGS = 6


class Sampled(NamedTuple):
    """`at(x)` is the curve's value anywhere. `beside(sample, x)` is a quicker one for an x next to a sample."""

    series: Series
    at: Callable[[Fraction], Fraction]
    beside: Callable[[Fraction, Fraction], Fraction]


def find_jumps(curve: Sampled, least: Fraction) -> Iterator[Jump]:
    """Searches each step that rises or falls more than its neighbours would suggest, for jumps over `least`."""
    steps = [Jump(*pair) for pair in pairwise(curve.series.items())]
    slopes = [(after[1] - before[1]) / (after[0] - before[0]) for before, after in steps]
    for place, (start, end) in enumerate(steps):
        neighbours = [slopes[other] for other in (place - 1, place + 1) if 0 <= other < len(slopes)]
        slope = min(neighbours, key=lambda other: abs(other - slopes[place]), default=slopes[place])
        if _excess(Jump(start, end), slope) <= least:
            continue
        near = (end[0] - start[0]) * _NEAR
        first = (start[0] + near, curve.beside(start[0], start[0] + near))
        last = (end[0] - near, curve.beside(end[0], end[0] - near))
        for edge in (Jump(start, first), Jump(last, end)):
            if _excess(edge, slope) > least:
                yield edge
        if inner := _narrowed(Jump(first, last), slope, curve, least):
            yield inner


def _excess(step: Jump, slope: Fraction) -> Fraction:
    (x0, y0), (x1, y1) = step
    return abs(y1 - y0 - slope * (x1 - x0))


def _narrowed(step: Jump, slope: Fraction, curve: Sampled, least: Fraction) -> Jump | None:
    for _ in range(_HALVINGS):
        if _excess(step, slope) <= least:
            return None
        x = (step.before[0] + step.after[0]) / 2
        middle = (x, curve.at(x))
        step = max(Jump(step.before, middle), Jump(middle, step.after), key=lambda half: _excess(half, slope))
    return step if _excess(step, slope) > least else None
