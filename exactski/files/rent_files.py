"""The files of `audit_rents`: a rule as rows of paid,rent,eta, and a trace as a column headed rent."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from gmpy2 import mpq

from exactski.exact.argument_types import FileName
from exactski.exact.write import brief, text
from exactski.files import table_reader
from exactski.files.table_reader import MAX_TABLE_BYTES
from exactski.oracle.precision import intended
from exactski.oracle.rents.best_rules import RentRule
from exactski.oracle.rents.rent_problem import RentProblem
from exactski.support.errors import InputError, within
from exactski.support.progress import progress

RULE_COLUMNS = ("paid", "rent", "eta")
_DECISIONS = {"true": mpq(1), "false": mpq(0)}


class RentTable:
    """A file's rule, called as `should_buy` is."""

    def __init__(self, file: FileName) -> None:
        self._chances: dict[tuple[mpq, mpq], mpq | Decimal] = {}
        for where, cells in table_reader.rows_with(file, RULE_COLUMNS):
            key = _amount(cells, "paid", where), _amount(cells, "rent", where)
            if key in self._chances:
                raise InputError(f"{where} repeats {brief(key[0])} paid and a rent of {brief(key[1])}; give each once")
            written = str(cells["eta"]).lower()
            chance = _DECISIONS.get(written)
            self._chances[key] = table_reader.number_cell(written, f"eta on {where}") if chance is None else chance

    def rents(self) -> list[mpq]:
        return sorted({rent for _, rent in self._chances})

    def __call__(self, paid: Any, rent: Any) -> mpq | Decimal:
        key = intended(paid, "paid"), intended(rent, "rent")
        if key not in self._chances:
            raise InputError(
                f"the rule may still be renting with {brief(key[0])} paid, and the file has no row for that and a "
                f"rent of {brief(key[1])}; add rows until it surely buys, or pass max_paid"
            )
        return self._chances[key]


def read_trace(file: FileName) -> list[mpq]:
    trace = []
    for where, cells in table_reader.rows_with(file, ("rent",)):
        label = next((column for column in cells if column != "rent"), None)
        if label and table_reader.is_summary(str(cells[label])):
            raise table_reader.summary_row(where, label, str(cells[label]))
        trace.append(_amount(cells, "rent", where))
    return trace


def _amount(cells: dict[str, Any], column: str, where: str) -> mpq:
    """A sum that was added up in floats, such as 0.30000000000000004, stands for what `intended` makes of it."""
    number = table_reader.amount_cell(cells[column], f"{column} on {where}")
    if isinstance(number, Decimal) and len(number.as_tuple().digits) >= 16:
        return intended(float(number), column)
    return intended(number, column)


def rule_text(rule: RentRule, problem: RentProblem) -> str:
    """The rule as CSV, for each sum below the price. A best rule has surely bought by then."""
    lines, size = [",".join(RULE_COLUMNS)], 0
    for cells in _rule_rows(rule, problem):
        lines.append(",".join(map(text, cells)))
        size += len(lines[-1]) + 1
        within(size, MAX_TABLE_BYTES, "the file's size in bytes", "round the rents, or call `best` in Python")
    return "\n".join(lines) + "\n"


def _rule_rows(rule: RentRule, problem: RentProblem) -> Iterator[Iterable[mpq]]:
    sums = problem.sums_below_price
    for paid in progress((mpq(units, problem.scale) for units in sums), "sums of rents", len(sums)):
        for rent in (mpq(units, problem.scale) for units in problem.rents):
            yield paid, rent, mpq(rule(paid, rent))
