"""Bounds the ratio of random code, from the waits that it draws.

An error of ε in the chance of buying on day 1 moves the ratio by ε·(B-1), so plain counting needs millions
of runs at B = 1000. A guide saves most of them. It is a table that guesses the wait from the run's first
uniform number, so its own distribution is known exactly, and only the runs where it guesses wrong are left
to count. Nothing is assumed of the guesses: a poor guide gives wide bounds, and the plain ones are used.
"""

import math
import random
import time
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import accumulate
from typing import Any, NamedTuple

from gmpy2 import mpq, mpz

from exactski.exact.write import decimal
from exactski.model.game import Game
from exactski.model.mix import mix_of
from exactski.model.policy import ONE, ZERO
from exactski.oracle import statistics
from exactski.oracle.bands import Bought, band_of, spaced_days, spaced_times
from exactski.oracle.clocks import NEVER, Length
from exactski.oracle.finding import Finding, Subject
from exactski.oracle.generators import Steered, seeded
from exactski.oracle.limits import Bounds
from exactski.oracle.purchases import listed
from exactski.oracle.seasons import measure
from exactski.oracle.setting import REACH, Setting
from exactski.oracle.statistics import PASSING_STRENGTH, least_expected, most_expected
from exactski.oracle.times import Waits, measure_waits, read_time
from exactski.solutions import forms
from exactski.support.progress import forewarn, progress

SHORTEST_TIME = mpq(1, 1000)
"""Of B. No sample can vouch for seasons that are arbitrarily short."""
_GUESSES_A_DAY = 32
_HOPELESS_RUNS = 300_000
_BATCH = 100

Wait = int | float
"""In days, or in real time rounded up to the grid. NEVER is an int."""


class Scale(NamedTuple):
    """How draws are read and measured, in days or in real time.

    A pass vouches for the seasons from `shortest` to `reach`, and for longer ones that a draw calls for.
    """

    lengths: Sequence[Length]
    shortest: Length
    reach: Length
    price: mpq
    wait: Callable[[Any], Wait]
    measure: Callable[[Counter[Wait]], Finding]
    is_stray: Callable[[Wait], bool]
    gives_up: bool = False
    """A run that is still renting at the last length leaves the ratio undecided."""


def in_days(setting: Setting, wait: Callable[[Any], int], known_days: int | None = None) -> Scale:
    """With `known_days`, a wait of NEVER means only that the run was given up on that day."""
    reach, price = min(setting.sampled_days(), known_days or NEVER), setting.price()
    last = setting.days or known_days or setting.last
    lengths = spaced_days(_margin(setting) / 10, reach)
    while lengths[-1] < last:
        lengths.append(min(last, 2 * lengths[-1]))

    def measured(counts: Counter[Wait]) -> Finding:
        rule = listed(price, mix_of({int(wait): count for wait, count in counts.items()}))
        return measure(setting, rule, last if rule.last >= last and last < setting.last else None)

    gives_up = known_days is not None and not setting.days
    return Scale(lengths, 1, reach, price, wait, measured, partial(_is_stray_day, setting.game, price), gives_up)


def _is_stray_day(game: Game, price: mpq, wait: Wait) -> bool:
    """Whether no optimal rule ever waits so long. Every best reply to the adversary's mix is allowed."""
    if forms.trivial(game):
        return False
    if wait >= game.horizon:
        return not forms.short(game)
    hedged = forms.hedging_days(game)
    return price != game.B or wait > hedged or (wait == hedged and game.T - hedged < game.B)


def in_real_time(setting: Setting) -> Scale:
    game = setting.game
    shortest, reach = game.B * SHORTEST_TIME, setting.days or REACH * game.B
    grid = [0.0, *spaced_times(_margin(setting) / 10, shortest, game.B, reach)]
    while not setting.days and grid[-1] < NEVER / 4:
        grid.append(2 * grid[-1])
    rounded_up: list[Wait] = [*grid, NEVER]
    plain_never = setting.never == math.inf

    def wait(drawn: Any) -> Wait:
        if not (plain_never and isinstance(drawn, float) and 0 <= drawn < math.inf):
            drawn = float(read_time(setting, drawn))
        return rounded_up[bisect_left(grid, drawn)]

    def measured(counts: Counter[Wait]) -> Finding:
        # The few shortest draws would set the sample's ratio by chance alone.
        weights: dict[mpq, mpz] = defaultdict(mpz)
        for wait, count in counts.items():
            weights[max(mpq(wait), shortest) if wait else ZERO] += count
        return measure_waits(setting, Waits(game, weights), setting.days or NEVER)

    # One step of the grid is allowed for rounding.
    latest = grid[grid.index(float(game.B)) + 1]
    lengths = [mpq(time) for time in grid[1:]]
    return Scale(lengths, shortest, reach, game.B, wait, measured, lambda wait: wait > latest)


def _margin(setting: Setting) -> mpq:
    return setting.margin or statistics.MARGIN


def remembering(wait: Callable[[Any], int]) -> Callable[[Any], int]:
    """Reading a day is slow, and there are few."""
    remembered = lru_cache(None, typed=True)(wait)
    return lambda drawn: wait(drawn) if drawn.__hash__ is None else remembered(drawn)


@dataclass(frozen=True)
class Sampler(Subject):
    """`draw(rng)` runs the code once. A guide is worth making only if the code may use `rng`."""

    draw: Callable[[random.Random], Any]
    scale: Scale
    guided: bool

    def findings(self) -> Iterator[Finding]:
        setting, sampling = self.setting, self.setting.sampling
        note_sampling(setting)
        days = setting.game.B / self.scale.shortest
        most = sampling.most
        if statistics.hopeless(sampling, 2 * _margin(setting) / days):
            most = min(most, max(sampling.first, _HOPELESS_RUNS))  # Enough to fail a rule that is far off.
        guesses = min(_GUESSES_A_DAY * int(days + 1), most // 8) if self.guided else 0
        sample, pace = _Sample(self, guesses), Pace()
        for look, size in enumerate(statistics.sizes(sampling.first, most), 1):
            with seeded(sampling.seed, look):
                sample.grow(size)
            yield self._finding(sample)
            if sample.given_up():
                return
            pace.forewarn()

    def _finding(self, sample: "_Sample") -> Finding:
        setting, scale, runs = self.setting, self.scale, sample.drawn.total()
        seen = scale.measure(sample.drawn)
        longest_wait = mpq(max(sample.drawn)) + setting.clock.step
        lengths = scale.lengths[: bisect_left(scale.lengths, max(longest_wait, scale.reach)) + 1]
        chances = sample.chances(lengths, setting.clock.step, statistics.strength(len(scale.lengths)))
        band = band_of(setting.game, setting.clock.step, scale.price, lengths, chances, scale.shortest)
        bounds = band.worst()
        if seen.ratio == math.inf:
            bounds = seen.bounds
        elif sample.given_up():
            bounds = Bounds(ONE, math.inf)
        first, last = decimal(mpq(scale.shortest), 2), decimal(mpq(lengths[-1]))
        stray = min(filter(scale.is_stray, sample.drawn), default=None)
        return replace(
            seen,
            ratio=max(seen.ratio, bounds.low),
            bounds=bounds,
            scope=f"{runs:,} runs, for seasons from {first} to {last}",
            complete=seen.ratio == math.inf or lengths[-1] == setting.last,
            doubt=seen.doubt or unsettled(runs),
            margin=_margin(setting),
            confidence=statistics.CONFIDENCE,
            band=(lambda _: bounds) if sample.given_up() else band.at,
            stray=None if stray is None else _stray_draw(stray),
            mistake=None,
            shifted=None,
        )


def _stray_draw(wait: Wait) -> str:
    what = "never bought" if wait == NEVER else f"rented for {wait:.6g} and then bought"
    return f"one run {what}, which no optimal rule does; check first_day and buys"


def note_sampling(setting: Setting) -> None:
    seed = setting.sampling.seed
    setting.assume(
        f"runs are independent, from seed {seed}, which also seeds the global generators of random and numpy"
    )


def unsettled(runs: int) -> str:
    return f"{runs:,} runs do not settle it; raise max_samples or margin, or give the rule's chances"


class Pace:
    """Warns once, when work of unknown length has taken long and is not done."""

    def __init__(self, job: str = "sampling until the verdict is settled") -> None:
        self._job, self._start, self._warned = job, time.monotonic(), False

    def forewarn(self) -> None:
        spent = time.monotonic() - self._start
        if spent > 10 and not self._warned:
            self._warned = True
            forewarn(6 * spent, self._job)


class _Sample:
    """Counts the waits that were drawn, those that the guide guessed, and the longer of the two in each run."""

    def __init__(self, sampler: Sampler, guesses: int) -> None:
        seed = sampler.setting.sampling.seed
        self._sampler, self._uniform = sampler, random.Random(f"first {seed}").random
        self._run = partial(Steered(seed).run, sampler.draw)
        # With a power of 2, each guess has exactly the same share of the uniform numbers.
        size = 1 << guesses.bit_length()
        with seeded(seed, 0):
            self.guide = self._waits((cell + 0.5) / size for cell in progress(range(size), "steering", size))
        self.in_guide = Counter(self.guide)
        self.drawn, self.guessed, self.longer = Counter[Wait](), Counter[Wait](), Counter[Wait]()

    def _waits(self, firsts: Iterable[float]) -> list[Wait]:
        wait, run = self._sampler.scale.wait, self._run
        return [wait(run(first)) for first in firsts]

    def grow(self, size: int) -> None:
        guide, cells = self.guide, len(self.guide)
        starts = range(self.drawn.total(), size, _BATCH)
        for start in progress(starts, "sampling, in hundreds", len(starts)):
            firsts = [self._uniform() for _ in range(min(_BATCH, size - start))]
            waits, guesses = self._waits(firsts), [guide[int(first * cells)] for first in firsts]
            self.drawn.update(waits)
            self.guessed.update(guesses)
            self.longer.update(map(max, waits, guesses))
            if self.given_up():
                return

    def given_up(self) -> bool:
        return self._sampler.scale.gives_up and NEVER in self.drawn

    def chances(self, lengths: Sequence[Length], step: int, strength: int) -> Iterator[Bought]:
        """For each length, bounds on the chance of having bought in a season that long."""
        runs = self.drawn.total()
        counted = (self.drawn, self.guessed, self.longer, self.in_guide)
        for drawn, guessed, both, in_guide in zip(*(_bought(each, lengths, step) for each in counted), strict=True):
            guide = mpq(in_guide, len(self.guide))
            early, late = drawn - both, guessed - both
            yield Bought(
                1 - _most_chance(runs, runs - drawn, 1 - guide, late, early, strength),
                _most_chance(runs, drawn, guide, early, late, PASSING_STRENGTH),
                _most_chance(runs, drawn, guide, early, late, strength),
            )


def _most_chance(runs: int, seen: int, guide: mpq, missed: int, invented: int, strength: int) -> mpq:
    """Bounds the chance of an event that `seen` runs had, and that the guide gives the chance `guide`.

    The guide `missed` it in some runs, and `invented` it in others.
    """
    plain = min(mpq(most_expected(seen, strength)), runs - least_expected(runs - seen, strength))
    guided = guide + mpq(most_expected(missed, strength) - least_expected(invented, strength), runs)
    return max(ZERO, min(mpq(plain, runs), guided, ONE))


def _bought(counts: Counter[Wait], lengths: Sequence[Length], step: int) -> list[int]:
    """For each length, how many of these waits are over within it."""
    in_cell = [0] * (len(lengths) + 1)
    for wait, count in counts.items():
        in_cell[bisect_left(lengths, mpq(wait) + step)] += count
    return list(accumulate(in_cell[:-1]))
