"""Any equilibrium of the reduced game SRP-R is an equilibrium of the full game.

Two facts give this for every equilibrium at once. Each A^l costs the same on a sequence as on the F^k with
as many good days, so the adversary gains nothing from the other sequences. On the F^k, each deterministic
algorithm costs at least as much as one A^l, so the algorithm gains nothing from the others.
The first fact is proved for all T (payoff-matrix). The second is enumerated, hence the verdict.
"""

from functools import cache
from itertools import product

from exactski import run_script
from exactski.model import game as rules
from exactski.model.listing import paths
from exactski.model.policy import pure_policy
from exactski.model.weather import contiguous, histories
from exactski.prover.proof import Proof, Verdict
from exactski.prover.scopes import every_price
from exactski.referee.response import best_response
from exactski.solutions import equilibrium, forms

Bills = tuple[tuple[int, bool], ...]
"""For each F^k in turn: the days rented, and whether it bought."""


def check(proof: Proof) -> Verdict:
    top = proof.horizon(6, most=12)
    for T in range(1, 4):
        proof.require(listed_one_by_one(T) == by_induction(T), f"the two enumerations differ at T={T}")
    for game in every_price(top):
        no_sequence_gains(proof, game)
        no_algorithm_gains(proof, game)
        lower, _ = best_response(game, equilibrium.adversary_sequences(game))
        proof.require(lower == forms.value(game), f"an algorithm beats v at {game}")
    proof.notes.append("For T ≤ 3 the algorithms of Definition 3 were also listed one by one (16,384 at T = 3).")
    return proof.verified(f"T ≤ {top}, every real B")


def no_sequence_gains(proof: Proof, game: rules.Game) -> None:
    for l in range(game.T + 1):
        policy, costs = pure_policy(game, l), [rules.pure_cost(game, l, k) for k in range(game.T + 1)]
        for weather, _, cost, _ in paths(policy, policy.start, game.T):
            proof.require(cost == costs[weather.count("1")], f"A^{l} on {weather} at {game}")


def no_algorithm_gains(proof: Proof, game: rules.Game) -> None:
    @cache
    def no_cheaper(bill: tuple[int, bool], l: int, k: int) -> bool:
        return bool(bill[0] + bill[1] * game.B >= rules.pure_cost(game, l, k))

    for bills in by_induction(game.T):
        # The A^l to compare with rents as long as this algorithm does when every day is good.
        dominated = all(no_cheaper(bill, bills[-1][0], k) for k, bill in enumerate(bills, 1))
        proof.require(dominated, f"an algorithm with bills {bills} beats A^{bills[-1][0]} at {game}")


def listed_one_by_one(T: int) -> set[Bills]:
    nodes = [history for history in histories(T) if history]

    def bill(stops: dict[str, bool], weather: str) -> tuple[int, bool]:
        day = next((day for day in range(T) if stops[weather[: day + 1]]), T)
        return weather[:day].count("1"), day < T

    algorithms = (dict(zip(nodes, stops, strict=True)) for stops in product((False, True), repeat=len(nodes)))
    return {tuple(bill(stops, contiguous(k, T)) for k in range(1, T + 1)) for stops in algorithms}


@cache
def by_induction(T: int, history: str = "") -> set[Bills]:
    """The bills that algorithms still renting after `history` can run up, on the F^k that begin with it."""
    below = sum(contiguous(k, T).startswith(history) for k in range(1, T + 1))
    if not below or len(history) == T:
        return {((history.count("1"), False),) * below}
    choices = []
    for today in "01":
        renting = by_induction(T, history + today)
        buying = ((history.count("1"), True),) * len(next(iter(renting)))
        choices.append(renting | {buying})
    return {bad + good for bad, good in product(*choices)}


if __name__ == "__main__":
    run_script(__file__)
