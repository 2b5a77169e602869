"""A game tree as TikZ pictures that fit the page of a plain article, with a key. Lengths are in points."""

from collections.abc import Mapping
from fractions import Fraction

from exactski.exact.write import decimal, text

MAX_TIKZ_DEPTH = 6

type Numbers = Mapping[str, Fraction]
"""A node's numbers, by name."""

_WIDTH = 326
_NODE_WIDTH = 96
_LINE = 8
_LONGEST_FRACTION = 11
_LONGEST_HISTORY = 6
_STYLE = r"x=1pt, y=1pt, font=\scriptsize, day/.style={draw, rounded corners, anchor=west, align=left, inner sep=2pt}"

_KEY = (
    "Each box is a day, named by the weather so far. A solid line leads to a good day (1), a dashed one to a bad "
    r"day (0). \emph{Reached} is the chance of still renting that morning, \emph{stop} the chance of then buying, "
    r"and \emph{cost} the expected cost so far."
)
_READING_KEY = r" \emph{Value} is the subgame's best ratio. In a red box, the policy misses it by the \emph{gap}."


def tikz(tree: Mapping[str, Numbers]) -> str:
    """`tree` has each node's history, from the top down. One too deep for a page goes on in further pictures."""
    top, bottom = next(iter(tree)), max(map(len, tree))
    has_reading = any("value" in numbers for numbers in tree.values())
    cut = bottom - (3 if has_reading else 4)
    key = _KEY + _READING_KEY if has_reading else _KEY
    if cut <= len(top):
        return _picture(tree, top, bottom, key)
    pictures = [_picture(tree, top, cut, f"{key} The tree goes on from each last box in a picture of its own.")]
    pictures += [_picture(tree, history, bottom, "") for history in tree if len(history) == cut]
    return "\n\\medskip\n".join(pictures)


def _picture(tree: Mapping[str, Numbers], top: str, bottom: int, key: str) -> str:
    """Days run left to right. A box lies between its children's rows, so only the last need a column to themselves."""
    nodes = [history for history in tree if history.startswith(top) and len(history) <= bottom]
    row = _LINE * max(len(tree[history]) for history in nodes) + 7
    levels = bottom - len(top)
    step = min(_NODE_WIDTH, (_WIDTH - 2 * _NODE_WIDTH) // max(1, levels - 1))
    lines = [rf"\begin{{tikzpicture}}[{_STYLE}]"]
    for history in nodes:
        path = history[len(top) :]
        x = step * len(path) if len(path) < levels or not path else step * (levels - 1) + _NODE_WIDTH
        y = row * (int(path or "0", 2) + 0.5) * 2 ** (bottom - len(history))
        style = "day, red" if tree[history].get("gap") else "day"
        lines.append(rf"\node[{style}] (n{path}) at ({x}, {y:g}) {{{_label(history, tree[history])}}};")
        if path:
            dashes = "[dashed]" if path[-1] == "0" else ""
            start = f"n{path[:-1]}.east) -- ++(3, 0" if len(path) == levels else _corner(path)
            lines.append(rf"\draw{dashes} ({start}) |- (n{path});")
    if key:
        place = f"anchor=north west, inner sep=0pt, text width={_WIDTH}pt, align=flush left"
        lines.append(rf"\node[{place}] at (0, -4) {{{key}}};")
    return "\n".join([*lines, "\\end{tikzpicture}\n"])


def _corner(path: str) -> str:
    """Where the line to this node leaves its parent."""
    return f"[xshift=12pt]n{path[:-1]}.{'north' if path[-1] == '1' else 'south'} west"


def _label(history: str, numbers: Numbers) -> str:
    if len(history) > _LONGEST_HISTORY:
        history = rf"\dots{history[-3:]}"
    cells = r"\\".join(f"{name} ${_written(number)}$" for name, number in numbers.items())
    return rf"\texttt{{{history or 'start'}}}: {cells}"


def _written(number: Fraction) -> str:
    if len(text(number)) <= _LONGEST_FRACTION:
        return text(number)
    mantissa, _, exponent = decimal(number, 4).partition("e")
    return rf"{{\approx}}{mantissa}{{\cdot}}10^{{{int(exponent)}}}" if exponent else rf"{{\approx}}\,{mantissa}"
