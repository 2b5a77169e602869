"""Policies as CSV or JSON tables, which `export` writes and `audit` reads."""

import csv
import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.errors import InputError, quoted, within
from exactski.exact.kinds import FileName
from exactski.exact.write import text
from exactski.files.output import unreadable
from exactski.model.listing import require_listable
from exactski.model.policy import CountPolicy, Policy, Schedule
from exactski.model.weather import histories
from exactski.referee import programme

FORMAT = "exactski-policy/1"
MAX_BYTES = 100_000_000
MAX_ROWS = 1_000_000
LAYOUTS = (("day", "probability"), ("day", "good_days", "eta"), ("day", "eta"), ("history", "eta"))
_HEADERS = "day,probability or day,eta"

Row = tuple[str, dict[str, Any]]
"""Where it stands in the file, and its cells by column."""


class PolicyFile(NamedTuple):
    layout: tuple[str, ...]
    chances: dict[Any, Any]
    T: Any = None


def read_policy(file: FileName) -> PolicyFile:
    try:
        with Path(file).open(encoding="utf-8-sig", errors="replace", newline="") as stream:
            content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise unreadable(file, error) from None
    within(len(content), MAX_BYTES, "the file's size", "round the numbers, or leave out rows of 0")
    if "\0" in content:
        raise InputError("the file is not UTF-8 text; save it as CSV UTF-8 or as JSON")
    is_json = content.lstrip().startswith(("{", "["))
    layout, rows, T = _json_rows(content) if is_json else (*_csv_rows(content), None)
    chances = {}
    for where, cells in rows:
        key = tuple(_key(cells[column], column, where) for column in layout[:-1])
        if key in chances:
            raise InputError(f"{where} repeats {layout[0]} {key[0]}; give each once")
        chances[key] = _chance(cells[layout[-1]], where)
        within(len(chances), MAX_ROWS, "the number of rows", "leave out rows of 0")
    if not chances:
        raise InputError("the file has no rows under its header; add a row for each day")
    return PolicyFile(layout, chances, T)


def _column(name: Any) -> str:
    return re.sub(r"[\s-]+", "_", str(name).strip().lower())


def _layout(names: list[str]) -> tuple[str, ...] | None:
    found = next((layout for layout in LAYOUTS if set(layout) <= set(names)), None)
    if found and ({"probability", "eta"} <= set(names) or any(names.count(name) > 1 for name in found)):
        raise InputError("more than one column could hold the days or the chances; keep one of each")
    return found


def _csv_rows(content: str) -> tuple[tuple[str, ...], Iterator[Row]]:
    """The header is the first line that names the columns, and the separator is the one that it uses."""
    lines = list(io.StringIO(content, newline=""))
    top = [line.removeprefix("# ") for line in lines[:100]]
    # Spaces come last, or a title such as "Probability per day" would pass for the header.
    for separators in (",;\t|", " "):
        for (number, line), separator in product(enumerate(top), separators):
            names = [_column(name) for name in _split([line], separator)[0]] if line.strip() else []
            if layout := _layout(names):
                if "history" in layout:
                    raise InputError("spreadsheets drop a history's leading zeros; give histories in JSON")
                return layout, _under_header(_split(lines[number + 1 :], separator), names, layout, number + 2)
    raise InputError(f"the file has no header; its first row should be {_HEADERS}")


def _split(lines: list[str], separator: str) -> list[list[str]]:
    try:
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"the file is not valid CSV ({error}); check its quotes, or use JSON") from None


def _under_header(rows: list[list[str]], names: list[str], layout: tuple[str, ...], first: int) -> Iterator[Row]:
    width = max(index for index, name in enumerate(names) if name or index == 0) + 1
    for number, row in enumerate(rows, first):
        cells = [cell.strip() for cell in row]
        # A spreadsheet's error, such as #REF!, is not a comment.
        if not any(cells) or re.match("#(?![A-Z])", cells[0]) or list(map(_column, cells)) == names:
            continue
        if any(cells[width:]):
            raise InputError(f"line {number} has more cells than the header; write decimals with a point")
        cells += [""] * (width - len(cells))
        yield f"line {number}", {column: cells[names.index(column)] for column in layout}


def _json_rows(content: str) -> tuple[tuple[str, ...], Iterator[Row], Any]:
    def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = {_column(key): value for key, value in pairs}
        if len(found) < len(pairs):
            raise InputError("the JSON repeats a key; give each once")
        return found

    try:
        data = json.loads(content, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=members)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"the file is not valid JSON ({error}); check its brackets and commas") from None
    data = data if isinstance(data, dict) else {"rows": data}
    if data.get("format", FORMAT) != FORMAT:
        raise InputError(f"the file's format is {quoted(data['format'])}; audit reads {FORMAT}")
    rows: Any = data.get("rows")
    if rows is None and (short := _layout(["day", *(key for key in data if key != "day")])) and "day" not in data:
        given = data[short[-1]]
        pairs = given.items() if isinstance(given, dict) else enumerate(given, 1) if isinstance(given, list) else ()
        rows = [{"day": str(day), short[-1]: chance} for day, chance in pairs]
    layout = _layout(list(rows[0])) if isinstance(rows, list) and rows and isinstance(rows[0], dict) else None
    if not layout or not all(isinstance(row, dict) and set(layout) <= set(row) for row in rows):
        raise InputError('the JSON must look like {"probability": {"8": 0.5, "10": 0.5}}, or list rows of ' + _HEADERS)
    return layout, ((f"row {number}", row) for number, row in enumerate(rows, 1)), data.get("t")


def _key(cell: Any, column: str, where: str) -> Any:
    if column == "history":
        if not isinstance(cell, str) or not re.fullmatch("[01]+", cell):
            raise InputError(f"{where}: history {quoted(cell)} must be text of 0s and 1s")
        return cell
    if column == "day" and _column(cell) == "never":
        return "never"
    written = str(cell).strip().replace(",", ".")
    # 1.000 could be one or a thousand, so it is not taken.
    if not re.fullmatch(r"\d+\.000", written):
        with suppress(InputError):
            return read.integer(written, column, 1)
    raise InputError(f"{where}: {column} {quoted(cell)} must be a whole number counted from 1, or never")


def _chance(cell: Any, where: str) -> Any:
    """A Decimal may have been rounded; a fraction is exact. No chance has thousands, so a comma is a point."""
    if not isinstance(cell, str) or not cell:
        raise InputError(f"{where} has no chance; write a decimal or a fraction, 0 if it never buys then")
    written = cell.replace(",", ".").removesuffix("%").strip()
    value = read.rational(written, f"the chance on {where}") / (100 if cell.endswith("%") else 1)
    if "/" in written or not set(written) & set(".eE"):
        return value
    sign, digits, exponent = Decimal(written).as_tuple()
    return Decimal((sign, digits, int(exponent) - 2 * cell.endswith("%")))


def policy_text(policy: Policy, format: str) -> str:
    game = policy.game
    layout: tuple[str, ...]
    rows: list[tuple[Any, ...]]
    if isinstance(policy, Schedule):
        layout, mix = LAYOUTS[0], policy.mix()
        within(
            mix.total.bit_length() ** 2 // game.B.numerator.bit_length(),
            MAX_BYTES,
            "the file's size",
            "use a smaller B",
        )
        rows = [("never" if l >= game.T else l + 1, mpq(weight, mix.total)) for l, weight in mix.atoms()]
    elif isinstance(policy, CountPolicy):
        within(game.T, programme.MAX_DAYS, "T", "only `worst-case` has a shorter table")
        states = ((day, goods) for day in range(1, game.T + 1) for goods in range(1, day + 1))
        layout, rows = LAYOUTS[1], [(*state, policy.rule(*state)) for state in states]
    elif format == "csv":
        raise InputError(f"policy {policy.name} depends on the whole history, which needs JSON")
    else:
        require_listable(game.T)
        layout, states_after, rows = LAYOUTS[3], {"": policy.start}, []
        for history in filter(None, histories(game.T)):
            chance, states_after[history] = policy.step(states_after[history[:-1]], history[-1] == "1")
            rows.append((history, chance))
    cells = [(*row[:-1], text(row[-1])) for row in rows if row[-1] or row is rows[0]]
    if format == "csv":
        content = "".join(",".join(map(str, row)) + "\n" for row in [layout, *cells])
    else:
        head = json.dumps({"format": FORMAT, "T": "inf" if game.endless else game.T, "B": text(game.B)})
        body = ",\n".join(json.dumps(dict(zip(layout, row, strict=True))) for row in cells)
        content = f'{head[:-1]}, "rows": [\n{body}\n]}}\n'
    within(len(content), MAX_BYTES, "the file's size", "use a smaller T")
    return content
