"""Evaluates a formula from its emitted text alone, in each format."""

import re
from fractions import Fraction
from functools import cache

import sympy
from sympy.parsing.mathematica import MathematicaParser

import exactski

FORMATS = ("latex", "sympy", "python", "mathematica")
PLAIN = {
    r"\lfloor": "floor(", r"\rfloor": ")", r"\lceil": "ceiling(", r"\rceil": ")", r"\min\{": "Min(", r"\}": ")",
    r"\le": "<=", r"\ge": ">=", r"\ne": "!=", r"\cdot": "*", r"\times": "*", " = ": " == ", "^": "**",
    r"\frac": "", "}{": ")/(", "{": "(", "}": ")", "B  whole": "B == floor(B)",
}  # fmt: skip


class _MathematicaReader(MathematicaParser):
    """sympy reads `!=` as an unknown function, which it then refuses inside `&&` and `||`."""

    _node_conversions = MathematicaParser._node_conversions | {"Unequal": sympy.Ne}


def read_latex(source):
    """The cases of the formula, of each name that it defines, and its condition, as Python source."""
    source = re.sub(r"\\text\{ ?(and|or|if|otherwise|for|where|whole) ?\}", r" \1 ", source)
    # What remains once the layout is gone is: title = cases where name = cases ... for condition.
    source = re.sub(
        r"\\\\(\[.*?\])?|\\backslash|\\(left|right|displaystyle|q?quad|hfill|(begin|end)\{aligned\})", "", source
    )
    source = re.sub(r"(?m)^(?: where  )?([a-zD]) &= ", r"@\1 = ", source)
    source, _, condition = source.partition(" for ")
    equations = {}
    for number, equation in enumerate(source.removeprefix("\n@").split("@")):
        name, body = re.split(r"&?= ", equation, maxsplit=1)
        equations[name.strip() if number else "result"] = _cases(body)
    return equations, _plain(condition) or "True"


def _cases(body):
    if "cases" not in body:
        return [(_plain(body), "True")]
    rows = re.search(r"(?s)\\begin\{cases\}\n(.*)\n\\end\{cases\}", body)[1]
    # A condition ends with its line, unless the next line carries it on.
    found = re.findall(r"(?s)(.*?) (?:if |otherwise)([^\n]*(?:\n[& ]*(?:and|or|[-+<>]|\\[lg]e)  ?[^\n]*)*)", rows)
    return [(_plain(value), _plain(test) or None) for value, test in found]


def _plain(source):
    source = re.sub(r"[&\n]", "", re.sub(r"(?<=\d) *\n&(?=\d)", "", source))
    for command, plain in PLAIN.items():
        source = source.replace(command, plain)
    return re.sub(r"(\b[A-Za-z]|\d|\)) +(?=\b[A-Za-z]\b|\d|\(|floor|ceiling|Min)", r"\1*", source).strip()


@cache
def _compiled(code):
    return compile(re.sub(r"\d+", r"Rational(\g<0>)", code), "formula", "eval")


def latex_values(source, **given):
    """The values of all the cases whose conditions hold. The order of the cases plays no part."""
    values = {symbol: sympy.Rational(value) for symbol, value in given.items()}
    equations, _ = read_latex(source)
    for name in [*list(equations)[1:], "result"]:
        holding = [value for value, test in equations[name] if test and eval(_compiled(test), vars(sympy), values)]
        holding = holding or [value for value, test in equations[name] if test is None]
        (values[name],) = {eval(_compiled(value), vars(sympy), values) for value in holding}
    return values["result"]


def python_function(formula):
    space = {}
    exec(formula.render("python"), space)
    function = space[formula.name.replace("-", "_")]
    arguments = function.__code__.co_varnames[: function.__code__.co_argcount]
    return lambda **values: function(*(values[argument] for argument in arguments))


def evaluator_of(formula, format):
    """A function of the symbols that were left."""
    if format == "python":
        return python_function(formula)
    source = formula.render(format)
    if format == "sympy":
        node = sympy.sympify(source)
    elif format == "mathematica":
        # sympy's parser takes no chains.
        unchained = re.sub(r"( <=? )([TBkl])( <=? )", r"\1\2 && \2\3", source)
        node = _MathematicaReader().parse(unchained.replace("With", "let").replace("Piecewise", "first"))

    def evaluate(**given):
        if format == "latex":
            result = latex_values(source, **given)
        else:
            result = _lazily(node, {symbol: sympy.Rational(value) for symbol, value in given.items()})
        return Fraction(int(result.p), int(result.q))

    return evaluate


@cache
def formula(name, **fixed):
    return exactski.formula(name, **fixed)


@cache
def evaluator(name, format, **fixed):
    return evaluator_of(formula(name, **fixed), format)


def _lazily(node, values):
    """Evaluates only the case that applies."""
    head = type(node).__name__
    if head == "let":
        ((symbol, meaning),) = (definition.args for definition in node.args[0])
        return _lazily(node.args[1], values | {str(symbol): _lazily(meaning, values)})
    if head in ("first", "Piecewise"):
        cases = [*node.args[0], (node.args[1], sympy.true)] if head == "first" else node.args
        return next(_lazily(result, values) for result, test in cases if _lazily(test, values))
    if head == "ConditionalExpression":
        assert _lazily(node.args[1], values)
        return _lazily(node.args[0], values)
    if not node.args:
        return values[node.name] if node.is_Symbol else node
    function = {"Floor": sympy.floor, "Ceiling": sympy.ceiling, "Equal": sympy.Eq}.get(head, node.func)
    return function(*(_lazily(argument, values) for argument in node.args))
