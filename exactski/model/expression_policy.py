"""A policy written as a sympy expression: its chance of buying on a good day."""

from functools import partial

import sympy
from gmpy2 import mpq

from exactski.exact import read
from exactski.model.evaluation import Undefined, value_of
from exactski.model.game import Game, require_finite
from exactski.model.policy import CountPolicy, Policy, Remembered, Schedule
from exactski.support.errors import InputError


def written_policy(game: Game, chance: sympy.Expr) -> Policy:
    """The symbols are known by name. k, as in the formula for η, is another name for `goods`."""
    names = {symbol.name for symbol in chance.free_symbols}
    if others := names - {"T", "B", "day", "goods", "k"}:
        raise InputError(
            f"the policy has the symbol {min(others)}; give it a value with .subs, or use T, B, day, goods"
        )
    if "T" in names:
        require_finite(game, "a policy that names T")
    if "day" in names:
        return CountPolicy(game, "custom", Remembered(partial(_chance, game, chance)))
    return Schedule(game, "custom", partial(_chance, game, chance, 0))


def _chance(game: Game, chance: sympy.Expr, day: int, goods: int) -> mpq:
    where = f"the policy's chance on good day {goods}"
    try:
        value = value_of(chance, {"T": mpq(game.T), "B": game.B, "day": mpq(day), "goods": mpq(goods), "k": mpq(goods)})
    except Undefined as reason:
        raise InputError(f"{where} has no exact value: {reason}; give that case a rational chance") from None
    return read.probability(value, where)
