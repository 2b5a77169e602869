"""Confidence bounds that stay valid however often they are looked at. All arithmetic is exact.

A bound with *exponent* L is wrong with chance at most exp(-L). A sample is looked at no more than MAX_LOOKS times,
at sizes that are fixed in advance, so by the union bound the chances of error add up.

- A good rule fails if any one bound, on any input, is wrong. So all of them use `failing_exponent`.
- A bad rule passes only if the bound on its truly worst input is wrong. So there PASSING_EXPONENT is enough.
"""

from collections.abc import Iterator
from typing import NamedTuple

from gmpy2 import isqrt, mpq, mpz

from exactski.exact import read
from exactski.exact.argument_types import Number

MARGIN = mpq(1, 20)
CONFIDENCE = mpq(999, 1000)
FALSE_ALARMS = mpq(1, 10**6)
MAX_LOOKS = 50
PASSING_EXPONENT = 12  # 3 bounds at each of 50 looks: 150·exp(-12) + FALSE_ALARMS < 1 - CONFIDENCE.
MAX_SAMPLES = 10**9


class Sampling(NamedTuple):
    """The runs before the first look at a sample, the runs after which to give up, and the seed."""

    first: int
    most: int
    seed: int


DEFAULT_SAMPLING = Sampling(10_000, 30_000_000, 0)


def read_sampling(samples: Number, max_samples: Number, seed: Number) -> Sampling:
    first = read.integer(samples, "samples", 1000, MAX_SAMPLES)
    most = read.integer(max_samples, "max_samples", 1000, MAX_SAMPLES)
    return Sampling(min(first, most), most, read.integer(seed, "seed", 0, 2**32 - 1))


def sizes(first: int, most: int) -> Iterator[int]:
    """Half as large again each time: from 100 to 10^9 in fewer than MAX_LOOKS steps."""
    while first < most:
        yield first
        first += first // 2
    yield most


def failing_exponent(inputs: int) -> int:
    """Enough for six bounds at each input and look. 7/10 is above ln 2."""
    return int(6 * inputs * MAX_LOOKS / FALSE_ALARMS).bit_length() * 7 // 10 + 1


def most_expected(count: int, exponent: int) -> int:
    """Bounds the expected number of independent runs that have an outcome, from the number that did (Chernoff)."""
    return count + int(isqrt(2 * count * exponent)) + 1 + exponent


def least_expected(count: int, exponent: int) -> mpq:
    """The same from below. For a small count, count / e^(1 + L/count) is the closer form."""
    if not count:
        return mpq(0)
    return max(mpq(count - isqrt(2 * count * exponent) - 1), mpq(count, 3 ** (2 + exponent // count)))


def hopeless(sampling: Sampling, rarest: mpq) -> bool:
    """Whether an outcome of this chance could hide from the largest sample allowed."""
    return rarest * sampling.most < PASSING_EXPONENT


class Moments(NamedTuple):
    """Of independent draws that lie between 0 and `cap`."""

    cap: mpq
    runs: int
    total: mpq
    squares: mpq

    @property
    def mean(self) -> mpq:
        return self.total / self.runs

    def radius(self, exponent: int) -> mpq:
        """Maurer and Pontil's empirical Bernstein bound, whose error is 2·exp(-L) on each side."""
        variance = (self.squares - self.total * self.mean) / (self.runs - 1)
        scale = mpz(2) ** 64
        spread = mpq(isqrt(int(2 * variance * exponent * scale**2 / self.runs)) + 1, scale)
        return spread + 7 * self.cap * exponent / (3 * (self.runs - 1))


def unsettled(runs: int) -> str:
    return f"{runs:,} runs do not settle it; raise max_samples or margin, or give the rule's chances"
