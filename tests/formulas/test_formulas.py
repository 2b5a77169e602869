"""Numbers are substituted into every emitted formula, and the result is put to the referee."""

import math
import pickle
import random
import re
import subprocess
import sys
import warnings
from fractions import Fraction
from itertools import product

import definitions
import numpy
import pytest
import sympy
from emitted import FORMATS, evaluator, evaluator_of, formula, python_function
from hypothesis import given, settings
from hypothesis import strategies as st

import exactski
from exactski.formulas.catalogue import FORMS
from exactski.model.game import read_game
from exactski.model.weather import contiguous
from exactski.referee.best_response import informed_costs
from exactski.testing.strategies import instances, weather

T, B, k, l, day, goods = sympy.symbols("T B k l day goods")
some = settings(max_examples=10)


@pytest.mark.parametrize("format", FORMATS)
@some
@given(instances(max_T=6), st.sampled_from(["", "", "T", "B"]))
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
@some
@given(instances(max_T=9), st.fractions(0, 1, max_denominator=12))
def test_the_other_closed_forms(format, instance, p):
    T, B = instance
    assert evaluator("bayes-cost", format)(T=T, B=B, p=p) == informed_costs(read_game(T, B), p)[-1]
    v = exactski.worst(T, B, "subgame").ratio
    holding = [
        name
        for name in ("ratio-short", "ratio-long")
        if formula(name).condition.subs({sympy.Symbol("T"): T, sympy.Symbol("B"): B})
    ]
    assert [evaluator(name, format)(T=T, B=B) for name in holding] == [v] * (1 < B < T)
    assert evaluator("classical-ratio", format)(B=T + 1) == exactski.worst(3 * T, T + 1, "subgame").ratio


@pytest.mark.parametrize("format", FORMATS)
@some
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
    for name in FORMS:
        for fixed in ({}, {"T": 7} if name != "classical-ratio" else {}, {"B": 3}):
            assert not re.search(r"([({]|lfloor) ?-", formula(name, **fixed).render()), name


@pytest.mark.parametrize("format", FORMATS)
def test_formulas_print_past_4300_digits(format):
    assert len(exactski.formula("ratio", T=2742, B=1371).render(format)) > 8600


@pytest.mark.parametrize("format", ["python", "sympy"])
def test_code_with_over_4300_digits_runs(format):
    assert evaluator("classical-ratio", format, B=1371)() == 1 / (1 - Fraction(1370, 1371) ** 1371)


def test_python_with_hundreds_of_terms_runs():
    cost = exactski.formula("iid-cost", 200, 3, policy=sympy.Piecewise((1, goods >= 2), (0, True)))
    p = Fraction(1, 2)
    assert python_function(cost)(p=p) == 4 - 4 * p**200 - 3 * 200 * p**200


def evaluated(name, point):
    """By the evaluator, on rationals. None where the formula does not apply."""
    indices = {index: point[index] for index in FORMS[name].indices}
    return exactski.table(name, point["T"], point["B"], **indices).rows[0][0]


def kinds(value):
    if value.denominator != 1:
        return [value, Fraction(numpy.int64(value.numerator), numpy.int64(value.denominator))] * 2
    return [int(value), Fraction(value), numpy.int64(value), numpy.uint8(value)]


PRICES = [
    whole + shift for whole in range(1, 9) for shift in (Fraction(-1, 2), Fraction(-1, 1000), 0, Fraction(1, 1000))
]
CHANCES = [Fraction(0), Fraction(1, 3), Fraction(1, 2), Fraction(4, 5), Fraction(1)]
RANGES = {"T": range(1, 8), "B": PRICES, "k": range(1, 8), "l": range(8), "p": CHANCES}


@pytest.mark.parametrize("name", FORMS)
@settings(max_examples=8)
@given(seed=st.integers(0, 2**32))
def test_generated_python_is_exact_with_any_arguments_fixed(name, seed):
    rng, letters = random.Random(seed), "TB" + FORMS[name].indices
    points = [dict(zip(letters, values, strict=True)) for values in product(*(RANGES[letter] for letter in letters))]
    start = next(point for point in rng.sample(points, len(points)) if evaluated(name, point) is not None)
    fixed = {letter: start[letter] for letter in letters if rng.random() < 0.5}
    if name == "classical-ratio":
        fixed.pop("T", None)
    function = python_function(exactski.formula(name, **fixed))
    points = [point for point in points if fixed.items() <= point.items()]
    for point in rng.sample(points, min(len(points), 60)):
        if (expected := evaluated(name, point)) is not None:
            for kind in range(4):
                found = function(**{letter: kinds(value)[kind] for letter, value in point.items()})
                assert found == expected and isinstance(found, int | Fraction), point


def test_generated_python_that_once_went_wrong():
    assert evaluator("ratio", "python")(T=99, B=numpy.int64(17)) == 1 / (1 - Fraction(16, 17) ** 17)
    assert evaluator("eta", "python", T=5, k=1)(B=5) == 0
    assert evaluator("bayes-cost", "python", p="4/5")(T=7, B=3) == informed_costs(read_game(7, 3), Fraction(4, 5))[-1]


def test_generated_python_refuses_what_its_formula_does_not_cover():
    with pytest.raises(ValueError, match="holds only for"):
        evaluator("ratio-short", "python")(T=20, B=3)


ASSUMPTIONS = {
    "1 < B < T": lambda T, B: 1 < B < T,
    "short": lambda T, B: 1 < B < T and math.ceil(B) + math.floor(B) > T,
    "long, whole": lambda T, B: B > 1 and 2 * B <= T and B % 1 == 0,
    "whole": lambda T, B: B % 1 == 0,
    "2 < B <= 3 and T >= 2B - 1": lambda T, B: 2 < B <= 3 and T >= 2 * B - 1,
}


@pytest.mark.parametrize("assume", ASSUMPTIONS)
@pytest.mark.parametrize("name", ["ratio", "algorithm", "adversary", "eta", "deterministic-ratio", "subgame-value"])
def test_each_printed_case_is_true_alone_wherever_the_assumptions_hold(name, assume):
    evaluate, rng = evaluator(name, "latex", assume=assume), random.Random(0)
    games = [game for game in product(RANGES["T"], PRICES) if ASSUMPTIONS[assume](*game)]
    for days, price in rng.choices(games, k=25):
        point = {"T": days, "B": price, "k": rng.randint(1, days), "l": rng.randint(0, days)}
        if (expected := evaluated(name, point)) is not None:
            assert formula(name, assume=assume).condition.subs({T: days, B: price})
            assert evaluate(**point) == expected, point


def test_the_first_case_of_theorem_22_reads_as_in_the_paper():
    rows = formula("algorithm", assume="short").render().splitlines()
    assert [row.partition(" & ")[2].partition(r" \\")[0] for row in rows[2:5]] == [
        r"\text{if } l < T - \lfloor B \rfloor",
        r"\text{if } l = T",
        r"\text{otherwise}",
    ]
    assert r"\left(\frac{B - 1}{B}\right)^{B}}" in formula("ratio", assume="long, whole").render()
    assert "lceil" not in formula("algorithm", assume="whole").render()


def test_assumptions_may_be_sympy_conditions_in_a_users_own_symbols():
    own = sympy.Symbol("B", positive=True)
    assert exactski.formula("ratio", assume=[own > 1, own < T]) == formula("ratio", assume="B > 1, B < T")


@pytest.mark.parametrize(
    "assume", ["", "B", "1 < B <", "B**2 > 2", "x > 1", "B < 1/0", "B > T > B", "k > 1", "print(1) > 0", 3, B**0.5 > 2]
)
def test_bad_assumptions_are_refused(assume):
    with pytest.raises(exactski.InputError):
        exactski.formula("ratio", assume=assume)


@some
@given(instances(max_T=5), st.data())
def test_the_best_deterministic_ratio_and_a_subgames_value(instance, data):
    T, B = instance
    ratios = [max(Fraction(k if k <= l else l + B) / min(k, B) for k in range(1, T + 1)) for l in range(T + 1)]
    assert evaluator("deterministic-ratio", "python")(T=T, B=B) == min(ratios)
    past = data.draw(st.text("01", max_size=T).filter(lambda past: past != "0" * T))
    value = definitions.lp_value(T, B, past, spent=past.count("1"))
    assert evaluator("subgame-value", "python")(T=T, B=B, k=past.count("1"), l=past.count("0")) == value


@pytest.mark.parametrize("name", FORMS)
def test_lambdify_takes_arrays_beside_scalars_and_trivial_prices(name):
    start = {"T": 6, "B": 3, "k": 2, "l": 1, "p": Fraction(1, 2)}
    function = sympy.lambdify(sympy.symbols(list(start)), formula(name).expr, "numpy")
    for changed, letter in product(({}, {"B": 1}, {"B": 6}), start):
        points = [start | changed | {letter: value} for value in RANGES[letter]]
        points = [point for point in points if evaluated(name, point) is not None]
        if points:
            arguments = start | changed | {"p": 0.5, letter: numpy.array([point[letter] for point in points])}
            if letter in "Bp":
                arguments[letter] = arguments[letter].astype(float)
            with warnings.catch_warnings(action="error"):
                found = function(**arguments)
            assert numpy.allclose(found, [float(evaluated(name, point)) for point in points])


@pytest.mark.parametrize(
    ("name", "fixed"), [("ratio", {}), ("deterministic-ratio", {}), ("eta", {"k": 2}), ("algorithm", {"l": 2})]
)
def test_the_limit_of_a_long_horizon(name, fixed):
    limit = sympy.limit(formula(name, **fixed).expr, T, sympy.oo)
    for price in (Fraction(1, 2), 1, Fraction(5, 2), 3, Fraction(17, 4)):
        expected = evaluated(name, {"T": 40, "B": price} | fixed)
        assert limit.subs(B, price) == formula(name, T="inf", **fixed).expr.subs(B, price) == expected
        assert sympy.limit(formula(name, B=price, **fixed).expr, T, sympy.oo) == expected


@pytest.mark.parametrize("price", [Fraction(5, 2), Fraction(11, 2)])
def test_the_derivative_between_whole_prices(price):
    step = Fraction(1, 10**9)
    slope = (exactski.solve(9, price + step).ratio - exactski.solve(9, price - step).ratio) / (2 * step)
    case = formula("ratio-long" if price < 5 else "ratio-short")
    for found in (formula("ratio").expr.diff(B), formula("ratio", T=9).expr.diff(B), sympy.diff(case, B)):
        assert abs(found.subs({T: 9, B: price}) - slope) < 1e-12


RULES = {
    "break even": (sympy.Piecewise((1, goods >= B), (0, True)), lambda T, B, day, goods: goods >= B),
    "ceiling": (
        sympy.Piecewise((1, goods >= sympy.ceiling(B / 2)), (0, True)),
        lambda T, B, day, goods: goods >= B / 2,
    ),
    "at one price": (sympy.Piecewise((1, sympy.Eq(goods, 2 * B)), (0, True)), lambda T, B, day, goods: goods == 2 * B),
    "irrational": (sympy.Piecewise((1, goods > B**2), (0, True)), lambda T, B, day, goods: goods > B**2),
    "share": (sympy.Min(1, (T - day) / (2 * B)), lambda T, B, day, goods: min(1, (T - day) / (2 * B))),
}


@pytest.mark.parametrize("as_function", [False, True])
@pytest.mark.parametrize("name", RULES)
def test_the_cost_of_a_users_policy(name, as_function):
    (expression, rule), days = RULES[name], "10111"

    def made(T, B):
        return exactski.policy(T, B, by_count=lambda day, goods: rule(T, B, day, goods))

    def cost(price, days):
        chances = [rule(5, price, day, days[:day].count("1")) * int(good) for day, good in enumerate(days, 1)]
        return definitions.play(price, days, chances)[1]

    policy = made if as_function else expression
    in_price = exactski.formula("cost", weather=days, policy=policy, assume="B <= 11" if as_function else ())
    for format in ("python", "latex"):
        evaluate = evaluator_of(in_price, format)
        for price in (Fraction(n, 4) for n in range(1, 45)):
            assert evaluate(B=price) == cost(price, days), price
    price = Fraction(3, 2)
    assert exactski.formula("cost", B=price, weather=days, policy=policy).expr == cost(price, days)
    average = sum(cost(price, days) for days in definitions.sequences(5)) / 32
    assert exactski.formula("iid-cost", 5, price, policy=policy).expr.subs("p", Fraction(1, 2)) == average


def test_a_cost_that_never_stops_changing_form_says_how_far_it_goes():
    assert formula("cost", T="inf", weather="0111").condition == (B <= 4)
    evaluate = evaluator("cost", "python", T="inf", weather="0111", assume="B <= 7")
    for price in (Fraction(n, 2) for n in range(1, 15)):
        assert evaluate(B=price) == exactski.cost(30, price, weather="0111".ljust(30, "0")).cost
    endless = formula("cost", T="inf", weather="111", policy=RULES["break even"][0])
    assert [endless.expr.subs(B, price) for price in (1, 3, 50)] == [1, 5, 3]


def test_rounding_keeps_a_polynomial_close_even_where_its_terms_cancel():
    exact = formula("iid-cost", T=30, B="9/2")
    source = exact.render(digits=4)
    assert r"\approx" in source and "frac" not in source
    terms = re.findall(r"([-+]?) ?([\d.]+) p(?:\^\{(\d+)\})?", source)
    p = Fraction(9, 10)
    value = sum(Fraction(sign + size) * p ** int(power or 1) for sign, size, power in terms)
    assert 0 < abs(value - exact.expr.subs("p", p)) < 30 * 5e-4


def test_a_formula_is_a_plain_value():
    original = formula("algorithm", B=3)
    copy = pickle.loads(pickle.dumps(original))
    assert (copy, hash(copy), copy.render()) == (original, hash(original), original.render())
    assert copy != formula("algorithm", B=4)


def test_formulas_do_not_load_z3():
    script = "import sys, exactski; exactski.formula('eta', assume='whole').render(); assert 'z3' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)
