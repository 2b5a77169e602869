"""Expressions and conditions as plain text and as LaTeX."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

import sympy
from sympy import Expr
from sympy.logic.boolalg import Boolean
from sympy.printing.latex import LatexPrinter, greek_letters_set
from sympy.printing.str import StrPrinter

from exactski.model.expressions import Growth, Named

WIDEST_PIECE = 48
_RELATIONS = {"==": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_LATEX_OF = {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "<": "$<$", ">": "$>$", "|": "$|$", "−": "$-$"}
_LATEX_OF |= {"≤": r"$\le$", "≥": r"$\ge$", "≠": r"$\ne$", "≈": r"$\approx$", "·": r"$\cdot$", "…": r"\ldots{}"}
_LATEX_OF |= {"⌈": r"$\lceil$", "⌉": r"$\rceil$", "⌊": r"$\lfloor$", "⌋": r"$\rfloor$", "→": r"$\to$", "²": "$^2$"}
_LATEX_OF |= {character: "\\" + character for character in "#$%&_{}"} | {"[": "{[}", "]": "{]}"}


def _called(call: Named, name: str, write: Callable[[Expr], str]) -> str:
    """The symbols that a name carries along are left out while they are themselves."""
    carried = call.args[call.shown :] == call.parameters[call.shown :]
    arguments = call.args[: call.shown] if carried else call.args
    return f"{name}({', '.join(map(write, arguments))})" if arguments else name


class _Text(StrPrinter):  # type: ignore[misc]
    def parenthesize(self, item: Expr, level: int, strict: bool = False) -> str:
        return str(super().parenthesize(_unfolded(item) if isinstance(item, Growth) else item, level, strict))

    def _print_Function(self, node: Expr) -> str:
        if isinstance(node, Named):
            return _called(node, type(node).__name__, self._print)
        if isinstance(node, Growth):
            return str(self._print(_unfolded(node)))
        return str(super()._print_Function(node))

    def _print_Relational(self, node: Boolean) -> str:
        return f"{self._print(node.lhs)} {_RELATIONS[node.rel_op]} {self._print(node.rhs)}"

    def _print_And(self, node: Boolean) -> str:
        return " and ".join(map(self._print, node.args))

    def _print_Or(self, node: Boolean) -> str:
        parts = (f"({self._print(part)})" if isinstance(part, sympy.And) else self._print(part) for part in node.args)
        return f"({' or '.join(parts)})"

    def _print_Not(self, node: Boolean) -> str:
        return f"not ({self._print(node.args[0])})"

    def _print_ITE(self, node: Boolean) -> str:
        condition, then, otherwise = map(self._print, node.args)
        return f"({then} if {condition}, else {otherwise})"

    def _print_Piecewise(self, node: Expr) -> str:
        cases = [
            self._print(value) + (" otherwise" if condition == sympy.true else f" if {self._print(condition)}")
            for value, condition in node.args
        ]
        return f"{{{'; '.join(cases)}}}"

    def _print_floor(self, node: Expr) -> str:
        return f"⌊{self._print(node.args[0])}⌋"

    def _print_ceiling(self, node: Expr) -> str:
        return f"⌈{self._print(node.args[0])}⌉"

    def _print_Exp1(self, node: Expr) -> str:
        return "e"

    def _print_LatticeOp(self, node: Expr) -> str:
        return f"{type(node).__name__.lower()}({', '.join(map(self._print, node.args))})"


class _Latex(LatexPrinter):  # type: ignore[misc]
    def _print_Function(self, node: Expr, exp: str | None = None) -> str:
        if isinstance(node, Named):
            written = _called(node, _latex_name(type(node).__name__), self._print)
        elif isinstance(node, Growth):
            written = self._print(_unfolded(node))
        else:
            return str(super()._print_Function(node, exp))
        return written if exp is None else rf"\left({written}\right)^{{{exp}}}"

    def _print_Symbol(self, node: Expr, style: str = "plain") -> str:
        return _latex_name(node.name)

    def _print_ITE(self, node: Boolean) -> str:
        condition, then, otherwise = map(self._print, node.args)
        return rf"({then} \text{{ if }} {condition} \text{{, else }} {otherwise})"


class _Layout(_Text):
    """Lays out what is too wide for a line as plain text does, with a numbered gap for each piece of LaTeX."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def _print(self, node: Expr) -> str:
        if node.args and _width(node) > WIDEST_PIECE:
            return str(super()._print(node))
        written = _Latex({"mul_symbol": "dot"}).doprint(node)
        # A sum looks for a term's sign, to write "- x" and not "+ -x".
        if written.startswith("-") and (node.is_Mul or node.is_Rational):
            return "-" + self._gap(written[1:])
        return self._gap(written)

    def _print_Pow(self, node: Expr, rational: bool = False) -> str:
        if _width(node.exp) > WIDEST_PIECE:
            return f"({self._print(node.base)})^({self._print(node.exp)})"
        return f"({self._print(node.base)})" + self._gap(f"{{}}^{{{_Latex().doprint(node.exp)}}}")

    def _gap(self, mathematics: str) -> str:
        self.pieces.append(f"${mathematics}$")
        return f"\0{len(self.pieces) - 1}\0"


@cache
def _width(node: Expr) -> int:
    """In characters, roughly. Cases and fractions are stacked."""
    if isinstance(node, sympy.Piecewise):
        return 8 + max(_width(value) + _width(condition) for value, condition in node.args)
    if node.is_Mul:
        below = [factor for factor in node.args if factor.is_Pow and factor.exp == -1]
        above = [factor for factor in node.args if factor not in below]
        return max(sum(_width(factor) + 3 for factor in side) for side in (above, below))
    return len(text(node))


def _unfolded(power: Growth) -> Expr:
    return sympy.Pow(Growth.power(power.args[0], 1), power.args[1], evaluate=False)


def _latex_name(name: str) -> str:
    if name in greek_letters_set - {"omicron"}:
        return f"\\{name} "
    return name if re.fullmatch("[A-Za-z]", name) else rf"\text{{{escaped(name)}}}"


@cache
def text(node: sympy.Basic) -> str:
    return str(_Text().doprint(node)).replace("**", "^").replace("*", "·")


@cache
def latex(node: sympy.Basic) -> str:
    """For running text, where a line can break between any two of its pieces."""
    layout = _Layout()
    words = layout.doprint(node).replace("-", "−").replace("*", "·")
    written = (layout.pieces[int(part)] if at % 2 else escaped(part) for at, part in enumerate(words.split("\0")))
    return r"\allowbreak{}".join(filter(None, written))


def escaped(words: str) -> str:
    """Any text as LaTeX that only prints it. A character that LaTeX lacks is spelt out by its code."""
    return "".join(map(_escaped_character, " ".join(words.splitlines())))


def _escaped_character(character: str) -> str:
    if character in _LATEX_OF or " " <= character <= "~":
        return _LATEX_OF.get(character, character)
    name = unicodedata.name(character, "").removeprefix("GREEK SMALL LETTER ").lower().replace("lamda", "lambda")
    return f"$\\{name}$" if name in greek_letters_set - {"omicron"} else f"U+{ord(character):04X}"
