"""A rule with predictions as a CSV or JSON table: the rows of a policy file, each with its prediction."""

import math
import re
from collections import defaultdict
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from exactski.exact import read
from exactski.exact.argument_types import FileName
from exactski.exact.write import fraction
from exactski.files import table_reader
from exactski.files.policy_files import BY_GOOD_DAY, PROBABILITIES, Layout, layout_of, read_chances
from exactski.files.table_reader import Row, bad_cell
from exactski.support.errors import InputError, quoted

_SHAPES: dict[Layout, str] = {PROBABILITIES: "probabilities", BY_GOOD_DAY: "hazard"}
_COLUMNS = "prediction,day,probability or prediction,day,eta"
_SEASON_FILES = (".csv", ".json", ".tsv", ".txt")


class PredictionTable(NamedTuple):
    """By prediction: its chances by day, for the keyword `shape`, and if the table says, the season that it means."""

    shape: str
    chances: dict[Any, dict[Any, Any]]
    seasons: dict[Any, Any]


def read_prediction_table(file: FileName) -> PredictionTable:
    if not isinstance(file, str | PathLike):
        raise InputError("name the shape of your rule with a keyword, such as buy_day=function")
    rows = list(table_reader.rows_with(file, ("prediction", "day"), _COLUMNS, label="prediction"))
    names = list(dict.fromkeys(name for row in rows for name in row.cells))
    layout = layout_of(names)
    if not layout or layout not in _SHAPES:
        raise InputError(f"the file needs the columns {_COLUMNS}; in JSON, list rows with those keys")
    labelled = "means" in names
    if not labelled and (rival := next((name for name in names if re.match("season|length|mean", name)), None)):
        raise InputError(
            f"if column {rival!r} has the season that a prediction stands for, head it means; else delete it"
        )
    groups: dict[Any, list[Row]] = defaultdict(list)
    for row in rows:
        table_reader.require_filled(row, layout)
        groups[_label(row) if labelled else _number(row)].append(row)
    return PredictionTable(
        _SHAPES[layout],
        {key: {day: chance for (day,), chance in read_chances(layout, own).items()} for key, own in groups.items()},
        {key: _season(own, Path(file).parent) for key, own in groups.items() if labelled},
    )


def _label(row: Row) -> str:
    label = row.cells["prediction"]
    if not isinstance(label, str):
        raise bad_cell(row.where, "prediction", label, "text or a number")
    return label


def _number(row: Row) -> object:
    """With no column means, a prediction is the length that it predicts."""
    cell = _label(row)
    if (whole := table_reader.whole_cell(cell, 0)) is not None:
        return whole
    # Three decimal places could be thousands.
    if re.fullmatch(r"\d+[.,](?!\d{3}$)\d+", cell):
        return fraction(read.rational(cell.replace(",", "."), "a prediction"))
    raise bad_cell(row.where, "prediction", cell, "a plain number of days, unless a column means gives its season")


def _season(rows: list[Row], folder: Path) -> object:
    """What one prediction means. It need be written on only one of its rows."""
    given = [(row.where, _means(row, folder)) for row in rows if row.cells.get("means", "") != ""]
    label = quoted(rows[0].cells["prediction"])
    if not given:
        raise InputError(f"{rows[0].where} does not say what prediction {label} means; give a season, or none")
    for where, season in given:
        if season != given[0][1]:
            raise InputError(f"{where} and {given[0][0]} differ on what prediction {label} means; give it once")
    return given[0][1]


def _means(row: Row, folder: Path) -> object:
    cell = row.cells["means"]
    if not isinstance(cell, str):
        return cell  # JSON's null, a list of observed lengths, or {length: chance}.
    if cell.lower() == "none":
        return None
    if cell.lower().endswith(_SEASON_FILES):
        return folder / cell
    ends = [table_reader.whole_cell(end, 0) for end in cell.split("..")]
    if len(ends) == 2 and "..." not in cell and ends[0] is not None and ends[1] is not None and ends[0] <= ends[1]:
        return range(ends[0], ends[1] + 1)
    parts = re.split(r"(?i)\s+or\s+", cell)
    lengths = {math.inf if read.is_infinite(part) else table_reader.whole_cell(part, 0) for part in parts}
    if None in lengths:
        raise bad_cell(row.where, "means", cell, "whole days such as 12, 5..15 or 5 or 20, a season file, or none")
    return lengths
