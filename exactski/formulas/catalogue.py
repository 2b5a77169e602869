"""The closed forms that `formula` prints and `table` evaluates."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from gmpy2 import mpq

from exactski.exact import read
from exactski.model.game import Game, payoff
from exactski.referee.worst import Position
from exactski.solutions import forms
from exactski.solutions.iid import bayes
from exactski.support.errors import InputError

FormName = Literal[
    "ratio",
    "ratio-short",
    "ratio-long",
    "classical-ratio",
    "deterministic-ratio",
    "payoff",
    "algorithm",
    "adversary",
    "eta",
    "subgame-value",
    "bayes-cost",
]
FormulaName = Literal[FormName, "classical-limit", "cost", "iid-cost"]
FormulaFormat = Literal["latex", "sympy", "python", "mathematica"]

type Indices = Mapping[str, int | mpq]
"""Values of k, l and p."""


class Form(NamedTuple):
    """A closed form, such as η_k^T.

    Attributes:
        title: The left side of its equation in LaTeX, with $T, $k and so on for the arguments.
        indices: Which of k, l and p it takes, in order.
        value: Computes it from the game and then the indices.
        ranges: From the same arguments, the conditions under which the indices have a meaning, such as k ≤ T.
        holds: The conditions on the game under which it is true.
        in_pieces: Whether to write it as one expression between each two whole prices, when only B is a symbol.
    """

    title: str
    indices: str
    value: Callable[..., mpq]
    ranges: Callable[..., list[bool]] = lambda game: []
    holds: Callable[[Game], list[bool]] = lambda game: []
    in_pieces: bool = True


def _rents(game: Game, l: int) -> list[bool]:
    return [l >= 0, l <= game.T]


def _goods(game: Game, k: int) -> list[bool]:
    return [k >= 1, k <= game.T]


def _history(game: Game, k: int, l: int) -> list[bool]:
    """A season with no good day has no ratio."""
    return [k >= 0, l >= 0, k + l <= game.T, l < game.T]


def _subgame_value(game: Game, k: int, l: int) -> mpq:
    """Conditional on renting through k good days and l bad ones. Then the shortest season is never the worst."""
    one = game.B**0  # A rational or a sympy number, as the game is.
    return forms.subgame_long_ratio(game, Position(game.let("n", game.T - k - l), k, one, one * k))


FORMS: dict[str, Form] = {
    "ratio": Form("v", "", forms.ratio),
    "ratio-short": Form("v", "", forms.short_ratio, holds=lambda g: [g.B > 1, g.B < g.T, forms.short(g)]),
    "ratio-long": Form("v", "", forms.long_ratio, holds=lambda g: [g.B > 1, g.ceil + g.floor <= g.T]),
    "classical-ratio": Form("v", "", forms.classical_ratio, holds=lambda g: [g.B > 1, g.equal(g.B, g.floor)]),
    "deterministic-ratio": Form(r"v_{\mathrm{det}}", "", forms.deterministic_ratio, in_pieces=False),
    "payoff": Form("u(A^{$l}, F^{$k})", "lk", payoff, lambda game, l, k: _rents(game, l) + _goods(game, k)),
    "algorithm": Form(r"\Pr[A^{$l}]", "l", forms.algorithm, _rents),
    "adversary": Form(r"\Pr[F^{$k}]", "k", forms.adversary, _goods),
    "eta": Form(r"\eta_{$k}^{$T}", "k", forms.eta, _goods),
    "subgame-value": Form("v_{$k, $l}", "kl", _subgame_value, _history),
    "bayes-cost": Form(
        r"\mathrm{OPT}_{$p}", "p", bayes.optimal_cost, lambda game, p: [p >= 0, p <= 1], in_pieces=False
    ),
}


def read_indices(name: str, given: Mapping[str, object]) -> Indices:
    """Those of k, l and p that were given, as exact numbers."""
    values: dict[str, int | mpq] = {}
    for index, value in given.items():
        if value is None:
            continue
        if name not in FORMS or index not in FORMS[name].indices:
            raise InputError(f"{name} takes no {index}; leave it out")
        least = 1 if index == "k" and name != "subgame-value" else 0
        values[index] = read.probability(value, "p") if index == "p" else read.integer(value, index, least)
    return values
