"""What all results share: entries computed on demand, and display in notebooks."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any

from gmpy2 import mpq

from exactski.exact.write import decimal, fraction, latex, text

_SHOWN = 6


@dataclass(frozen=True)
class Result:
    def _repr_latex_(self) -> str:
        values = ((field.name, getattr(self, field.name)) for field in fields(self))
        rows = (
            rf"\text{{{name.replace('_', ' ')}}} &{_latex_value(value)}"
            for name, value in values
            if isinstance(value, Fraction) or type(value) is int
        )
        return r"$\displaystyle\begin{aligned}" + r" \\[1ex] ".join(rows) + r"\end{aligned}$"


def _latex_value(value: Fraction | int) -> str:
    return f"= {latex(value)}" if len(text(value)) <= 80 else rf"\approx \text{{{decimal(value)}}}"


class Entries(Mapping[Any, Fraction]):
    """A mapping whose values are computed when read.

    Like a Counter, it lists the keys that matter and still answers for the others.
    """

    def __init__(self, entry: Callable[[Any], mpq], run: range, *others: Any) -> None:
        self._entry, self._run, self._others = entry, run, others

    def __getitem__(self, key: Any) -> Fraction:
        return fraction(self._entry(key))

    def __contains__(self, key: object) -> bool:
        return key in self._others or (isinstance(key, int) and key in self._run)

    def __iter__(self) -> Iterator[Any]:
        yield from self._run
        yield from self._others

    def __len__(self) -> int:
        return len(self._run) + len(self._others)

    def __repr__(self) -> str:
        if len(self) > _SHOWN:
            return f"<{len(self):,} entries, computed when read>"
        return repr(dict(self))
