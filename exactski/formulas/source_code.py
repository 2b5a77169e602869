"""A formula as source code, for Python, sympy and Mathematica."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import sympy
from sympy import Basic, Expr

from exactski.exact.write import text
from exactski.formulas.branches import Branch
from exactski.symbolic.notation import Factor, StringNotation

type Definitions = Mapping[Expr, Sequence[Branch]]
"""The branches of each symbol that a formula defines."""

_PYTHON_IMPORTS = "from fractions import Fraction\nfrom math import ceil, floor"
_LITERAL_DIGITS = 4000  # Python refuses to read an integer of over 4,300 digits.
_CHAINED_TERMS = 100  # Python's compiler recurses once for each + in a row.


class _Python(StringNotation):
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

    def over(self, above: Sequence[Factor], below: Sequence[Factor]) -> str:
        return f"Fraction({self.side(above)}, {self.side(below)})"

    def power(self, base: Expr, exponent: Expr) -> str:
        if base.is_Integer:
            written = f"Fraction({self.write(base)})"
        elif (base.is_Mul or base.is_Rational) and sympy.denom(base) != 1 and not base.could_extract_minus_sign():
            written = self.write(base)
        else:
            written = self.tight(base)
        return f"{written} ** {self.tight(exponent)}"

    def call(self, function: type, arguments: list[str]) -> str:
        return f"{self._FUNCTIONS[function]}({', '.join(arguments)})"


class _Mathematica(StringNotation):
    def atom(self, node: Expr) -> str:
        if node == sympy.Symbol("D"):
            return "d"  # D is Mathematica's derivative.
        return text(node) if node.is_Integer else str(node)

    def times(self, factors: list[str]) -> str:
        return "*".join(factors)

    def over(self, above: Sequence[Factor], below: Sequence[Factor]) -> str:
        return "/".join(side if side.isalnum() else self.group(side) for side in map(self.side, (above, below)))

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


PYTHON, MATHEMATICA = _Python(), _Mathematica()


def python(
    name: str, arguments: list[Expr], branches: Sequence[Branch], definitions: Definitions, condition: Basic
) -> str:
    """A function of exact numbers. It checks those parts of the condition that are about its own arguments."""
    head = f"def {name.replace('-', '_')}({', '.join(map(str, arguments))}):"
    if branches[0].value.has(sympy.E):
        return f"from math import e as E\n\n\n{head}\n    return E / (E - 1)\n"
    body = [] if condition == sympy.true else [f'"""For {PYTHON.write(condition)}."""']
    if arguments:
        body.append("# Fractions of Python's own integers, since numpy's overflow.")
    body += [f"{symbol} = Fraction(*map(int, Fraction({symbol}).as_integer_ratio()))" for symbol in arguments]
    seen = sympy.And(*(part for part in sympy.And.make_args(condition) if part.free_symbols <= set(arguments)))
    if seen != sympy.true:
        test = PYTHON.write(seen)
        body += [f"if not ({test}):", f'    raise ValueError("this formula holds only for {test}")']
    for symbol, meaning in definitions.items():
        body += _assignment(symbol, meaning)
    for value, test in branches[:-1]:
        body += [f"if {PYTHON.write(test)}:", f"    return {PYTHON.write(value)}"]
    body.append(f"return {PYTHON.write(branches[-1].value)}")
    return f"{_PYTHON_IMPORTS}\n\n\n{head}\n" + "".join(f"    {line}\n" for line in body)


def _assignment(symbol: Expr, branches: Sequence[Branch]) -> list[str]:
    last = f"{symbol} = {PYTHON.write(branches[-1].value)}"
    lines: list[str] = []
    for value, test in branches[:-1]:
        lines += [f"{'elif' if lines else 'if'} {PYTHON.write(test)}:", f"    {symbol} = {PYTHON.write(value)}"]
    return [*lines, "else:", f"    {last}"] if lines else [last]


def mathematica(branches: Sequence[Branch], definitions: Definitions, condition: Basic) -> str:
    source = _mathematica_branches(branches)
    for symbol in reversed(list(definitions)):
        source = f"With[{{{MATHEMATICA.write(symbol)} = {_mathematica_branches(definitions[symbol])}}}, {source}]"
    if condition != sympy.true:
        source = f"ConditionalExpression[{source}, {MATHEMATICA.write(condition)}]"
    return source + "\n"


def _mathematica_branches(branches: Sequence[Branch]) -> str:
    last = MATHEMATICA.write(branches[-1].value)
    guarded = ", ".join(f"{{{MATHEMATICA.write(value)}, {MATHEMATICA.write(test)}}}" for value, test in branches[:-1])
    return f"Piecewise[{{{guarded}}}, {last}]" if guarded else last


class _SympyPrinter(sympy.StrPrinter):  # type: ignore[misc]
    """Prints numbers past Python's limit on digits, in a form that sympy reads back."""

    def _print_Integer(self, number: Expr) -> str:
        return literal(number)

    def _print_Rational(self, number: Expr) -> str:
        return f"{literal(sympy.Integer(number.p))}/{literal(sympy.Integer(number.q))}"


def sympy_source(expression: Expr) -> str:
    return f"{_SympyPrinter().doprint(expression)}\n"
