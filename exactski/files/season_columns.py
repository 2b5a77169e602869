"""Which columns of a table hold the seasons' lengths and their counts. Where that is unclear, the user is asked."""

import re
from collections.abc import Collection, Iterable

from exactski.files import table_reader
from exactski.files.table_reader import Row
from exactski.support.errors import InputError, quoted

PLAIN_LENGTHS = ("length", "lengths", "season_length", "days", "good_days", "duration")
LENGTHS = (*PLAIN_LENGTHS, "season")
"""A column `season` as often names the seasons as measures them."""
WEIGHTS = ("count", "counts", "frequency", "probability", "weight")
LABELS = ("#", "id", "index", "year", "month", "week", "date", "run", "trial", "user")
"""Columns of numbers that name an observation."""

_INDEXES = (table_reader.unnamed(1), "unnamed:_0", "index", "#")
_NUMBER = re.compile(r"(?!(19|20)\d\d/\d\d)[~≈<>+-]? ?[.,]?\d[\d.,\s]*(/\d+|[eE][+-]?\d+)?\s?(%|[^\W\d]+)?")
"""Perhaps with a unit, as in `9 times`. Dates, sums of money and winters such as 2020/21 count nothing."""


def choose(names: list[str], rows: list[Row]) -> tuple[str, str | None]:
    """The column of lengths, and the column of counts if there is one."""
    lengths = [name for name in names if name in PLAIN_LENGTHS] or [name for name in names if name == "season"]
    weights = [name for name in names if name in WEIGHTS]
    if not lengths:
        raise InputError(f"none of the columns {_listed(names)} is headed length; head the lengths so")
    if len(lengths) > 1 or len(weights) > 1:
        raise InputError(
            f"it is unclear which columns of {_listed(lengths + weights)} hold the lengths and the counts; "
            "keep only one of each"
        )
    length, weight = lengths[0], weights[0] if weights else None
    others = {name: _column(rows, name) for name in names if name not in (length, weight)}
    unexplained = [
        name
        for name, cells in others.items()
        if name not in (*LABELS, *_INDEXES, "season") and any(map(_NUMBER.fullmatch, cells))
    ]
    if length == "season" and (unexplained or _names_the_seasons(_column(rows, length), beside=len(names) > 1)):
        raise InputError(
            f"column 'season' may name the seasons or hold their lengths; the columns are {_listed(names)}, "
            "so head the one with the lengths length"
        )
    _refuse_summaries(rows, others, before=names[: names.index(length)])
    if weight is None and rows:
        _refuse_hidden_counts(length, _column(rows, length), others, unexplained)
    return length, weight


def are_years(numbers: Collection[float]) -> bool:
    return bool(numbers) and all(1900 <= number <= 2100 for number in numbers)


def _names_the_seasons(cells: list[str], beside: bool) -> bool:
    """Years do. Beside another column, so do 1, 2, 3 and any other run of numbers."""
    numbers = sorted({number for cell in cells if (number := table_reader.whole_cell(cell, 0)) is not None})
    is_run = len(numbers) > 1 and numbers[-1] - numbers[0] == len(numbers) - 1
    return are_years(numbers) or (beside and is_run)


def _refuse_summaries(rows: list[Row], others: dict[str, list[str]], before: list[str]) -> None:
    """A row such as `Total,12` shows itself in a column that names the rows: `before` the lengths, or else next.

    Later columns are notes, in which "average" may well describe the snow.
    """
    filled = [name for name, cells in others.items() if any(cells)]
    for name in [name for name in filled if name in before] or filled[:1]:
        cells = others[name]
        numbered = name in (*LABELS, *_INDEXES, "season") and re.fullmatch(r"[\d\W]+", cells[0]) is not None
        for (where, _), cell in zip(rows, cells, strict=True):
            if table_reader.is_summary(cell) or (numbered and not re.search(r"\d", cell)):
                raise table_reader.summary_row(where, name, cell)
        if name in before and all(cells[:-1]) and not cells[-1]:
            raise table_reader.summary_row(rows[-1].where, name, "")


def _refuse_hidden_counts(
    length: str, lengths: list[str], others: dict[str, list[str]], unexplained: list[str]
) -> None:
    """With no column of counts each row is one season, unless some other column may count them."""
    index = others.get(table_reader.unnamed(1))
    if index and len(others) == 1 and _may_be_value_counts(index, lengths):
        raise InputError(
            f"the first column has no name, so it may hold lengths that column {length!r} counts; "
            "head the two length,count if it does, and id,length if it does not"
        )
    # A histogram lists a length once, or once for each group. A log repeats lengths, and names each row.
    names = [cells for name, cells in others.items() if name not in (*unexplained, *_INDEXES)]
    is_log = not _distinct(lengths) and bool(names) and _distinct(list(zip(*names, strict=True)))
    if unexplained and not is_log:
        raise InputError(
            f"column {unexplained[0]!r} may hold counts of the lengths in column {length!r}; "
            "name it count if it does, and id if it does not"
        )


def _may_be_value_counts(index: list[str], values: list[str]) -> bool:
    """Older pandas heads the counts with the lengths' name, and sorts them from the largest down."""
    numbers = [table_reader.whole_cell(cell, 0) or 0 for cell in values]
    falling = len(numbers) > 1 and numbers == sorted(numbers, reverse=True)
    counts_rows = any(index == [str(row) for row in range(first, first + len(index))] for first in (0, 1))
    return (
        all(table_reader.whole_cell(cell, 0) is not None for cell in index)
        and _distinct(index)
        and (falling or not counts_rows)
    )


def _column(rows: list[Row], name: str) -> list[str]:
    return ["" if (cell := cells.get(name)) is None else str(cell) for _, cells in rows]


def _distinct(cells: Collection[object]) -> bool:
    return len(set(cells)) == len(cells)


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(quoted, names))
