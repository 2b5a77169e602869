"""What all results share: entries computed on demand, and display in notebooks."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields
from fractions import Fraction
from html import escape
from itertools import islice
from numbers import Real
from typing import Any, cast

from exactski.exact.read import Exact
from exactski.exact.write import brief, decimal, fraction, latex, text
from exactski.support.errors import InputError

_SHOWN = 12


@dataclass(frozen=True)
class Result:
    """In a notebook, a result displays as a table of its fields; exported through LaTeX, as its numbers."""

    def _repr_latex_(self) -> str:
        values = ((field.name.replace("_", " "), getattr(self, field.name)) for field in fields(self))
        rows = (rf"\text{{{name}}} &{_equals(value)}" for name, value in values if isinstance(value, Fraction))
        return r"$\displaystyle\begin{aligned}" + r" \\[1ex] ".join(rows) + r"\end{aligned}$"

    def _repr_html_(self) -> str:
        shown = {field.name.replace("_", " "): getattr(self, field.name) for field in fields(self) if field.repr}
        return _table({name: _cell(value) for name, value in shown.items() if value not in (None, ())})


def _equals(value: Fraction) -> str:
    return f"= {latex(value)}" if len(text(value)) <= 80 else rf"\approx \text{{{decimal(value)}}}"


def _table(rows: Mapping[str, str]) -> str:
    cells = (f'<tr><th>{name}</th><td style="text-align: left">{cell}</td></tr>' for name, cell in rows.items())
    return f"<table>{''.join(cells)}</table>"


def _cell(value: object) -> str:
    if isinstance(value, Mapping):
        rows = {_cell(key): _cell(value[key]) for key in islice(value, _SHOWN)}
        if len(value) > _SHOWN:
            rows["…"] = f"{len(value) - _SHOWN:,} more"
        return _table(rows)
    if isinstance(value, tuple):
        return "<br>".join(map(_cell, value))
    return escape(brief(value) if isinstance(value, Fraction) else str(value))


class Entries(Mapping[Any, Fraction]):
    """A mapping whose values are computed when read. Its keys are the whole numbers of `run`, then `others`.

    As with a Counter, `entries[key]` also answers for a key that is in range but not listed, while `in` and
    `get` go by the listed keys. It pickles if `entry` does.
    """

    def __init__(self, entry: Callable[[Any], Exact], run: range, *others: float) -> None:
        self._entry, self._run, self._others = entry, run, others

    def __getitem__(self, key: Any) -> Fraction:
        try:
            return fraction(self._entry(key))
        except InputError as reason:
            raise KeyError(str(reason)) from None

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default

    def __contains__(self, key: object) -> bool:
        if key in self._others:
            return True
        return isinstance(key, Real) and key % 1 == 0 and int(cast(int, key)) in self._run

    def __iter__(self) -> Iterator[Any]:
        yield from self._run
        yield from self._others

    def __len__(self) -> int:
        return len(self._run) + len(self._others)

    def __repr__(self) -> str:
        if len(self) > _SHOWN:
            return f"<{len(self):,} entries, computed when read>"
        return repr(dict(self))
