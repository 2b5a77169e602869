"""Draws panels with matplotlib."""

import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import cycle
from typing import Any, NamedTuple

import matplotlib
import numpy
from matplotlib.axes import Axes
from matplotlib.cbook import flatten
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter
from matplotlib.typing import LineStyleType

from exactski.figures.panels import Jump, Panel, Series
from exactski.solutions.named_policies import POLICIES
from exactski.support.errors import InputError, quoted

_WIDEST_LINEAR = 25
_SYMBOL = r"\b([TB](?= =)|(?<=cost )B|(?<=chance )p)\b"
_HEAT_ROWS = "good days so far"
_WIDTH = 4.5  # In inches. It fits an indented line of a plain article, so the type needs no scaling.


class _Style(NamedTuple):
    colour: str
    dashes: LineStyleType
    hatch: str
    marker: str


# Okabe and Ito's colours, with dashes and hatches so that a figure also reads in grey. Our policies have the first.
_STYLES = [
    _Style("#D55E00", "--", "\\\\\\\\", "s"),
    _Style("#0072B2", "-", "", "o"),
    _Style("#000000", ":", "....", "x"),
    _Style("#009E73", "-.", "////", "^"),
    _Style("#CC79A7", (0, (3, 1, 1, 1, 1, 1)), "----", "D"),
    _Style("#E69F00", (0, (6, 1)), "xxxx", "v"),
]


class _ShownFigure(Figure):
    """It displays in a notebook, though pyplot does not know of it."""

    def _repr_png_(self) -> bytes:
        return as_picture(self, "png")


def draw(panels: Sequence[Panel], labels: Mapping[str, str]) -> Figure:
    """A new figure, two panels to a row, with one legend beneath."""
    _check_labels(panels, labels)
    across, down = min(len(panels), 2), math.ceil(len(panels) / 2)
    is_heat = panels[0].kind == "heat"
    with matplotlib.rc_context(
        {"font.family": "serif", "font.size": 8, "axes.titlesize": 8, "mathtext.fontset": "dejavuserif"}
    ):
        figure = _ShownFigure(figsize=(_WIDTH, 3.0 if across == 1 else 0.5 + 1.9 * down), layout="constrained")
        for place, panel in enumerate(panels):
            shared = figure.axes[0] if place and not is_heat else None
            axes = figure.add_subplot(down, across, place + 1, sharey=shared)
            _draw_panel(axes, panel, labels)
            axes.tick_params(labelfontfamily="serif", labelsize=8)
            if not is_heat:
                axes.spines[["top", "right"]].set_visible(False)
                axes.grid(axis="y", color="0.9", linewidth=0.6)
                axes.set_axisbelow(True)
            if place % 2:
                axes.set_ylabel("")
                axes.tick_params(labelleft=is_heat)
        if is_heat:
            figure.colorbar(figure.axes[0].images[0], ax=figure.axes, label=labels.get(panels[0].y, panels[0].y))
        else:
            handles, names = _legend_entries(figure.axes[0], panels[0], labels)
            columns = len(names) if sum(len(name) + 8 for name in names) <= 70 else 2
            figure.legend(handles, names, frameon=False, loc="outside lower center", ncols=columns, handlelength=2.8)
    return figure


def draw_on(given: Axes | Iterable[Axes], panels: Sequence[Panel], labels: Mapping[str, str]) -> Figure:
    """On a user's axes, in the user's own style."""
    _check_labels(panels, labels)
    all_axes = list(flatten([given]))
    if not all(isinstance(axes, Axes) for axes in all_axes):
        raise InputError(f"ax must be matplotlib axes, as from plt.subplots(), not {quoted(given)}")
    if len(all_axes) != len(panels):
        raise InputError(f"this figure has {len(panels)} panels; pass as many axes, or one B for each")
    for axes, panel in zip(all_axes, panels, strict=True):
        _draw_panel(axes, panel, labels)
        if panel.kind == "heat":
            axes.figure.colorbar(axes.images[-1], ax=axes, label=labels.get(panel.y, panel.y))
        else:
            axes.legend(*_legend_entries(axes, panel, labels), frameon=False)
    drawn: Figure = all_axes[0].figure.figure
    return drawn


def as_picture(figure: Figure, format: str) -> bytes:
    """The same figure gives the same bytes. A PDF embeds TrueType fonts, as publishers ask."""
    out = io.BytesIO()
    undated = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}.get(format)
    with matplotlib.rc_context({"pdf.fonttype": 42, "svg.hashsalt": "exactski"}):
        try:
            figure.savefig(out, format=format, dpi=200, metadata=undated)
        except ValueError as error:
            raise InputError(f"a label cannot be typeset ({quoted(str(error))}); mend what is between its $s") from None
    return out.getvalue()


def _check_labels(panels: Sequence[Panel], labels: Mapping[str, str]) -> None:
    texts = dict.fromkeys(text for panel in panels for text in _texts(panel))
    for text in labels:
        if text not in texts:
            raise InputError(f"this figure has no text {quoted(text)}; choose from {', '.join(map(repr, texts))}")


def _texts(panel: Panel) -> list[str]:
    """All that `labels` can replace."""
    inside = [_HEAT_ROWS] if panel.kind == "heat" else [*panel.series, *panel.marks]
    return [panel.title, panel.x, panel.y, *inside, *(["never"] if panel.kind == "bars" else [])]


def _label(labels: Mapping[str, str], text: str) -> str:
    """The user's text, or ours with its symbols set as mathematics."""
    return labels.get(text, text if "$" in text else re.sub(_SYMBOL, r"$\1$", text))


def _legend_entries(axes: Axes, panel: Panel, labels: Mapping[str, str]) -> tuple[list[Any], list[str]]:
    """What a user drew and labelled, then our series. Left to itself, matplotlib skips a label that starts with _."""
    names = {_label(labels, name) for name in (*panel.series, *panel.marks)}
    drawn: list[Any] = [*axes.lines, *axes.containers]
    ours = [handle for handle in drawn if handle.get_label() in names]
    handles = [handle for handle in axes.get_legend_handles_labels()[0] if handle not in ours] + ours
    return handles, [str(handle.get_label()) for handle in handles]


def _draw_panel(axes: Axes, panel: Panel, labels: Mapping[str, str]) -> None:
    label = partial(_label, labels)
    axes.set(title=label(panel.title), xlabel=label(panel.x), ylabel=label(panel.y))
    if panel.kind == "heat":
        _draw_heat(axes, panel)
        axes.set_ylabel(label(_HEAT_ROWS))
        return
    styles = _styles([*panel.series, *panel.marks])
    if panel.kind == "bars":
        _draw_bars(axes, panel, styles, label_of={name: label(name) for name in (*panel.series, "never")})
    elif panel.kind == "corners":
        for name, series in panel.series.items():
            _draw_corners(axes, series, styles[name], label(name))
    else:
        for name, series in panel.series.items():
            _draw_curve(axes, series, panel.jumps.get(name, ()), styles[name], label(name), panel.kind == "lines")
    for name, (x, y) in panel.marks.items():
        style = styles[name]
        axes.plot(float(x), float(y), style.marker, color=style.colour, markersize=5, label=label(name))


def _styles(names: Sequence[str]) -> dict[str, _Style]:
    """Each of our policies looks the same in every figure."""
    ours = {name: style for name, style in zip(POLICIES, _STYLES, strict=False) if name in names}
    plain_first = sorted(_STYLES, key=lambda style: style.dashes != "-")
    spare = cycle(style for style in plain_first if style not in ours.values())
    return {name: ours.get(name) or next(spare) for name in names}


def _draw_curve(axes: Axes, series: Series, jumps: Sequence[Jump], style: _Style, label: str, joined: bool) -> None:
    points: dict[Fraction, Fraction | float] = dict(series)
    for before, after in jumps:
        points.update([before, after, ((before[0] + after[0]) / 2, math.nan)])  # No line is drawn through NaN.
    xs = sorted(points)
    axes.plot(
        [float(x) for x in xs],
        [float(points[x]) for x in xs],
        color=style.colour,
        linestyle=style.dashes if joined else "none",
        linewidth=1.2,
        marker="" if joined and len(xs) > 1 else style.marker,
        markersize=4 if len(xs) < 30 else 1.8,
        label=label,
    )
    for x, y in (end for jump in jumps for end in jump):
        # A sample's value is attained. A point found beside it stands for a limit.
        fill = style.colour if x in series else "white"
        axes.plot(float(x), float(y), "o", color=style.colour, markerfacecolor=fill, markersize=3, markeredgewidth=0.7)


def _draw_corners(axes: Axes, series: Series, style: _Style, label: str) -> None:
    """A wide range gets a logarithmic axis, on which the straight parts bend."""
    xs, ys = [float(x) for x in series], [float(y) for y in series.values()]
    fine = numpy.union1d(xs, numpy.geomspace(xs[0], xs[-1], 200))
    axes.plot(fine, numpy.interp(fine, xs, ys), color=style.colour, linewidth=1.2, label=label)
    if xs[-1] > _WIDEST_LINEAR:
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if xs[-1] < 2000 else (1,)))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter(NullFormatter())


def _draw_bars(axes: Axes, panel: Panel, styles: Mapping[str, _Style], label_of: Mapping[str, str]) -> None:
    days = [int(day) for day in next(iter(panel.series.values()))]
    # In a long season, "never" stands well apart and is wide enough to see.
    scale = max(1.0, len(days) / 12)
    never = days[-1] + 1.5 * scale
    width = 0.8 / len(panel.series)
    for number, (name, series) in enumerate(panel.series.items()):
        shift, style = width * (number + 0.5) - 0.4, styles[name]
        axes.bar(
            [*(day + shift for day in days), never + shift * scale],
            [float(chance) for chance in (*series.values(), panel.never[name])],
            [*(width for _ in days), width * scale],
            color=style.colour,
            hatch=style.hatch,
            edgecolor="white",
            linewidth=0,
            label=label_of[name],
        )
    candidates = MaxNLocator(8 if scale == 1 else 4, integer=True, min_n_ticks=1).tick_values(1, days[-1])
    ticks = [int(day) for day in candidates if 1 <= day <= days[-1] - (scale - 1) / 2 and day % 1 == 0]
    axes.set_xticks([*ticks, never], [*map(str, ticks), label_of["never"]])


def _draw_heat(axes: Axes, panel: Panel) -> None:
    T = len(panel.series)
    cells = [[math.nan] * (T - len(row)) + list(map(float, row.values())) for row in panel.series.values()]
    axes.imshow(cells, origin="lower", extent=(0.5, T + 0.5, 0.5, T + 0.5), vmin=0, vmax=1, aspect="auto")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
