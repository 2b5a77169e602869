"""A policy's cost as a formula: in the price on one sequence, or in p on i.i.d. weather."""

from collections.abc import Sequence

import sympy
from sympy import Basic, Expr
from sympy.core.parameters import distribute

from exactski.exact.rational_functions import Function, Price, Unbounded, real_prices
from exactski.formulas.branches import Branch
from exactski.formulas.closed_forms import at_values, what_holds
from exactski.formulas.formula import Formula
from exactski.formulas.price_pieces import expanded, factored, in_pieces
from exactski.model.expressions import B, T, p, to_sympy, whole_numbers
from exactski.model.game import read_game
from exactski.model.policy import Policy, expected_cost
from exactski.solutions.iid.ratio_curve import cost_polynomial
from exactski.solutions.named_policies import PolicyLike, policy_for
from exactski.solutions.refereed_results import cost_on
from exactski.support.errors import InputError, within
from exactski.symbolic.line_breaks import Box, glyphs
from exactski.symbolic.simplify import simplified

MAX_COST_DAYS = 40
MAX_RESOLVING_DAYS = 20
MAX_PRICE_IN_PIECES = 100


def iid_cost(policy: Policy) -> Formula:
    return Formula(
        "iid-cost", sympy.true, glyphs(r"\mathrm{cost}(p)", 31), (Branch(expanded(cost_polynomial(policy), p)),)
    )


def cost_at_price(policy: Policy, weather: str) -> Formula:
    return Formula("cost", sympy.true, _title(weather), (Branch(to_sympy(cost_on(policy, weather).cost)),))


def cost_in_price(policy: PolicyLike, weather: str, endless: bool, assumptions: Sequence[Basic]) -> Formula:
    """Some costs change form at every whole price. Their formula stops at an assumed bound on B, or else at T."""
    days = len(weather)
    limit = MAX_RESOLVING_DAYS if policy == "resolving" else MAX_COST_DAYS
    within(days, limit, "the length of weather", "give B, or use `cost`, which takes one B at any T")
    if isinstance(policy, Policy) or policy == "prior-independent":
        raise InputError("this policy is for one price; give B, or a sympy expression or a function of T and B")
    horizon = None if endless else days
    stated = at_values("cost", assumptions, {"B": B} if endless else {"B": B, "T": sympy.Integer(days)})

    def quantity(price: Price) -> Expr:
        last = isinstance(price, Function) and price.interval.high is None
        if last and endless and not isinstance(policy, Expr):
            raise Unbounded("with no horizon, a game changes at every whole price")
        rule = _at_high_prices(policy, horizon, price) if isinstance(price, Function) and last else policy
        try:
            return factored(expected_cost(policy_for(read_game("inf" if endless else days, price), rule), weather))
        except (TypeError, AttributeError) as error:
            raise InputError(
                f"the policy cannot be run with B as a symbol ({error}); give B, or a sympy expression"
            ) from error

    def formula(stated: list[Basic], last: int) -> Formula:
        facts, condition = what_holds("cost", [B > 0], stated)
        with distribute(False):
            branches = in_pieces(real_prices(last, pointwise=not isinstance(policy, str)), quantity, facts)
        return Formula("cost", condition, _title(weather), branches)

    for last in (days, MAX_PRICE_IN_PIECES):
        try:
            return formula(stated, last)
        except Unbounded:
            continue
    return formula([*stated, B <= days], days)


def _at_high_prices(policy: PolicyLike, horizon: int | None, price: Function) -> PolicyLike:
    """The policy simplified for the last, unbounded interval of prices.

    ⌊B⌋ has no one value there, but often drops out: goods ≥ ⌊B⌋ is false once B is past T + 1.
    """
    if not isinstance(policy, Expr) or horizon is None:
        return policy
    day, goods = sympy.symbols("day goods")
    plain = policy.xreplace({x: goods if x.name == "k" else sympy.Symbol(x.name) for x in policy.free_symbols})
    facts = (sympy.Eq(T, horizon), B > to_sympy(price.interval.low), goods >= 1, goods <= day, day <= T)
    rule: PolicyLike = simplified(plain, (*facts, *whole_numbers(day, goods)))
    return rule


def _title(weather: str) -> Box:
    shown = weather if len(weather) <= MAX_COST_DAYS else rf"{weather[:10]} \ldots {weather[-10:]}"
    return glyphs(rf"\mathrm{{cost}}(\mathtt{{{shown}}})", 26 + 5.3 * len(shown))
