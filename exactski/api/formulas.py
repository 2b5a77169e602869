"""Formulas and tables. Only formulas load sympy."""

from collections.abc import Iterable
from typing import Literal, get_args

from exactski.api.policy_argument import PolicyOrFile, read_policy_argument
from exactski.exact import read
from exactski.exact.argument_types import Number, Numbers, Weather
from exactski.exact.ranges import read_values
from exactski.formulas.catalogue import FORMS, FormName, FormulaName, read_indices
from exactski.formulas.table_values import form_table, policy_table, prior_table
from exactski.formulas.tables import Table
from exactski.model.game import read_game, require_finite
from exactski.model.weather import read_weather
from exactski.solutions.named_policies import Expression, policy_for
from exactski.support.errors import InputError, one_of, within
lazy from exactski.formulas import closed_forms, policy_costs
lazy from exactski.formulas.assumptions import read_assumptions
lazy from exactski.formulas.formula import Formula

TableName = Literal[FormName, "prior-ratio"]

MAX_CELLS = 250_000


def formula(
    name: FormulaName,
    T: Number | None = None,
    B: Number | None = None,
    *,
    k: Number | None = None,
    l: Number | None = None,
    p: Number | None = None,
    policy: PolicyOrFile | None = None,
    weather: Weather | None = None,
    assume: str | Expression | Iterable[str | Expression] = (),
) -> Formula:
    """A closed form, such as the game's value, in which whatever you do not give stays a symbol.

    If B is the only symbol left, most formulas come in pieces, one between each two whole prices.

    Args:
        name: Which formula, such as "ratio", "eta" or "cost". docs/formulas.md lists them all.
        T: The number of days, or "inf" for the limit as T grows.
        B: The price.
        k: A number of good days.
        l: A number of days rented. For "subgame-value", it is the number of bad days so far.
        p: The chance of a good day.
        policy: For "cost" and "iid-cost": a name (by default "subgame"), or your own policy.
        weather: For "cost": the sequence.
        assume: Conditions, such as "1 < B < T", "short", "long" or "whole", or sympy relations. Only the cases
            that they allow are kept.

    Returns:
        A `Formula`, with a sympy expression, and `render` for LaTeX and code.

    Raises:
        InputError: The formula does not take an argument given, or no game meets the assumptions.

    Example:
        >>> print(exactski.formula("ratio", T=7, assume="1 < B <= 2"))
        B**2/(B**2 - B + 1)
    """
    one_of(name, get_args(FormulaName), "formula")
    given = dict(read_indices(name, {"k": k, "l": l, "p": p}))
    assumptions = read_assumptions(assume)
    if weather is not None and name != "cost":
        raise InputError(f"{name} takes no weather; leave it out")
    if policy is not None and name not in ("cost", "iid-cost"):
        raise InputError(f"{name} takes no policy; leave it out")
    if assumptions and name not in FORMS and (name != "cost" or B is not None):
        raise InputError(f"this {name} has no cases to choose from; leave assume out")
    player = read_policy_argument("subgame" if policy is None else policy)
    endless = T is not None and read.is_infinite(T)
    if name in ("classical-ratio", "classical-limit") and T is not None and not endless:
        raise InputError(f"{name} is for the problem with no horizon; leave T out, or ask for ratio")

    if name == "classical-limit":
        if B is not None:
            raise InputError("classical-limit is the limit as B grows; leave B out, or ask for classical-ratio")
        return closed_forms.classical_limit()
    if name == "iid-cost":
        if T is None or B is None:
            raise InputError("iid-cost is a polynomial in p: give both T and B")
        game = read_game(T, B)
        require_finite(game, "i.i.d. weather")
        return policy_costs.iid_cost(policy_for(game, player))
    if name == "cost":
        if weather is None:
            raise InputError('cost is for one sequence: give weather, such as "011"')
        days = read_weather(read_game("inf" if T is None else T, 1), weather)
        read.integer(len(days), "the length of weather", 1)
        if B is None:
            return policy_costs.cost_in_price(player, days, endless, assumptions)
        return policy_costs.cost_at_price(policy_for(read_game(len(days) if T is None else T, B), player), days)
    if B is not None:
        given["B"] = read.positive(B, "B")
    if T is not None and not endless:
        given["T"] = read.integer(T, "T", 1)
    return closed_forms.closed_form(name, given, endless, assumptions)


def table(
    name: TableName,
    T: Numbers,
    B: Numbers,
    *,
    k: Number | None = None,
    l: Number | None = None,
    p: Number | None = None,
    policy: PolicyOrFile | None = None,
) -> Table:
    """A table of a formula's values, or of a policy's worst ratio, with a row for each T and a column for each B.

    Args:
        name: The name of a formula, or "prior-ratio" for certified bounds on the prior-independent ratio.
        T: A number of days, a list, or a range such as "2..8". "inf" is the classical problem.
        B: A price, a list, or a range such as "1..4:1/2".
        k, l, p: These mean what they do in `formula`. Give a value for each one that the formula takes.
        policy: With "ratio": the policy whose worst ratio to list, in place of the game's value.

    Returns:
        A `Table`, with the values, and `render` for Markdown, LaTeX and CSV.

    Raises:
        InputError: An argument is missing or not taken, or there are over 250,000 cells.

    Example:
        >>> exactski.table("ratio", T="4..5", B=3).rows
        ((Fraction(9, 7),), (Fraction(27, 19),))
    """
    one_of(name, get_args(TableName), "table")
    indices = read_indices(name, {"k": k, "l": l, "p": p})
    if policy is not None and name != "ratio":
        raise InputError(f"a table of {name} takes no policy; a table of ratio does")
    days, prices = read_values(T, "T"), read_values(B, "B")
    within(len(days) * len(prices), MAX_CELLS, "the number of cells", "use shorter ranges")
    games = [[read_game(horizon, price) for price in prices] for horizon in days]
    if name == "prior-ratio":
        return prior_table(games)
    return form_table(games, name, indices) if policy is None else policy_table(games, read_policy_argument(policy))
