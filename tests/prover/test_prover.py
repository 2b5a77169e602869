"""Plain statements: what is false, undefined or empty is never proved, and what is proved holds at random points."""

import random
import sys
from fractions import Fraction

import pytest
import sympy
from recheck import by_z3
from sympy import Abs, E, Eq, Max, Min, Piecewise, Rational, Symbol, ceiling, floor

import exactski
from exactski.model.expressions import Growth
from exactski.model.symbolic_game import symbolic_game
from exactski.prover import B, Failure, Proof, Root, T, define, integer, k, paper, real
from exactski.prover.export import appendix
from exactski.prover.search import points
from exactski.prover.solver import emptiness, z3_process
from exactski.symbolic import decide

l, x, n = integer("l"), real("x"), Symbol("n")
v = paper.value(T)


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    monkeypatch.setattr(points, "SEARCH_SECONDS", 0.1)
    monkeypatch.setattr(emptiness, "MILLISECONDS_A_QUERY", 1000)


def stated(relation, *arguments):
    try:
        return getattr(Proof(), relation)("it", *arguments)
    except Failure as failure:
        return failure.statement


@pytest.mark.parametrize(
    ("relation", "left", "right", "given"),
    [
        ("equal", floor(B), ceiling(B) - 1, None),
        ("below", 1, v, None),
        ("below", 1, Growth(B, k), (B > 1) & (k >= 0)),
        ("at_most", 1, Growth(B, k), (B > 1) & (k >= -1)),
        ("at_most", 2**k, 1000, k >= 0),
        ("at_most", 1, x**k, (x > 0) & (k >= 0)),
        ("below", 0, x**k, (x >= 0) & (k >= 0)),
        ("at_most", 0, x**k, k >= 0),
        ("equal", 2**k, 3**k, k >= 0),
        ("at_most", 0, (B - 2) * (B - 3), None),
        ("at_most", 1, n, n > 0),
        ("at_most", 1, Symbol("k"), Symbol("k") > 0),
        ("at_most", x, x**2, None),
        ("at_most", B, 10**6, None),
        ("at_most", v, Rational(3, 2), None),
        ("equal", floor(x * B), floor(x) * floor(B), x > 0),
        ("equal", Abs(x), x, None),
        ("below", E, Rational(2718281828, 10**9), None),
        ("at_most", E / (E - 1), v, None),
        ("equal", Growth(B, B), Growth(B, floor(B)), B > 1),
        ("at_most", 1 + x, 2**x, x >= 0),
        ("below", E, Rational(27182818284, 10**10), None),
        ("at_most", 1 + Piecewise((0, k > l)) + Piecewise((100, k <= l), (0, True)), 0, None),
        ("holds", (k > 0) | (k < 0), None, None),
    ],
)
def test_a_false_statement_is_refuted(relation, left, right, given):
    statement = stated(relation, *(part for part in (left, right, given) if part is not None))
    assert statement.verdict == "refuted"


@pytest.mark.parametrize(
    ("relation", "left", "right", "given", "reason"),
    [
        ("at_most", 1 + Piecewise((0, k > l)) + Piecewise((100, k <= l), (0, True)), 1, None, "no case"),
        ("equal", symbolic_game().cases((k > l, lambda: 1)), 1, None, "no case"),
        ("equal", (B**2 - 4) / (B - 2), B + 2, None, "divide by zero"),
        ("at_most", 0, 1 / x**2, None, "divide by zero"),
        ("at_most", 0, x**2, 1 / x > 0, "divide by zero"),
        ("at_most", 0, floor(1 / x**2), None, "divide by zero"),
        ("at_most", 0, Growth(B, k) ** 2, None, "divide by zero"),
        ("at_most", 0, x**k, x >= 0, "base"),
        ("at_most", 1, 2**x, x >= 0, "exponent"),
        ("at_most", 0, sympy.sqrt(x), None, "defined"),
        ("at_most", sympy.log(x), x, None, "defined"),
        ("at_most", sympy.sin(x), 1, None, "cannot work with"),
        ("at_most", B, sympy.oo, None, "cannot work with"),
        ("equal", 0, 1, (k > 0) & (k < 1), "meets its assumptions"),
        ("equal", 0, 1, x**2 < 0 * B - B, "meets its assumptions"),
        ("equal", 0, 1, Eq(2 * k, 2 * l + 1), "meets its assumptions"),
        ("equal", 0, 1, (2**k < k) & (k > 0), "meets its assumptions"),
        ("equal", 0, 1, T < 1, "meets its assumptions"),
    ],
)
def test_an_undefined_or_empty_statement_fails(relation, left, right, given, reason):
    statement = stated(relation, left, right, given)
    assert statement.verdict == "failed"
    assert reason in statement.reason


@pytest.mark.parametrize(
    ("left", "right", "given", "scope"),
    [
        (1, 1, None, "no symbols"),
        (1, Symbol("n", integer=True), Symbol("n", integer=True) > 0, "every whole n > 0"),
        (0, Symbol("y", positive=True), None, "every real y > 0"),
        (1, Symbol("B", integer=True), None, "every whole B > 0"),
        (1, B, ~((B < 1) & (T >= 1)), "every T, every real B > 0, with not (T ≥ 1 and B < 1)"),
        (0, 1 / x, (1 / x < 2) & (x > 0), "every real x > 0, with 1/x < 2"),
        (1, T, (B > 1000) & (T > 5 * B), "every T, every real B > 1000, with T > 5·B"),
        ((1 - x) ** k, 1, (x >= 0) & (x <= 1) & (k >= 0), "every whole k ≥ 0, every real x ≥ 0, with x ≤ 1"),
        ("1/3", Fraction(1, 2), None, "no symbols"),
    ],
)
def test_the_scope_is_computed(left, right, given, scope):
    assert Proof().at_most("every T, every real B", left, right, given).scope == scope


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (Symbol("x", positive=True), x),
        (integer("n"), n),
        (sympy.Dummy("x"), x),
        (Symbol("m", even=True), 1),
        (0.1 * B, B),
        (0.1, 1),
        (B > 1, 1),
        (sympy.Sum(k, (k, 1, T)), T),
        (None, 1),
    ],
)
def test_what_could_be_misread_is_refused(left, right):
    with pytest.raises(exactski.InputError):
        Proof().at_most("it", left, right)


def test_a_counterexample_has_both_sides():
    found = stated("at_most", v, Rational(4, 3)).counterexample
    assert found.left == exactski.solve(found.T, found.B).ratio > found.right == Fraction(4, 3)
    assert found.T == 4


def test_an_open_obligation_is_written_with_its_region():
    reason = stated("at_most", k**3, 3**k, k >= 3).reason
    assert "Open: as stated: k^3 ≤ 3^k, given k ≥ 3. Where k ≥ 3 and k^3 > 3^k" in reason


def test_a_name_hides_no_symbol():
    hidden = define("f", [k], k + x)
    assert stated("at_most", k, hidden(k)).counterexample.values["x"] < 0
    assert stated("equal", hidden(k).subs(x, 2), k + 2).verdict == "proved"


def random_term(rng, depth):
    if not depth:
        return rng.choice([B, T, k, x, floor(B), ceiling(B), sympy.Integer(rng.randint(-2, 3)), Rational(1, 2)])
    one, other = random_term(rng, depth - 1), random_term(rng, rng.randrange(depth))
    shapes = [
        lambda: one + other,
        lambda: one - other,
        lambda: one * other,
        lambda: one / (other + k),
        lambda: Min(one, other),
        lambda: Max(one, other),
        lambda: rng.choice([floor, ceiling, Abs])(one),
        lambda: rng.choice([B, x, B / (B - 1), Rational(1, 2)]) ** rng.choice([k, T, T - k, k - 1]) * other,
        lambda: Piecewise((one, random_condition(rng)), (other, True)),
        lambda: Piecewise((one, random_condition(rng)), (other, random_condition(rng))),
    ]
    return rng.choice(shapes)()


def random_condition(rng):
    right = rng.choice([B, T, k, x, x * B, 0, 1, 2])
    return sympy.Rel(rng.choice([B, T, k, x]), right, rng.choice(["<", "<=", ">", ">=", ">", ">=", "==", "!="]))


def random_statements(seed, count):
    rng = random.Random(seed)
    for _ in range(count):
        left, given = random_term(rng, rng.randint(1, 2)), random_condition(rng) & random_condition(rng)
        right = rng.choice([random_term(rng, 1), left + random_term(rng, 1), left * random_term(rng, 0), 0])
        yield rng.choice(["<", "<=", "<=", "=="]), left, sympy.sympify(right), given


def test_what_is_proved_holds_at_random_points(monkeypatch, seed=1, count=120):
    """sympy's own `subs` is the judge, and Z3 re-checks the files."""
    monkeypatch.setattr(points, "search", lambda *arguments: points.Search(None))
    monkeypatch.setattr(emptiness, "MILLISECONDS_A_QUERY", 100)
    rng, proved = random.Random(seed), 0
    for relation, left, right, given in random_statements(seed, count):
        proof = Proof()
        try:
            proof.holds("it", sympy.Rel(left, right, relation, evaluate=False), given)
        except Failure:
            continue
        proved += 1
        assert {by_z3(text) for text in appendix.smtlib(proof.entries).values()} == {"unsat"}
        for _ in range(12):
            point = {T: rng.randint(1, 4), k: rng.randint(-2, 4)}
            point |= {B: Rational(rng.randint(1, 9), rng.choice([1, 2, 3])), x: Rational(rng.randint(-4, 6), 2)}
            if given.subs(point):
                sides = [side.subs(point, simultaneous=True) for side in (left, right)]
                assert all(side.is_Rational for side in sides), (left, right, given, point)
                assert sympy.Rel(*sides, relation), (left, relation, right, given, point)
    assert proved > count / 10


def test_a_piecewise_in_a_condition_keeps_its_meaning():
    rule = define("rule", [l], Piecewise((1, k >= Piecewise((1, Eq(l, T)), (B, True))), (0, True)))
    assert stated("equal", rule(T), 0, Eq(k, 1) & (B > 1)).verdict == "refuted"
    assert stated("equal", rule(T), 1, Eq(k, 1) & (B > 1)).verdict == "proved"


def test_an_argument_is_not_folded_into_a_condition():
    y = real("y")
    reaches = define("f", [x, y], Piecewise((1, x * y >= 1), (0, True)))
    assert "divide by zero" in stated("equal", reaches(Piecewise((y, k > 0), (2, True)), 1 / y), 1, k > 0).reason
    assert "no case" in stated("at_most", reaches(Piecewise((1, y > 0)), 1), 1).reason
    either = define("f", [x, y], Piecewise((1, (x > 0) | (y <= 0)), (0, True)))
    assert "divide by zero" in stated("equal", either(1 / y, 1 / y), 1).reason


@pytest.mark.parametrize(
    ("parameter", "body", "wrong", "right"),
    [(k, ceiling, B, floor(B)), (k, floor, T / 2, T), (Symbol("z", positive=True), Abs, -1, B)],
)
def test_a_function_is_defined_only_where_its_parameters_are_declared(parameter, body, wrong, right):
    function = define("f", [parameter], body(parameter))
    assert "as its parameter is declared" in stated("equal", function(wrong), wrong).reason
    assert stated("equal", function(parameter).subs(parameter, wrong), wrong).verdict == "failed"
    assert stated("equal", function(right), right).verdict == "proved"
    assert stated("equal", function(x), x, Eq(x, T)).verdict == "proved"
    with pytest.raises(exactski.InputError):
        define("f", [Symbol("m", even=True)], 1)


@pytest.mark.parametrize("arguments", [(v != 1,), (v == 1,), (B > 0, B != 2), (B > 0, B == 2)])
def test_pythons_own_comparisons_are_refused(arguments):
    with pytest.raises(exactski.InputError, match="Ne"):
        Proof().holds("it", *arguments)


def test_a_power_of_a_power_is_bracketed():
    assert stated("at_most", 0, Growth(B, k) ** 2, B > 1).text == "0 ≤ ((B/(B - 1))^k)^2"


@pytest.mark.parametrize("limit", ["MAX_CASES", "SECONDS_AN_OBLIGATION"])
def test_an_obligation_past_a_limit_fails(monkeypatch, limit):
    monkeypatch.setattr(decide, limit, -1)
    assert "smaller parts" in stated("at_most", x - 77, Abs(x)).reason


def test_z3_is_stopped_if_it_overruns_and_the_next_query_is_answered(monkeypatch):
    """Z3's own timeout is set a quarter of an hour past the hard one."""
    whole = "(declare-const a Int) (declare-const b Int) (declare-const c Int)"
    with monkeypatch.context() as patch:
        patch.setattr(z3_process, "SECONDS_OF_GRACE", -899.8)
        hard = f"{whole} (assert (= (+ (* a a a) (* b b b) (* c c c)) 33))"
        assert z3_process.ask(hard, True, 900_000).verdict == "unknown"
    assert z3_process.ask(f"{whole} (assert (= (* 2 a) 6))", True, 4000).values["a"] == "3"
    assert z3_process.ask(f"{whole} (assert (> b 0)) (assert (= (* 2 a) 1))", True, 4000, tracked=2).needed == [1]


def test_an_answer_from_z3_belongs_to_its_query(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("print('hello'); print('[\"unsat\", {}, []]', end='')")
    monkeypatch.setattr("sys.path", [str(tmp_path), tmp_path, *sys.path])
    z3_process._stop_all()
    y = real("y")
    assert [stated("at_most", c * x * y, x**2 + y**2).verdict for c in (1, 3)] == ["proved", "refuted"]
    assert z3_process.ask("(assert true)", True, 4000).verdict == "sat"


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (define("cost", [k], k)(k), define("cost", [k], k + 1)(k)),
        (define("cost", [k], k)(k), define("f", [k], define("cost", [k], k + 1)(k))(k)),
        (B, define("B", [], B + 1)()),
        (Min(k, B), define("min", [k], k + 1)(k)),
        (real("e") ** 2, real("e") ** 2 + E),
    ],
)
def test_a_name_stands_for_one_thing(left, right):
    with pytest.raises(exactski.InputError, match="called"):
        Proof().below("it", left, right)


def test_a_root_that_no_play_reaches_is_explained():
    with pytest.raises(Failure) as failure:
        Proof().competitive(0, 2, root=Root(day=1, goods=2))
    reason = failure.value.statement.reason
    assert reason.startswith("It is not true that some play reaches the root.") and "0 ≤ goods ≤ day" in reason
