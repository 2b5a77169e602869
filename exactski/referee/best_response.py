"""The best of all deterministic algorithms (Definition 3) against a mix of sequences."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from gmpy2 import mpq, mpz

from exactski.exact.read import Exact
from exactski.model.game import Game, hindsight
from exactski.model.mix import over_one_denominator
from exactski.model.policy import ZERO
from exactski.referee.worst import Position
from exactski.support.progress import progress


def best_response(game: Game, mix: Mapping[str, mpq], position: Position | None = None) -> tuple[mpq, set[str]]:
    """The least expected ratio, and the histories at which an algorithm that attains it buys.

    Backward induction over the full tree of histories, bad days included. Ties go to renting.
    `mix` gives the chance of each way to fill the days left; other branches weigh nothing and are skipped.
    A randomised algorithm is a mix of deterministic ones, so none of those does better either.
    """
    position = position or Position(game.T)
    if sum(mix.values()) != 1 or not all(chance >= 0 for chance in mix.values()):
        raise ArithmeticError(f"the mix of sequences is not a probability distribution at {game}")
    if not all(len(rest) == position.left and rest.startswith(position.today) for rest in mix):
        raise ArithmeticError(f"the mix holds a sequence that does not fill the days left at {game}")
    weights = {rest: chance / hindsight(game, position.goods + rest.count("1")) for rest, chance in mix.items()}
    level = {rest: (weight, ZERO) for rest, weight in weights.items()}
    buys = set()
    for _ in progress(range(position.left), "days", position.left):
        earlier: dict[str, tuple[mpq, mpq]] = defaultdict(lambda: (ZERO, ZERO))
        for history, (weight, later) in level.items():
            buying, renting = weight * game.B, later + weight * int(history[-1])
            if not renting <= buying:
                buys.add(history)
            siblings, cost = earlier[history[:-1]]
            earlier[history[:-1]] = siblings + weight, cost + (buying if history in buys else renting)
        level = earlier
    weight, cost = level[""]
    return position.spent * weight + position.alive * cost, buys


def best_response_by_count(game: Game, weights: Sequence[Exact]) -> tuple[mpq, list[list[int]]]:
    """The best response in O(T²), when a sequence with k good days counts with weights[k - 1] times its cost.

    Returns the least weighted cost, and for each day the counts of good days at which to buy on a good one.
    """
    top, bottom = game.B.numerator, game.B.denominator
    masses, common = over_one_denominator(map(mpq, weights))
    to_go = [mpz(0)] * (game.T + 1)
    buys = []
    for _ in progress(range(game.T), "backward induction", game.T):
        costs, counts = [], []
        for goods, mass in enumerate(masses, 1):
            buying, renting = mass * top, mass * bottom + to_go[goods]
            if buying < renting:
                counts.append(goods)
                costs.append(to_go[goods - 1] + buying)
            else:
                costs.append(to_go[goods - 1] + renting)
        to_go, masses = costs, [fewer + more for fewer, more in pairwise(masses)]
        buys.append(counts)
    return mpq(to_go[0], common * bottom), buys[::-1]


def informed_costs(game: Game, p: mpq) -> list[mpq]:
    """The least expected cost of the last 0, 1, ..., T days for one who knows p, by backward induction."""
    costs = [ZERO]
    for _ in range(game.T):
        later = costs[-1]
        costs.append((1 - p) * min(game.B, later) + p * min(game.B, 1 + later))
    return costs
