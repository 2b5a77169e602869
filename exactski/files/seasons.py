"""Season files: observed lengths, one a row, or a histogram of them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.errors import InputError
from exactski.exact.kinds import FileName
from exactski.files import tables
from exactski.files.tables import Row

LENGTHS = ("length", "lengths", "season", "season_length", "days", "good_days", "duration")
WEIGHTS = ("count", "counts", "frequency", "probability", "weight")
LABELS = ("", "id", "index", "year", "season", "month", "week", "date", "run", "trial", "user")
"""Columns of numbers that name an observation."""
_LAYOUTS = "give one length a line, or rows under the header length,count"


def read_season(file: FileName) -> dict[int, mpq]:
    """The chance of each length. Seasons of 0 days cost nobody anything, and so are left out."""
    content = tables.read_text(file)
    weights: dict[int, mpq] = defaultdict(mpq)
    for where, cells in _json_rows(content) if tables.is_json(content) else _csv_rows(content):
        length = tables.whole_cell(cells["length"], 0)
        if length is None:
            raise tables.bad_cell(where, "length", cells["length"], "a whole number of days, written plainly")
        weights[length] += _weight(cells["weight"], where) if "weight" in cells else 1
    kept = {length: weight for length, weight in sorted(weights.items()) if length and weight}
    if not kept:
        raise InputError(f"the file has no season of a day or more; {_LAYOUTS}")
    total = sum(kept.values())
    return {length: weight / total for length, weight in kept.items()}


def _weight(cell: object, where: str) -> mpq:
    if not isinstance(cell, str) or not cell:
        raise InputError(f"{where} has no count; write how often that length was seen")
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell):
        raise tables.bad_cell(where, "count", cell, "free of thousands separators, or have other than three decimals")
    weight = read.rational(tables.number_cell(cell, f"the count on {where}"), "a count")
    if weight < 0:
        raise tables.bad_cell(where, "count", cell, "0 or more")
    return weight


def _csv_rows(content: str) -> Iterable[Row]:
    if table := tables.csv_table(content, _is_header):
        rows = list(table.rows)
        # Over a single column, a line such as "Observed season" is a title.
        if set(table.names) & set(WEIGHTS) or any(sum(map(bool, cells.values())) > 1 for _, cells in rows):
            return _by_columns(table.names, rows)
    return _bare_lengths(content)


def _is_header(names: list[str]) -> bool:
    return len(names) > 1 and any(name in LENGTHS for name in names)


def _by_columns(names: list[str], rows: list[Row]) -> list[Row]:
    lengths, weights = ([name for name in names if name in known] for known in (LENGTHS, WEIGHTS))
    if len(lengths) > 1 and "season" in lengths:
        lengths.remove("season")
    if len(lengths) != 1 or len(weights) > 1:
        raise InputError("it is unclear which columns hold the lengths and the counts; keep only one of each")
    if weights:
        return [Row(where, {"length": cells.get(lengths[0]), "weight": cells.get(weights[0])}) for where, cells in rows]
    # If no length repeats, another column of numbers may well hold the counts.
    if len({str(cells.get(lengths[0])) for _, cells in rows}) == len(rows):
        for name in names:
            if name not in (lengths[0], *LABELS) and all(_is_number(str(cells.get(name))) for _, cells in rows):
                raise InputError(f"column {name!r} may hold counts; name it count if it does, and id if it does not")
    return [Row(where, {"length": cells.get(lengths[0])}) for where, cells in rows]


def _is_number(text: str) -> bool:
    return re.fullmatch(r"[+-]?\d[\d.,/eE+%-]*", text) is not None


def _bare_lengths(content: str) -> Iterator[Row]:
    """Lines of words are its title, until a number or the name of the column."""
    started = False
    for number, line in enumerate(content.splitlines(), 1):
        cell = line.strip(" \t,;|\"'")
        if not cell or tables.is_comment(cell) or (started and tables.column_name(cell) in LENGTHS):
            continue
        if re.fullmatch(r"\d+\s*[,;\t| ]\s*[\d.,/%]+", cell):
            raise InputError(f"line {number} holds two numbers, and no header names them; {_LAYOUTS}")
        if started or not _is_words(cell):
            started = True
            yield Row(f"line {number}", {"length": cell})
        else:
            started = tables.column_name(cell) in LENGTHS


def _is_words(cell: str) -> bool:
    """Those that stand for a missing number do not count."""
    return re.match(r"[^\w#]*[^\W\d]", cell) is not None and cell.lower() not in ("nan", "na", "n/a", "null", "inf")


def _json_rows(content: str) -> Iterable[Row]:
    data = tables.json_value(content)
    if isinstance(data, dict):
        return [Row(f"key {length}", {"length": length, "weight": weight}) for length, weight in data.items()]
    if data and all(isinstance(row, dict) for row in data):
        return _by_columns(list(data[0]), [Row(f"row {number}", row) for number, row in enumerate(data, 1)])
    return [Row(f"entry {number}", {"length": length}) for number, length in enumerate(data, 1)]
