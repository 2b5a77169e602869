"""Tables as people save them, in CSV or JSON: the one reader behind policy files and season files."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.argument_types import FileName
from exactski.files.output import unreadable
from exactski.support.errors import InputError, quoted, within
from exactski.support.progress import progress

MAX_TABLE_BYTES = 100_000_000
MAX_ROWS = 1_000_000
MAX_CELL_LENGTH = 2_000_000
_HEADER_LINES = 100
_SUMMARY = re.compile(
    r"(?i)\W*(.*\b(sub)?totals?\b.*|(sum|average|avg|mean|median|overall)\b.*|all( .*s)?|count|summe|gesamt)\W*"
)


class Row(NamedTuple):
    """Where it stands in the file, for messages, and its cells by column."""

    where: str
    cells: dict[str, Any]


class CsvTable(NamedTuple):
    names: list[str]
    rows: Iterator[Row]
    separator: str


def read_text(file: FileName) -> str:
    try:
        with Path(file).open(encoding="utf-8-sig", errors="replace", newline="") as stream:
            content = stream.read(MAX_TABLE_BYTES + 1)
    except OSError as error:
        raise unreadable(file, error) from None
    within(len(content), MAX_TABLE_BYTES, "the file's size in bytes", "round the numbers, or leave out rows of 0")
    if "\0" in content:
        raise InputError("the file is not UTF-8 text; save it as CSV UTF-8 or as JSON")
    return content


def is_json(content: str) -> bool:
    return re.match(r"\s*[{[]", content) is not None


def column_name(name: object) -> str:
    return re.sub(r"[\s-]+", "_", str(name).strip().lower())


def unnamed(position: int) -> str:
    """The name of a column whose heading is empty."""
    return f"no. {position}"


def json_value(content: str) -> Any:
    """With numbers left as the text that was typed, and keys made column names."""

    def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = {column_name(key): value for key, value in pairs}
        if len(found) < len(pairs):
            raise InputError("the JSON repeats a key; give each once")
        return found

    try:
        return json.loads(content, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=members)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"the file is not valid JSON ({error}); check its brackets and commas") from None


def csv_table(content: str, is_header: Callable[[list[str]], object], numeric: Collection[str]) -> CsvTable | None:
    """The header is the first line that `is_header` accepts, and the separator is the one that it uses.

    The `numeric` columns hold numbers, so a # that starts one of their cells can only start a comment.
    """
    lines = list(io.StringIO(content, newline=""))
    within(len(lines), 2 * MAX_ROWS, "the number of lines", "leave out rows of 0, or give counts")
    top = [line.removeprefix("# ")[:1000] for line in lines[:_HEADER_LINES]]
    # Spaces come last, or a title such as "Probability per day" would pass for the header.
    for separators in (",;\t|", " "):
        for (number, line), separator in product(enumerate(top), separators):
            names = [column_name(name) for name in _split([line], separator)[0]] if line.strip() else []
            if is_header(names) and not _is_title(lines[number + 1 :], separator, names, is_header):
                _refuse_rows_above(lines[:number], separator)
                rows = _under_header(_split(lines[number + 1 :], separator), names, number + 2, names[0] in numeric)
                return CsvTable(_all_named(names), rows, separator)
    return None


def rows_with(
    file: FileName, columns: Sequence[str], header: str = "", *, key: str = "rows", label: str | None = None
) -> Iterator[Row]:
    """The rows of a table that has at least these columns, all of numbers but for `label`.

    JSON lists them as objects, alone or under `key`. Messages suggest `header`, or else the columns.
    """
    content, header = read_text(file), header or ",".join(columns)
    rows: Iterable[Row]
    if is_json(content):
        data = json_value(content)
        listed = data.get(key) if isinstance(data, dict) else data
        if not isinstance(listed, list) or not all(isinstance(row, dict) for row in listed):
            raise InputError(f"the JSON must be a list of objects, each with {header}")
        if isinstance(data, dict) and data.keys() & {"t", "b"}:
            raise InputError("this kind of table names no T or B; leave them out of the file, and pass them")
        rows = (Row(f"row {number}", row) for number, row in enumerate(listed, 1))
    elif (table := csv_table(content, lambda names: set(columns) <= set(names), set(columns) - {label})) is None:
        raise InputError(f"the file has no {_lacking(content, columns, header)}; its first row should be {header}")
    elif repeated := [name for name, count in Counter(table.names).items() if count > 1]:
        raise InputError(f"more than one column is headed {repeated[0]}; keep one")
    else:
        rows = table.rows
    count = 0
    for count, row in enumerate(progress(rows, "rows"), 1):
        within(count, MAX_ROWS, "the number of rows", "give fewer")
        require_filled(row, columns)
        yield row
    if not count:
        raise InputError(f"the file has no rows; add rows of {header}")


def _lacking(content: str, columns: Sequence[str], header: str) -> str:
    """A line with any of the expected names is the header, and lacks a column."""
    expected = set(re.split(",| or ", header))
    table = csv_table(content, expected.intersection, ())
    missing = [column for column in columns if table and column not in table.names]
    return f"column {missing[0]}" if missing else "header"


def require_filled(row: Row, columns: Iterable[str]) -> None:
    if missing := [column for column in columns if row.cells.get(column) in (None, "")]:
        raise InputError(f"{row.where} has no {missing[0]}; fill it in, or delete the row")


def _all_named(names: list[str]) -> list[str]:
    return [name or unnamed(position) for position, name in enumerate(names, 1)]


def _refuse_rows_above(lines: Sequence[str], separator: str) -> None:
    """Sorting a sheet with its header leaves rows above it, which would pass for a title."""
    for number, line in enumerate(lines, 1):
        cells = [cell for row in _split([line], separator) for cell in row if cell.strip()]
        if len(cells) > 1 and all(map(_is_number, cells)):
            raise InputError(f"line {number} holds numbers above the header; move the header to the top")


def _is_number(cell: str) -> bool:
    return re.fullmatch(r"\s*[+-]?[.,]?\d[\d.,/eE+% -]*\s*", cell) is not None


def _is_title(below: Sequence[str], separator: str, names: list[str], is_header: Callable[[list[str]], object]) -> bool:
    """A line that names the columns is still a title if the next one names them too."""
    following = next((line for line in below[:_HEADER_LINES] if line.strip(" ,;\t|\r\n")), None)
    if following is None:
        return False
    others = ([column_name(name) for name in _split([following[:1000]], each)[0]] for each in {separator, *",;\t|"})
    return any(is_header(other) and other != names for other in others)


def _split(lines: Sequence[str], separator: str) -> list[list[str]]:
    usual_limit = csv.field_size_limit(MAX_CELL_LENGTH)
    try:
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"the file is not valid CSV ({error}); check its quotes, or use JSON") from None
    finally:
        csv.field_size_limit(usual_limit)


def _under_header(rows: list[list[str]], names: list[str], first: int, numbers_first: bool) -> Iterator[Row]:
    keys = _all_named(names)
    width = max(index for index, name in enumerate(names) if name or index == 0) + 1
    for number, row in enumerate(rows, first):
        cells = [cell.strip() for cell in row]
        if not any(cells) or _repeats(cells, names):
            continue
        if is_comment(cells[0]):
            if not numbers_first and not any(cells[width:]) and any(map(_is_number, cells[1:])):
                raise InputError(
                    f"line {number} may be a comment, or a row with {quoted(cells[0])} in column {keys[0]!r}; "
                    "delete the line, or its #"
                )
            continue
        if any(cells[width:]):
            raise InputError(f"line {number} has more cells than the header; write decimals with a point")
        cells += [""] * (len(names) - len(cells))
        yield Row(f"line {number}", dict(zip(keys, cells, strict=False)))


def is_comment(text: str) -> bool:
    """A spreadsheet's error, such as #REF!, is not a comment."""
    return re.match("#(?![A-Z])", text) is not None


def is_summary(cell: str) -> bool:
    """Such as Total, which names a row that sums up the others."""
    return _SUMMARY.fullmatch(cell) is not None


def summary_row(where: str, column: str, cell: str) -> InputError:
    return InputError(
        f"{where} has {quoted(cell)} in column {column!r}, so it may sum up the other rows; "
        "delete it if it does, and name it like them if it does not"
    )


def _repeats(cells: list[str], names: list[str]) -> bool:
    return not cells[0].isdigit() and list(map(column_name, cells)) == names


def whole_cell(cell: object, least: int) -> int | None:
    """None unless the cell is plainly a whole number. 1.000 could be a thousand and 12/1 a date, so they are not."""
    written = str(cell).strip().replace(",", ".")
    if re.fullmatch("[1-9][0-9]{0,15}", written):
        return int(written)  # Nearly every cell, and many times quicker than the general reader.
    if "/" not in written and not re.fullmatch(r"\d+\.000", written):
        with suppress(InputError):
            return read.integer(written, "a cell", least)
    return None


def number_cell(cell: str, name: str) -> mpq | Decimal:
    """A Decimal may have been rounded; a fraction is exact. A comma is a decimal point."""
    written = cell.replace(",", ".").removesuffix("%").strip()
    value, percent = read.rational(written, name, MAX_CELL_LENGTH), cell.endswith("%")
    if "/" in written or not re.search("[.eE]", written):
        return value / 100 if percent else value
    sign, digits, exponent = Decimal(written).as_tuple()
    return Decimal((sign, digits, int(exponent) - 2 if percent else int(exponent)))


def amount_cell(cell: object, name: str) -> mpq | Decimal:
    """A price or a rent. Unlike a chance it can be in the thousands, so 1,250 could be read in two ways."""
    if re.fullmatch("[0-9]{1,15}", str(cell)):
        return mpq(int(str(cell)))  # Most cells, and many times quicker than the general reader.
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}|.*%", str(cell)):
        raise InputError(f"{name} is {quoted(cell)}; write it with a decimal point, and no thousands separator or %")
    return number_cell(str(cell), name)


def bad_cell(where: str, column: str, cell: object, must_be: str) -> InputError:
    return InputError(f"{where}: {column} {quoted(cell)} must be {must_be}")
