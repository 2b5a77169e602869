"""A formula as LaTeX that fits the page of a plain article."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import sympy
from sympy import Basic, Expr

from exactski.exact import read
from exactski.formulas import boxes
from exactski.formulas.boxes import BLANK, NOTHING, Box, glyphs
from exactski.formulas.cases import Case
from exactski.formulas.notation import LATEX, Rounded
from exactski.formulas.rounding import places_for, rounded, with_places

_EQUALS = 14.0
_BRACE = 14.0
_QUAD = glyphs(r"\quad ", 10)
_TAB = glyphs(" & ", 0)
_FILL = glyphs(r" \quad\hfill ", 10)
_WIDEST_TITLE = 70.0  # A wider one gets a line to itself.
_NARROWEST_CONDITION = 115.0


class Equation(NamedTuple):
    left: Box
    cases: Sequence[Case]


class _Line(NamedTuple):
    """Lines align between `left` and `right`."""

    left: Box
    right: Box


def display(equations: Sequence[Equation], condition: Basic, digits: int | None, paged: bool = True) -> str:
    """The first equation is the formula, and the rest define its symbols. A notebook is not `paged`."""
    title = equations[0].left
    own_line = paged and title.width > _WIDEST_TITLE and len(equations[0].cases) > 1
    lefts = [NOTHING if own_line else title, *(equation.left for equation in equations[1:])]
    if len(lefts) > 1:
        lefts[1] = boxes.glued(boxes.words("where "), BLANK, lefts[1])
    room = boxes.TEXT_WIDTH - max(left.width for left in lefts) if paged else math.inf
    lines = [_Line(NOTHING, title)] if own_line else []
    for left, equation in zip(lefts, equations, strict=True):
        cases = [Case(_rounded(value, digits), test) for value, test in equation.cases]
        sign = glyphs("= " if cases == list(equation.cases) else r"\approx ", _EQUALS)
        lines += _equation(left, sign, cases, room, boxes.TEXT_HEIGHT if paged else math.inf)
    if condition != sympy.true:
        lines = _with_condition(lines, _after("for", condition), room)
    heights = [line.right.height + 8 for line in lines]
    pages = boxes.runs(heights, boxes.TEXT_HEIGHT + 20 if paged else math.inf)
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
            kept.append(sympy.sign(factor) * Rounded(with_places(size, places)) * rest)
    return sympy.Add(*kept)


def _equation(left: Box, sign: Box, cases: Sequence[Case], room: float, height: float) -> list[_Line]:
    if len(cases) == 1:
        first, *rest = LATEX.write(cases[0].value).lines(room - _EQUALS)
        return [_Line(left, boxes.glued(sign, first)), *(_Line(NOTHING, boxes.glued(_QUAD, line)) for line in rest)]
    rows = _rows(cases, room - _EQUALS - _BRACE)
    lines = []
    for page in boxes.runs([row.height + 8 for row in rows], height):
        body = "".join(f"{row.tex.lstrip()} \\\\{_gap(row, below)}\n" for row, below in pairwise(rows[page]))
        body += rows[page][-1].tex.lstrip()
        brace = glyphs(f"{sign.tex}\\begin{{cases}}\n{body}\n\\end{{cases}}", room)
        lines.append(_Line(left, replace(brace, height=sum(row.height + 8 for row in rows[page]))))
    return lines


def _rows(cases: Sequence[Case], room: float) -> list[Box]:
    """Conditions stand beside their values if the widest value leaves room, and else beneath the wide ones."""
    values = [LATEX.write(case.value) for case in cases]
    tests = [_test(case.condition) for case in cases]
    spare = room - _QUAD.width - max(value.width for value in values)
    pairs = zip(values, tests, strict=True)
    if spare >= min(_NARROWEST_CONDITION, max(test.width for test in tests)):
        return [boxes.glued(_displayed(value), _TAB, test.within(spare)) for value, test in pairs]
    rows = []
    for value, test in pairs:
        *upper, last = map(_displayed, value.lines(room))
        if last.width + _FILL.width + test.width <= room:
            rows += [*upper, boxes.glued(last, _FILL, test)]
        else:
            rows += [*upper, last, *(boxes.glued(_FILL, line) for line in test.lines(room - _FILL.width))]
    return rows


def _test(condition: Basic) -> Box:
    return boxes.words("otherwise") if condition == sympy.true else _after("if", condition)


def _after(word: str, condition: Basic) -> Box:
    return boxes.around(boxes.glued(boxes.words(f"{word} "), BLANK), LATEX.condition(condition))


def _displayed(value: Box) -> Box:
    return boxes.glued(glyphs(r"\displaystyle ", 0), value) if value.tall else value


def _gap(row: Box, below: Box) -> str:
    """`cases` sets fractions too close together."""
    if not row.tall:
        return "[1ex]" if below.tall else ""
    return "[2ex]" if row.height <= 2.5 * boxes.LINE or not below.tall else "[3.5ex]"


def _with_condition(lines: list[_Line], condition: Box, room: float) -> list[_Line]:
    (left, right), *rest = lines
    if not rest and right.width + _QUAD.width + condition.width <= room:
        return [_Line(left, boxes.glued(right, BLANK, _QUAD, condition))]
    return lines + [_Line(NOTHING, boxes.glued(_QUAD, line)) for line in condition.lines(room - _QUAD.width)]


def _aligned(lines: Sequence[_Line]) -> str:
    if len(lines) == 1:
        return f"{lines[0].left.tex} {lines[0].right.tex}\n"
    rows = " \\\\[1ex]\n".join(f"{left.tex} &{right.tex}".lstrip() for left, right in lines)
    return f"\\begin{{aligned}}\n{rows}\n\\end{{aligned}}\n"
