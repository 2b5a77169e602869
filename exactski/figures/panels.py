"""The data that a figure shows, and its CSV."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from exactski.exact.write import decimal, text

type Series = dict[Fraction, Fraction]
type Point = tuple[Fraction, Fraction]


class Jump(NamedTuple):
    """Two points of a curve, very close in x and far apart in y."""

    before: Point
    after: Point


@dataclass(frozen=True)
class Panel:
    """The data of one set of axes.

    Attributes:
        kind: How it is drawn. "points" are not joined, a curve is straight between "corners", and "heat" has one
            series for each number of good days.
        title: The title.
        x: The label of the x axis.
        y: The label of the y axis.
        series: For each name, {x: y}. Each y is exact, or else is an upper bound whose x is in `lower`.
        lower: For each name, {x: a lower bound}, where y is not exact.
        jumps: For each name, where its curve jumps between two of its points.
        never: For each name in figures 4 and 5, the chance of buying on none of the days shown.
        marks: Single points, by label.
    """

    kind: Literal["lines", "points", "corners", "bars", "heat"]
    title: str
    x: str
    y: str
    series: Mapping[str, Series]
    lower: Mapping[str, Series] = field(default_factory=dict)
    jumps: Mapping[str, Sequence[Jump]] = field(default_factory=dict)
    never: Mapping[str, Fraction] = field(default_factory=dict)
    marks: Mapping[str, Point] = field(default_factory=dict)


def as_csv(panels: Sequence[Panel]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(["panel", "series", "x", "y", "x_decimal", "y_decimal", "y_is", "y_lower"])
    for panel in panels:
        writer.writerows([panel.title, _inert(name), *cells] for name, cells in _rows(panel))
    return out.getvalue()


def _rows(panel: Panel) -> Iterator[tuple[str, list[str]]]:
    marks = {label: dict([point]) for label, point in panel.marks.items()}
    for name, series in (*panel.series.items(), *marks.items()):
        lower = panel.lower.get(name, {})
        for x, y in series.items():
            bound = ["upper bound", text(lower[x])] if x in lower else ["exact", ""]
            yield name, [text(x), text(y), decimal(x), decimal(y), *bound]
        if name in panel.never:
            yield name, ["never", text(panel.never[name]), "", decimal(panel.never[name]), "exact", ""]


def _inert(label: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{label}" if label.startswith(("=", "+", "-", "@", "\t", "\r")) else label
