"""Exact signs of polynomials on intervals, and the one bridge between gmpy2 and FLINT."""

from collections.abc import Iterable

from flint import fmpq, fmpq_poly, fmpz_poly
from gmpy2 import mpq

from exactski.exact.read import Exact

X = fmpq_poly([0, 1])
_X_PLUS_1 = fmpz_poly([1, 1])


def to_flint(value: Exact) -> fmpq:
    return fmpq(int(value.numerator), int(value.denominator))


def from_flint(value: fmpq) -> mpq:
    return mpq(int(value.numerator), int(value.denominator))


def polynomial(coefficients: Iterable[Exact]) -> fmpq_poly:
    return fmpq_poly([to_flint(value) for value in coefficients])


def value_at(poly: fmpq_poly, point: Exact) -> mpq:
    return from_flint(poly(to_flint(point)))


def negative_point(poly: fmpq_poly, low: Exact, high: Exact) -> mpq | None:
    """None exactly when poly ≥ 0 on all of [low, high]; else a point with negative values at it or arbitrarily near.

    So poly may be 0 at the point: x²(x - 1) on [0, 1] gives 0.

    Bisects until each part is negative at an end or has no negative Bernstein coefficient. Repeated roots, at which
    that might never happen, are divided out first: that removes a square, which changes no sign.
    """
    # `part` is a positive multiple of the polynomial on one interval, rescaled so that the interval is [0, 1].
    part = poly(polynomial([low, high - low])).numer()
    if _plainly_nonnegative(part):
        return None
    stack = [(_sign_changing_part(poly)(polynomial([low, high - low])).numer(), mpq(low), mpq(high))]
    while stack:
        part, left_end, right_end = stack.pop()
        if part(0) < 0 or part(1) < 0:
            return left_end if part(0) < 0 else right_end
        if not _plainly_nonnegative(part):
            degree, middle = part.degree(), (left_end + right_end) / 2
            # The left half is 2^degree · part(x/2). The right half is the same at x + 1.
            left = fmpz_poly([value << (degree - power) for power, value in enumerate(part.coeffs())])
            stack += [(left(_X_PLUS_1), middle, right_end), (left, left_end, middle)]
    return None


def has_root(poly: fmpq_poly, low: Exact, high: Exact) -> bool:
    """Whether poly is 0 strictly between low and high, which is when a squarefree factor takes both signs."""
    return not poly or any(
        negative_point(factor, low, high) is not None and negative_point(-factor, low, high) is not None
        for factor, _ in poly.factor_squarefree()[1]
    )


def _plainly_nonnegative(part: fmpz_poly) -> bool:
    """Whether the Bernstein coefficients on [0, 1] are all at least 0, which makes the polynomial so.

    They are its weights on the terms x^i (1-x)^(n-i), none of which is negative there. Putting x = 1/(1+t) and
    multiplying by (1+t)^n turns those terms into powers of t. That is reversing the coefficients, then shifting by 1.
    """
    return all(value >= 0 for value in fmpz_poly(part.coeffs()[::-1])(_X_PLUS_1).coeffs())


def _sign_changing_part(poly: fmpq_poly) -> fmpq_poly:
    constant, factors = poly.factor_squarefree()
    product = fmpq_poly([constant])
    for factor, power in factors:
        product *= factor ** (power % 2)
    return product
