"""Tiers, and rules for them, as CSV or JSON tables."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.argument_types import FileName
from exactski.exact.write import decimal
from exactski.files import table_reader
from exactski.files.json_output import plain
from exactski.files.table_reader import MAX_TABLE_BYTES, Row
from exactski.support.errors import InputError

_CHANCE = "probability"
_ROUNDED_DIGITS = 20


def tiers_in_file(file: FileName) -> list[tuple[mpq, mpq]]:
    rows = table_reader.rows_with(file, ("price", "rent"), key="tiers")
    return [(_amount(row, "price"), _amount(row, "rent")) for row in rows]


def waits_in_file(file: FileName) -> dict[tuple[mpq | str, ...], mpq | Decimal]:
    """A row is one rule and its chance, which a single row may leave out if it has nothing but waits."""
    chances: dict[tuple[mpq | str, ...], mpq | Decimal] = {}
    rows = list(table_reader.rows_with(file, ("wait_1",), f"wait_1,wait_2,...,{_CHANCE}", key="waits"))
    if len(rows) == 1 and _CHANCE not in (cells := rows[0].cells):
        waits_alone = _wait_columns(cells)
        if others := [name for name, cell in cells.items() if name not in waits_alone and cell != ""]:
            raise InputError(f"if column {others[0]!r} has the rule's chance, head it {_CHANCE}; else delete it")
        cells[_CHANCE] = "1"
    for row in rows:
        columns = _wait_columns(row.cells)
        table_reader.require_filled(row, [*columns, _CHANCE])
        waits = tuple(_wait(row, column) for column in columns)
        if waits in chances:
            raise InputError(f"{row.where} repeats the waits of an earlier one; give each rule once")
        chances[waits] = table_reader.number_cell(str(row.cells[_CHANCE]), f"the chance on {row.where}")
    return chances


def waits_text(rule: tuple[Any, ...] | Mapping[tuple[Any, ...], Fraction]) -> str:
    """As CSV that `waits_in_file` reads. The chances are rounded if as fractions they would be too long for it."""
    chances = rule if isinstance(rule, Mapping) else {rule: Fraction(1)}
    digits = sum(chance.denominator.bit_length() for chance in chances.values()) * 2 // 3
    fits = digits <= MAX_TABLE_BYTES
    header = [*(f"wait_{tier}" for tier, _ in enumerate(next(iter(chances)), 1)), _CHANCE]
    rows = [
        header,
        *(plain([*waits, chance if fits else decimal(chance, _ROUNDED_DIGITS)]) for waits, chance in chances.items()),
    ]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def _wait_columns(names: Iterable[str]) -> list[str]:
    found = {name for name in names if re.fullmatch(r"wait_\d+", name)}
    columns = [f"wait_{tier}" for tier in range(1, len(found) + 1)]
    if found != set(columns):
        raise InputError(f"the columns of waits are {', '.join(sorted(found))}; number them from wait_1, with no gap")
    return columns


def _amount(row: Row, column: str) -> mpq:
    return read.rational(table_reader.amount_cell(row.cells[column], f"{column} on {row.where}"), column)


def _wait(row: Row, column: str) -> mpq | str:
    cell = str(row.cells[column])
    return "never" if read.is_infinite(cell) or cell.lower() == "never" else _amount(row, column)
