"""The prior-independent policy, with exact bounds on its ratio.

A search in floats proposes a prior over p and a mix of policies, which are rounded to rationals. The bounds do not rest
on that search. Any prior gives a lower bound, the ratio of the best response to it. Any mix gives an upper bound, its
largest ratio over p. Both are computed exactly, or rounded outwards.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import islice

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.lazy_results import Result
from exactski.exact.write import decimal, fraction, round_down, round_up
from exactski.model.game import Game, require_finite
from exactski.model.iid_cost import require_iid_size
from exactski.model.policy import ONE, ZERO
from exactski.model.threshold_policies import ThresholdMix, Thresholds
from exactski.solutions import forms
from exactski.solutions.iid import bayes
from exactski.solutions.iid.framework import (
    MAX_ROUNDS,
    METHODS,
    Bracket,
    Search,
    Weights,
    double_oracle,
    fractions,
    support,
    tightest,
)
from exactski.solutions.iid.matrix_game import Matrix, Mixes, exact_mixes
from exactski.solutions.iid.ratio_curve import MAX_SIMPLE_DENOMINATOR, RatioCurve, cost_polynomial, places
from exactski.support.errors import GapNotReached, InputError, one_of, within
from exactski.support.progress import progress
lazy from exactski.solutions.iid.float_search import FloatGame

DEFAULT_EPS = mpq(1, 10**9)
FLOAT_EPS = mpq(1, 10**11)
MAX_DAYS_BEYOND_FLOATS = 100
MAX_PLACES = 60
_MAX_REFINED_DAYS = 400  # Past this, a search in rationals is too slow to try when the floats fall short.


@dataclass(frozen=True)
class PriorSolution(Result):
    """The best ratio when each day is good with an unknown chance p, from `delta` to 1. p = 0 stands for the limit.

    Attributes:
        lower, upper: Proved bounds on that ratio, which the paper calls β.
        prior: A distribution over p, on which every algorithm's expected ratio is at least `lower`.
        policy: A policy whose ratio is at most `upper` at every p.
        mix: The same policy, as the chance of each of several threshold rules. A key has a number for each day: the
            rule buys on that day if it is good, and at least so many days were good, that one included.
    """

    T: int
    B: Fraction
    delta: Fraction
    lower: Fraction
    upper: Fraction
    prior: Mapping[Fraction, Fraction]
    mix: Mapping[Thresholds, Fraction] = field(repr=False)
    policy: ThresholdMix = field(repr=False, compare=False)


def solve_prior(
    game: Game, eps: mpq = DEFAULT_EPS, delta: mpq = ZERO, method: Search = "double-oracle"
) -> PriorSolution:
    require_finite(game, "the prior-independent problem")
    one_of(method, METHODS, "method")
    require_iid_size(game)
    if eps < mpq(1, 10**MAX_PLACES):
        raise InputError(f"eps must be at least 1e-{MAX_PLACES}; a small rational value comes out exact anyway")
    if eps < FLOAT_EPS:
        within(game.T, MAX_DAYS_BEYOND_FLOATS, "T, with eps below 1e-11,", "use a larger eps")
    if method == "weights" and eps < mpq(1, 1000):
        raise InputError("multiplicative weights need eps of at least 0.001; the double oracle goes further")
    solver = _Solver(game, eps, delta)
    lower, prior, upper, mix = solver.solve(method)
    if lower != upper:
        lower, upper = round_down(lower, solver.digits), round_up(upper, solver.digits)
    if upper - lower > eps:
        raise GapNotReached(f"the certified bounds are still {decimal(upper - lower, 3)} apart; raise eps")
    return PriorSolution(
        game.T,
        fraction(game.B),
        fraction(delta),
        fraction(lower),
        fraction(upper),
        {fraction(p): fraction(prior[p]) for p in sorted(prior)},
        fractions(mix),
        ThresholdMix(game, "prior-independent", mix),
    )


class _Solver:
    def __init__(self, game: Game, eps: mpq, delta: mpq) -> None:
        self.game, self.eps, self.delta = game, eps, delta
        self.digits = places(min(eps, DEFAULT_EPS)) + game.ceil.bit_length() // 3
        self.pure_curve = cache(lambda thresholds: self.curve({thresholds: ONE}))
        self.payoff = cache(lambda thresholds, p: self.pure_curve(thresholds).ratio(p))

    def solve(self, method: Search) -> Bracket[mpq]:
        if forms.trivial(self.game) or self.delta == 1:
            buy_at_once = self.game.B < self.game.T or self.game.B <= 1
            return self.certified({ONE: ONE}, {tuple(1 if buy_at_once else day + 2 for day in range(self.game.T)): ONE})
        search = FloatGame(self.game, float(self.delta))
        if method == "weights":
            guess = _until(search.weights(), float(self.eps) * 0.8, MAX_ROUNDS)
        else:
            guess = _until(search.double_oracle(), float(min(self.eps, DEFAULT_EPS)) / 8, 300)
        prior = support(self.rounded({self.point(p): mpq(weight) for p, weight in guess.prior.items()}))
        mix = support(self.rounded({thresholds: mpq(weight) for thresholds, weight in guess.mix.items()}))
        peaks = [self.point(p) for p in search.worst(guess.mix)[1]]
        found = self.certified(prior, mix, peaks)
        if method == "weights":
            return found
        if simple := self.simple_peaks(prior, peaks):
            found = self.on_simple_peaks(found, simple)
        if found.upper - found.lower > self.eps and self.game.T <= _MAX_REFINED_DAYS:
            found = self.refined(found, peaks)
        return found

    def point(self, p: float) -> mpq:
        return self.delta if p <= float(self.delta) else max(read.rational(repr(p), "p"), self.delta)

    def rounded(self, weights: Weights[mpq]) -> Weights[mpq]:
        """Short weights that still sum to 1. Those that are short already stay as they are."""
        if sum(weights.values()) == 1 and all(w.denominator < 10**self.digits for w in weights.values()):
            return weights
        short = {key: round_down(weight, self.digits) for key, weight in weights.items()}
        short[max(short, key=short.__getitem__)] += 1 - sum(short.values())
        return short

    def curve(self, mix: Weights[mpq]) -> RatioCurve:
        return RatioCurve(self.game, cost_polynomial(ThresholdMix(self.game, "mix", mix)), self.delta)

    def certified(self, prior: Weights[mpq], mix: Weights[mpq], peaks: list[mpq] | None = None) -> Bracket[mpq]:
        _, _, upper = self.curve(mix).peak(min(self.eps, DEFAULT_EPS) / 4, peaks or [])
        return Bracket(bayes.forced_lower_bound(self.game, prior, 4 * self.digits + 64), prior, upper, mix)

    def best_response(self, prior: Weights[mpq]) -> Thresholds:
        return bayes.best_response(self.game, prior)[1]

    def improved(self, start: Bracket[mpq], found: Bracket[mpq]) -> Bracket[mpq]:
        return tightest(start, found._replace(lower=bayes.best_response(self.game, found.prior)[0]))

    def refined(self, start: Bracket[mpq], peaks: list[mpq]) -> Bracket[mpq]:
        """The double oracle again, in rationals, from where the floats stopped."""

        def worst(mix: Weights[mpq]) -> tuple[mpq, list[mpq]]:
            p, _, bound = self.curve(mix).peak(self.eps / 8)
            return bound, [p]

        def solve(matrix: Matrix) -> Mixes:
            mix, prior = (list(self.rounded(dict(enumerate(weights))).values()) for weights in exact_mixes(matrix))
            return mix, prior

        points = sorted({self.delta, ONE, *start.prior, *peaks})
        search = double_oracle(points, list(start.mix), self.best_response, self.payoff, worst, solve)
        return self.improved(start, _until(search, self.eps / 2, 8 * self.digits))

    def simple_peaks(self, prior: Weights[mpq], peaks: list[mpq]) -> list[mpq]:
        """The simple fractions on which a float prior seems to sit, or [] if some of its points are near none.

        A float prior often splits one peak's weight between points on both sides, so those are averaged first.
        """
        clusters: dict[mpq, dict[mpq, mpq]] = {}
        for p, weight in prior.items():
            clusters.setdefault(min(peaks, key=lambda peak: abs(peak - p)), {})[p] = weight
        simple = []
        for cluster in clusters.values():
            centre = sum((p * weight for p, weight in cluster.items()), ZERO) / sum(cluster.values())
            near = centre if centre == self.delta else mpq(fraction(centre).limit_denominator(MAX_SIMPLE_DENOMINATOR))
            if abs(near - centre) > mpq(1, 10**6) or near < self.delta:
                return []
            simple.append(near)
        return simple

    def on_simple_peaks(self, start: Bracket[mpq], peaks: list[mpq]) -> Bracket[mpq]:
        """Tries for lower = upper: the best prior on these points, and a mix that is level at the inner ones."""
        rows = list(start.mix)

        def worst(mix: Weights[mpq]) -> tuple[mpq, list[mpq]]:
            rows.extend(thresholds for thresholds in mix if thresholds not in rows)
            return max(sum((w * self.payoff(row, p) for row, w in mix.items()), ZERO) for p in peaks), []

        restricted = _until(
            double_oracle(peaks, rows[:], self.best_response, self.payoff, worst, exact_mixes), ZERO, 30
        )
        if restricted.lower < start.lower:
            return start
        # At an inner peak the ratio must be level, so its tangent is held down on both sides.
        sides = [(p, side if self.delta < p < 1 else 0) for p in {self.delta, ONE, *peaks} for side in (-1, 1)]
        tangents = [[self.payoff(row, p) + side * self.pure_curve(row).slope(p) for p, side in sides] for row in rows]
        mix = support(dict(zip(rows, exact_mixes(tangents)[0], strict=True)))
        _, _, upper = self.curve(mix).peak(self.eps / 4, peaks)
        return self.improved(start, restricted._replace(upper=upper, mix=mix))


def _until[Value: (mpq, float)](search: Iterator[Bracket[Value]], gap: Value, rounds: int) -> Bracket[Value]:
    for found in progress(islice(search, rounds), "searching"):
        if found.upper - found.lower <= gap:
            break
    return found
