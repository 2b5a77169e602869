"""What holds for every value of a symbol, or on every sequence, holds on average over them."""

from collections.abc import Iterator
from dataclasses import dataclass

from sympy import Expr

from exactski.prover.rules.algebra import Plain
from exactski.prover.rules.obligations import Obligation
from exactski.prover.rules.proposition import Proposition
from exactski.prover.rules.symbols import B, T
from exactski.support.errors import InputError, quoted


@dataclass(frozen=True)
class Average(Proposition):
    """The two sides of `each`, which is proved, have means that compare as they do.

    The means are over any distribution of the symbol `over` or, with none, of the sequences, within what `each` covers.
    """

    each: Plain
    over: Expr | None

    def steps(self) -> Iterator[Obligation]:
        """Weights are not negative, so there is nothing more to show."""
        yield from ()


def require_a_comparison(stated: Proposition) -> Plain:
    if not isinstance(stated, Plain) or getattr(stated.claim, "rel_op", None) not in ("<=", ">=", "=="):
        raise InputError("only a statement made by `equal` or `at_most` can be averaged")
    return stated


def read_average(stated: Proposition, over: Expr | None) -> Average:
    each = require_a_comparison(stated)
    if over is None and not any(each.algorithms):
        raise InputError("it is about no sequence; give `over`, the symbol to average over")
    if over is not None and (over not in each.scope.symbols or over in (T, B)):
        raise InputError(f"`over` must be one of the statement's own symbols, not {quoted(over)}")
    return Average(each.scope, each, over)
