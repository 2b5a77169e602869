"""The random generators that audited code may draw from."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random
from typing import Any, NoReturn


class Steered(Random):
    """An ordinary generator, except that `run` chooses what the first call of `random()` gives."""

    _first: float | None = None

    def random(self) -> float:
        first = self._first
        if first is None:
            return super().random()
        self._first = None
        return first

    # Naming this too keeps `randrange` and `choice` on their usual, exact method.
    getrandbits = Random.getrandbits

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"rng is a random.Random, which has no {name!r}; for numpy, draw from numpy.random")

    def run(self, sampler: Callable[[Random], Any], first: float) -> Any:
        self._first = first
        return sampler(self)


@contextmanager
def seeded(seed: int, look: int) -> Iterator[None]:
    """Seeds the global generators of random and numpy, and leaves them as they were."""
    numpy, before = sys.modules.get("numpy"), random.getstate()
    numpy_before = numpy and numpy.random.get_state()
    random.seed(f"global {seed} {look}")
    if numpy:
        numpy.random.seed([seed, look])
    try:
        yield
    finally:
        random.setstate(before)
        if numpy:
            numpy.random.set_state(numpy_before)


def global_states() -> object:
    """Changes when anything draws from a global generator."""
    numpy_random = sys.modules.get("numpy.random")
    if numpy_random is None:
        return random.getstate()
    _, words, *rest = numpy_random.get_state()
    return random.getstate(), words.tobytes(), rest
