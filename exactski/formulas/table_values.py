"""Computes the values in a table: of a closed form, of a policy's ratio, or of the prior-independent ratio."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import chain

from exactski.exact.write import fraction
from exactski.formulas.catalogue import FORMS, Indices
from exactski.formulas.tables import Cells, Table
from exactski.model.game import Game, require_finite
from exactski.model.iid_cost import MAX_IID_DAYS
from exactski.solutions.named_policies import PolicyLike, policy_for
from exactski.solutions.refereed_results import worst_for
from exactski.support.errors import InputError, within
from exactski.support.progress import progress
lazy from exactski.solutions.iid.prior import solve_prior

type Grid = Sequence[Sequence[Game]]
"""A row for each horizon, and in it a game for each price."""


def form_table(games: Grid, name: str, given: Indices) -> Table:
    form = FORMS[name]
    if missing := [index for index in form.indices if index not in given]:
        raise InputError(f"a table of {name} needs a value for {' and '.join(missing)}")
    if given and any(row[0].endless for row in games):
        raise InputError(f"a table of {name} needs whole numbers for T; `formula` and `solve` take T=inf")
    indices = [given[index] for index in form.indices]

    def cell(game: Game) -> Fraction | None:
        applies = all(form.holds(game)) and all(form.ranges(game, *indices))
        return fraction(form.value(game, *indices)) if applies else None

    return _table(games, _cells(games, cell))


def policy_table(games: Grid, policy: PolicyLike) -> Table:
    return _table(games, _cells(games, lambda game: worst_for(policy_for(game, policy)).ratio))


def prior_table(games: Grid) -> Table:
    for row in games:
        require_finite(row[0], "the prior-independent problem")
        within(row[0].T, MAX_IID_DAYS, "T", "use a shorter horizon")
    solved = cache(solve_prior)
    lower, upper = _cells(games, lambda game: solved(game).lower), _cells(games, lambda game: solved(game).upper)
    return _table(games, lower, upper)


def _cells(games: Grid, cell: Callable[[Game], Fraction | None]) -> Cells:
    width = len(games[0])
    cells = [cell(game) for game in progress(chain.from_iterable(games), "cells", len(games) * width)]
    return tuple(tuple(cells[start : start + width]) for start in range(0, len(cells), width))


def _table(games: Grid, cells: Cells, upper: Cells | None = None) -> Table:
    return Table(tuple(row[0].horizon for row in games), tuple(fraction(game.B) for game in games[0]), cells, upper)
