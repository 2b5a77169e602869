"""A formula as displayed LaTeX that fits the page of a plain article."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import sympy
from sympy import Basic, Expr

from exactski.exact import read
from exactski.exact.write import text
from exactski.formulas.assumptions import WHOLE
from exactski.formulas.branches import Branch
from exactski.formulas.decimals import places_for, rounded, with_places
from exactski.symbolic import line_breaks
from exactski.symbolic.line_breaks import BLANK, NOTHING, Box, glyphs
from exactski.symbolic.notation import Factor
from exactski.symbolic.ordering import Chain
from exactski.symbolic.printing import Latex

_EQUALS = 14.0
_BRACE = 14.0
_QUAD = glyphs(r"\quad ", 10)
_TAB = glyphs(" & ", 0)
_FILL = glyphs(r" \quad\hfill ", 10)
_WIDEST_TITLE = 70.0  # A wider one gets a line to itself.
_NARROWEST_CONDITION = 115.0


class _Rounded(sympy.Symbol):  # type: ignore[misc]
    """A positive decimal, named by its digits. Unlike a Float, it prints just as it was rounded."""


class _DisplayedLatex(Latex):
    """A display chooses its own line breaks, so a wide fraction stays stacked. Factors stand side by side."""

    def atom(self, node: Basic) -> Box:
        if isinstance(node, _Rounded):
            return line_breaks.digits(node.name)
        return line_breaks.digits(text(node)) if node.is_Integer else super().atom(node)

    def times(self, factors: list[Box]) -> Box:
        def spaced(factor: Box) -> Box:
            gap = glyphs(r" \cdot ", 7.3) if factor.tex[0].isdigit() else glyphs(" ", 1.7 if factor.tall else 0)
            return line_breaks.around(gap, factor)

        return line_breaks.row([factors[0], *map(spaced, factors[1:])], resume=glyphs(r"\times", 12.3))

    def over(self, above: Sequence[Factor], below: Sequence[Factor]) -> Box:
        return line_breaks.over(self.side(above), self.side(below))

    def chain(self, chain: Chain) -> Box:
        if chain == Chain(WHOLE.lhs, (("==", WHOLE.rhs),)):
            return line_breaks.glued(self.write(WHOLE.lhs), BLANK, line_breaks.words(" whole"))
        return super().chain(chain)


LATEX = _DisplayedLatex()


class Equation(NamedTuple):
    left: Box
    branches: Sequence[Branch]


class _Line(NamedTuple):
    """Lines align between `left` and `right`."""

    left: Box
    right: Box


def display(equations: Sequence[Equation], condition: Basic, digits: int | None, paged: bool = True) -> str:
    """The first equation is the formula, and the rest define its symbols.

    Unless it is `paged`, no line is broken: a notebook scrolls instead.
    """
    title = equations[0].left
    own_line = paged and title.width > _WIDEST_TITLE and len(equations[0].branches) > 1
    lefts = [NOTHING if own_line else title, *(equation.left for equation in equations[1:])]
    if len(lefts) > 1:
        lefts[1] = line_breaks.glued(line_breaks.words("where "), BLANK, lefts[1])
    room = line_breaks.TEXT_WIDTH - max(left.width for left in lefts) if paged else math.inf
    lines = [_Line(NOTHING, title)] if own_line else []
    for left, equation in zip(lefts, equations, strict=True):
        branches = [Branch(_rounded(value, digits), test) for value, test in equation.branches]
        sign = glyphs("= " if branches == list(equation.branches) else r"\approx ", _EQUALS)
        lines += _equation(left, sign, branches, room, line_breaks.TEXT_HEIGHT if paged else math.inf)
    if condition != sympy.true:
        lines = _with_condition(lines, _after("for", condition), room)
    heights = [line.right.height + 8 for line in lines]
    pages = line_breaks.runs(heights, line_breaks.TEXT_HEIGHT + 20 if paged else math.inf)
    return "\\]\n\\[\n".join(_aligned(lines[page]) for page in pages)


def _rounded(value: Expr, digits: int | None) -> Expr:
    """Only the terms' long coefficients are rounded, since an error inside a power or a divisor could grow."""
    if digits is None:
        return value
    terms = [term.as_coeff_Mul() for term in sympy.Add.make_args(value)]
    sizes = [abs(read.rational(factor, "a coefficient")) for factor, _ in terms]
    places = max(digits - 1, places_for(max(sizes), digits))
    kept = []
    for (factor, rest), size in zip(terms, sizes, strict=True):
        if factor.is_Integer or max(size.numerator, size.denominator) < 10**digits:
            kept.append(factor * rest)
        elif rounded(size, places):
            kept.append(sympy.sign(factor) * _Rounded(with_places(size, places)) * rest)
    return sympy.Add(*kept)


def _equation(left: Box, sign: Box, branches: Sequence[Branch], room: float, height: float) -> list[_Line]:
    if len(branches) == 1:
        first, *rest = LATEX.write(branches[0].value).lines(room - _EQUALS)
        return [
            _Line(left, line_breaks.glued(sign, first)),
            *(_Line(NOTHING, line_breaks.glued(_QUAD, line)) for line in rest),
        ]
    rows = _rows(branches, room - _EQUALS - _BRACE)
    lines = []
    for page in line_breaks.runs([row.height + 8 for row in rows], height):
        body = "".join(f"{row.tex.lstrip()} \\\\{_gap(row, below)}\n" for row, below in pairwise(rows[page]))
        body += rows[page][-1].tex.lstrip()
        brace = glyphs(f"{sign.tex}\\begin{{cases}}\n{body}\n\\end{{cases}}", room)
        lines.append(_Line(left, replace(brace, height=sum(row.height + 8 for row in rows[page]))))
    return lines


def _rows(branches: Sequence[Branch], room: float) -> list[Box]:
    """Conditions stand beside their values if the widest value leaves room, and else beneath the wide ones."""
    values = [LATEX.write(branch.value) for branch in branches]
    tests = [_test(branch.condition) for branch in branches]
    spare = room - _QUAD.width - max(value.width for value in values)
    pairs = zip(values, tests, strict=True)
    if spare >= min(_NARROWEST_CONDITION, max(test.width for test in tests)):
        return [line_breaks.glued(_displayed(value), _TAB, test.within(spare)) for value, test in pairs]
    rows = []
    for value, test in pairs:
        *upper, last = map(_displayed, value.lines(room))
        if last.width + _FILL.width + test.width <= room:
            rows += [*upper, line_breaks.glued(last, _FILL, test)]
        else:
            rows += [*upper, last, *(line_breaks.glued(_FILL, line) for line in test.lines(room - _FILL.width))]
    return rows


def _test(condition: Basic) -> Box:
    return line_breaks.words("otherwise") if condition == sympy.true else _after("if", condition)


def _after(word: str, condition: Basic) -> Box:
    return line_breaks.around(line_breaks.glued(line_breaks.words(f"{word} "), BLANK), LATEX.write(condition))


def _displayed(value: Box) -> Box:
    return line_breaks.glued(glyphs(r"\displaystyle ", 0), value) if value.tall else value


def _gap(row: Box, below: Box) -> str:
    """`cases` sets fractions too close together."""
    if not row.tall:
        return "[1ex]" if below.tall else ""
    return "[2ex]" if row.height <= 2.5 * line_breaks.LINE or not below.tall else "[3.5ex]"


def _with_condition(lines: list[_Line], condition: Box, room: float) -> list[_Line]:
    (left, right), *rest = lines
    if not rest and right.width + _QUAD.width + condition.width <= room:
        return [_Line(left, line_breaks.glued(right, BLANK, _QUAD, condition))]
    return lines + [_Line(NOTHING, line_breaks.glued(_QUAD, line)) for line in condition.lines(room - _QUAD.width)]


def _aligned(lines: Sequence[_Line]) -> str:
    if len(lines) == 1:
        return f"{lines[0].left.tex} {lines[0].right.tex}\n"
    rows = " \\\\[1ex]\n".join(f"{left.tex} &{right.tex}".lstrip() for left, right in lines)
    return f"\\begin{{aligned}}\n{rows}\n\\end{{aligned}}\n"
