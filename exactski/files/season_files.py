"""Season files: observed lengths, one a row, or a histogram of them. A file that has two readings is refused."""

import math
import os
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.argument_types import FileName
from exactski.exact.write import decimal
from exactski.files import season_columns, table_reader
from exactski.files.season_columns import LABELS, LENGTHS, WEIGHTS
from exactski.files.table_reader import Row
from exactski.support.errors import InputError, quoted

type Days = int | float
"""A whole number, or inf for a season that never ends."""

_LAYOUTS = "give one length a line, or rows under the header length,count"
_ROUNDING = mpq(1, 50)
"""How far from 1 chances may sum: six of 0.17 come to 1.02."""
_NO_TITLES = ("nan", "na", "n/a", "null", "none", "never", "unknown", "true", "false")


@dataclass(frozen=True)
class SeasonFile:
    """A file that has been read. It stands in for the file's path, so that a pipe is read only once."""

    path: FileName
    chances: dict[Days, mpq]
    summary: str

    def __fspath__(self) -> str:
        return os.fspath(self.path)


class _Listing(NamedTuple):
    """The rows, the columns that hold their lengths and weights, and those columns in words."""

    rows: list[Row]
    source: str
    length: str = "length"
    weight: str | None = None


def read_season(file: FileName) -> SeasonFile:
    """Seasons of 0 days cost nobody anything, and so are left out."""
    content = table_reader.read_text(file)
    listing = _json_listing(content) if table_reader.is_json(content) else _csv_listing(content)
    weights: dict[Days, mpq] = defaultdict(mpq)
    for where, cells in listing.rows:
        length = _length(cells.get(listing.length), where)
        weights[length] += _weight(cells.get(listing.weight), where) if listing.weight else 1
    kept = {length: weight for length, weight in sorted(weights.items()) if length and weight}
    if not kept:
        raise InputError(f"the file has no season of a day or more; {_LAYOUTS}")
    if _holds_chances(listing):
        _require_whole(listing, sum(weights.values(), mpq(0)))
    total = sum(kept.values())
    return SeasonFile(file, {length: weight / total for length, weight in kept.items()}, _summary(listing, weights))


def _summary(listing: _Listing, weights: dict[Days, mpq]) -> str:
    kept = {length: weight for length, weight in weights.items() if length and weight}
    counted = all(weight.denominator == 1 for weight in kept.values()) and listing.weight != "probability"
    number, noun = (sum(kept.values()), "season") if counted else (len(kept), "length")
    found = f"{number} {noun}{'' if number == 1 else 's'}, shortest {min(kept)}, longest {max(kept)}"
    return f"{listing.source}: {found}" + ("; those of 0 days are left out" if weights.get(0) else "")


def _length(cell: object, where: str) -> Days:
    if read.is_infinite(cell):
        return math.inf
    if looks_like_weather(cell):
        raise table_reader.bad_cell(
            where, "length", cell, "without leading zeros; if it is weather, count its good days"
        )
    length = table_reader.whole_cell(cell, 0)
    if length is None:
        raise table_reader.bad_cell(where, "length", cell, "a whole number of days, written plainly")
    return length


def looks_like_weather(length: object) -> bool:
    return isinstance(length, str) and re.fullmatch("0[01]*1[01]+|00+1", length.strip()) is not None


def _weight(cell: object, where: str) -> mpq:
    if not isinstance(cell, str) or not cell:
        raise InputError(f"{where} has no count; write how often that length was seen")
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell):
        raise table_reader.bad_cell(
            where, "count", cell, "free of thousands separators, or have other than three decimals"
        )
    weight = read.rational(table_reader.number_cell(cell, f"the count on {where}"), "a count")
    if weight < 0:
        raise table_reader.bad_cell(where, "count", cell, "0 or more")
    return weight


def _holds_chances(listing: _Listing) -> bool:
    column = listing.weight
    return column is not None and (column == "probability" or any("%" in row.cells[column] for row in listing.rows))


def _require_whole(listing: _Listing, total: mpq) -> None:
    """Chances that sum to neither 1 nor 100 have lost a row, or are cumulative."""
    if all(abs(total / whole - 1) > _ROUNDING for whole in (1, 100)):
        raise InputError(
            f"the chances in column {listing.weight!r} sum to {decimal(total)}; "
            "make them sum to 1, or give plain numbers headed weight to have them scaled"
        )


def _csv_listing(content: str) -> _Listing:
    table = table_reader.csv_table(content, _is_header, numeric=(*season_columns.PLAIN_LENGTHS, *WEIGHTS))
    if table is None:
        return _bare_listing(content)
    rows = list(table.rows)
    # Over a single column, words such as "Observed season" are a title.
    may_be_title = table.separator == " " and not set(table.names) & set(WEIGHTS)
    if may_be_title and all(sum(map(bool, cells.values())) == 1 for _, cells in rows):
        return _bare_listing(content)
    return _table_listing(table.names, rows)


def _is_header(names: list[str]) -> bool:
    return len(names) > 1 and any(name in LENGTHS for name in names)


def _table_listing(names: list[str], rows: list[Row]) -> _Listing:
    length, weight = season_columns.choose(names, rows)
    source = f"column {length!r}" + (f", weighted by column {weight!r}" if weight else "")
    return _Listing(rows, source, length, weight)


def _bare_listing(content: str) -> _Listing:
    """Lines of words come first. The last of them, or one that names the lengths, is the column's heading."""
    heading = ""
    rows: list[Row] = []
    for number, line in enumerate(content.splitlines(), 1):
        cell = line.strip(" \t,;|\"'")
        if not cell or table_reader.is_comment(cell):
            continue
        started = rows or table_reader.column_name(heading) in LENGTHS
        if started and table_reader.column_name(cell) in LENGTHS:
            continue
        if not started and _is_words(cell):
            heading = cell
        elif re.fullmatch(r"\d+\s*[,;\t| ]\s*[\d.,/%]+", cell) and not heading:
            raise InputError(f"line {number} holds two numbers, and no header names them; {_LAYOUTS}")
        else:
            rows.append(Row(f"line {number}", {"length": cell}))
    name = table_reader.column_name(heading)
    if name in (*WEIGHTS, *LABELS) or (heading and name not in LENGTHS and not _is_one_column(rows)):
        raise InputError(f"no column is headed length in {quoted(_first_words(content))}; head the lengths so")
    if re.search(r"(?<![\w/:.-])\d{1,3}(?![\d/:.-]\d|\d)", heading):  # A number that is not a year or in a date.
        raise InputError(
            f"{quoted(heading)} may be a title or a length; write it plainly, or add a line `length` below"
        )
    if name == "season":
        return _table_listing([name], [Row(where, {name: cells["length"]}) for where, cells in rows])
    return _Listing(rows, f"column {quoted(heading)}" if heading else "the only column")


def _is_words(cell: str) -> bool:
    """Those that stand for a missing or endless length do not count."""
    is_text = re.match(r"[^\w#]*[^\W\d]", cell) is not None
    return is_text and cell.lower() not in _NO_TITLES and not read.is_infinite(cell)


def _is_one_column(rows: list[Row]) -> bool:
    return bool(rows) and not re.search(r"[,;\t| ](?!0+$)", rows[0].cells["length"])


def _first_words(content: str) -> str:
    return next(line for line in map(str.strip, content.splitlines()) if _is_words(line))


def _json_listing(content: str) -> _Listing:
    data = table_reader.json_value(content)
    if isinstance(data, dict):
        return _histogram_listing(data)
    if data and all(isinstance(row, dict) for row in data):
        names = list(dict.fromkeys(name for row in data for name in row))
        return _table_listing(names, [Row(f"row {number}", row) for number, row in enumerate(data, 1)])
    return _Listing([Row(f"entry {number}", {"length": length}) for number, length in enumerate(data, 1)], "the list")


def _histogram_listing(data: dict[str, object]) -> _Listing:
    keys = [_length(key, f"key {quoted(key)}") for key in data]
    may_be_lengths = all(table_reader.whole_cell(value, 0) is not None for value in data.values())
    if may_be_lengths and (are_row_numbers(keys) or season_columns.are_years(keys)):
        raise InputError(
            "the keys may be lengths, or may be row numbers or years with the lengths as values; "
            'give a list of lengths, or a list of rows such as {"length": 3, "count": 1}'
        )
    rows = [Row(f"key {length}", {"length": length, "count": count}) for length, count in data.items()]
    return _Listing(rows, "the keys, weighted by the values", weight="count")


def are_row_numbers(keys: Collection[Days] | Collection[mpq]) -> bool:
    """Whether they could be the index of a pandas Series: they start at 0, and under half the rows were dropped."""
    return 0 in keys and max(keys) < 2 * len(keys)
