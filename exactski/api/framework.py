"""Theorem 5's framework, for other problems than ski rental."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from functools import cache
from typing import TypeVar

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.argument_types import Number
from exactski.solutions.iid.framework import METHODS, Equilibrium, Search, fractions, solve_on_cover
from exactski.support.errors import InputError, one_of

Point = TypeVar("Point", bound=Hashable)
Algorithm = TypeVar("Algorithm", bound=Hashable)


def equilibrium(
    cover: Iterable[Point],
    best_response: Callable[[Mapping[Point, Fraction]], Algorithm],
    utility: Callable[[Algorithm, Point], Number],
    eps: Number = 0,
    method: Search = "double-oracle",
) -> Equilibrium:
    """Minimises, over mixes of algorithms, the largest expected utility on a cover.

    Args:
        cover: The adversary's points. The upper bound is over these alone.
        best_response: From weights on the points, an algorithm of least expected utility. The lower bound is only
            as true as this.
        utility: The adversary's exact payoff, from an algorithm and a point.
        eps: The largest gap between the bounds.
        method: "double-oracle", or the paper's multiplicative "weights", which need an eps above 0.

    Returns:
        An `Equilibrium`, with both mixes and their bounds.

    Raises:
        InputError: The cover is empty, or `best_response` is seen not to be best.
        GapNotReached: The bounds did not come within eps.

    Example:
        >>> def best_guess(weights):
        ...     return max(weights, key=weights.get)
        >>> exactski.equilibrium(["heads", "tails"], best_guess, lambda guess, coin: int(guess != coin)).upper
        Fraction(1, 2)
    """
    one_of(method, METHODS, "method")
    points, gap = list(dict.fromkeys(cover)), read.tolerance(eps, "eps")
    if not points:
        raise InputError("the cover is empty; give at least one point")
    if method == "weights" and not gap:
        raise InputError("multiplicative weights only approach the value; give eps > 0")

    @cache
    def payoff(algorithm: Algorithm, point: Point) -> mpq:
        return read.rational(utility(algorithm, point), "the utility")

    return solve_on_cover(points, lambda prior: best_response(fractions(prior)), payoff, gap, method)
