"""Draws the figures with matplotlib, and writes their data as CSV."""

import csv
import io
from collections.abc import Sequence
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import Any

from exactski.exact import read
from exactski.exact.errors import InputError, one_of, within
from exactski.exact.kinds import FileName
from exactski.exact.ranges import read_values
from exactski.exact.write import decimal, text
from exactski.figures.data import FIGURES, Panel, Request
from exactski.files.output import write_file
from exactski.model.iid import MAX_DAYS
from exactski.model.policy import Policy
from exactski.solutions.policies import POLICIES

SUFFIXES = (".png", ".pdf", ".svg", ".csv")
# Okabe and Ito's colours, with dashes and hatches so that a figure also reads in grey.
_STYLES = [
    ("#D55E00", "--", "\\\\"),
    ("#0072B2", "-", ""),
    ("#000000", ":", ".."),
    ("#009E73", "-.", "//"),
    ("#E69F00", (0, (5, 1)), "xx"),
    ("#CC79A7", (0, (3, 1, 1, 1, 1, 1)), "--"),
]
_LABELS = {"worst-case": "worst-case (Theorem 22)", "subgame": "subgame (Lemma 25)"}
_LOOK: Any = {
    "font.family": "serif",
    "font.size": 9,
    "pdf.fonttype": 42,
    "svg.hashsalt": "exactski",
    "text.parse_math": False,
}


def plot(
    figure: str | int,
    output: FileName | Sequence[FileName] = (),
    T: Any = None,
    B: Any = None,
    policy: str | Policy | Sequence[str | Policy] = (),
    jobs: Any = 1,
) -> list[Panel]:
    """Figure 1 to 5 of the paper, "ratio" or "heatmap". Writes each output by its suffix; returns the data."""
    one_of(str(figure), FIGURES, "figure")
    files = [Path(name) for name in ([output] if isinstance(output, str | PathLike) else output)]
    for file in files:
        one_of(file.suffix.lower(), SUFFIXES, "file suffix")
        if file.suffix.lower() != ".csv" and not find_spec("matplotlib"):
            raise InputError('pictures need matplotlib; install the "plot" extra, or write a .csv file')
    policies = [policy] if isinstance(policy, str | Policy) else list(policy)
    days = [] if T is None else [read.integer(value, "T", 1, MAX_DAYS) for value in read_values(T, "T")]
    prices = [] if B is None else sorted(read.positive(value, "B") for value in read_values(B, "B"))
    within(max(prices, default=0), read.MAX_COUNT, "B", "nobody buys once B reaches T")
    panels = FIGURES[str(figure)](Request(days, prices, policies, read.integer(jobs, "jobs", 1, 256)))
    for file in files:
        suffix = file.suffix.lower()
        write_file(file, _csv(panels) if suffix == ".csv" else _picture(panels, suffix[1:]))
    return panels


def _csv(panels: list[Panel]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(["panel", "series", "x", "y", "x_decimal", "y_decimal"])
    for panel in panels:
        for name, series in panel.series.items():
            writer.writerows([panel.title, name, text(x), text(y), decimal(x), decimal(y)] for x, y in series.items())
    return out.getvalue()


def _picture(panels: list[Panel], format: str) -> bytes:
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_LOOK):
        figure = Figure(figsize=(5.2 if len(panels) == 1 else 3.5 * len(panels), 3.3), layout="constrained")
        all_axes = figure.subplots(1, len(panels), sharey=panels[0].kind != "heat", squeeze=False)[0]
        for axes, panel in zip(all_axes, panels, strict=True):
            axes.set(title=panel.title, xlabel=panel.x, ylabel=panel.y if axes is all_axes[0] else "")
            if panel.kind != "lines":
                axes.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
            (_draw_heat if panel.kind == "heat" else _draw_series)(axes, panel)
        if panels[0].kind != "heat":
            across = 2 * len(panels)
            figure.legend(
                *all_axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=across, frameon=False
            )
        out = io.BytesIO()
        undated = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}.get(format)
        figure.savefig(out, format=format, dpi=200, metadata=undated)
    return out.getvalue()


def _draw_series(axes: Any, panel: Panel) -> None:
    width = 0.8 / len(panel.series)
    for number, (name, series) in enumerate(panel.series.items()):
        colour, dashes, hatch = _STYLES[list(POLICIES).index(name) if name in POLICIES else number % len(_STYLES)]
        xs, ys, label = list(map(float, series)), list(map(float, series.values())), _LABELS.get(name, name)
        if panel.kind == "bars":
            xs = [x - 0.4 + width * (number + 0.5) for x in xs]
            axes.bar(xs, ys, width, color=colour, hatch=hatch, edgecolor="white", linewidth=0, label=label)
        else:
            axes.plot(xs, ys, color=colour, linestyle=dashes, linewidth=1.5, marker="o" * (len(xs) < 20), label=label)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    axes.grid(axis="y", color="0.9", linewidth=0.6)


def _draw_heat(axes: Any, panel: Panel) -> None:
    T = len(panel.series)
    cells = [[float("nan")] * (T - len(row)) + list(map(float, row.values())) for row in panel.series.values()]
    image = axes.imshow(cells, origin="lower", extent=(0.5, T + 0.5) * 2, vmin=0, vmax=1, aspect="auto", cmap="viridis")
    axes.set_ylabel("good days so far, today included")
    axes.yaxis.get_major_locator().set_params(integer=True)
    axes.figure.colorbar(image, ax=axes, label=panel.y)
