"""What is printed means what the expression means."""

import math
import random
import re
import shutil
import subprocess
from fractions import Fraction

import pytest
import sympy
from random_expressions import condition, expression, k, point, value_at

from exactski.model.expressions import B, Growth, T, built
from exactski.prover import define
from exactski.symbolic.printing import latex, text

SIGNS = {"·": "*", "^": "**", " = ": " == ", "≠": "!=", "≤": "<=", "≥": ">=", "⌊": "floor(", "⌈": "ceil("}
SIGNS |= {"⌋": ")", "⌉": ")", "{": "first((lambda: ", "}": "))", "; ": "), (lambda: ", " if ": ", lambda: "}
SIGNS |= {" otherwise": ", lambda: True"}
NAMES = {
    "F": Fraction,
    "Abs": abs,
    "floor": lambda x: Fraction(math.floor(x)),
    "ceil": lambda x: Fraction(math.ceil(x)),
}
NAMES["first"] = lambda *branches: next(value() for value, test in branches if test())
HOSTILE = [sympy.Symbol(name) for name in ("T - 1", "a**b", r"\end{document}$%", "if", "2", 'a"\n\0')]


def read_back(printed, values):
    """By Python's rules of precedence, which are the usual ones."""
    for sign, python in SIGNS.items():
        printed = printed.replace(sign, python)
    exact = {name: Fraction(int(value.numerator), int(value.denominator)) for name, value in values.items()}
    return eval(re.sub(r"\d+", r"F(\g<0>)", printed), NAMES | exact)


def as_text(source):
    """The LaTeX in the signs of plain text."""
    source = re.sub(r"\$|\\allowbreak |\\left|\\right", "", source).replace(r"\text{\^{}}", "^")
    source = re.sub(r" ?\\text\{( \w+ ?)\} ?", r"\1", source)
    source = source.replace(r"\{", "[").replace(r"\}", "]").replace("}{", ")/(").replace("{", "(").replace("}", ")")
    commands = r"\frac= \cdot=· \lfloor=⌊ \rfloor=⌋ \lceil=⌈ \rceil=⌉ \lvert=Abs( \rvert=) \neg=not \ne=≠ \le=≤ \ge=≥"
    for command, sign in (pair.split("=") for pair in commands.split()):
        source = source.replace(command, sign)
    while "[" in source:
        source = re.sub(
            r"(\\m(?:in|ax))?\[([^][]*)\]", lambda m: f"{m[1][1:]}({m[2]})" if m[1] else f"{{{m[2]}}}", source
        )
    return source.replace(";\\ ", ";")


def nodes(count, depth):
    rng = random.Random(0)
    return [rng.choice([expression, condition])(rng, rng.randint(1, depth)) for _ in range(count)]


@pytest.mark.parametrize("printed", [text, lambda node: as_text(latex(node))], ids=["text", "latex"])
def test_what_is_printed_reads_back_with_the_same_value(printed):
    rng, compared = random.Random(1), 0
    for node in nodes(500, 3):
        for values in (point(rng) for _ in range(3)):
            if (expected := value_at(node, values)) is None:
                continue
            try:
                found = read_back(printed(node), values)
            except ZeroDivisionError, StopIteration:
                # Python stops at an undefined part, which another part of the condition may excuse.
                assert node.has(sympy.And, sympy.Or), printed(node)
                continue
            assert found == expected, printed(node)
            compared += 1
    assert compared > 1000


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        (T - B, "T - B"),
        (built(sympy.Mul, B, 1 / B), "B/B"),
        (built(sympy.Add, B, -B), "B - B"),
        (built(sympy.Mul, sympy.S.Zero, built(sympy.Pow, sympy.S.Zero, sympy.S.NegativeOne)), "0/0"),
        (built(sympy.Mul, sympy.S.NegativeOne, -B), "-(-B)"),
        (B**-k, "B^(-k)"),
        (5**-k, "1/5^k"),
        (Growth(B, k) / T, "1/T·(B/(B - 1))^k"),
        (1 / (1 - sympy.exp(-1)), "1/(1 - exp(-1))"),
        (sympy.E / (sympy.E - 1), "e/(e - 1)"),
        (sympy.log(B) / sympy.sqrt(T), "log(B)/sqrt(T)"),
        (sympy.GoldenRatio**2, "φ^2"),
        (define("cost", [k], k + B)(T - 1) ** 2, "cost(T - 1)^2"),
        ((B > 1) & (B <= 2), "1 < B ≤ 2"),
        (sympy.ITE(B > 1, T > 2, k > 3), "((T > 2 or not (B > 1)) and (B > 1 or k > 3))"),
        (2 * HOSTILE[0], '2·"T - 1"'),
        (HOSTILE[1], '"a**b"'),
    ],
    ids=range(17),
)
def test_plain_text(node, expected):
    assert text(node) == expected


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles_and_breaks_to_fit_the_line(tmp_path):
    wide = sum(B**n for n in range(40))
    special = [sympy.sqrt(wide), 2**wide, 1 / wide, sympy.Integer(7**300), sympy.sqrt(5) * sympy.GoldenRatio]
    special += [sympy.exp(B) ** k * sympy.log(T), *HOSTILE, define(HOSTILE[2].name, [k], k)(1)]
    body = "\n\n".join(map(latex, nodes(60, 4) + special))
    preamble = r"\documentclass{article}\usepackage{amsmath}\begin{document}\raggedright "
    (tmp_path / "all.tex").write_text(preamble + body + r"\end{document}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "all"], capture_output=True, input="", text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert not re.findall("Overfull.*", done.stdout)
