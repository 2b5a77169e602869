"""Runs random code many times, and counts how long it rented."""

import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from exactski.exact.errors import InputError, quoted
from exactski.exact.progress import progress
from exactski.oracle.conventions import NEVER, Conventions
from exactski.oracle.shapes import Draws, stepped


def sampled(rules: Conventions, shape: str, code: Any, samples: int, seed: int) -> Draws:
    def draws(run: Callable[[], Any], rented: Callable[[Any], int]) -> Counter[int]:
        rules.assume(f"{samples:,} runs from seed {seed}, which also seeds the global generators of random and numpy")
        with _seeded(seed):
            outcomes = Counter(_hashable(run()) for _ in progress(range(samples), "sampling", samples))
        counts = Counter[int]()
        for outcome, count in outcomes.items():
            counts[rented(outcome)] += count
        return counts

    if shape == "sampler":
        rules.origin()
        return Draws(draws(partial(code, random.Random(seed)), rules.rented_before), rules.price())
    days = rules.examined_days()
    if shape == "total_cost":
        rules.assume(f"each call rents, then buys, without looking ahead; its day was read off a {days}-day season")
        return Draws(draws(partial(code, days), partial(_rented, rules, days)), rules.game.B)
    if not rules.game.endless:
        raise InputError("a random stepper cannot be sampled on all weathers; give its chances as by_history")
    rules.assume(f"a run that has not bought after {days} days never does")
    return Draws(draws(partial(stepped, rules, code, days), int), rules.price())


def _hashable(value: Any) -> Any:
    if hasattr(value, "__len__") and not isinstance(value, str):
        raise InputError(f"each run must return one number, not {quoted(value)}")
    return value


def _rented(rules: Conventions, days: int, cost: Any) -> int:
    rents = rules.cells.number(cost, "a cost") / rules.rent
    slack, l = rules.cells.tolerance * rents, round(rents - rules.game.B)
    if abs(rents - days) <= slack:
        return NEVER
    if not 0 <= l <= days or abs(rents - rules.game.B - l) > slack:
        raise InputError(f"a cost of {quoted(cost)} is not some rents plus the price; check B and rent")
    return int(l)


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Seeds the global generators for the audited code, and leaves them as they were."""
    numpy, before = sys.modules.get("numpy"), random.getstate()
    numpy_before = numpy and numpy.random.get_state()
    random.seed(f"global {seed}")
    if numpy:
        numpy.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(before)
        if numpy:
            numpy.random.set_state(numpy_before)
