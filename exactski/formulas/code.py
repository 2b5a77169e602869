"""A formula as source code, for Python, sympy and Mathematica."""

from collections.abc import Mapping, Sequence

import sympy
from sympy import Basic, Expr

from exactski.formulas.cases import Case
from exactski.formulas.notation import MATHEMATICA, PYTHON, literal

Definitions = Mapping[Expr, Sequence[Case]]

_PYTHON_IMPORTS = "from fractions import Fraction\nfrom math import ceil, floor"


def python(name: str, arguments: list[Expr], cases: Sequence[Case], definitions: Definitions, condition: Basic) -> str:
    """A function of exact numbers. It refuses arguments that fail as much of the condition as it can see."""
    head = f"def {name.replace('-', '_')}({', '.join(map(str, arguments))}):"
    if cases[0].value.has(sympy.E):
        return f"from math import e as E\n\n\n{head}\n    return E / (E - 1)\n"
    body = [] if condition == sympy.true else [f'"""For {PYTHON.condition(condition)}."""']
    if arguments:
        body.append("# Fractions of Python's own integers, since numpy's overflow.")
    body += [f"{symbol} = Fraction(*map(int, Fraction({symbol}).as_integer_ratio()))" for symbol in arguments]
    seen = sympy.And(*(part for part in sympy.And.make_args(condition) if part.free_symbols <= set(arguments)))
    if seen != sympy.true:
        test = PYTHON.condition(seen)
        body += [f"if not ({test}):", f'    raise ValueError("this formula holds only for {test}")']
    for symbol, meaning in definitions.items():
        body += _assignment(symbol, meaning)
    for value, test in cases[:-1]:
        body += [f"if {PYTHON.condition(test)}:", f"    return {PYTHON.write(value)}"]
    body.append(f"return {PYTHON.write(cases[-1].value)}")
    return f"{_PYTHON_IMPORTS}\n\n\n{head}\n" + "".join(f"    {line}\n" for line in body)


def _assignment(symbol: Expr, cases: Sequence[Case]) -> list[str]:
    last = f"{symbol} = {PYTHON.write(cases[-1].value)}"
    lines: list[str] = []
    for value, test in cases[:-1]:
        lines += [f"{'elif' if lines else 'if'} {PYTHON.condition(test)}:", f"    {symbol} = {PYTHON.write(value)}"]
    return [*lines, "else:", f"    {last}"] if lines else [last]


def mathematica(cases: Sequence[Case], definitions: Definitions, condition: Basic) -> str:
    source = _mathematica_cases(cases)
    for symbol in reversed(list(definitions)):
        source = f"With[{{{MATHEMATICA.write(symbol)} = {_mathematica_cases(definitions[symbol])}}}, {source}]"
    if condition != sympy.true:
        source = f"ConditionalExpression[{source}, {MATHEMATICA.condition(condition)}]"
    return source + "\n"


def _mathematica_cases(cases: Sequence[Case]) -> str:
    last = MATHEMATICA.write(cases[-1].value)
    guarded = ", ".join(f"{{{MATHEMATICA.write(value)}, {MATHEMATICA.condition(test)}}}" for value, test in cases[:-1])
    return f"Piecewise[{{{guarded}}}, {last}]" if guarded else last


class _SympyPrinter(sympy.StrPrinter):  # type: ignore[misc]
    """Prints numbers past Python's limit on digits, in a form that sympy reads back."""

    def _print_Integer(self, number: Expr) -> str:
        return literal(number)

    def _print_Rational(self, number: Expr) -> str:
        return f"{literal(sympy.Integer(number.p))}/{literal(sympy.Integer(number.q))}"


def sympy_source(expression: Expr) -> str:
    return f"{_SympyPrinter().doprint(expression)}\n"
