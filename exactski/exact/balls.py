"""FLINT's ball arithmetic: each value comes with a radius that is sure to hold the true one."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from flint import arb, ctx
from gmpy2 import mpq

from exactski.exact.polynomials import to_flint
from exactski.exact.read import Exact

_ONE_AT_A_TIME = RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """FLINT has one precision for the whole process, so threads take turns."""
    with _ONE_AT_A_TIME, ctx.workprec(bits):
        yield


def ball(value: Exact) -> arb:
    return arb(to_flint(value))


def lower_end(value: arb) -> mpq:
    mantissa, exponent = value.lower().man_exp()
    return int(mantissa) * mpq(2) ** int(exponent)


def upper_end(value: arb) -> mpq:
    return -lower_end(-value)


def bits_of(value: Exact) -> int:
    """About |log2| of a positive value."""
    return abs(value.numerator.bit_length() - value.denominator.bit_length()) + 1
