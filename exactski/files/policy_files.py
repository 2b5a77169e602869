"""Policies as CSV or JSON tables, which `export` writes, and `audit` and `--policy` read."""

import json
import os
import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple, TypeGuard

from gmpy2 import mpq

from exactski.exact.argument_types import FileName
from exactski.exact.write import text
from exactski.files import table_reader
from exactski.files.json_output import plain
from exactski.files.table_reader import MAX_CELL_LENGTH, MAX_ROWS, MAX_TABLE_BYTES, Row
from exactski.model.all_sequences import chances_by_history
from exactski.model.policy import CountPolicy, Policy, Schedule
from exactski.referee.dynamic_programme import MAX_PROGRAMME_DAYS
from exactski.solutions.named_policies import POLICIES
from exactski.support.errors import InputError, quoted, within
from exactski.support.progress import progress

FORMAT = "exactski-policy/1"
type Layout = tuple[str, ...]
PROBABILITIES, BY_COUNT = ("day", "probability"), ("day", "good_days", "eta")
BY_GOOD_DAY, BY_HISTORY = ("day", "eta"), ("history", "eta")
_LAYOUTS = (PROBABILITIES, BY_COUNT, BY_GOOD_DAY, BY_HISTORY)
_HEADERS = "day,probability or day,eta"
RESERVED_NAMES = (*POLICIES, "hindsight")

type Key = tuple[Any, ...]
"""A row's cells but the last: whole numbers, "never", or a history."""


class PolicyFile(NamedTuple):
    layout: Layout
    chances: dict[Key, mpq | Decimal]
    T: object = None


def names_a_file(given: object) -> TypeGuard[FileName]:
    """A name such as subgame always means our policy; a file of that name is given as ./subgame.

    Other text is a path if the file exists, or if it has a suffix or a folder. What is left is a misspelt name.
    """
    if not isinstance(given, str):
        return isinstance(given, os.PathLike)
    return given not in RESERVED_NAMES and (os.path.exists(given) or "." in given or os.sep in given)


def read_policy(file: FileName) -> PolicyFile:
    if os.fspath(file).lower().endswith(".py"):
        raise InputError("a policy file is a CSV or JSON table, and code is never run from one; pass code in Python")
    content = table_reader.read_text(file)
    layout, rows, T = _json_rows(content) if table_reader.is_json(content) else (*_csv_rows(content), None)
    return PolicyFile(layout, read_chances(layout, progress(rows, "rows")), T)


def read_chances(layout: Layout, rows: Iterable[Row]) -> dict[Key, mpq | Decimal]:
    chances: dict[Key, mpq | Decimal] = {}
    seen: dict[str, mpq | Decimal] = {}  # A long table repeats its chances, and reading one is slow.
    for where, cells in rows:
        key = tuple(_key(cells[column], column, where) for column in layout[:-1])
        if key in chances:
            raise InputError(f"{where} repeats {layout[0]} {key[0]}; give each once")
        cell = cells[layout[-1]]
        if not isinstance(cell, str) or not cell:
            raise InputError(f"{where} has no chance; write a decimal or a fraction, 0 if it never buys then")
        if cell not in seen:
            seen[cell] = table_reader.number_cell(cell, f"the chance on {where}")
        chances[key] = seen[cell]
        within(len(chances), MAX_ROWS, "the number of rows", "leave out rows of 0")
    if not chances:
        raise InputError("the file has no rows under its header; add a row for each day")
    return chances


def layout_of(names: list[str]) -> Layout | None:
    found = next((layout for layout in _LAYOUTS if set(layout) <= set(names)), None)
    # With `good_days` beside it, `day` is a calendar day; in `day,probability` it would be read as a good day.
    rivals = [name for name in names if any(name in layout for layout in _LAYOUTS)]
    if found and len(rivals) > len(found):
        raise InputError(
            f"more than one column of {', '.join(rivals)} could hold the days or the chances; keep one of each"
        )
    return found


def _csv_rows(content: str) -> tuple[Layout, Iterable[Row]]:
    table = table_reader.csv_table(content, layout_of, numeric=(*BY_COUNT, *PROBABILITIES))
    layout = table and layout_of(table.names)
    if not table or not layout:
        raise InputError(f"the file has no header; its first row should be {_HEADERS}")
    if layout == BY_HISTORY:
        raise InputError("spreadsheets drop a history's leading zeros; give histories in JSON")
    return layout, table.rows


def _json_rows(content: str) -> tuple[Layout, Iterable[Row], object]:
    data = table_reader.json_value(content)
    if isinstance(data, list):
        data = {"rows": data}
    if data.get("format", FORMAT) != FORMAT:
        raise InputError(f"the file's format is {quoted(data['format'])}; audit reads {FORMAT}")
    rows = data["rows"] if "rows" in data else _rows_of_one_column(data)
    is_table = isinstance(rows, list) and all(isinstance(row, dict) for row in rows)
    layout = layout_of(list(dict.fromkeys(name for row in rows for name in row))) if is_table else None
    if not layout or not all(set(layout) <= set(row) for row in rows):
        raise InputError('the JSON must look like {"probability": {"8": 0.5, "10": 0.5}}, or list rows of ' + _HEADERS)
    return layout, (Row(f"row {number}", row) for number, row in enumerate(rows, 1)), data.get("t")


def _rows_of_one_column(data: dict[str, Any]) -> list[dict[str, Any]]:
    """{"probability": {"8": 0.5, "10": 0.5}} and {"eta": [0.25, 1]}."""
    layout = None if "day" in data else layout_of(["day", *data])
    if not layout:
        return []
    given = data[layout[-1]]
    if isinstance(given, list):
        given = {str(day): chance for day, chance in enumerate(given, 1)}
    return [{"day": day, layout[-1]: chance} for day, chance in given.items()] if isinstance(given, dict) else []


def _key(cell: object, column: str, where: str) -> int | str:
    if column == "history":
        if not isinstance(cell, str) or not re.fullmatch("[01]+", cell):
            raise table_reader.bad_cell(where, column, cell, "text of 0s and 1s")
        return cell
    if (day := table_reader.whole_cell(cell, 1)) is not None:
        return day
    if column == "day" and table_reader.column_name(cell) == "never":
        return "never"
    raise table_reader.bad_cell(where, column, cell, "a whole number counted from 1, or never")


def policy_text(policy: Policy, format: str) -> str:
    """Rows of 0 are left out, except the first, so that no table is empty."""
    game, written, size = policy.game, cache(text), 0
    layout, rows = _rows(policy, format)
    lines: list[str] = []
    for key, chance in progress(rows, "rows"):
        if chance or not lines:
            cells = (*key, written(chance))
            within(len(cells[-1]), MAX_CELL_LENGTH, "the length of a chance", "use a B with fewer digits")
            if format == "csv":
                lines.append(",".join(map(str, cells)))
            else:
                lines.append(json.dumps(dict(zip(layout, cells, strict=True))))
            size += len(lines[-1]) + 2
            within(
                size + len(written(game.B)) + 100, MAX_TABLE_BYTES, "the file's size in bytes", "use a smaller T or B"
            )
    if format == "csv":
        return "\n".join([",".join(layout), *lines]) + "\n"
    head = json.dumps({"format": FORMAT, "T": plain(game.horizon), "B": text(game.B)})
    return head.removesuffix("}") + ', "rows": [\n' + ",\n".join(lines) + "\n]}\n"


def _rows(policy: Policy, format: str) -> tuple[Layout, Iterable[tuple[Key, mpq]]]:
    game = policy.game
    if isinstance(policy, Schedule):
        mix = policy.mix()
        return PROBABILITIES, ((("never" if l >= game.T else l + 1,), mpq(w, mix.total)) for l, w in mix.atoms())
    if isinstance(policy, CountPolicy):
        within(game.T, MAX_PROGRAMME_DAYS, "T", "a policy that ignores bad days has a shorter table")
        states = ((day, goods) for day in range(1, game.T + 1) for goods in range(1, day + 1))
        return BY_COUNT, ((state, policy.rule(*state)) for state in states)
    if format == "csv":
        raise InputError(f"policy {policy.name} depends on the whole history, which needs JSON")
    return BY_HISTORY, (((history,), chance) for history, chance in chances_by_history(policy))
