"""The one policy interface, and what a policy costs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, Protocol

from gmpy2 import mpq

from exactski.exact.argument_types import Weather
from exactski.exact.write import fraction
from exactski.model.game import Game, advance
from exactski.model.mix import HazardMix, Mix, mix_of
from exactski.model.weather import read_history
from exactski.support.errors import InputError, flag
from exactski.support.progress import progress

ZERO, ONE = mpq(0), mpq(1)


class RandomSource(Protocol):
    """Python's `random.Random` or numpy's `Generator`."""

    def random(self) -> float: ...


class Remembered:
    """A rule that keeps its last `size` chances, or all. Unlike with `functools.cache`, it still pickles."""

    def __init__(self, rule: Callable[..., mpq], size: int | None = None) -> None:
        self._parts = rule, size
        self._cached = lru_cache(size)(rule)

    def __call__(self, *days: int) -> mpq:
        return self._cached(*days)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Remembered, self._parts


class Policy(ABC):
    """A randomised online algorithm for one game, made by `exactski.policy` or found by a solver.

    It is shown one day at a time, so it cannot look ahead. `chances(weather)` gives its chance of buying on each
    day, and `run(rng)` plays one season.
    """

    start: Hashable

    def __init__(self, game: Game, name: str) -> None:
        self.game, self.name = game, name

    def __repr__(self) -> str:
        return f"<policy {self.name}: {self.game}>"

    @abstractmethod
    def step(self, state: Any, good: bool) -> tuple[mpq, Hashable]:
        """The chance of buying today, given that it has not bought yet, and tomorrow's state."""

    def steps(self, weather: Iterable[str], state: Any) -> Iterator[tuple[mpq, Hashable]]:
        for day in weather:
            chance, state = self.step(state, day == "1")
            yield chance, state

    def state_after(self, history: str) -> Hashable:
        state = self.start
        for day in history:
            _, state = self.step(state, day == "1")
        return state

    def chances(self, weather: Weather) -> tuple[Fraction, ...]:
        """The chance of buying on each of these days, given that it has not bought before."""
        days = read_history(self.game, weather, "weather")
        return tuple(fraction(chance) for chance, _ in self.steps(days, self.start))

    def run(self, rng: RandomSource) -> Run:
        """A season to play day by day, with coins from Python's `random.Random` or numpy's `Generator`."""
        return Run(self, rng)


class HistoryPolicy(Policy):
    """`rule(history)` sees the weather up to and including today, and may buy on a bad day."""

    start = ""

    def __init__(self, game: Game, name: str, rule: Callable[[str], mpq]) -> None:
        super().__init__(game, name)
        self.rule = rule

    def step(self, state: str, good: bool) -> tuple[mpq, str]:
        history = state + "01"[good]
        return self.rule(history), history


class CountPolicy(Policy):
    """`rule(day, goods)` is asked on good days. Both count from 1 and include today."""

    start = (0, 0)

    def __init__(self, game: Game, name: str, rule: Callable[[int, int], mpq]) -> None:
        super().__init__(game, name)
        self.rule = rule

    def step(self, state: tuple[int, int], good: bool) -> tuple[mpq, tuple[int, int]]:
        day, goods = state[0] + 1, state[1] + int(good)
        return self.rule(day, goods) if good else ZERO, (day, goods)

    def chances_on(self, days: range, goods: int) -> list[mpq]:
        """`rule(day, goods)` for each of these consecutive days. A policy that knows a quicker way overrides this."""
        return [self.rule(day, goods) for day in days]


class Schedule(CountPolicy):
    """A policy that ignores bad days. `eta(k)` is its chance of buying on the k-th good day, having rented so far."""

    def __init__(self, game: Game, name: str, eta: Callable[[int], mpq]) -> None:
        self.eta = Remembered(eta)
        super().__init__(game, name, partial(_by_goods_alone, self.eta))

    def chances_on(self, days: range, goods: int) -> list[mpq]:
        return [self.eta(goods)] * len(days) if days else []

    def mix(self) -> Mix[int]:
        """Its waiting times. A wait of T days never buys."""
        return HazardMix([(wait, self.eta(wait + 1)) for wait in range(self.game.T)], self.game.T)

    def costs(self) -> list[mpq]:
        return costs_in_a_row(self.game, map(self.eta, range(1, self.game.T + 1)))


class MixPolicy(Schedule):
    """Plays a mix whose waits are known in advance, and so may lie past any day that could be asked about.

    `afterwards` is the chance to show for the days after its last purchase, which no run reaches.
    """

    def __init__(self, game: Game, name: str, mix: Mix[int], afterwards: mpq = ZERO) -> None:
        super().__init__(game, name, partial(_hazard_on_day, mix, afterwards))
        self._mix = mix

    def mix(self) -> Mix[int]:
        mix, T = self._mix, self.game.T
        if mix.extremes[1] <= self.game.horizon:
            return mix
        if isinstance(mix, HazardMix):
            return HazardMix(((wait, chance) for wait, chance in mix.hazards.items() if wait < T), T)
        in_time = {wait: weight for wait, weight in mix.atoms() if wait < T}
        return mix_of(in_time | {T: mix.total - sum(in_time.values())})


def _hazard_on_day(mix: Mix[int], afterwards: mpq, k: int) -> mpq:
    return mix.hazard(k - 1) if k - 1 <= mix.extremes[1] else afterwards


def _by_goods_alone(eta: Callable[[int], mpq], day: int, goods: int) -> mpq:
    return eta(goods)


def costs_in_a_row(game: Game, chances: Iterable[mpq]) -> list[mpq]:
    """The expected cost of 0, 1, 2, ... good days, with these chances of buying on them."""
    alive, costs = ONE, [ZERO]
    for chance in chances:
        alive, spent = advance(game.B, alive, costs[-1], chance, 1)
        costs.append(spent)
    return costs


def play(policy: Policy, weather: str) -> tuple[mpq, mpq]:
    """The chance of still renting after this weather, and its expected cost."""
    spans = []
    steps = policy.steps(weather, policy.start)
    for day, (chance, _) in progress(zip(weather, steps, strict=True), "days", len(weather)):
        spans.append(advance(policy.game.B, ONE, ZERO, chance, int(day)))
        if chance == 1:
            break
    # Joining neighbours keeps most of the arithmetic on short numbers.
    while len(spans) > 1:
        pairs = zip(spans[::2], spans[1::2], strict=False)
        joined = [(alive * rest, spent + alive * more) for (alive, spent), (rest, more) in pairs]
        spans = joined + spans[2 * len(joined) :]
    return spans[0] if spans else (ONE, ZERO)


def expected_cost(policy: Policy, weather: str) -> mpq:
    return play(policy, weather)[1]


def stopping_days(policy: Policy, weather: str) -> list[Fraction]:
    """For each day, the chance that it is the day of buying."""
    alive, days = Fraction(1), []
    for chance in policy.chances(weather):
        days.append(alive * chance)
        alive -= days[-1]
    return days


class Run:
    """One season of a policy, with its coins drawn exactly from the given generator."""

    def __init__(self, policy: Policy, rng: RandomSource) -> None:
        self._policy, self._rng, self._state = policy, rng, policy.start
        self.day, self.bought, self.cost = 0, False, Fraction(0)

    def step(self, good: bool = True) -> bool:
        """Show the policy today's weather. True if it buys today."""
        good = flag(good, "good")
        if self.day == self._policy.game.horizon:
            raise InputError(f"all {self.day} days are over; start another run")
        self.day += 1
        if self.bought:
            return False
        chance, self._state = self._policy.step(self._state, good)
        self.bought = self._flip(chance)
        self.cost += fraction(self._policy.game.B) if self.bought else int(good)
        return self.bought

    def _flip(self, chance: mpq) -> bool:
        # Draws a uniform number 32 bits at a time until it is clearly below or above the chance.
        while 0 < chance < 1:
            chance = chance * 2**32 - int(self._rng.random() * 2**32)
        return bool(chance >= 1)
