import copy
import json
import pickle
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from gmpy2 import mpfr, mpq, mpz
from hypothesis import given
from hypothesis import strategies as st

import exactski
from exactski.exact import read, write
from exactski.exact.polynomials import X, has_root, negative_point, value_at
from exactski.exact.rational_functions import Function, SignChanges

NINE_HALVES = ["9/2", " 9 / 2 ", "4.5", "45e-1", "+.45E1", 4.5, Fraction(9, 2), Decimal("4.50"), mpq(9, 2)]
NINE_HALVES += [sympy.Rational(9, 2), sympy.Float(4.5), np.float64(4.5), np.float32(4.5), mpfr(4.5)]


@pytest.mark.parametrize("B", NINE_HALVES, ids=repr)
def test_every_kind_of_number_is_read(B):
    ratio = exactski.solve(T=6, B=B).ratio
    assert ratio == Fraction(216, 167)
    assert (type(ratio), type(ratio.numerator), type(ratio.denominator)) == (Fraction, int, int)


@pytest.mark.parametrize("whole", [np.int64, np.uint8, mpz, sympy.Integer, float, str, Decimal])
def test_whole_numbers_do_not_overflow(whole):
    assert exactski.solve(T=whole(99), B=whole(17)).ratio == Fraction(17**17, 17**17 - 16**17)


@pytest.mark.parametrize("B", [1.1, np.float64(1.1), np.float32(1.1)])
def test_an_inexact_float_is_refused_with_the_fix(B):
    with pytest.raises(exactski.InputError, match=r'"1\.1"'):
        exactski.solve(T=5, B=B)


def test_a_float_of_a_simple_fraction_is_refused_with_that_fraction():
    with pytest.raises(exactski.InputError, match='pass "10/3"'):
        exactski.solve(T=5, B=10 / 3)


@pytest.mark.parametrize(
    "B",
    [float("nan"), float("inf"), Decimal("NaN"), Decimal("1e999999999"), sympy.sqrt(2), sympy.Float(1.1), True, None],
    ids=repr,
)
def test_what_is_not_an_exact_number_is_refused(B):
    with pytest.raises(exactski.InputError):
        exactski.solve(T=5, B=B)


def test_long_numbers_print_without_touching_the_interpreter_limit():
    limit, solution = sys.get_int_max_str_digits(), exactski.solve(T=2742, B=1371)
    assert len(str(solution.ratio)) > 8600
    assert f"{solution.ratio}" == str(solution.ratio)
    assert len(repr(solution)) > 8600
    assert r"\approx" in solution._repr_latex_()
    assert read.rational(str(solution.ratio), "it") == mpq(1371**1371, 1371**1371 - 1370**1371)
    assert (
        mpq(solution.ratio)
        == mpq(1) * solution.ratio
        == sympy.Rational(solution.ratio).p / mpq(solution.ratio.denominator)
    )
    assert pickle.loads(pickle.dumps(solution.ratio)) == copy.copy(solution.ratio) == solution.ratio
    assert json.dumps(solution.ratio.numerator % 10) == "1"
    assert sys.get_int_max_str_digits() == limit


@given(st.fractions(), st.integers(1, 15))
def test_text_round_trips_and_decimals_are_close(value, digits):
    assert read.rational(write.text(value), "it") == value
    assert abs(Fraction(write.decimal(value, digits)) - value) <= abs(value) / 10 ** (digits - 1)
    assert Fraction(write.fixed(abs(value)).split()[0]) == abs(value)


def test_a_float_cannot_leave_as_a_result():
    with pytest.raises(AttributeError):
        write.fraction(mpz(1) / mpz(3))


def test_signs_of_polynomials_are_exact_at_double_roots():
    touching = (X**2 - 2) ** 2
    assert negative_point(touching, 1, 2) is None
    assert has_root(touching, 1, 2)
    assert not has_root(X * (X - 1), 0, 1)
    dipping = touching * 10**40 - 1
    assert value_at(dipping, negative_point(dipping, 1, 2)) < 0


def test_functions_compare_only_when_the_whole_interval_agrees():
    x = Function.variable(1, 2)
    assert x / (x - 1) > 2
    assert (x * x - 1) / (x - 1) == x + 1
    assert Function.variable(3, None) > 3
    for undecided in (lambda: x * x < 2, lambda: 1 / (2 * x - 3), lambda: Function.variable(3, None) < 10**9):
        with pytest.raises(SignChanges):
            undecided()


@pytest.mark.parametrize("unit", ["ns", "ms", "D"])
def test_a_numpy_duration_is_not_a_number(unit):
    with pytest.raises(exactski.InputError, match="B is a duration"):
        read.rational(np.timedelta64(2, unit), "B")
