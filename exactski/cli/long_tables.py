"""Long tables as a person reads them in a terminal."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TypeVar

from exactski.exact.write import readable
from exactski.support.text_table import columns

Key = TypeVar("Key")

_MOST_CHARACTERS = 4000


def shortened(title: str, rows: Iterable[tuple[str, str]], count: int) -> str:
    """A short table whole; of a long one, as much as a person would read. Later rows are not computed."""
    shown, room = [], _MOST_CHARACTERS
    for left, right in rows:
        shown.append((f"  {left}", right))
        room -= len(left) + len(right)
        if room < 0 and len(shown) < count:
            shown.append(("  ...", f"{count - len(shown):,} more; --json lists all"))
            break
    return f"\n{title}\n{columns(shown) if shown else '  never buys'}"


def listing(title: str, entries: Mapping[Key, Fraction]) -> str:
    return shortened(title, ((str(key), readable(value)) for key, value in entries.items()), len(entries))
