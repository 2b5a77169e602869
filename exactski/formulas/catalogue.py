"""The closed forms that `formula` prints and `table` evaluates."""

from collections.abc import Callable
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactski.exact import read
from exactski.exact.errors import InputError
from exactski.model.game import Game, payoff
from exactski.solutions import bayes, forms


class Form(NamedTuple):
    """`title` is LaTeX, with <T>, <k> and so on for the arguments. `holds` lists its side conditions."""

    title: str
    indices: str
    value: Callable[..., mpq]
    holds: Callable[[Game], list[Any]] = lambda game: []
    uses_T: bool = True


FORMS = {
    "ratio": Form("v", "", forms.ratio),
    "ratio-short": Form("v", "", forms.short_ratio, lambda g: [g.B > 1, g.B < g.T, forms.short(g)]),
    "ratio-long": Form("v", "", forms.long_ratio, lambda g: [g.B > 1, g.ceil + g.floor <= g.T]),
    "classical-ratio": Form("v", "", forms.classical_ratio, lambda g: [g.B > 1, g.equal(g.B, g.floor)], False),
    "payoff": Form("u(A^{<l>}, F^{<k>})", "lk", payoff),
    "algorithm": Form(r"\Pr[A^{<l>}]", "l", forms.algorithm),
    "adversary": Form(r"\Pr[F^{<k>}]", "k", forms.adversary),
    "eta": Form(r"\eta_{<k>}^{<T>}", "k", forms.eta),
    "bayes-cost": Form(r"\mathrm{OPT}_{<p>}", "p", bayes.optimal_cost),
}


def read_indices(name: str, given: dict[str, Any]) -> dict[str, mpq]:
    """Those of k, l and p that were given, as exact numbers."""
    values = {}
    for index, value in given.items():
        if value is not None:
            if name not in FORMS or index not in FORMS[name].indices:
                raise InputError(f"{name} takes no {index}; leave it out")
            values[index] = (
                read.probability(value, "p") if index == "p" else read.integer(value, index, int(index == "k"))
            )
    return values


def in_range(indices: dict[str, mpq], T: int) -> bool:
    return all(value <= T for value in indices.values())
