"""Rules as people write them, for the oracle's tests."""

import math
from fractions import Fraction
from itertools import accumulate, count

import numpy as np


def karlin(B, dtype=float):
    weights = ((B - 1) / B) ** np.arange(B - 1, -1, -1)
    return (weights / weights.sum()).astype(dtype)


def karlin_hazard(B):
    return lambda day: 1 / (B * ((B - 1) / B) ** (day - B) - (B - 1))


def karlin_sampler(B):
    days, totals = range(1, B + 1), list(accumulate(karlin(B).tolist()))
    return lambda rng: rng.choices(days, cum_weights=totals)[0]


def buys_on(day):
    def season():
        days = count(1)
        return lambda good=True: good and next(days) == day

    return season


def cost(B, day, season):
    return season if season < day else day - 1 + B


def deterministic_day(B, trust, prediction):
    """Purohit, Svitkina and Kumar's deterministic rule."""
    return math.ceil(trust * B) if prediction >= B else math.ceil(B / trust)


def randomised_chances(B, trust, prediction, one=Fraction(1)):
    """Their randomised rule."""
    days = math.floor(trust * B) if prediction >= B else math.ceil(B / trust)
    weights = [(1 - one / B) ** (days - day) for day in range(1, days + 1)]
    total = sum(weights)
    return [weight / total for weight in weights]
