"""Known and unknown p: Theorem 10's optimum, Theorem 13's best response, and Lemma 16's cover."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from flint import arb, arb_poly, fmpq_poly
from gmpy2 import mpq, mpz

from exactski.exact.lazy_results import Result
from exactski.model.game import MAX_POWER_BITS, Game
from exactski.model.iid_cost import require_iid_size
from exactski.model.mix import over_one_denominator
from exactski.model.policy import ONE, ZERO, CountPolicy, Policy
from exactski.model.threshold_policies import Thresholds
from exactski.referee.best_response import best_response_by_count
from exactski.support.errors import within

_EXACT_DAYS = 100

"""p as a number, a ball, or a polynomial."""
type Prior = Mapping[mpq, mpq]
"""The weight of each p. The point p = 0 stands for the limit p → 0."""


@dataclass(frozen=True)
class Bayes(Result):
    """One who knows p pays `cost`. That `policy` buys on the first good day, if it comes by `last_day`."""

    cost: Fraction
    last_day: int
    policy: Policy = field(compare=False)


@dataclass(frozen=True)
class IidCost(Result):
    """A policy's expected `cost`, the `optimum` of one who knows p, and their `ratio`."""

    cost: Fraction
    optimum: Fraction
    ratio: Fraction


def last_buying_day(game: Game, p: mpq) -> int:
    """One who knows p buys on the first good day, if it comes by this day."""
    day = game.cases(
        (game.B <= 1, lambda: game.T),
        (p * (game.T - 1) < game.B - 1, lambda: 0),
        (True, lambda: game.whole(game.T - (game.B - 1) / p)),
    )
    return int(day) if isinstance(day, mpq) else day


def cost_until[Chance: (mpq, arb, arb_poly, fmpq_poly)](T: int, B: object, k: int, p: Chance) -> Chance:
    """The cost of buying on the first good day if it comes by day k, and otherwise never."""
    return cost_given_all_bad(T, B, k, p, (1 - p) ** k)


def cost_given_all_bad[Chance: (mpq, arb, arb_poly, fmpq_poly)](
    T: int, B: Any, k: int, p: Chance, all_bad: Chance
) -> Chance:
    """`cost_until`, given the chance `all_bad` that none of the first k days is good. B has p's type."""
    cost: Chance = B * (1 - all_bad) + all_bad * p * (T - k)
    return cost


def optimal_cost(game: Game, p: mpq) -> mpq:
    """OPT_p(p)."""
    k = last_buying_day(game, p)
    if isinstance(k, int) and isinstance(p, mpq):
        within(k * p.denominator.bit_length(), MAX_POWER_BITS, "the answer's length in bits", "use `formula`")
    return cost_until(game.T, game.B, game.let("k", k), p)


def optimal_cost_over_p(game: Game, p: mpq) -> mpq:
    return optimal_cost(game, p) / p if p else game.T * min(ONE, game.B)


def optimal_policy(game: Game, p: mpq) -> CountPolicy:
    return CountPolicy(game, "bayes", partial(_buys_until, last_buying_day(game, p)))


def _buys_until(last: int, day: int, goods: int) -> mpq:
    return ONE if day <= last else ZERO


class Piece(NamedTuple):
    """On [low, high], OPT_p is `cost_until` day k."""

    k: int
    low: mpq
    high: mpq


def pieces(game: Game, delta: mpq) -> list[Piece]:
    first, last = (last_buying_day(game, p) for p in (delta, ONE))
    cuts = [delta, *((game.B - 1) / (game.T - k) for k in range(first + 1, last + 1)), ONE]
    found = [Piece(k, cuts[k - first], cuts[k - first + 1]) for k in range(first, last + 1)]
    return [piece for piece in found if piece.low < piece.high] or found


def cover_spacing(game: Game, eps: mpq) -> mpq:
    return eps / (8 * (game.B + 1) ** 2 * (game.T + 1) ** 2 * game.T)


def cover(game: Game, eps: mpq, delta: mpq) -> Iterator[mpq]:
    """Lemma 16's cover of (delta, 1]: each piece cut into equal steps no longer than the spacing."""
    for _, low, high in pieces(game, delta):
        steps = max(1, -game.whole((low - high) / cover_spacing(game, eps)))
        yield from (low + (high - low) * step / steps for step in range(1, steps + 1))


def best_response(game: Game, prior: Prior) -> tuple[mpq, Thresholds]:
    """The least expected ratio of any algorithm against a prior, and a policy that attains it.

    More good days so far make more good days to come likelier, so the policy is one of thresholds.
    """
    weights, common = _sequence_weights(game, prior)
    cost, buys = best_response_by_count(game, weights)
    return cost / common, tuple(counts[0] if counts else day + 1 for day, counts in enumerate(buys, 1))


def forced_lower_bound(game: Game, prior: Prior, bits: int) -> mpq:
    """A lower bound on `best_response`'s ratio, within about 2^-bits of it, from shorter numbers.

    No cost is negative, so rounding the sequences' weights down can only lower each algorithm's weighted cost.
    """
    weights, common = _sequence_weights(game, prior)
    # There are 2^T sequences, each with an error of its own.
    cut = max(0, common.bit_length() - game.T - bits) if game.T > _EXACT_DAYS else 0
    cost, _ = best_response_by_count(game, [weight >> cut for weight in weights])
    return cost * (mpz(1) << cut) / common


def _sequence_weights(game: Game, prior: Prior) -> tuple[list[mpz], mpz]:
    """For k = 1..T, over one denominator: a sequence with k good days weighs p^(k-1) (1-p)^(T-k), over OPT_p/p."""
    T = game.T
    require_iid_size(game)
    shares = (weight / optimal_cost_over_p(game, p) / p.denominator ** (T - 1) for p, weight in prior.items())
    scaled, common = over_one_denominator(shares)
    weights = [mpz(0)] * T
    for p, share in zip(prior, scaled, strict=True):
        good, bad = p.numerator, p.denominator - p.numerator
        if not bad:
            weights[-1] += share
            continue
        term = share * bad ** (T - 1)
        for k in range(T):
            weights[k] += term
            term = term // bad * good
    return weights, common
