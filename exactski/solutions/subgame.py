"""One subgame, solved and refereed, beside what a policy achieves in it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from gmpy2 import mpq

from exactski.exact.lazy_results import Result
from exactski.exact.write import fraction
from exactski.model.game import require_finite
from exactski.model.policy import ONE, Policy
from exactski.referee import dynamic_programme
from exactski.referee.best_response import best_response
from exactski.referee.subgames import Reading, played_before, position_after, worst_in_each, worst_of_plan
from exactski.referee.worst import Position, worst_completion
from exactski.solutions.hedge import Hedge
from exactski.support.errors import within


@dataclass(frozen=True)
class Subgame(Result):
    """The best ratio in what is left of the game after a history, and how a policy does there.

    Attributes:
        value: The best ratio that any algorithm can have from there on.
        adversary, lower: A distribution over weather sequences, and the least ratio that any algorithm has on it.
        algorithm, upper: An optimal algorithm, and its worst ratio. Both bounds equal `value`. `algorithm[i]` is its
            chance of buying on the subgame's i-th good day, having rented until then, and is 0 where not listed.
        policy_ratio, witness: The worst ratio of the policy that was asked about, and a sequence that has it.
        chances: That policy's chances of buying: in the past as this reading plays it, then on the rest of the witness.
    """

    T: int
    B: Fraction
    history: str
    reading: str
    policy: str
    value: Fraction
    lower: Fraction
    upper: Fraction
    algorithm: Mapping[int, Fraction]
    adversary: Mapping[str, Fraction]
    policy_ratio: Fraction
    gap: Fraction
    witness: str
    chances: tuple[Fraction, ...]


def solve_subgame(policy: Policy, history: str, reading: Reading) -> Subgame:
    game = policy.game
    require_finite(game, "a subgame")
    within(game.T, dynamic_programme.MAX_PROGRAMME_DAYS, "T", "`solve` gives the whole game's value at any T")
    position = position_after(policy, history, reading)
    past = history[: game.T - position.left]
    achieved, witness = worst_completion(policy, past, position)
    hedge = Hedge(game, position)
    chances, completions = list(hedge.chances()), hedge.completions()
    lower, upper = best_response(game, completions, position)[0], worst_of_plan(game, position, chances)
    if not lower == upper == hedge.value:
        raise ArithmeticError(f"the referee rejects the solution of subgame {history!r} at {game}")
    reachable = chances.index(ONE) + 1 if ONE in chances else len(chances)
    conditional = reading == "conditional"
    earlier = (Fraction(0),) * len(past) if conditional else policy.chances(played_before(history, reading))
    return Subgame(
        game.T,
        fraction(game.B),
        history,
        reading,
        policy.name,
        fraction(hedge.value),
        fraction(lower),
        fraction(upper),
        {day: fraction(chance) for day, chance in enumerate(chances[:reachable], 1) if chance},
        {past + rest: fraction(chance) for rest, chance in completions.items()},
        fraction(achieved),
        fraction(achieved - hedge.value),
        witness,
        earlier + policy.chances(witness)[len(past) :],
    )


class SubgameGap(NamedTuple):
    """A `SubgameRatio` with the value of its subgame. The gap is `achieved` less `value`."""

    history: str
    position: Position
    achieved: mpq
    witness: str
    reached: mpq
    value: mpq


def subgame_gaps(policy: Policy, reading: Reading) -> Iterator[SubgameGap]:
    """The policy's worst ratio in every subgame, beside the subgame's value."""
    value = cache(lambda position: Hedge(policy.game, position).value)
    return (SubgameGap(*row, value(row.position)) for row in worst_in_each(policy, reading))
