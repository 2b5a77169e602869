"""A quantity over ranges of T and B, as Markdown, LaTeX or CSV."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple, get_args

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.argument_types import Number
from exactski.exact.write import text
from exactski.formulas.decimals import MAX_ROUNDED_DIGITS, places_for, rounded, with_places
from exactski.support.errors import one_of
from exactski.symbolic import line_breaks
from exactski.symbolic.line_breaks import Box, glyphs

TableFormat = Literal["markdown", "booktabs", "csv"]
type Cells = tuple[tuple[Fraction | None, ...], ...]

_CERTIFIED_DIGITS = 6
_COLUMN_GAP = 12.0
_INDENT = 15.0


class _Column(NamedTuple):
    """`cells` are fractions or decimals, and empty where there is no value."""

    B: str
    cells: list[str]
    is_rounded: bool


@dataclass(frozen=True)
class Table:
    """Values over horizons and prices.

    Attributes:
        T: The horizon of each row.
        B: The price of each column.
        rows: `rows[i][j]` is the value at T[i] and B[j], or None where there is none.
        upper: None if the values are exact. Else `rows` has lower bounds, and this has upper bounds.
    """

    T: tuple[int | float, ...]
    B: tuple[Fraction, ...]
    rows: Cells
    upper: Cells | None = None

    def render(self, format: TableFormat = "markdown", digits: Number | None = None) -> str:
        """The table as text. With `digits`, every cell has the places that give the largest that many digits.

        Bounds are always shown as decimals, with no more places than they certify.
        """
        one_of(format, get_args(TableFormat), "format")
        places = self._places(None if digits is None else read.integer(digits, "digits", 1, MAX_ROUNDED_DIGITS))
        columns = [self._column(place, places) for place in range(len(self.B))]
        days = [str(T) for T in self.T]
        if format == "booktabs":
            return _booktabs(days, columns, places)
        rows = [["T", *(f"B={B} (rounded)" if is_rounded else f"B={B}" for B, _, is_rounded in columns)]]
        rows += map(list, zip(days, *(column.cells for column in columns), strict=True))
        if format == "csv":
            return "".join(",".join(row) + "\n" for row in rows)
        rows.insert(1, ["---:"] * len(rows[0]))
        return "".join(f"| {' | '.join(row)} |\n" for row in rows)

    def _bounds(self, column: int) -> list[tuple[mpq, mpq] | None]:
        pairs = ((low[column], high[column]) for low, high in zip(self.rows, self.upper or self.rows, strict=True))
        return [None if low is None or high is None else (mpq(low), mpq(high)) for low, high in pairs]

    def _places(self, digits: int | None) -> int | None:
        if digits is None and self.upper is None:
            return None
        bounds = [pair for column in range(len(self.B)) for pair in self._bounds(column) if pair]
        places = places_for(max((high for _, high in bounds), default=mpq(0)), digits or _CERTIFIED_DIGITS)
        while places and any(low != high and rounded(low, places) != rounded(high, places) for low, high in bounds):
            places -= 1
        return places

    def _column(self, column: int, places: int | None) -> _Column:
        B = text(self.B[column])
        if places is None:
            return _Column(B, ["" if (value := row[column]) is None else text(value) for row in self.rows], False)
        bounds = self._bounds(column)
        is_rounded = any(not rounded(pair[0], places) == pair[0] == pair[1] for pair in bounds if pair)
        return _Column(B, [with_places(pair[0], places) if pair else "" for pair in bounds], is_rounded)

    def __str__(self) -> str:
        return self.render().rstrip()

    def _repr_markdown_(self) -> str:
        return self.render()


def _booktabs(days: list[str], columns: list[_Column], places: int | None) -> str:
    """A table too wide or too long for the page goes on in further tables."""
    margin = [glyphs("T", 8), *(glyphs(r"\infty", 10) if T == "inf" else line_breaks.digits(T) for T in days)]
    room = line_breaks.TEXT_WIDTH - _INDENT - _width(margin)
    typeset = [_typeset(column, room - _COLUMN_GAP) for column in columns]
    tables = []
    for across in line_breaks.runs([_width(column) for column in typeset], room):
        head, *body = zip(margin, *typeset[across], strict=True)
        has_note = any(column.is_rounded for column in columns[across])
        note = f"Rounded to {places} decimal place{'' if places == 1 else 's'}." if has_note else ""
        for down in line_breaks.runs([_height(row) for row in body], line_breaks.TEXT_HEIGHT - _height(head)):
            tables.append(_tabular(head, body[down], note))
    return "\n\\medskip\n".join(tables)


def _width(column: Sequence[Box]) -> float:
    return max(cell.width for cell in column) + _COLUMN_GAP


def _height(row: Sequence[Box]) -> float:
    return max(cell.height for cell in row) + 3


def _typeset(column: _Column, room: float) -> list[Box]:
    price = line_breaks.digits(column.B) if len(column.B) <= 12 else _number(column.B)
    head = line_breaks.around(glyphs("B = ", 22), price, line_breaks.NOTHING)
    return [cell.within(room) for cell in (head, *map(_number, column.cells))]


def _number(cell: str) -> Box:
    top, _, bottom = cell.partition("/")
    return line_breaks.over(line_breaks.digits(top), line_breaks.digits(bottom)) if bottom else line_breaks.digits(top)


def _tabular(head: Sequence[Box], body: Sequence[Sequence[Box]], note: str) -> str:
    def line(row: Sequence[Box]) -> str:
        return " & ".join(f"${cell.tex}$" if cell.tex else "--" for cell in row) + r" \\"

    between = "\n\\addlinespace[3pt]\n" if any(cell.tall for row in body for cell in row) else "\n"
    lines = [rf"\begin{{tabular}}{{r{'c' * (len(head) - 1)}}}", r"\toprule", line(head), r"\midrule"]
    lines += [between.join(map(line, body)), r"\bottomrule"]
    if note:
        lines.append(rf"\multicolumn{{{len(head)}}}{{l}}{{\footnotesize {note}}}")
    return "\n".join([*lines, "\\end{tabular}\n"])
