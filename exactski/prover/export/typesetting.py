"""Sentences and definitions as LaTeX, in the notation of a paper."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import sympy
from sympy import Basic, Expr

from exactski.prover.export.sentences import Citation, Display, Sentence
from exactski.prover.rules.algorithms import Quantity
from exactski.symbolic.line_breaks import DIGIT, TEXT_WIDTH, Box, around, glued, glyphs, operator, row, words
from exactski.symbolic.notation import Factor
from exactski.symbolic.printing import Latex, escaped

_ROOM = TEXT_WIDTH - 4
_BRACE, _GAP = 12.0, 10.0  # In points: the brace of a choice among cases, and the gap between its columns.
_SHORT_NUMERATOR = 20.0  # It is not left alone at the end of a line.
_QUAD = glyphs(r"\quad ", _GAP)


class _Quotient(Box):
    """Written with a slash."""


class Typesetter(Latex):
    """`letters` are the short names of symbols. The label of a theorem is `label` followed by its number."""

    def __init__(self, letters: Mapping[Expr, str], label: str) -> None:
        self.letters, self.label = letters, label

    def sentence(self, sentence: Sentence) -> str:
        if isinstance(sentence, Citation):
            return rf"Theorem~\ref{{{self.label}{sentence.parts[0]}}}"
        parts = [self.sentence(part) if isinstance(part, Sentence) else self.inline(part) for part in sentence.parts]
        return "".join(
            escaped(text) + part for text, part in zip(sentence.words.split("{}"), [*parts, ""], strict=True)
        )

    def paragraph(self, sentences: Sequence[Sentence]) -> str:
        """Definitions in a row are one display, with a comma after each and a full stop after the last."""
        lines: list[str] = []
        waiting: list[Box] = []
        for sentence, following in zip(sentences, [*sentences[1:], None], strict=False):
            if not isinstance(sentence, Display):
                lines.append(self.sentence(sentence))
                continue
            name, body = sentence.parts
            waiting.append(self._definition(name, body, "," if isinstance(following, Display) else "."))
            if not isinstance(following, Display):
                rows = row([waiting[0], *(_after_a_gap(each) for each in waiting[1:])]).lines(_ROOM)
                stacked = " \\\\\n".join(each.tex.removeprefix(r"\qquad ") for each in rows)
                lines.append(f"\\begin{{gather*}}\n{stacked}\n\\end{{gather*}}")
                waiting = []
        return "\n".join(lines)

    def _definition(self, name: Expr, body: Expr, mark: str) -> Box:
        head, end = glued(self.write(name), operator("=")), glyphs(mark, 3)
        if not isinstance(body, sympy.Piecewise):
            return replace(row([head, around(glyphs("", 0), self.write(body), end)]).within(_ROOM), narrower=None)
        values = [self.write(value) for value, _ in body.args]
        tests = [
            words("otherwise") if test == sympy.true else around(words("if "), self.write(test))
            for _, test in body.args
        ]
        tests[-1] = around(glyphs("", 0), tests[-1], end)
        room = _ROOM - head.width - _BRACE
        width = _GAP + max(each.width for each in values) + max(each.width for each in tests)
        if width <= room:
            rows = [f"{value.tex} & {test.tex}" for value, test in zip(values, tests, strict=True)]
        else:
            # The conditions give up their column, and follow their values.
            rows, width = [line for case in zip(values, tests, strict=True) for line in _case(*case, room)], room
        stacked = " \\\\\n".join(rows)
        return glued(head, glyphs(f"\\begin{{cases}}\n{stacked}\n\\end{{cases}}", _BRACE + width))

    def atom(self, node: Basic) -> Box:
        if isinstance(node, Quantity):
            kind = self.name("cost" if node.measures == "expected" else node.measures)
            named = _subscripted(kind, self.name(node.algorithm.name))
            return named if node.odds is None else around(named, self.group(self.write(node.odds)))
        return self.name(self.letters[node]) if node in self.letters else super().atom(node)

    def name(self, name: str) -> Box:
        if indexed := re.fullmatch("([A-Za-z]+)_([A-Za-z0-9]+)", name):
            return _subscripted(*map(self.name, indexed.groups()))
        if name.isascii() and name.isdigit():
            return glyphs(name, DIGIT * len(name))
        plain = super().name(name)
        return replace(plain, tex=plain.tex.replace(r"\text{", r"\textup{", 1))

    def over(self, above: Sequence[Factor], below: Sequence[Factor]) -> Box:
        """Along the line, since a stacked fraction is tiny in text and in cases."""
        bottom = self.product(below)
        divisor = bottom if len(below) == 1 else self.group(bottom)
        top, slash = self.product(above), glyphs("/", DIGIT)
        is_short = top.width <= _SHORT_NUMERATOR
        return _Quotient(**vars(around(glued(top, slash), divisor) if is_short else row([top, around(slash, divisor)])))

    def times(self, factors: list[Box]) -> Box:
        """a/b·c could be read in two ways."""
        *leading, last = factors
        return super().times([*(self.group(each) if isinstance(each, _Quotient) else each for each in leading), last])


def _case(value: Box, test: Box, room: float) -> list[str]:
    """Its later lines are indented, so that they are not taken for other cases."""
    whole = row([value, around(_QUAD, test)])
    first, *later = whole.lines(room if whole.width <= room else room - _GAP)
    return [first.tex, *(rf"\quad {{}}{line.tex}" for line in later)]


def _subscripted(base: Box, index: Box) -> Box:
    return glyphs(f"{base.tex}_{{{index.tex}}}", base.width + index.script)


def _after_a_gap(box: Box) -> Box:
    return glued(glyphs(r"\qquad ", 20), box)
