"""Expressions and conditions as plain text, and as LaTeX for running text."""

import json
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import sympy
from sympy import Basic, Expr
from sympy.printing.latex import greek_letters_set

from exactski.exact import write
from exactski.model.expressions import CONNECTIVES, Growth
from exactski.symbolic.line_breaks import (
    BLANK,
    DIGIT,
    NOTHING,
    Box,
    around,
    fenced,
    glued,
    glyphs,
    operator,
    over,
    raised,
    row,
    words,
)
from exactski.symbolic.notation import Factor, Notation, StringNotation

_WIDEST_PIECE = 120.0  # In points. A line of running text may break at least this often.
_LETTER_WIDTHS = {"B": 8.1, "D": 8.6, "T": 7.3, "l": 3.2, "m": 8.8, "n": 6.0}
_GREEK = greek_letters_set - {"omicron"}
_KEYWORDS = ("and", "or", "not", "if", "otherwise")

_TEXT_RELATIONS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}
_TEXT_CONSTANTS = {sympy.E: "e", sympy.GoldenRatio: "φ"}
_TEXT_FENCES = {sympy.floor: ("⌊", "⌋"), sympy.ceiling: ("⌈", "⌉")}
_TEXT_FUNCTIONS = {sympy.Min: "min", sympy.Max: "max", sympy.Not: "not "}

_LATEX_RELATIONS = {"==": "=", "!=": r"\ne", "<=": r"\le", ">=": r"\ge"}
_LATEX_CONSTANTS = {sympy.E: "e", sympy.GoldenRatio: r"\varphi "}
_LATEX_FENCES = {
    sympy.floor: (r"\lfloor ", r" \rfloor"),
    sympy.ceiling: (r"\lceil ", r" \rceil"),
    sympy.Abs: (r"\lvert ", r" \rvert"),
}
_LATEX_FUNCTIONS = {sympy.Min: r"\min", sympy.Max: r"\max", sympy.exp: r"\exp", sympy.log: r"\log", sympy.Not: r"\neg"}
_LATEX_OF = {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "<": "$<$", ">": "$>$", "|": "$|$", "−": "$-$"}
_LATEX_OF |= {"≤": r"$\le$", "≥": r"$\ge$", "≠": r"$\ne$", "≈": r"$\approx$", "·": r"$\cdot$", "…": r"\ldots{}"}
_LATEX_OF |= {"⌈": r"$\lceil$", "⌉": r"$\rceil$", "⌊": r"$\lfloor$", "⌋": r"$\rfloor$", "→": r"$\to$", "²": "$^2$"}
_LATEX_OF |= {character: "\\" + character for character in "#$%&_{}"} | {"[": "{[}", "]": "{]}"}
_LATEX_OF |= {"\u2013": "--", "\u2014": "---", "\u2018": "`", "\u2019": "'", "“": "``", "”": "''"}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030b\u030c\u0327", "`'^~\"Hvc", strict=True))


@cache
def text(node: Basic) -> str:
    """Such as "T - ⌊B⌋ ≤ 2·k"."""
    return _in_a_sentence(_Text(), node)


@cache
def latex(node: Basic) -> str:
    """Between dollar signs, and breakable across lines. It needs amsmath."""
    return Latex().inline(node)


def escaped(words: str) -> str:
    """Any text as LaTeX that only prints it. A character that LaTeX lacks is spelt out by its code."""
    return "".join(map(_escaped_character, " ".join(words.splitlines())))


def _escaped_character(character: str) -> str:
    if character in _LATEX_OF or " " <= character <= "~":
        return _LATEX_OF.get(character, character)
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{letter}}}"
    name = unicodedata.name(character, "").removeprefix("GREEK SMALL LETTER ").lower().replace("lamda", "lambda")
    return f"$\\{name}$" if name in _GREEK else f"U+{ord(character):04X}"


def _in_a_sentence[Written: (str, Box)](notation: Notation[Written], node: Basic) -> Written:
    """A sentence may join conditions by "and", so one with an "or" is bracketed."""
    written = notation.write(sympy.sympify(node, strict=True))
    return notation.group(written) if isinstance(node, (sympy.Or, *CONNECTIVES)) else written


def _name(name: str) -> str:
    """In quotes if it could be read as mathematics, as a symbol called "T - 1" could."""
    is_word = re.fullmatch(r"[^\W\d][\w']*", name) and name not in _KEYWORDS
    return name if is_word else json.dumps(name, ensure_ascii=False)


def _is_closed(node: Expr) -> bool:
    """Whether it ends in a bracket of its own, as f(k) and ⌊B⌋ do, and so needs none to be raised to a power."""
    return bool(node.is_Function) and not isinstance(node, Growth)


class _Text(StringNotation):
    def atom(self, node: Basic) -> str:
        if node.is_Integer:
            return write.text(node)
        return _name(node.name) if node.is_Symbol else _TEXT_CONSTANTS.get(node, str(node))

    def times(self, factors: list[str]) -> str:
        return "·".join(factors)

    def over(self, above: Sequence[Factor], below: Sequence[Factor]) -> str:
        bottom = self.product(below)
        return f"{self.product(above)}/{bottom if len(below) == 1 else self.group(bottom)}"

    def power(self, base: Expr, exponent: Expr) -> str:
        if exponent == sympy.S.Half:
            return f"sqrt({self.write(base)})"
        return "^".join(self.write(part) if _is_closed(part) else self.tight(part) for part in (base, exponent))

    def call(self, function: type, arguments: list[str]) -> str:
        if function in _TEXT_FENCES:
            left, right = _TEXT_FENCES[function]
            return left + arguments[0] + right
        name = _TEXT_FUNCTIONS.get(function) or _name(function.__name__)
        return f"{name}({', '.join(arguments)})" if arguments else name

    def compare(self, first: str, rest: list[tuple[str, str]]) -> str:
        return super().compare(first, [(_TEXT_RELATIONS.get(sign, sign), side) for sign, side in rest])

    def cases(self, branches: list[tuple[str, str | None]]) -> str:
        return "{" + "; ".join(f"{x} otherwise" if test is None else f"{x} if {test}" for x, test in branches) + "}"


class Latex(Notation[Box]):
    """TeX cannot break a fraction, a root or an exponent, so a wide one is written along the line instead."""

    def inline(self, node: Basic) -> str:
        pieces = _in_a_sentence(self, node).lines(_WIDEST_PIECE)
        return "$" + r"\allowbreak ".join(piece.tex for piece in pieces) + "$"

    def name(self, name: str) -> Box:
        return _latex_name(name)

    def atom(self, node: Basic) -> Box:
        if node.is_Integer:
            return row([glyphs(run, DIGIT * len(run)) for run in re.findall(".{1,20}", write.text(node))])
        if node in _LATEX_CONSTANTS:
            return glyphs(_LATEX_CONSTANTS[node], 5.6)
        return self.name(node.name if node.is_Symbol else str(node))

    def plus(self, terms: list[tuple[str, Box]]) -> Box:
        (sign, first), *rest = terms
        lead = first if sign == "+" else around(glyphs("-", 12.3), first)
        return row([lead, *(around(operator(sign), term) for sign, term in rest)])

    def times(self, factors: list[Box]) -> Box:
        return _joined(factors, glyphs(r" \cdot ", 7.3))

    def over(self, above: Sequence[Factor], below: Sequence[Factor]) -> Box:
        top, bottom = self.side(above), self.side(below)
        if max(top.inner, bottom.inner) <= _WIDEST_PIECE:
            return replace(over(top, bottom), narrower=None)
        return _joined([self.group(top), self.group(bottom)], glyphs("/", DIGIT))

    def power(self, base: Expr, exponent: Expr) -> Box:
        if exponent == sympy.S.Half and (inside := self.write(base)).width <= _WIDEST_PIECE:
            return glued(glyphs(r"\sqrt{", 9), inside, glyphs("}", 0))
        if (above := self.write(exponent)).script <= _WIDEST_PIECE:
            return raised(self.tight(base), above)
        return _joined([self.tight(base), self.group(above)], glyphs(r"\text{\^{}}", DIGIT))

    def group(self, inside: Box) -> Box:
        return fenced("(", inside, ")")

    def call(self, function: type, arguments: list[Box]) -> Box:
        if function in _LATEX_FENCES:
            left, right = _LATEX_FENCES[function]
            return fenced(left, arguments[0], right)
        name = glyphs(_LATEX_FUNCTIONS[function], 20) if function in _LATEX_FUNCTIONS else self.name(function.__name__)
        if not arguments:
            return name
        listed = _listed(arguments, ",")
        return around(name, fenced(r"\{", listed, r"\}") if function in (sympy.Min, sympy.Max) else self.group(listed))

    def compare(self, first: Box, rest: list[tuple[str, Box]]) -> Box:
        return row([first, *(around(operator(_LATEX_RELATIONS.get(sign, sign)), side) for sign, side in rest)])

    def connect(self, word: str, parts: list[Box]) -> Box:
        return _joined(parts, glued(BLANK, words(f" {word} "), BLANK))

    def cases(self, branches: list[tuple[Box, Box | None]]) -> Box:
        written = [
            around(NOTHING, value, words(" otherwise")) if test is None else self.connect("if", [value, test])
            for value, test in branches
        ]
        return fenced(r"\{", _listed(written, r";\ "), r"\}")


def _joined(parts: list[Box], between: Box) -> Box:
    """A line may break before each `between`."""
    return row([parts[0], *(around(between, part) for part in parts[1:])])


def _listed(parts: list[Box], mark: str) -> Box:
    """A line may break after each mark."""
    return row([*(around(NOTHING, part, glyphs(f"{mark} ", 4.5)) for part in parts[:-1]), parts[-1]])


def _latex_name(name: str) -> Box:
    if name in _GREEK:
        return glyphs(f"\\{name} ", 6.5)
    if re.fullmatch("[A-Za-z]", name):
        return glyphs(name, _LETTER_WIDTHS.get(name, 5.6))
    return replace(words(_name(name)), tex=rf"\text{{{escaped(_name(name))}}}")
