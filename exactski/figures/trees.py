"""A policy's game tree: an object to walk, and its text, JSON, DOT and TikZ."""

import json
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.errors import InputError, one_of, within
from exactski.exact.progress import progress
from exactski.exact.write import decimal, fraction, latex, readable, text
from exactski.model.game import advance, read_game, require_finite
from exactski.model.policy import ONE, ZERO, Policy
from exactski.model.weather import read_history
from exactski.solutions.policies import policy_for
from exactski.solutions.subgame import Standing, standings

MAX_DEPTH = 16
MAX_TIKZ_DEPTH = 6


class _Tree(NamedTuple):
    policy: Policy
    depth: int
    standings: Mapping[str, Standing]


@dataclass(frozen=True)
class Node:
    """The day that ends `history`. Children are built when read.

    `reached` is the chance of still renting when this day dawns, given its weather; `stop` the chance of
    then buying; `cost` the expected cost up to and including it. With a reading, `value` is that of the
    subgame here and `gap` how far the policy falls short of it.
    """

    history: str
    stop: Fraction
    reached: Fraction
    cost: Fraction
    value: Fraction | None
    gap: Fraction | None
    _tree: _Tree = field(repr=False, compare=False)
    _play: tuple[mpq, mpq, Hashable] = field(repr=False, compare=False)

    @cached_property
    def good(self) -> "Node | None":
        return self._child(1)

    @cached_property
    def bad(self) -> "Node | None":
        return self._child(0)

    def _child(self, good: int) -> "Node | None":
        if len(self.history) >= self._tree.depth:
            return None
        (alive, spent, state), policy = self._play, self._tree.policy
        chance, state = policy.step(state, bool(good))
        after = advance(policy.game.B, alive, spent, chance, good)
        return _node(self._tree, self.history + str(good), chance, alive, (*after, state))

    @property
    def children(self) -> list["Node"]:
        return [child for child in (self.good, self.bad) if child]

    def at(self, weather: Any) -> "Node":
        """The node that these further days lead to."""
        node = self
        for day in read_history(self._tree.policy.game, weather, "weather"):
            if (child := node.good if day == "1" else node.bad) is None:
                raise InputError(f"the tree ends after {self._tree.depth} days; give fewer")
            node = child
        return node

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, depth first, good days first."""
        stack = [self]
        while stack:
            yield (node := stack.pop())
            stack += node.children[::-1]

    def render(self, format: str = "text") -> str:
        one_of(format, FORMATS, "format")
        depth = self._tree.depth - len(self.history)
        limit = MAX_TIKZ_DEPTH if format == "tikz" else MAX_DEPTH
        within(depth, limit, "the tree's depth", "set depth, or walk the tree in Python")
        return FORMATS[format](list(progress(self.walk(), "nodes", 2 ** (depth + 1) - 1)))

    def __str__(self) -> str:
        return self.render()

    def _numbers(self) -> dict[str, Fraction]:
        numbers = {name: getattr(self, name) for name in ("stop", "reached", "cost", "value", "gap")}
        return {name: number for name, number in numbers.items() if number is not None}


def _node(tree: _Tree, history: str, stop: mpq, reached: mpq, play: tuple[Any, Any, Hashable]) -> Node:
    row = tree.standings.get(history)
    value, gap = (fraction(row.value), fraction(row.achieved - row.value)) if row else (None, None)
    return Node(history, fraction(stop), fraction(reached), fraction(play[1]), value, gap, tree, play)


def tree(T: Any, B: Any, policy: str | Policy = "subgame", depth: Any = None, reading: str | None = None) -> Node:
    """The root of a policy's game tree. With T="inf" the default depth is ⌈B⌉."""
    game = read_game(T, B)
    player = policy_for(game, policy)
    days = (game.ceil if game.endless else game.T) if depth is None else read.integer(depth, "depth", 0)
    rows = {}
    if reading is not None:
        require_finite(game, "a subgame")
        rows = {row.history: row for row in standings(player, reading)}
    return _node(_Tree(player, int(min(days, game.horizon)), rows), "", ZERO, ONE, (ONE, ZERO, player.start))


def _text(nodes: list[Node]) -> str:
    width = 3 * max(len(node.history) for node in nodes) + 2
    lines = []
    for node in nodes:
        numbers = "  ".join(f"{name} {readable(number)}" for name, number in node._numbers().items())
        lines.append(f"{'  ' * len(node.history) + (node.history or 'start'):<{max(width, 7)}}{numbers}\n")
    return "".join(lines)


def _json(nodes: list[Node]) -> str:
    def entry(node: Node) -> dict[str, Any]:
        numbers = {name: text(number) for name, number in node._numbers().items()}
        return {"history": node.history, **numbers, "children": list(map(entry, node.children))}

    return json.dumps(entry(nodes[0])) + "\n"


def _dot(nodes: list[Node]) -> str:
    lines = ["digraph policy {", "  rankdir=LR;", "  node [shape=box];"]
    for node in nodes:
        numbers = (f"{name} {readable(number)}" for name, number in node._numbers().items())
        label = r"\n".join([node.history or "start", *numbers])
        lines.append(f'  n{node.history} [label="{label}"{", color=red" * bool(node.gap)}];')
        for child in node.children:
            style = 'label="good"' if child is node.good else 'label="bad", style=dashed'
            lines.append(f"  n{node.history} -> n{child.history} [{style}];")
    return "\n".join([*lines, "}\n"])


def _tikz(nodes: list[Node]) -> str:
    """Days run left to right. Solid edges are good days and dashed ones bad."""

    def written(number: Fraction) -> str:
        return latex(number) if len(text(number)) <= 13 else rf"{{\approx}}{decimal(number, 4)}"

    top, bottom = len(nodes[0].history), max(len(node.history) for node in nodes)
    height = 1.5 if any(node.value for node in nodes) else 1.15
    box = r"every node/.style={draw, rounded corners, align=center, font=\scriptsize, inner sep=2pt}"
    lines = [rf"\begin{{tikzpicture}}[x=3.4cm, y={height}cm, {box}]"]
    for node in nodes:
        row = (int("0" + node.history[top:], 2) + 0.5) * 2 ** (bottom - len(node.history))
        cells = [f"{name} ${written(number)}$" for name, number in node._numbers().items()]
        rows = [rf"\texttt{{{node.history or 'start'}}}: {cells[0]}", ", ".join(cells[1:3]), ", ".join(cells[3:])]
        label = r"\\[2pt]".join(filter(None, rows))
        lines.append(
            rf"\node{'[red]' * bool(node.gap)} (n{node.history}) at ({len(node.history) - top}, {row}) {{{label}}};"
        )
    for node in nodes[1:]:
        lines.append(rf"\draw{'[dashed]' * (node.history[-1] == '0')} (n{node.history[:-1]}) |- (n{node.history});")
    return "\n".join([*lines, "\\end{tikzpicture}\n"])


FORMATS: dict[str, Callable[[list[Node]], str]] = {"text": _text, "json": _json, "dot": _dot, "tikz": _tikz}
