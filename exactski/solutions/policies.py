"""The policies that have a name."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Literal, TypeAlias

from gmpy2 import mpq

from exactski.exact.errors import InputError, one_of, within
from exactski.model.game import Game, require_finite
from exactski.model.policy import ZERO, CountPolicy, Policy
from exactski.referee.worst import Position, answered
from exactski.solutions import forms
from exactski.solutions.equilibrium import WorstCase
from exactski.solutions.hedge import Hedge

MAX_COST_BITS = 20_000_000

PolicyName = Literal["worst-case", "subgame", "resolving", "prior-independent"]
PolicyLike: TypeAlias = PolicyName | Policy
"""Whatever users may pass as a policy. `policy_for` turns it into a Policy."""


def lemma_25_chance(game: Game, day: mpq, goods: mpq) -> mpq:
    """Theorem 22's η, for a horizon shortened by the bad days so far."""
    return forms.eta(game.shortened(day - goods), goods)


def lemma_25(game: Game) -> CountPolicy:
    return CountPolicy(game, "subgame", lru_cache(4096)(partial(lemma_25_chance, game)))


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
    from exactski.solutions.prior import solve_prior

    require_finite(game, "the prior-independent policy")
    return solve_prior(game).policy


POLICIES: dict[str, Callable[[Game], Policy]] = {
    "worst-case": WorstCase,
    "subgame": lemma_25,
    "resolving": Resolving,
    "prior-independent": _prior_independent,
}


def policy_for(game: Game, policy: str | Policy) -> Policy:
    if isinstance(policy, Policy):
        if policy.game != game:
            raise InputError(f"the policy was made for {policy.game}, not {game}; pass the same T and B")
        return policy
    one_of(policy, POLICIES, "policy")
    if game.endless and policy != "prior-independent":
        # With no horizon a bad day tells nothing, and the three policies are one.
        same = WorstCase(game)
        same.name = policy
        return same
    return POLICIES[policy](game)


def require_playable(policy: Policy, weather: str) -> None:
    """Each good day that it may buy on multiplies the exact cost by one more long fraction."""
    game = policy.game
    if policy.name in ("worst-case", "subgame", "resolving") and not forms.trivial(game):
        hedged = int(forms.hedging_days(game))
        bits = min(hedged, weather.count("1")) * hedged * game.B.numerator.bit_length()
        limit = MAX_COST_BITS * {"worst-case": 100, "subgame": 10, "resolving": 1}[policy.name]
        within(bits, limit, "the length of the day's chances in bits", "use a smaller T or B")
