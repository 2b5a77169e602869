"""Writes sympy expressions as an author would, in LaTeX, Python or Mathematica.

A power of B/(B-1) stays whole, after the fraction that it multiplies.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

import sympy
from sympy import Basic, Expr

from exactski.exact.write import text
from exactski.formulas import boxes, ordering
from exactski.formulas.assumptions import WHOLE
from exactski.formulas.boxes import Box, glyphs
from exactski.model.expressions import Growth

Power = tuple[Expr, Expr]
Written = TypeVar("Written", str, Box)

_LETTERS = {"B": 8.1, "D": 8.6, "T": 7.3, "l": 3.2, "m": 8.8, "n": 6.0}  # Widths, in points.
_LONG_NUMERATOR = 1000  # A power of p would be lost beside it, so it goes after the fraction.
_LITERAL_DIGITS = 4000  # Python refuses to read an integer of over 4,300 digits.
_CHAINED_TERMS = 100  # Python's compiler recurses once for each + in a row.


class Rounded(sympy.Symbol):  # type: ignore[misc]
    """A positive decimal, named by its digits. Unlike a Float, it prints just as it was rounded."""


class Notation(ABC, Generic[Written]):
    """What the three languages share. Subclasses spell the parts."""

    @abstractmethod
    def atom(self, node: Expr) -> Written:
        """A symbol, e, or a number that is neither negative nor a fraction."""

    @abstractmethod
    def plus(self, terms: list[tuple[str, Written]]) -> Written:
        """Each term comes with its sign."""

    @abstractmethod
    def times(self, factors: list[Written]) -> Written: ...

    @abstractmethod
    def over(self, top: Written, bottom: Written) -> Written: ...

    @abstractmethod
    def power(self, base: Expr, exponent: Expr) -> Written: ...

    @abstractmethod
    def group(self, inside: Written) -> Written: ...

    @abstractmethod
    def call(self, function: type, arguments: list[Written]) -> Written: ...

    @abstractmethod
    def compare(self, first: Written, rest: list[tuple[str, Written]]) -> Written:
        """A relation, or a chain of two."""

    @abstractmethod
    def connect(self, word: str, parts: list[Written]) -> Written:
        """`word` is "and" or "or"."""

    def write(self, node: Expr) -> Written:
        if node.is_Add or node.could_extract_minus_sign():
            return self.plus([self._signed(term) for term in ordering.terms(node)])
        if isinstance(node, sympy.floor | sympy.ceiling | sympy.Min | sympy.Max):
            return self.call(node.func, [self.write(argument) for argument in ordering.arguments(node)])
        if node.is_Atom and (node.is_Integer or not node.is_Rational):
            return self.atom(node)
        return self._product(node)

    def _signed(self, term: Expr) -> tuple[str, Written]:
        return ("-", self._operand(-term)) if term.could_extract_minus_sign() else ("+", self.write(term))

    def _operand(self, node: Expr) -> Written:
        return self.group(self.write(node)) if node.is_Add else self.write(node)

    def tight(self, node: Expr) -> Written:
        """In brackets, unless it is a lone symbol or a natural number."""
        simple = node.is_Symbol or (node.is_Integer and node >= 0)
        return self.write(node) if simple else self.group(self.write(node))

    def _product(self, node: Expr) -> Written:
        coefficient, rest = node.as_coeff_Mul()
        if coefficient.q > 1 and coefficient.p >= _LONG_NUMERATOR and rest.as_base_exp()[0].is_Symbol:
            return self.times([self.write(coefficient), self.write(rest)])
        above: list[Power] = []
        below: list[Power] = []
        growths: list[Written] = []
        for factor in ordering.factors(node):
            base, exponent = factor.args if factor.is_Pow else (factor, sympy.S.One)
            if factor.is_Rational:
                above.append((sympy.Integer(factor.p), exponent))
                below.append((sympy.Integer(factor.q), exponent))
            elif isinstance(base, Growth):
                price, days = base.args
                rate = price / (price - 1) if exponent > 0 else (price - 1) / price
                growths.append(self.power(rate, days * abs(exponent)))
            elif exponent.could_extract_minus_sign() and not exponent.is_Add:
                below.append((base, -exponent))
            else:
                above.append((base, exponent))
        above, below = ([factor for factor in side if factor[0] != 1] for side in (above, below))
        if below:
            leading = [self.over(self._side(above), self._side(below))]
        else:
            leading = [self._raised(factor) for factor in above]
        return self.times(leading + growths)

    def _side(self, factors: Sequence[Power]) -> Written:
        """A numerator or a denominator, where a lone sum needs no brackets of its own."""
        if not factors:
            return self.atom(sympy.S.One)
        if len(factors) == 1 and factors[0][1] == 1:
            return self.write(factors[0][0])
        return self.times([self._raised(factor) for factor in factors])

    def _raised(self, factor: Power) -> Written:
        base, exponent = factor
        return self._operand(base) if exponent == 1 else self.power(base, exponent)

    def condition(self, node: Basic) -> Written:
        if isinstance(node, sympy.Or):
            parts = ordering.conditions(node)
            written = [self.condition(part) for part in parts]
            loose = [len(ordering.chains(part)) > 1 for part in parts]
            return self.connect("or", [self.group(x) if many else x for x, many in zip(written, loose, strict=True)])
        return self.connect("and", [self.chain(chain) for chain in ordering.chains(node)])

    def chain(self, chain: ordering.Chain) -> Written:
        return self.compare(self.write(chain.first), [(operator, self.write(side)) for operator, side in chain.rest])


class _Latex(Notation[Box]):
    _RELATIONS: ClassVar = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}
    _FENCES: ClassVar = {sympy.floor: (r"\lfloor ", r" \rfloor"), sympy.ceiling: (r"\lceil ", r" \rceil")}

    def atom(self, node: Expr) -> Box:
        if node.is_Integer:
            return boxes.digits(text(node))
        if isinstance(node, Rounded):
            return boxes.digits(node.name)
        name = "e" if node == sympy.E else node.name
        return glyphs(name, _LETTERS.get(name, 5.6))

    def plus(self, terms: list[tuple[str, Box]]) -> Box:
        (sign, first), *rest = terms
        lead = first if sign == "+" else boxes.around(glyphs("-", 12.3), first)
        return boxes.row([lead, *(boxes.around(boxes.operator(sign), term) for sign, term in rest)])

    def times(self, factors: list[Box]) -> Box:
        def spaced(factor: Box) -> Box:
            return boxes.around(
                glyphs(r" \cdot ", 7.3) if factor.tex[0].isdigit() else glyphs(" ", 1.7 if factor.tall else 0), factor
            )

        return boxes.row([factors[0], *map(spaced, factors[1:])], resume=glyphs(r"\times", 12.3))

    def over(self, top: Box, bottom: Box) -> Box:
        return boxes.over(top, bottom)

    def power(self, base: Expr, exponent: Expr) -> Box:
        return boxes.raised(self.tight(base), self.write(exponent))

    def group(self, inside: Box) -> Box:
        return boxes.fenced("(", inside, ")")

    def call(self, function: type, arguments: list[Box]) -> Box:
        if function in self._FENCES:
            left, right = self._FENCES[function]
            return boxes.fenced(left, arguments[0], right)
        listed = boxes.row(
            [*(boxes.around(boxes.NOTHING, x, glyphs(", ", 4.5)) for x in arguments[:-1]), arguments[-1]]
        )
        return boxes.around(
            glyphs(r"\min" if function is sympy.Min else r"\max", 20), boxes.fenced(r"\{", listed, r"\}")
        )

    def compare(self, first: Box, rest: list[tuple[str, Box]]) -> Box:
        signs = (boxes.operator(self._RELATIONS.get(operator, operator)) for operator, _ in rest)
        return boxes.row([first, *(boxes.around(sign, side) for sign, (_, side) in zip(signs, rest, strict=True))])

    def connect(self, word: str, parts: list[Box]) -> Box:
        between = boxes.glued(boxes.BLANK, boxes.words(f" {word} "), boxes.BLANK)
        return boxes.row([parts[0], *(boxes.around(between, part) for part in parts[1:])])

    def chain(self, chain: ordering.Chain) -> Box:
        if chain == ordering.chains(WHOLE)[0]:
            return boxes.glued(self.write(WHOLE.lhs), boxes.BLANK, boxes.words(" whole"))
        return super().chain(chain)


class _Code(Notation[str]):
    def atom(self, node: Expr) -> str:
        return text(node) if node.is_Integer else str(node)

    def plus(self, terms: list[tuple[str, str]]) -> str:
        (sign, first), *rest = terms
        lead = first if sign == "+" else f"-{first}"
        return lead + "".join(f" {sign} {term}" for sign, term in rest)

    def group(self, inside: str) -> str:
        return f"({inside})"

    def compare(self, first: str, rest: list[tuple[str, str]]) -> str:
        return first + "".join(f" {operator} {side}" for operator, side in rest)


class _Python(_Code):
    """Every division is a Fraction, and so is every number with a power, so ints never turn into floats."""

    _FUNCTIONS: ClassVar = {sympy.floor: "floor", sympy.ceiling: "ceil", sympy.Min: "min", sympy.Max: "max"}

    def atom(self, node: Expr) -> str:
        return literal(node) if node.is_Integer else str(node)

    def plus(self, terms: list[tuple[str, str]]) -> str:
        if len(terms) <= _CHAINED_TERMS:
            return super().plus(terms)
        return "sum([\n" + "".join(f"        {sign}{term},\n" for sign, term in terms) + "    ])"

    def times(self, factors: list[str]) -> str:
        return " * ".join(factors)

    def over(self, top: str, bottom: str) -> str:
        return f"Fraction({top}, {bottom})"

    def power(self, base: Expr, exponent: Expr) -> str:
        if base.is_Integer:
            written = f"Fraction({self.write(base)})"
        elif sympy.denom(base) != 1 and not base.is_Add and not base.could_extract_minus_sign():
            written = self.write(base)
        else:
            written = self.tight(base)
        return f"{written} ** {self.tight(exponent)}"

    def call(self, function: type, arguments: list[str]) -> str:
        return f"{self._FUNCTIONS[function]}({', '.join(arguments)})"

    def connect(self, word: str, parts: list[str]) -> str:
        return f" {word} ".join(parts)


class _Mathematica(_Code):
    def atom(self, node: Expr) -> str:
        # D is Mathematica's derivative.
        return "d" if node == sympy.Symbol("D") else super().atom(node)

    def times(self, factors: list[str]) -> str:
        return "*".join(factors)

    def over(self, top: str, bottom: str) -> str:
        return "/".join(side if side.isalnum() else self.group(side) for side in (top, bottom))

    def power(self, base: Expr, exponent: Expr) -> str:
        return f"{self.tight(base)}^{self.tight(exponent)}"

    def call(self, function: type, arguments: list[str]) -> str:
        return f"{function.__name__.capitalize()}[{', '.join(arguments)}]"

    def connect(self, word: str, parts: list[str]) -> str:
        return (" && " if word == "and" else " || ").join(parts)


def literal(number: Expr) -> str:
    """An integer as Python source, in parts if it is too long to read at once."""
    digits = text(abs(number))
    if len(digits) <= _LITERAL_DIGITS:
        return text(number)
    parts = []
    for start in range(0, len(digits), _LITERAL_DIGITS):
        part = digits[start : start + _LITERAL_DIGITS]
        parts.append(f"{part.lstrip('0') or 0} * 10**{len(digits) - start - len(part)}")
    return f"{'-' if number < 0 else ''}({' + '.join(parts)})"


LATEX, PYTHON, MATHEMATICA = _Latex(), _Python(), _Mathematica()
