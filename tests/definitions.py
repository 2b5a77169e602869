"""The game restated as plainly as possible, with no code from exactski, for tests to compare with."""

from fractions import Fraction
from itertools import product

import z3


def sequences(T, start=""):
    found = (start + "".join(rest) for rest in product("01", repeat=T - len(start)))
    return [weather for weather in found if "1" in weather]


def play(B, weather, chances):
    alive, spent = Fraction(1), Fraction(0)
    for day, chance in zip(weather, chances, strict=True):
        spent += alive * (chance * B + (1 - chance) * int(day))
        alive *= 1 - chance
    return alive, spent


def ratio(policy, B, weather):
    return play(B, weather, policy.chances(weather))[1] / min(weather.count("1"), B)


def lp_value(T, B, past="", today="", alive=1, spent=0):
    """The least worst ratio over all randomised algorithms that are free after `past`, by Z3's exact LP."""
    optimize, value, price = z3.Optimize(), z3.Real("value"), z3.RealVal(str(B))

    def visit(history, renting, cost):
        if len(history) == T and "1" in history:
            optimize.add(cost <= value * z3.RealVal(str(min(history.count("1"), B))))
        for day in "" if len(history) == T else today if history == past and today else "01":
            still = z3.Real(f"renting after {history + day}")
            optimize.add(still >= 0, still <= renting)
            visit(history + day, still, cost + price * (renting - still) + still * int(day))

    visit(past, z3.RealVal(str(alive)), z3.RealVal(str(spent)))
    least = optimize.minimize(value)
    assert optimize.check() == z3.sat
    return Fraction(str(least.value()))


def iid_ratio(policy, T, B, p):
    chance = {weather: p ** weather.count("1") * (1 - p) ** weather.count("0") for weather in sequences(T)}
    chance["0" * T] = (1 - p) ** T
    best = 0
    for _ in range(T):
        best = (1 - p) * min(B, best) + p * min(B, 1 + best)
    return sum(share * play(B, weather, policy.chances(weather))[1] for weather, share in chance.items()) / best
