"""A policy in a statement: an expression for the chance of buying on a good day."""

from collections.abc import Callable
from inspect import isroutine

from sympy import Expr

from exactski.model.expressions import ascending, every, substituted
from exactski.model.policy import Policy
from exactski.prover.rules.inputs import Inputs, Scope, Value, forbid
from exactski.prover.rules.obligations import Obligation
from exactski.prover.rules.symbols import T, alive, chance, day, good, goods, k, spent
from exactski.support.errors import InputError


def read_policy(inputs: Inputs, policy: Value) -> Expr:
    """As in the paper's η_k, a policy may call the good days so far k. So none can see how long the season is."""
    if isinstance(policy, Policy) or isroutine(policy) or (isinstance(policy, str) and policy[:1].isalpha()):
        raise InputError(
            "the prover takes a policy as a sympy expression, such as Piecewise((1, goods >= B), (0, True));"
            " the paper's are paper.eta(T, goods) and paper.subgame_policy"
        )
    buying = inputs.expression(policy)
    forbid([alive, spent, good, chance], [buying], "a policy")
    if {k, goods} <= buying.free_symbols:
        raise InputError("in a policy k means `goods`, so use one of them; give a parameter of your own another name")
    return substituted(buying, {k: goods})


def gives_chances(q: Callable[..., Expr], scope: Scope) -> Obligation:
    claim = every(*ascending(0, q(day, goods), 1))
    return Obligation("the policy gives chances", claim, (*scope.given, *ascending(1, goods, day, T)))
