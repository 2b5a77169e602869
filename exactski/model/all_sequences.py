"""A policy played on every sequence."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from gmpy2 import mpq

from exactski.model.game import advance
from exactski.model.policy import ONE, ZERO, Policy
from exactski.model.weather import histories
from exactski.support.errors import within
from exactski.support.progress import progress

MAX_LISTED_DAYS = 18


class PlayedSequence(NamedTuple):
    """After `weather`: the chance of still renting, the expected cost, and the policy's state."""

    weather: str
    alive: mpq
    spent: mpq
    state: Hashable


def require_listable(days: int) -> None:
    within(days, MAX_LISTED_DAYS, "the number of days to list", "a policy of (day, good days) scales further")


def paths(policy: Policy, state: Hashable, days: int) -> Iterator[PlayedSequence]:
    """All 2^days ways to go on from a state, good days first."""
    require_listable(days)
    return iter(progress(_walk(policy, PlayedSequence("", ONE, ZERO, state), days), "sequences", 2**days))


def chances_by_history(policy: Policy) -> Iterator[tuple[str, mpq]]:
    """Each history of 1 to T days, shortest first, with the policy's chance of buying on its last day."""
    require_listable(policy.game.T)
    states = {"": policy.start}
    for history in filter(None, histories(policy.game.T)):
        chance, states[history] = policy.step(states[history[:-1]], history[-1] == "1")
        yield history, chance


def _walk(policy: Policy, root: PlayedSequence, days: int) -> Iterator[PlayedSequence]:
    stack = [root]
    while stack:
        weather, alive, spent, state = path = stack.pop()
        if len(weather) == days:
            yield path
            continue
        for good in (0, 1):
            chance, after = policy.step(state, bool(good)) if alive else (ZERO, state)
            if chance:
                now = advance(policy.game.B, alive, spent, chance, good)
            else:
                now = alive, spent + alive if good else spent
            stack.append(PlayedSequence(weather + "01"[good], *now, after))
