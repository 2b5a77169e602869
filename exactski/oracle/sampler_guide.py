"""Bounds the chance that random code has bought by each length, from far fewer runs than counting would need.

An error of ε in the chance of buying on day 1 moves the ratio by ε·(B-1), so plain counting needs millions of runs
at B = 1000. But most samplers turn one uniform number u into a wait. The *guide* is a table of the wait that the code
gave at evenly spaced u. Each later run draws a fresh u, and is compared with the guide's entry for it.

Why this is sound (it is the method of control variates). For the event "has bought by length k",

    Pr[the code has] = Pr[the guide has] + Pr[the code has and the guide not] - Pr[the guide has and the code not].

The first term is known exactly, since the guide is fixed before the runs and each entry has the same share of the u.
The other two are counted over independent runs, and get ordinary confidence bounds, which are tight when the counts
are small. The identity holds for any table, so nothing is assumed of the code: with a poor guide those bounds are
wide, and the ones from plain counting are used.
"""

import random
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

from gmpy2 import mpq

from exactski.model.mix import NEVER, Length
from exactski.model.policy import ONE, ZERO
from exactski.oracle.cost_bounds import ChanceBought
from exactski.oracle.random_generators import SteeredRandom, seeded
from exactski.oracle.statistics import PASSING_EXPONENT, least_expected, most_expected
from exactski.support.progress import progress

_BATCH = 100

type DrawnWait = int | float
"""In days, or in real time rounded up to the grid. NEVER is an int."""


class GuidedSample:
    """Counts the waits that were drawn, those that the guide guessed, and the longer of the two in each run.

    `draw(rng)` runs the code once, and `wait` reads its answer. If `gives_up`, sampling stops at a run that never buys.
    """

    def __init__(
        self,
        draw: Callable[[random.Random], Any],
        wait: Callable[[Any], DrawnWait],
        seed: int,
        guesses: int,
        gives_up: bool,
    ) -> None:
        self._wait, self._gives_up, self._uniform = wait, gives_up, random.Random(f"first {seed}").random
        self._run = partial(SteeredRandom(seed).run, draw)
        # With a power of 2, each guess has exactly the same share of the uniform numbers.
        size = 1 << guesses.bit_length()
        with seeded(seed, 0):
            self.guide = self._waits((entry + 0.5) / size for entry in progress(range(size), "steering", size))
        self.in_guide = Counter(self.guide)
        self.drawn, self.guessed, self.longer = Counter[DrawnWait](), Counter[DrawnWait](), Counter[DrawnWait]()

    def _waits(self, firsts: Iterable[float]) -> list[DrawnWait]:
        wait, run = self._wait, self._run
        return [wait(run(first)) for first in firsts]

    def grow(self, size: int) -> None:
        guide, entries = self.guide, len(self.guide)
        starts = range(self.drawn.total(), size, _BATCH)
        for start in progress(starts, "sampling, in hundreds", len(starts)):
            firsts = [self._uniform() for _ in range(min(_BATCH, size - start))]
            waits, guesses = self._waits(firsts), [guide[int(first * entries)] for first in firsts]
            self.drawn.update(waits)
            self.guessed.update(guesses)
            self.longer.update(map(max, waits, guesses, strict=True))
            if self.given_up():
                return

    def given_up(self) -> bool:
        return self._gives_up and NEVER in self.drawn

    def chances(self, lengths: Sequence[Length], step: int, exponent: int) -> Iterator[ChanceBought]:
        """For each length, bounds on the chance of having bought in a season that long."""
        runs = self.drawn.total()
        counted = (self.drawn, self.guessed, self.longer, self.in_guide)
        for drawn, guessed, both, in_guide in zip(*(_bought(each, lengths, step) for each in counted), strict=True):
            guide = mpq(in_guide, len(self.guide))
            early, late = drawn - both, guessed - both
            yield ChanceBought(
                1 - _most_chance(runs, runs - drawn, 1 - guide, late, early, exponent),
                _most_chance(runs, drawn, guide, early, late, PASSING_EXPONENT),
                _most_chance(runs, drawn, guide, early, late, exponent),
            )


def _most_chance(runs: int, seen: int, guide: mpq, missed: int, invented: int, exponent: int) -> mpq:
    """Bounds the chance of an event that `seen` runs had, and that the guide gives the chance `guide`.

    The guide `missed` it in some runs, and `invented` it in others.
    """
    plain = min(mpq(most_expected(seen, exponent)), runs - least_expected(runs - seen, exponent))
    guided = guide + mpq(most_expected(missed, exponent) - least_expected(invented, exponent), runs)
    return max(ZERO, min(mpq(plain, runs), guided, ONE))


def _bought(counts: Counter[DrawnWait], lengths: Sequence[Length], step: int) -> list[int]:
    """For each length, how many of these waits are over within it."""
    between = [0] * (len(lengths) + 1)
    for wait, count in counts.items():
        between[bisect_left(lengths, mpq(wait) + step)] += count
    return list(accumulate(between[:-1]))
