"""A closed form over ranges of T and B."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.errors import InputError, one_of, within
from exactski.exact.progress import progress
from exactski.exact.ranges import read_values
from exactski.exact.write import decimal, fraction, latex, text
from exactski.formulas.catalogue import FORMS, in_range, read_indices
from exactski.model.game import Game, read_game

FORMATS = ("markdown", "booktabs", "csv")
MAX_CELLS = 250_000


@dataclass(frozen=True)
class Table:
    """`rows[i][j]` is the value at T[i] and B[j], or None where the formula does not apply."""

    T: tuple[int | float, ...]
    B: tuple[Fraction, ...]
    rows: tuple[tuple[Fraction | None, ...], ...]

    def render(self, format: str = "markdown", digits: Any = None) -> str:
        """With `digits`, decimals rounded to that many significant digits, and labelled so."""
        one_of(format, FORMATS, "format")
        rounded = digits is not None and read.integer(digits, "digits", 1, 1000)
        tex = format == "booktabs"

        def cell(value: Fraction | None) -> str:
            if value is None:
                return "--" if tex else ""
            return decimal(value, rounded) if rounded else f"${latex(value)}$" if tex else text(value)

        corner = ("$T$" if tex else "T") + (" (rounded)" if rounded else "")
        rows = [[corner, *(f"$B = {latex(B)}$" if tex else f"B={text(B)}" for B in self.B)]]
        for T, row in zip(self.T, self.rows, strict=True):
            rows.append([str(T).replace("inf", r"$\infty$" if tex else "inf"), *map(cell, row)])
        if format == "csv":
            return "".join(",".join(row) + "\n" for row in rows)
        if tex:
            head, *body = (" & ".join(row) + r" \\" for row in rows)
            opening = rf"\begin{{tabular}}{{r{'c' * len(self.B)}}}"
            spaced = "\n\\addlinespace[2pt]\n".join(body)
            return "\n".join([opening, r"\toprule", head, r"\midrule", spaced, r"\bottomrule", "\\end{tabular}\n"])
        rows.insert(1, ["---:"] * len(rows[0]))
        return "".join(f"| {' | '.join(row)} |\n" for row in rows)

    def __str__(self) -> str:
        return self.render().rstrip()

    def _repr_markdown_(self) -> str:
        return self.render()


def table(name: str, T: Any, B: Any, *, k: Any = None, l: Any = None, p: Any = None) -> Table:
    """T and B are each a number, a list, or a range such as "2..8" or "1..4:1/2"."""
    one_of(name, FORMS, "formula")
    form, indices = FORMS[name], read_indices(name, {"k": k, "l": l, "p": p})
    if missing := [index for index in form.indices if index not in indices]:
        raise InputError(f"a table of {name} needs a value for {' and '.join(missing)}")
    days, prices = read_values(T, "T"), read_values(B, "B")
    within(len(days) * len(prices), MAX_CELLS, "the number of cells", "use shorter ranges")
    if "inf" in days and indices:
        raise InputError(f"a table of {name} needs whole numbers for T; `solve` takes T=inf")

    def cell(game: Game) -> mpq:
        applies = all(form.holds(game)) and in_range(indices, game.T)
        return fraction(form.value(game, *(indices[index] for index in form.indices))) if applies else None

    rows = tuple(tuple(cell(read_game(T, B)) for B in prices) for T in progress(days, "rows", len(days)))
    return Table(tuple(read_game(T, 1).horizon for T in days), tuple(map(fraction, prices)), rows)
