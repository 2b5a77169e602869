"""Plain-text tables."""

from collections.abc import Sequence

_WIDEST = 72  # A longer cell overflows rather than push its whole column out.


def columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [min(max(map(len, column)), _WIDEST) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in rows)
