"""The policies that have a name, and the policy meant by whatever a user passes."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any, Literal, Protocol, runtime_checkable

from gmpy2 import mpq

from exactski.exact.write import fraction
from exactski.model.game import Game, require_finite
from exactski.model.policy import ZERO, CountPolicy, Policy, Remembered
from exactski.referee.worst import Position, answered
from exactski.solutions import forms
from exactski.solutions.equilibrium import WorstCase
from exactski.solutions.hedge import Hedge
from exactski.support.errors import InputError, quoted
lazy from exactski.model.expression_policy import written_policy
lazy from exactski.solutions.iid.prior import solve_prior


@runtime_checkable
class Expression(Protocol):
    """A sympy expression."""

    @property
    def free_symbols(self) -> set[Any]: ...


PolicyName = Literal["worst-case", "subgame", "resolving", "prior-independent"]
type PolicyLike = PolicyName | Policy | Expression | Callable[[int, Fraction], Policy]
"""A name; a policy for one game; the chance of buying in T, B, day and goods; or a function of T and B."""


def lemma_25_chance(game: Game, day: int, goods: int) -> mpq:
    """Theorem 22's η, for a horizon shortened by the bad days so far."""
    return forms.eta(game.shortened(day - goods), goods)


def lemma_25(game: Game) -> CountPolicy:
    return _Lemma25(game)


class _Lemma25(CountPolicy):
    """Computes a chance once for all the days that share it."""

    def __init__(self, game: Game) -> None:
        self._chance = Remembered(partial(lemma_25_chance, game), 4096)
        super().__init__(game, "subgame", self._shared_chance)

    def _varying_days(self, goods: int) -> tuple[int, int]:
        """Earlier days have the chance of the first of these two days, and later days that of the second.

        While the shortened horizon is ⌊B⌋ + ⌈B⌉ or more, η does not depend on it. From good day ⌈B⌉ on, η is 1 while
        more than ⌊B⌋ days are left, today included. Once no more than ⌊B⌋ are left, η is 0, or 1 if B ≤ 1.
        """
        T, floor, ceil = self.game.T, self.game.floor, self.game.ceil
        return max(goods, min(goods, ceil) + T - floor - ceil), max(goods, min(T, T - floor + 1))

    def _shared_chance(self, day: int, goods: int) -> mpq:
        first, last = self._varying_days(goods)
        return self._chance(min(max(day, first), last), goods)

    def chances_on(self, days: range, goods: int) -> list[mpq]:
        if not days:
            return []
        first, last = (min(max(day, days[0]), days[-1]) for day in self._varying_days(goods))
        varying = [self._chance(day, goods) for day in range(first, last + 1)]
        return varying[:1] * (first - days[0]) + varying + varying[-1:] * (days[-1] - last)


class Resolving(Policy):
    """On each good day, minimises the worst ratio over all completions, given its own earlier purchases.

    The optimal chance is unique unless buying costs the same as renting on every day left. Then it rents,
    which is cheaper on every other completion.
    """

    def __init__(self, game: Game) -> None:
        super().__init__(game, "resolving")
        self.start = Position(game.T)

    def step(self, state: Position, good: bool) -> tuple[mpq, Position]:
        if not good:
            return ZERO, state._replace(left=state.left - 1)
        seen = state._replace(today="1")
        chance = next(Hedge(self.game, seen).chances())
        return chance, answered(self.game, seen, chance)


def _prior_independent(game: Game) -> Policy:
    require_finite(game, "the prior-independent policy")
    return solve_prior(game).policy


POLICIES: dict[str, Callable[[Game], Policy]] = {
    "worst-case": WorstCase,
    "subgame": lemma_25,
    "resolving": Resolving,
    "prior-independent": _prior_independent,
}


def policy_for(game: Game, policy: PolicyLike | str) -> Policy:
    if isinstance(policy, str):
        return _named(game, policy)
    if isinstance(policy, Expression):
        return written_policy(game, policy)
    if callable(policy):
        price = fraction(game.B) if isinstance(game.B, mpq) else game.B
        policy = policy(game.horizon, price)  # type: ignore[arg-type]  # With no horizon, T is math.inf.
    if not isinstance(policy, Policy):
        raise InputError(
            f"{quoted(policy)} is not a policy; pass a name, a sympy expression, "
            "the result of exactski.policy, or a function of T and B that returns such a result"
        )
    if (policy.game.horizon, policy.game.B) != (game.horizon, game.B):
        raise InputError(
            f"the policy was made for {policy.game}, not {game}; "
            "pass the same T and B, or a function of T and B that makes the policy"
        )
    return policy


def _named(game: Game, name: str) -> Policy:
    if name not in POLICIES:
        raise InputError(f"unknown policy {quoted(name)}; choose from {', '.join(POLICIES)}, or give a policy file")
    if game.endless and name != "prior-independent":
        # With no horizon a bad day tells nothing, and the three policies are one.
        return WorstCase(game, name)
    return POLICIES[name](game)
