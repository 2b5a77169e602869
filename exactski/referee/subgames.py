"""Where a subgame starts, and a policy's worst ratio in it.

A subgame is the rest of the game after a history. A *reading* says what the algorithm has bought by then: nothing
("conditional"), what it really bought ("committed"), or what it would have had the bad days come first ("reordered").
"""

from collections.abc import Generator, Hashable, Iterable, Sequence
from typing import Literal, NamedTuple, get_args

from gmpy2 import mpq

from exactski.model.game import Game, advance
from exactski.model.policy import ONE, ZERO, Policy, costs_in_a_row, play
from exactski.referee.enumeration import Extremes
from exactski.referee.worst import Position, answered, worst_of
from exactski.support.errors import InputError, one_of, within
from exactski.support.progress import progress

Reading = Literal["conditional", "reordered", "committed"]
READINGS: tuple[Reading, ...] = get_args(Reading)
MAX_SWEPT_DAYS = 16


def position_after(policy: Policy, history: str, reading: Reading) -> Position:
    """The conditional subgame starts after the history's last day; the other two, before the algorithm acts on it."""
    one_of(reading, READINGS, "reading")
    left, goods = policy.game.T - len(history), history.count("1")
    if not left and not goods:
        raise InputError("a season with no good day has no ratio; give a shorter history or a good day")
    if reading == "conditional" or not history:
        return Position(left, goods, ONE, ONE * goods)
    return Position(left + 1, history[:-1].count("1"), *play(policy, played_before(history, reading)), history[-1])


def played_before(history: str, reading: Reading) -> str:
    """The days whose purchases count as already made. Reordering moves every bad day seen to the front."""
    past = history[:-1]
    return past if reading == "committed" else "0" * history.count("0") + "1" * past.count("1")


def worst_of_plan(game: Game, position: Position, chances: Sequence[mpq]) -> mpq:
    """The worst ratio from a position, for one who buys with these chances on the good days to come."""
    if len(chances) != position.most_to_come or not all(0 <= chance <= 1 for chance in chances):
        raise ArithmeticError(f"the plan does not give a probability for each good day to come at {game}")
    costs = costs_in_a_row(game, chances)
    return max(position.ratio(game, costs[more], more) for more in range(position.fewest_to_come, len(costs)))


class SubgameRatio(NamedTuple):
    """One subgame, and the policy's worst ratio in it. `reached` is the chance that it is still renting there."""

    history: str
    position: Position
    achieved: mpq
    witness: str
    reached: mpq


def worst_in_each(policy: Policy, reading: Reading) -> Iterable[SubgameRatio]:
    """Every subgame, in one pass over the tree, children first."""
    game = policy.game
    one_of(reading, READINGS, "reading")
    within(game.T, MAX_SWEPT_DAYS, "T, for all subgames at once,", "`subgame` takes one history of a longer game")

    def row(history: str, root: Position, after: Position, dearest: Extremes, reached: mpq) -> SubgameRatio:
        achieved, rest = worst_of(game, after, dearest)
        return SubgameRatio(history, root, achieved, history + rest, reached)

    def visit(history: str, state: Hashable, own: Position) -> Generator[SubgameRatio, None, Extremes]:
        """Returns the policy's dearest continuation from here for each number of good days to come."""
        branches = []
        for today in "10" if own.left else "":
            chance, later = policy.step(state, today == "1")
            root = own._replace(today=today)
            dearest = yield from visit(history + today, later, answered(game, root, chance))
            if reading != "conditional" and (own.left > 1 or "1" in history + today):
                root = root if reading == "committed" else position_after(policy, history + today, reading)
                yield row(history + today, root, answered(game, root, chance), dearest, own.alive)
            renting, cost = advance(game.B, ONE, ZERO, chance, int(today))
            branches.append([(cost + renting * more, today + rest) for more, rest in dearest])
        dearest = [(ZERO, "")]
        if branches:
            good, bad = branches
            dearest = [bad[0], *map(max, good, bad[1:], strict=False), good[-1]]
        if not history or (reading == "conditional" and (own.left or own.goods)):
            root = position_after(policy, history, reading)
            yield row(history, root, root, dearest, own.alive)
        return dearest

    return progress(visit("", policy.start, Position(game.T)), "subgames", 2 ** (game.T + 1) - 2)
