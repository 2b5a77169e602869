"""The adversary that leaves the algorithm indifferent between renting and buying, for a lower bound with no hints.

Let S(k) be the sum of Pr[F^j]/min(j, B) over j ≥ k. Buying on good day k costs B·S(k), and renting first costs
S(k) + B·S(k + 1). So indifference means that S(k + 1) = (1 - 1/B)·S(k). That goes on for m days, after which all the
weight that is left is on the longest season.
"""

from collections.abc import Iterator
from contextlib import suppress

import sympy
from sympy import Expr

from exactski.model.evaluation import Values, value_of
from exactski.model.expressions import Growth, is_whole
from exactski.prover.rules.lower_bound import LowerBound, Tails
from exactski.prover.rules.proposition import hindsight
from exactski.prover.rules.roots import OPENING
from exactski.prover.rules.symbols import B, T, k

MOST_CUT_OFFS_TRIED = 10_000

type Adversary = tuple[Expr, Tails]


def candidates(stated: LowerBound, sample: Values) -> Iterator[Adversary]:
    """The likeliest first. In the whole game with no trade-off, the first is optimal."""
    fewest, most = stated.start.lengths()
    if stated.season is None:
        yield _indifferent(stated.start.answered(0).goods, most)
        if stated.start != OPENING:
            yield _one_season(fewest)
    else:
        for cut_off in dict.fromkeys(_cut_offs(stated, sample)):
            yield _indifferent(sympy.S.Zero, stated.season, cut_off)
        yield _one_season(stated.season)


def _cases(*rows: tuple[Expr, Expr]) -> Expr:
    return sympy.Piecewise(*rows, evaluate=False)


def _one_season(length: Expr) -> Adversary:
    lasts = _cases((1, k <= length), (0, True))
    tails = Tails(lasts, lasts / hindsight(length), lasts * hindsight(length - k + 1) / hindsight(length))
    return _cases((1, sympy.Eq(k, length)), (0, True)), tails


def _indifferent(seen: Expr, longest: Expr, *cut_off: Expr) -> Adversary:
    """After `seen` good days. Buying stops paying ⌊B⌋ days before the end, and hindsight stops rising at B."""
    m = sympy.Min(longest - sympy.floor(B), sympy.ceiling(B) - 1, *cut_off, evaluate=False)
    q, rest, next_day = 1 - 1 / B, (B - 1) / hindsight(longest - m), k if seen == 0 else sympy.Max(k, seen + 1)
    last = hindsight(longest) * rest
    falling = q ** (next_day - m)
    weight = _cases((0, k > longest), (falling, k <= m), (rest, True))
    chance = _cases((0, k > longest), ((B + next_day - 1) * falling - B + 1 + last - m * rest, k <= m), (last, True))
    short = (0, k <= seen), (k * q ** (k - m) / B, k < m), (m * (1 - rest), sympy.Eq(k, m))
    hedging = (
        _cases(*short, (last, sympy.Eq(k, longest)), (0, True)),
        chance,
        weight,
        hindsight(longest - k + 1) * weight,
    )
    one_season, its_tails = _one_season(longest)
    mix, *tails = (
        _cases((one, m > seen), (other, True)) for one, other in zip(hedging, (one_season, *its_tails), strict=True)
    )
    return mix, Tails(*tails)


def _cut_offs(stated: LowerBound, sample: Values) -> Iterator[Expr]:
    """In a trade-off, indifference ends on the day when the best rule has surely bought. The bounds often name it."""
    for part in filter(None, (stated.robustness, stated.ratio)):
        for power in sorted(part.atoms(sympy.Pow, Growth), key=str):
            if not (exponent := power.args[1]).is_Rational:
                yield -exponent if exponent.could_extract_minus_sign() else exponent
    yield from (symbol for symbol in stated.scope.symbols if is_whole(symbol) and symbol not in (T, stated.season))
    with suppress(ArithmeticError, KeyError):
        price, robustness = sample["B"], value_of(stated.robustness, sample)
        days = range(1, min(int(price) + 1, MOST_CUT_OFFS_TRIED))
        yield sympy.Integer(next((n - 1 for n in days if robustness * (1 - (1 - 1 / price) ** n) >= 1), len(days)))
    yield sympy.ceiling(B)
