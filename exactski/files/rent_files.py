"""The files of `audit_rents`: a rule as rows of paid,rent,eta, and a trace as a column headed rent."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from gmpy2 import mpq

from exactski.exact.argument_types import FileName
from exactski.exact.write import text
from exactski.files import table_reader
from exactski.files.table_reader import MAX_TABLE_BYTES
from exactski.oracle.precision import intended
from exactski.oracle.rents.best_rules import RentRule
from exactski.oracle.rents.questions import ShouldBuy
from exactski.oracle.rents.rent_problem import RentProblem
from exactski.support.errors import InputError, within
from exactski.support.progress import progress

RULE_COLUMNS = ("paid", "rent", "eta")
_FLOAT_DIGITS = 14
_DECISIONS = {"true": mpq(1), "false": mpq(0)}


class RentTable:
    """A file's rows. Sums in floats are matched to the rents, so the rule is built only once those are known."""

    def __init__(self, file: FileName) -> None:
        self._rows = [
            (where, _amount(cells, "paid", where), _amount(cells, "rent", where), _chance(cells, where))
            for where, cells in table_reader.rows_with(file, RULE_COLUMNS)
        ]

    def rents(self) -> list[mpq]:
        return [intended(rent, "a rent") for rent in {rent for _, _, rent, _ in self._rows}]

    def rule(self, problem: RentProblem) -> ShouldBuy:
        chances: dict[tuple[mpq, mpq], mpq | Decimal] = {}

        def key(paid: object, rent: object) -> tuple[mpq, mpq]:
            return problem.units(paid, "paid"), problem.units(rent, "rent")

        for where, paid, rent, chance in self._rows:
            if str(chances.setdefault(key(paid, rent), chance)) != str(chance):
                raise InputError(f"{where} repeats {paid} paid and a rent of {rent}, with another eta; give one")

        def should_buy(paid: object, rent: object) -> mpq | Decimal:
            if (chance := chances.get(key(paid, rent))) is None:
                raise InputError(
                    f"the rule may still be renting with {paid} paid, and the file has no row for that and a "
                    f"rent of {rent}; add rows until it surely buys, or pass max_paid"
                )
            return chance

        return should_buy


def _chance(cells: dict[str, Any], where: str) -> mpq | Decimal:
    written = str(cells["eta"]).lower()
    return _DECISIONS[written] if written in _DECISIONS else table_reader.number_cell(written, f"eta on {where}")


def read_trace(file: FileName) -> list[mpq]:
    trace = []
    for where, cells in table_reader.rows_with(file, ("rent",)):
        label = next((column for column in cells if column != "rent"), None)
        if label and table_reader.is_summary(str(cells[label])):
            raise table_reader.summary_row(where, label, str(cells[label]))
        trace.append(intended(_amount(cells, "rent", where), "a rent"))
    return trace


def _amount(cells: dict[str, Any], column: str, where: str) -> mpq | float:
    """A long decimal, such as 0.30000000000000004, was a float, and is read as one."""
    number = table_reader.amount_cell(cells[column], f"{column} on {where}")
    was_float = isinstance(number, Decimal) and len(number.as_tuple().digits) >= _FLOAT_DIGITS
    return float(number) if was_float else intended(number, column)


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
