"""A policy's game tree: an object to walk, and its text, JSON, DOT and TikZ."""

import json
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple

from gmpy2 import mpq

from exactski.exact.argument_types import Weather
from exactski.exact.write import fraction, readable, text
from exactski.figures.tikz import MAX_TIKZ_DEPTH, tikz
from exactski.model.game import advance
from exactski.model.policy import ONE, ZERO, Policy
from exactski.model.weather import read_history
from exactski.solutions.subgame import SubgameGap
from exactski.support.errors import InputError, one_of, within
from exactski.support.progress import progress

MAX_PRINTED_DEPTH = 16

TreeFormat = Literal["text", "json", "dot", "tikz"]


class _Tree(NamedTuple):
    policy: Policy
    depth: int
    subgame_gaps: Mapping[str, SubgameGap]


class _Play(NamedTuple):
    """How things stand after a day."""

    alive: mpq
    spent: mpq
    state: Hashable


@dataclass(frozen=True)
class Node:
    """One day of a game tree. Its children, `good` and `bad`, are built when read, and are None after the last day.

    Attributes:
        history: The weather up to and including this day.
        stop: The chance of buying today, having rented so far.
        reached: The chance of still renting when this day dawns, given its weather.
        cost: The expected cost up to and including today.
        value: With a reading, the value of the subgame here.
        gap: With a reading, how far the policy falls short of that value.
    """

    history: str
    stop: Fraction
    reached: Fraction
    cost: Fraction
    value: Fraction | None
    gap: Fraction | None
    _tree: _Tree = field(repr=False, compare=False)
    _play: _Play = field(repr=False, compare=False)

    @cached_property
    def good(self) -> Node | None:
        return self._child(1)

    @cached_property
    def bad(self) -> Node | None:
        return self._child(0)

    def _child(self, good: int) -> Node | None:
        if len(self.history) >= self._tree.depth:
            return None
        (alive, spent, state), policy = self._play, self._tree.policy
        chance, state = policy.step(state, bool(good))
        after = _Play(*advance(policy.game.B, alive, spent, chance, good), state)
        return _node(self._tree, self.history + str(good), chance, alive, after)

    @property
    def children(self) -> list[Node]:
        return [child for child in (self.good, self.bad) if child]

    def at(self, weather: Weather) -> Node:
        """The node that these further days lead to."""
        node = self
        for day in read_history(self._tree.policy.game, weather, "weather"):
            if (child := node.good if day == "1" else node.bad) is None:
                raise InputError(f"the tree ends after {self._tree.depth} days; give fewer")
            node = child
        return node

    def walk(self) -> Iterator[Node]:
        """This node and all below it, depth first, good days first."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += reversed(node.children)

    def render(self, format: TreeFormat = "text") -> str:
        """The tree from this node down."""
        one_of(format, _WRITERS, "format")
        depth = self._tree.depth - len(self.history)
        limit = MAX_TIKZ_DEPTH if format == "tikz" else MAX_PRINTED_DEPTH
        within(depth, limit, "the tree's depth", "set depth, or walk the tree in Python")
        return _WRITERS[format](list(progress(self.walk(), "nodes", 2 ** (depth + 1) - 1)))

    def __str__(self) -> str:
        return self.render()

    def _numbers(self) -> dict[str, Fraction]:
        numbers = {"stop": self.stop, "reached": self.reached, "cost": self.cost, "value": self.value, "gap": self.gap}
        return {name: number for name, number in numbers.items() if number is not None}


def root(policy: Policy, depth: int, subgame_gaps: Mapping[str, SubgameGap]) -> Node:
    return _node(_Tree(policy, depth, subgame_gaps), "", ZERO, ONE, _Play(ONE, ZERO, policy.start))


def _node(tree: _Tree, history: str, stop: mpq, reached: mpq, play: _Play) -> Node:
    row = tree.subgame_gaps.get(history)
    value, gap = (fraction(row.value), fraction(row.achieved - row.value)) if row else (None, None)
    return Node(history, fraction(stop), fraction(reached), fraction(play.spent), value, gap, tree, play)


def _text(nodes: list[Node]) -> str:
    width = max(3 * max(len(node.history) for node in nodes) + 2, len("start  "))
    lines = []
    for node in nodes:
        name = "  " * len(node.history) + (node.history or "start")
        numbers = "  ".join(f"{name} {readable(number)}" for name, number in node._numbers().items())
        lines.append(f"{name:<{width}}{numbers}\n")
    return "".join(lines)


def _json(nodes: list[Node]) -> str:
    def entry(node: Node) -> dict[str, object]:
        numbers = {name: text(number) for name, number in node._numbers().items()}
        return {"history": node.history, **numbers, "children": list(map(entry, node.children))}

    return json.dumps(entry(nodes[0])) + "\n"


def _dot(nodes: list[Node]) -> str:
    lines = ["digraph policy {", "  rankdir=LR;", "  node [shape=box];"]
    for node in nodes:
        numbers = (f"{name} {readable(number)}" for name, number in node._numbers().items())
        label = r"\n".join([node.history or "start", *numbers])
        colour = ", color=red" if node.gap else ""
        lines.append(f'  n{node.history} [label="{label}"{colour}];')
        for child in node.children:
            style = 'label="good"' if child is node.good else 'label="bad", style=dashed'
            lines.append(f"  n{node.history} -> n{child.history} [{style}];")
    return "\n".join([*lines, "}\n"])


_WRITERS: dict[str, Callable[[list[Node]], str]] = {
    "text": _text,
    "json": _json,
    "dot": _dot,
    "tikz": lambda nodes: tikz({node.history: node._numbers() for node in nodes}),
}
