"""Instances where implementations tend to go wrong."""

from fractions import Fraction
from typing import NamedTuple


class Instance(NamedTuple):
    T: int
    B: Fraction


EDGE_CASES = tuple(
    Instance(T, Fraction(B))
    for T, B in (
        *((1, "1/2"), (1, 1), (1, 2)),  # one day
        *((3, "1/2"), (3, 1), (3, 3), (3, 5)),  # trivial prices
        *((2, "3/2"), (3, "3/2"), (6, "101/100")),  # 1 < B < 2
        *((4, 3), (5, 3), (6, 3)),  # a whole price around T = 2B - 1, where optima are not unique
        *((4, "5/2"), (5, "5/2"), (7, "4.01"), (8, "3.99")),  # both sides of Theorem 22's case boundary
        *((6, 5), (6, "5.99")),  # B near T
        *((9, 2), (9, "9/2"), (12, "15/2")),
    )
)
