"""What a policy pays on one sequence."""

from dataclasses import dataclass
from fractions import Fraction

from exactski.exact.result import Result
from exactski.exact.write import fraction
from exactski.model.game import hindsight
from exactski.model.policy import Policy, expected_cost
from exactski.solutions.policies import require_playable


@dataclass(frozen=True)
class Cost(Result):
    """The expected `cost`, the `hindsight` cost, and their `ratio`, which is None when no day is good."""

    cost: Fraction
    hindsight: Fraction
    ratio: Fraction | None


def cost_on(policy: Policy, weather: str) -> Cost:
    require_playable(policy, weather)
    paid, best = expected_cost(policy, weather), hindsight(policy.game, weather.count("1"))
    return Cost(fraction(paid), fraction(best), fraction(paid / best) if best else None)
