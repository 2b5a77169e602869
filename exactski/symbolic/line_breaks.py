"""LaTeX mathematics that knows its size, and how to break itself into narrower lines.

Sizes are in points, for Computer Modern at 10 points, and err on the large side.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

# A plain article's text is 345 points wide and 550 high.
TEXT_WIDTH = 342.0
TEXT_HEIGHT = 500.0
LINE = 12.0
DIGIT = 5.0

_BAR = 2.4  # The margins of a fraction.
_TALLEST_FRACTION = 200.0


@dataclass(frozen=True)
class Box:
    """A piece of LaTeX, `tex`, and the space that it takes when typeset.

    TeX shrinks what it nests: `inner` is the width in a displayed fraction, and `script` one level further in.

    `narrower(room)` gives the same mathematics as several lines, each at most `room` wide.
    """

    tex: str
    width: float
    inner: float
    script: float
    height: float = LINE
    narrower: Callable[[float], list[Box]] | None = None

    @property
    def tall(self) -> bool:
        return self.height >= 2 * LINE

    def lines(self, room: float) -> list[Box]:
        return [self] if self.width <= room or self.narrower is None else self.narrower(room)

    def within(self, room: float) -> Box:
        """One box, with its lines stacked if it needs several."""
        lines = self.lines(room)
        if len(lines) == 1:
            return lines[0]
        rows = " \\\\\n".join(f"&{line.tex}" for line in lines)
        width, height = max(line.width for line in lines), sum(line.height + 4 for line in lines)
        return Box(f"\\begin{{aligned}}\n{rows}\n\\end{{aligned}}", width, width, width, height)


def glyphs(tex: str, width: float) -> Box:
    """A piece that cannot be broken."""
    return Box(tex, width, width, 0.82 * width)


def operator(tex: str) -> Box:
    """A sign or a relation, which loses the space around it in a script."""
    width = 12.3 if tex in "+-" else 13.4
    return Box(f" {tex} ", width, width, 6.3)


def words(text: str) -> Box:
    return glyphs(rf"\text{{{text}}}", sum(3.4 if letter in " fil" else 5.4 for letter in text))


NOTHING = glyphs("", 0)
BLANK = glyphs(" ", 0)  # For the reader of the source. TeX ignores it.


def glued(*parts: Box) -> Box:
    """Side by side, never broken."""
    return Box(
        "".join(part.tex for part in parts),
        sum(part.width for part in parts),
        sum(part.inner for part in parts),
        sum(part.script for part in parts),
        max(part.height for part in parts),
    )


def around(before: Box, inside: Box, after: Box = NOTHING) -> Box:
    """Only `inside` breaks. `before` stays with its first line, and `after` with its last."""

    def narrower(room: float) -> list[Box]:
        lines = inside.lines(room - before.width - after.width)
        lines[0] = glued(before, lines[0])
        lines[-1] = glued(lines[-1], after)
        return lines

    return replace(glued(before, inside, after), narrower=narrower)


def row(parts: Sequence[Box], resume: Box = NOTHING) -> Box:
    """Side by side, breaking between parts where it can. A line that starts at such a break starts with `resume`."""

    def narrower(room: float) -> list[Box]:
        lines = parts[0].lines(room)
        for part in parts[1:]:
            if lines[-1].width + part.width <= room:
                lines[-1] = glued(lines[-1], part)
            else:
                lines += around(resume, part).lines(room)
        return lines

    return replace(glued(*parts), narrower=narrower)


def digits(number: str) -> Box:
    """A number too long for a line goes on after a backslash, as computer algebra systems print it."""

    def narrower(room: float) -> list[Box]:
        length = max(10, int(room // DIGIT) - 1)
        *full, last = (digits(number[start : start + length]) for start in range(0, len(number), length))
        return [*(glued(part, glyphs(r"\backslash", DIGIT)) for part in full), last]

    return replace(glyphs(number, DIGIT * len(number)), narrower=narrower)


def fenced(left: str, inside: Box, right: str) -> Box:
    """In brackets. They grow around a fraction, except where they have to span a break."""
    size = 5 if left == r"\{" else 4.5
    plain = around(glyphs(left, size), inside, glyphs(right, size))
    if not inside.tall:
        return plain
    gap = " " if right.startswith(" ") else ""
    tex = rf"\left{left}{inside.tex}{gap}\right{right.strip()}"
    return Box(tex, inside.width + 19, inside.inner + 15, inside.script + 12, inside.height + 2, plain.lines)


def raised(base: Box, exponent: Box) -> Box:
    size = exponent.script + 0.5
    return around(NOTHING, base, Box(f"^{{{exponent.tex}}}", size, size, size))


def over(top: Box, bottom: Box) -> Box:
    """A fraction. Each side breaks within it; one that would then fill much of a page is written with a slash."""

    def narrower(room: float) -> list[Box]:
        stacked = over(*(side if side.inner + _BAR <= room else side.within(room - _BAR) for side in (top, bottom)))
        if stacked.height <= _TALLEST_FRACTION:
            return [stacked]
        return fenced("(", top, ")").lines(room) + around(glyphs("/", DIGIT), fenced("(", bottom, ")")).lines(room)

    width, inner = max(top.inner, bottom.inner) + _BAR, max(top.script, bottom.script) + _BAR
    return Box(rf"\frac{{{top.tex}}}{{{bottom.tex}}}", width, inner, inner, top.height + bottom.height, narrower)


def runs(sizes: Sequence[float], room: float) -> list[slice]:
    """Cuts things of these sizes into the fewest runs that fit the room, and evenly if it can: lines into pages."""
    fewest = _filled(sizes, room)
    even = _filled(sizes, min(room, sum(sizes) / len(fewest) + max(sizes)))
    return even if len(even) == len(fewest) else fewest


def _filled(sizes: Sequence[float], room: float) -> list[slice]:
    found, start, used = [], 0, 0.0
    for place, size in enumerate(sizes):
        if used + size > room and place > start:
            found.append(slice(start, place))
            start, used = place, 0.0
        used += size
    return [*found, slice(start, None)]
