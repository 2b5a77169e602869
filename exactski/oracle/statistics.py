"""Confidence bounds that stay valid however often they are looked at. All arithmetic is exact.

A bound of strength L is wrong with chance at most exp(-L). A sample is looked at, at most MAX_LOOKS times,
at sizes that are fixed in advance, so the chances of error simply add up.

- To fail a good rule, any one of the bounds at any season length may be wrong. All have `strength`.
- To pass a bad rule, the bound at its truly worst season must be wrong. That one has PASSING_STRENGTH.
"""

from collections.abc import Iterator
from typing import NamedTuple

from gmpy2 import isqrt, mpq, mpz

from exactski.oracle.setting import Sampling

MARGIN = mpq(1, 20)
CONFIDENCE = mpq(999, 1000)
FALSE_ALARMS = mpq(1, 10**6)
MAX_LOOKS = 50
PASSING_STRENGTH = 12  # 3 bounds at each of 50 looks: 150·exp(-12) + FALSE_ALARMS < 1 - CONFIDENCE.


def sizes(first: int, most: int) -> Iterator[int]:
    """Half as large again each time: from 100 to 10^9 in fewer than MAX_LOOKS steps."""
    while first < most:
        yield first
        first += first // 2
    yield most


def strength(lengths: int) -> int:
    """Enough for six bounds at each length and look. 7/10 is above ln 2."""
    return int(6 * lengths * MAX_LOOKS / FALSE_ALARMS).bit_length() * 7 // 10 + 1


def most_expected(count: int, strength: int) -> int:
    """Bounds the expected number of independent runs that have an outcome, from the number that did (Chernoff)."""
    return count + int(isqrt(2 * count * strength)) + 1 + strength


def least_expected(count: int, strength: int) -> mpq:
    """The same from below. For a small count, count / e^(1 + L/count) is the closer form."""
    if not count:
        return mpq(0)
    return max(mpq(count - isqrt(2 * count * strength) - 1), mpq(count, 3 ** (2 + strength // count)))


def hopeless(sampling: Sampling, rarest: mpq) -> bool:
    """Whether an outcome of this chance could hide from the largest sample allowed."""
    return rarest * sampling.most < PASSING_STRENGTH


class Moments(NamedTuple):
    """Of independent draws that lie between 0 and `cap`."""

    cap: mpq
    runs: int
    total: mpq
    squares: mpq

    @property
    def mean(self) -> mpq:
        return self.total / self.runs

    def radius(self, strength: int) -> mpq:
        """Maurer and Pontil's empirical Bernstein bound, whose error is 2·exp(-L) on each side."""
        variance = (self.squares - self.total * self.mean) / (self.runs - 1)
        scale = mpz(2) ** 64
        spread = mpq(isqrt(int(2 * variance * strength * scale**2 / self.runs)) + 1, scale)
        return spread + 7 * self.cap * strength / (3 * (self.runs - 1))
