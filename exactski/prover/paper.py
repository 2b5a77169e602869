"""The paper's quantities as functions of symbols, and the potentials that prove them.

The first group is made by running the package's own closed forms on symbols, so a proof about them is a proof about
what `solve`, `formula` and the rest evaluate. The second group is not trusted: the rules check it where it is used.
"""

from dataclasses import dataclass
from typing import Any

import sympy
from sympy import Expr

from exactski.model import game as rules
from exactski.model.expressions import Growth
from exactski.model.symbolic_game import SymbolicGame, symbolic_game
from exactski.prover.rules.inputs import Value, define, expression
from exactski.prover.rules.lower_bound import Tails
from exactski.prover.rules.symbols import B, T, day, goods, integer, k, real
from exactski.referee.worst import Position
from exactski.solutions import forms, named_policies
from exactski.solutions.iid import bayes

_l, _p, _eps = integer("l"), real("p"), real("epsilon")


@dataclass(frozen=True)
class _Game(SymbolicGame):
    """Keeps the names that the closed forms give to quantities of the game."""

    def named(self, name: str, value: Any) -> Expr:
        return super().named(name, lambda: define(name, [T], value())(T))

    def least(self, left: Any, right: Any) -> Expr:
        return sympy.Min(left, right, evaluate=False)


_game = _Game(T, B, sympy.floor(B), sympy.ceiling(B))


def _cases(*cases: tuple[Any, Any]) -> Expr:
    return sympy.Piecewise(*cases, evaluate=False)


hindsight = define("OPT", [k], rules.hindsight(_game, k))
pure_cost = define("cost", [_l, k], rules.pure_cost(_game, _l, k))
"""What A^l pays on k good days."""
payoff = define("u", [_l, k], rules.payoff(_game, _l, k))
value = define("v", [T], forms.ratio(_game))
classical_ratio = define("classical", [], forms.classical_ratio(_game))()
deterministic_ratio = define("deterministic", [T], forms.deterministic_ratio(_game))
hedging_days = define("hedged", [T], forms.hedging_days(symbolic_game()))
algorithm = define("PrA", [T, _l], forms.algorithm(_game, _l))
"""Pr[A^l] in Theorem 22."""
adversary = define("PrF", [T, k], forms.adversary(_game, k))
"""Pr[F^k] in the same equilibrium."""
eta = define("eta", [T, k], forms.eta(_game, k))
subgame_policy = define("SG", [day, goods], named_policies.lemma_25_chance(_game, day, goods))(day, goods)
"""The Lemma 25 policy."""
conditional_value = define("w", [day, goods], forms.subgame_value(_game, Position(T - day, goods, sympy.S.One, goods)))
"""The value of the subgame after so many days and good days, having rented throughout."""
last_buying_day = define("last", [T, _p], bayes.last_buying_day(_game, _p))
cost_until = define("until", [T, k, _p], bayes.cost_until(T, B, k, _p))
optimal_cost = define("OPTp", [T, _p], bayes.optimal_cost(_game, _p))
cover_spacing = define("spacing", [_eps], bayes.cover_spacing(_game, _eps))


_v, _m, _D = value(T), forms.hedging_days(_game), forms.last_cost(_game)
_short, _free, _dear = forms.short(_game), B <= 1, B >= T

bought = define(
    "bought",
    [T, k],
    _cases(
        (sympy.Min(k, 1), _free),
        (0, _dear),
        ((_v - 1) * (Growth(B, k) - 1), k <= _m),
        ((_v - 1) * (Growth(B, _m) - 1), _short),
        (1, True),
    ),
)
"""The chance that Theorem 22's policy has bought after k good days."""
season_cost = define(
    "paid",
    [T, k],
    _cases(
        (B * sympy.Min(k, 1), _free),
        (k, _dear),
        (_v * k, k <= _m),
        (_v * _m + (k - _m) * (1 - bought(T, k)), _short),
        (_v * B, True),
    ),
)
"""What it has paid by then."""

_rate = 1 + (B - 1) * eta(T, goods + 1)
_hedging = (goods < _m) & (B > 1)
_to_come = define(
    "ahead",
    [T, goods, k],
    _cases((_rate * (sympy.Min(k, B) - goods), _hedging), (k - goods, k < B), (sympy.Min(T - goods, B), True)),
)


def potential(horizon: Value) -> Expr:
    """A bound on the cost to come, for one who plays Theorem 22's η for this horizon, which may shrink on bad days."""
    return _to_come(expression(horizon), goods, k)


_longer = define(
    "longer",
    [T, k],
    _cases(
        (0, k > T),
        (1 / sympy.Min(T, B), _free | _dear),
        (_v / B / Growth(B, k - 1), k <= _m),
        (_v / B / Growth(B, _m - 1) * (B - 1) / _D, True),
    ),
)
_lasts = define(
    "lasts",
    [T, k],
    _cases((0, k > T), (1, _free | _dear), ((B + k - 1) * _longer(T, k) - _v + 1, k <= _m), (B * _longer(T, k), True)),
)


def tails(horizon: Value, count: Value = k) -> Tails:
    """The sums of `adversary(horizon, j)` over j ≥ count, which bound every algorithm from below."""
    days, weight = expression(horizon), _longer(horizon, count)
    return Tails(_lasts(days, count), weight, sympy.Min(B, days - expression(count) + 1) * weight)


def bayes_policy(p: Value) -> Expr:
    """Theorem 10's policy for this p: it buys on the first good day, unless that comes after its last buying day."""
    return _cases((1, day <= last_buying_day(T, p)), (0, True))


def cost_to_come(last: Value, p: Value) -> Expr:
    """After `day`, for one who still rents and will buy on any good day up to day `last`."""
    return cost_until(T - day, sympy.Max(0, expression(last) - day), p)
