"""The random generators that audited code may draw from."""

import pickle
import random
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random
from typing import Any, NoReturn

lazy import numpy.random

from exactski.support.errors import FaultyCode

HOW_TO_DECLARE = "give its chances, or have it sampled: as sampler, or as stepper or total_cost with random=True"
_ATTEMPTS = 4
_WATCHED_SECONDS = 0.2

# The global generators belong to the whole process, so audits in several threads take turns with them.
_TURN = threading.RLock()


class SteeredRandom(Random):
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

    def __repr__(self) -> str:
        """scipy and numpy quote this when they refuse it."""
        return "<rng, a random.Random; for numpy and scipy, leave it out: their global generator is seeded too>"

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"rng is a random.Random, which has no {name!r}; for numpy, draw from numpy.random")

    def run(self, sampler: Callable[[Random], Any], first: float) -> Any:
        self._first = first
        return sampler(self)


@contextmanager
def seeded(seed: int, look: int) -> Iterator[None]:
    """Seeds the global generators of random and numpy, and leaves them as they were."""
    with _TURN:
        before, numpy_before = random.getstate(), numpy.random.get_state(legacy=False)
        random.seed(f"global {seed} {look}")
        numpy.random.seed([seed, look])
        try:
            yield
        finally:
            random.setstate(before)
            numpy.random.set_state(numpy_before)


class DrawGuard:
    """Runs code that was not declared random. After one draw, every later run is refused too."""

    def __init__(self, name: str, fix: str = HOW_TO_DECLARE) -> None:
        self._name, self._fix, self._drew = name, fix, False

    def require_repeatable(self, answers: object, ask_again: Callable[[], object], repeats: int) -> None:
        """Code with a generator of its own shows that it tosses coins only by changing its answers."""
        if any(ask_again() != answers for _ in range(repeats)):
            raise FaultyCode(f"{self._name} gave different answers on repeated runs; {self._fix}")

    def run[Value](self, code: Callable[..., Value], *arguments: Any) -> Value:
        """The result of a run during which nothing drew from a global generator."""
        with _TURN:
            for _ in range(_ATTEMPTS):
                if self._drew:
                    break
                before = _global_states()
                result = code(*arguments)
                after = _global_states()
                if after == before:
                    return result
                # Try again if the run only loaded numpy's generator, or if the draw may have been another thread's.
                self._drew = after[: len(before)] != before and not _another_thread_draws()
        self._drew = True
        message = f"{self._name} draws random numbers; {self._fix}"
        if threading.active_count() > 1:
            message += "; if it was another thread that drew, give that one its own generator"
        raise FaultyCode(message)


def _another_thread_draws() -> bool:
    if threading.active_count() == 1:
        return False
    before = _global_states()
    time.sleep(_WATCHED_SECONDS)
    return _global_states() != before


def _global_states() -> list[object]:
    """Python's, and then numpy's if it is loaded."""
    if "numpy.random" not in sys.modules:
        return [random.getstate()]
    # Each kind of bit generator has a state of its own layout, and some hold arrays. Bytes compare simply.
    return [random.getstate(), pickle.dumps(numpy.random.get_state(legacy=False))]
