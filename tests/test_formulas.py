"""Numbers are substituted into every emitted formula, and the result is put to the referee."""

import re
import shutil
import subprocess
from fractions import Fraction
from functools import cache

import definitions
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy.parsing.mathematica import parse_mathematica

import exactski
from exactski.formulas.catalogue import FORMS
from exactski.formulas.formula import FORMATS, NAMES
from exactski.model.game import read_game
from exactski.model.weather import contiguous
from exactski.referee.response import informed_costs
from exactski.testing.strategies import instances, weather


def from_latex(source):
    """The few commands that formulas use, turned into sympy's syntax."""
    source = re.sub(r"\\(left|right|displaystyle|(begin|end)\{aligned\})|\\text\{where \}|\n", "", source)
    source = re.sub(r"\\text\{ ?(and|or|if|otherwise|for) ?\}", r" \1 ", source)
    for command, plain in {
        r"\lfloor": "floor(", r"\rfloor": ")", r"\lceil": "ceiling(", r"\rceil": ")", r"\min\{": "Min(", r"\}": ")",
        r"\le": "<=", r"\ge": ">=", r"\cdot": "*", " = ": " == ", "^": "**",
    }.items():  # fmt: skip
        source = source.replace(command, plain)

    def cases(match):
        rows = (row.replace(" & ", " ") for row in re.split(r"\\\\(?:\[.*?\])?", match[1]))
        return "(" + " else ".join(rows).replace("otherwise", "") + ")"

    while r"\begin{cases}" in source:
        source = re.sub(r"\\begin\{cases\}((?:(?!begin).)*?)\\end\{cases\}", cases, source)
    source = source.replace(r"\frac", "").replace("}{", ")/(").replace("{", "(").replace("}", ")")
    source = re.sub(r"(\b[A-Za-z]|\d|\)) +(?=\b[A-Za-z]\b|\d|\(|floor|ceiling)", r"\1*", source)
    body, *named = source.split(r"\\[1ex]")
    return [row.split("&=") for row in named], re.split(r"&=| == ", body, maxsplit=1)[1].split(r"\quad")[0]


def exact(code):
    return compile(re.sub(r"\d+", r"Rational(\g<0>)", code.strip()), "formula", "eval")


@cache
def evaluator(name, format, **fixed):
    """A function of the symbols that were left, made from the emitted text alone."""
    source, space = exactski.formula(name, **fixed).render(format), {}
    if format == "python":
        exec(source, space)
        function = space[name.replace("-", "_")]
        arguments = function.__code__.co_varnames[: function.__code__.co_argcount]
        return lambda **values: function(*(values[argument] for argument in arguments))
    if format == "latex":
        named, body = from_latex(source)
        steps = [(symbol.strip(), exact(code)) for symbol, code in [*named, ("result", body)]]
    elif format == "sympy":
        steps = [("result", lazily(sympy.sympify(source, evaluate=True)))]
    else:
        source = re.sub(r"(\d+ <=? )B( <=? )", r"\1B && B\2", source)  # sympy's parser takes no chains.
        steps = [("result", lazily(parse_mathematica(source.replace("With", "let").replace("Piecewise", "first"))))]

    def evaluate(**values):
        values = {symbol: sympy.Rational(value) for symbol, value in values.items()}
        for symbol, step in steps:
            values[symbol] = step(values) if callable(step) else eval(step, vars(sympy), values)
        return Fraction(int(values["result"].p), int(values["result"].q))

    return evaluate


def lazily(node):
    """Evaluates only the case that applies."""

    def value(node, values):
        head = type(node).__name__
        if head == "let":
            ((symbol, meaning),) = (definition.args for definition in node.args[0])
            return value(node.args[1], values | {str(symbol): value(meaning, values)})
        if head in ("first", "Piecewise"):
            cases = [*node.args[0], (node.args[1], sympy.true)] if head == "first" else node.args
            return next(value(result, values) for result, test in cases if value(test, values))
        if head == "ConditionalExpression":
            assert value(node.args[1], values)
            return value(node.args[0], values)
        if not node.args:
            return values[node.name] if node.is_Symbol else node
        function = {"Floor": sympy.floor, "Ceiling": sympy.ceiling, "Equal": sympy.Eq}.get(head, node.func)
        return function(*(value(argument, values) for argument in node.args))

    return lambda values: value(node, values)


@pytest.mark.parametrize("format", FORMATS)
@given(instances(max_T=6), st.sampled_from(["", "T", "B"]))
def test_the_emitted_mixes_are_an_equilibrium_of_the_emitted_ratio(format, instance, fix):
    T, B = instance
    fixed, days = {name: getattr(instance, name) for name in fix}, range(1, T + 1)

    def at(name, **indices):
        return evaluator(name, format, **fixed)(T=T, B=B, **indices)

    v = at("ratio")
    assert exactski.worst(T, B, exactski.policy(T, B, by_good_day=lambda k: at("eta", k=k))).ratio == v
    assert exactski.best_response(T, B, {contiguous(k, T): at("adversary", k=k) for k in days}).ratio == v
    mix = [at("algorithm", l=l) for l in range(T + 1)]
    assert (sum(mix), min(mix) >= 0) == (1, True)
    payoffs = [[at("payoff", l=l, k=k) for l in range(T + 1)] for k in days]
    for k, column in zip(days, payoffs, strict=True):
        for l, payoff in enumerate(column):
            chances = [day > l for day in range(1, k + 1)]
            assert payoff == definitions.play(B, "1" * k, chances)[1] / min(k, B)
    assert max(sum(x * u for x, u in zip(mix, column, strict=True)) for column in payoffs) == v


@pytest.mark.parametrize("format", FORMATS)
@given(instances(max_T=9), st.fractions(0, 1, max_denominator=12))
def test_the_other_closed_forms(format, instance, p):
    T, B = instance
    assert evaluator("bayes-cost", format)(T=T, B=B, p=p) == informed_costs(read_game(T, B), p)[-1]
    v = exactski.worst(T, B, "subgame").ratio
    holding = [
        name
        for name in ("ratio-short", "ratio-long")
        if exactski.formula(name).condition.subs({sympy.Symbol("T"): T, sympy.Symbol("B"): B})
    ]
    assert [evaluator(name, format)(T=T, B=B) for name in holding] == [v] * (1 < B < T)
    assert evaluator("classical-ratio", format)(B=T + 1) == exactski.worst(3 * T, T + 1, "subgame").ratio


@pytest.mark.parametrize("format", FORMATS)
@given(instances(max_T=6), st.sampled_from(["worst-case", "subgame", "resolving"]), st.data())
def test_costs_as_functions_of_B_and_of_p(format, instance, name, data):
    (T, B), days = instance, data.draw(weather(instance.T))
    policy, p = exactski.policy(T, B, name), data.draw(st.fractions(0, 1, max_denominator=9))
    costs = {days: definitions.play(B, days, policy.chances(days))[1] for days in definitions.sequences(T)}
    expected = sum(cost * p ** days.count("1") * (1 - p) ** days.count("0") for days, cost in costs.items())
    assert evaluator("iid-cost", format, T=T, B=B, policy=name)(p=p) == expected
    assert evaluator("cost", format, weather=days, policy=name)(B=B) == costs.get(days, 0)


@pytest.mark.parametrize("format", FORMATS)
def test_a_cost_that_changes_form_at_an_irrational_price(format):
    cost = evaluator("cost", format, weather="100111111", policy="resolving")
    for B in (5 + Fraction(n, 50) for n in range(51)):
        assert cost(B=B) == exactski.cost(9, B, "resolving", weather="100111111").cost


def test_the_classical_limit():
    limit, ratio = exactski.formula("classical-limit"), exactski.formula("classical-ratio")
    assert sympy.limit(ratio.expr, sympy.Symbol("B"), sympy.oo).equals(limit.expr)
    assert abs(evaluator("classical-limit", "python")() - exactski.solve("inf", 1000).ratio) < 1e-3


def test_latex_reads_as_an_author_would_write_it():
    eta = exactski.formula("eta").render()
    assert r"\frac{B \lfloor B \rfloor}{T - B} \left(\frac{B}{B - 1}\right)^{T - \lfloor B \rfloor - k}" in eta
    for name in NAMES[:-2]:
        for fixed in ({}, {"T": 7}, {"B": 3}):
            assert not re.search(r"([({]|lfloor) ?-", exactski.formula(name, **fixed).render()), name


@pytest.mark.parametrize("format", FORMATS)
def test_formulas_print_past_4300_digits(format):
    assert len(exactski.formula("ratio", T=2742, B=1371).render(format)) > 8600


@pytest.mark.parametrize("name", FORMS)
def test_a_table_holds_the_formulas_values(name):
    indices = {index: {"l": 1, "k": 2, "p": Fraction(2, 3)}[index] for index in FORMS[name].indices}
    table = exactski.table(name, "2..6", "1/2..4:1/2", **indices)
    cells = [(T, B, x) for T, row in zip(table.T, table.rows, strict=True) for B, x in zip(table.B, row, strict=True)]
    assert {x == evaluator(name, "python")(T=T, B=B, **indices) for T, B, x in cells if x is not None} == {True}


def test_tables():
    table = exactski.table("ratio-short", "3..4", ["5/2", 4])
    assert table.rows == ((definitions.lp_value(3, Fraction(5, 2)), None), (Fraction(100, 73), None))
    assert table.render("csv") == "T,B=5/2,B=4\n3,20/17,\n4,100/73,\n"
    assert table.render(digits=3).splitlines()[::3] == ["| T (rounded) | B=5/2 | B=4 |", "| 4 | 1.37 |  |"]


def document():
    formulas = [exactski.formula(name, **fixed) for name in NAMES[:-2] for fixed in ({}, {"T": 7}, {"B": 3})]
    formulas += [exactski.formula("cost", weather="01101"), exactski.formula("iid-cost", 4, "5/2")]
    results = [exactski.solve(5, 3), exactski.solve(400, "481/2"), exactski.subgame(4, "5/2", "1"), formulas[0]]
    parts = [rf"\[{formula.render()}\]" for formula in formulas] + [result._repr_latex_() for result in results]
    parts += [exactski.table("ratio", [2, 5, "inf"], "1..3:1/2").render("booktabs", digits) for digits in (None, 4)]
    parts += [exactski.tree(4, "5/2", depth=3, reading=reading).render("tikz") for reading in (None, "conditional")]
    preamble = r"\documentclass{article}\usepackage[margin=2cm]{geometry}\usepackage{amsmath,booktabs,tikz}"
    return "\n\n".join([preamble, r"\begin{document}", *parts, r"\end{document}"])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_all_latex_compiles_and_fits_the_page(tmp_path):
    (tmp_path / "all.tex").write_text(document())
    done = subprocess.run(["pdflatex", "-halt-on-error", "all"], cwd=tmp_path, capture_output=True, input="", text=True)
    assert done.returncode == 0, done.stdout
    assert "Overfull" not in done.stdout
