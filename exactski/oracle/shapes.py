"""Turns each shape of outside code into one of four things that can be judged."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactski.exact.errors import InputError, quoted, within
from exactski.exact.progress import progress
from exactski.exact.write import decimal
from exactski.model.mix import Mix, mix_of, mix_of_chances, over_one_denominator
from exactski.model.policy import ZERO, CountPolicy, HistoryPolicy, Policy, Schedule
from exactski.oracle.cells import decision
from exactski.oracle.conventions import MAX_DAYS, NEVER, Conventions
from exactski.solutions.equilibrium import WorstCase
from exactski.solutions.policies import policy_for

REPEATS = 64


class Purchases(NamedTuple):
    """A mix of the A^l. With `known_days`, what the rule does after that day was not examined."""

    mix: Mix
    price: mpq
    known_days: int | None = None


class Costs(NamedTuple):
    """The expected cost of seasons of 1, 2, ... days."""

    costs: list[mpq]


class Draws(NamedTuple):
    """How often each A^l was drawn."""

    counts: Counter[int]
    price: mpq


Subject = Purchases | Costs | Draws | Policy


def buy_day(rules: Conventions, day: Any) -> Subject:
    return Purchases(mix_of({rules.rented_before(day): 1}), rules.price())


def probabilities(rules: Conventions, given: Any) -> Subject:
    cells, weights = rules.cells, Counter[int]()
    rest, last = (isinstance(rules.never, str) and rules.never == word for word in ("rest", "last"))
    entries = _entries(rules, given, "probabilities")
    if last and entries:
        rules.assume("the last entry is the chance of never buying")
        entries[-1] = NEVER, *entries[-1][1:]
    for l, label, value in entries:
        weights[l] += cells.probability(value, f"the probability {label}")
    if weights[NEVER] and cells.is_noise(weights[NEVER]):
        cells.repairs.add("a chance of never buying within rounding of 0 was taken as 0")
        del weights[NEVER]
    scaled, common = over_one_denominator(weights.values())
    total = mpq(sum(scaled), common)
    if rest and 1 - total > cells.tolerance:
        rules.assume("what the probabilities leave over is the chance of never buying")
        weights[NEVER] += 1 - total
    elif abs(total - 1) > cells.tolerance or not total:
        fix = "give the chance of never buying too, or raise the tolerance if they are rounded"
        raise InputError(f"the probabilities sum to {decimal(total, 12)}, not 1; {fix}")
    elif total != 1:
        cells.repairs.add("the probabilities were scaled to sum to exactly 1")
    return Purchases(mix_of(weights), rules.price())


def hazard(rules: Conventions, given: Any) -> Subject:
    if callable(given):
        origin = rules.origin()
        return _followed(rules, lambda k: given(k - 1 + origin))
    listed = {l: (label, value) for l, label, value in _entries(rules, given, "hazard")}
    if NEVER in listed:
        raise InputError("conditional chances have no entry for never; remove it")
    within(max(listed, default=0), MAX_DAYS, "the last day", "give the probability of each day instead")
    chances = [ZERO] * (max(listed, default=-1) + 1)
    for l in sorted(listed):
        chances[l] = rules.cells.probability(listed[l][1], f"the chance {listed[l][0]}", l + 1)
        if chances[l] == 1:
            break
    rules.assume("on days that are not listed it rents")
    return Purchases(mix_of_chances(chances, NEVER), rules.price())


def _entries(rules: Conventions, given: Any, name: str) -> list[tuple[int, str, Any]]:
    if isinstance(given, str | set) or not hasattr(given, "__len__"):
        raise InputError(f"{name} must be a list, an array or a dict from day to chance, not {quoted(given)}")
    within(len(given), 1_000_000, f"the length of {name}", "leave out the days of chance 0, in a dict")
    if isinstance(given, Mapping):
        return [(rules.rented_before(day), f"for day {day}", value) for day, value in given.items()]
    rules.assume("the first entry is for the first good day")
    return [(index + rules.delay, f"at index {index}", value) for index, value in enumerate(given)]


def _followed(rules: Conventions, chance_on: Callable[[int], Any]) -> Purchases:
    """Asks about good days 1, 2, ... until the rule has surely bought or the range ends."""
    days, chances = rules.examined_days(), [ZERO] * rules.delay
    for k in progress(range(1, days + 1), "days", days):
        chances.append(rules.cells.probability(chance_on(k), f"the chance on good day {k}", k))
        if chances[-1] == 1:
            break
    complete = chances[-1] == 1 or days == rules.game.horizon
    return Purchases(mix_of_chances(chances, NEVER), rules.price(), None if complete else days)


def by_count(rules: Conventions, rule: Callable[[int, int], Any]) -> Subject:
    shift = rules.origin("days and good days") - 1
    rules.assume(f"the rule is asked on good days only, and a good first day is ({shift + 1}, {shift + 1})")
    if rules.game.endless:
        return _followed(rules, lambda k: rule(k + shift, k + shift))

    @cache
    def chance(day: int, goods: int) -> mpq:
        return rules.cells.probability(rule(day + shift, goods + shift), f"the chance on day {day}", day)

    _require_plain_timing(rules)
    return CountPolicy(rules.game, "audited", chance)


def by_history(rules: Conventions, rule: Callable[[tuple[int, ...]], Any]) -> Subject:
    rules.assume("the rule sees the weather up to and including today, 1 for good and 0 for bad")
    if rules.game.endless:
        return _followed(rules, lambda k: rule((1,) * k))

    @cache
    def chance(history: str) -> mpq:
        return rules.cells.probability(rule(tuple(map(int, history))), f"the chance after {history}", len(history))

    _require_plain_timing(rules)
    return HistoryPolicy(rules.game, "audited", chance)


def _require_plain_timing(rules: Conventions) -> None:
    if rules.buys != "before-rent":
        raise InputError("a rule that sees the weather buys before the rent; leave out `buys` and shift the rule")
    rules.price()


def policy(rules: Conventions, given: str | Policy) -> Subject:
    game, player = rules.game, policy_for(rules.game, given)
    _require_plain_timing(rules)
    if game.endless and not isinstance(player, WorstCase):
        steps = player.steps(repeat("1"), player.start)
        return _followed(rules, lambda _: next(steps)[0])
    return Purchases(player.mix(), game.B) if isinstance(player, Schedule) else player


def stepper(rules: Conventions, fresh: Callable[[], Callable[..., Any]]) -> Subject:
    """`fresh()` starts a season and returns the function to call each day."""
    rules.assume(f"the object is deterministic: {REPEATS} runs agreed")
    if rules.game.endless:
        days = rules.examined_days()
        l = _repeatable(lambda: stepped(rules, fresh, days), "the stepper")
        return Purchases(mix_of({l: 1}), rules.price(), days if l == NEVER else None)

    def buy_day_on(history: tuple[int, ...]) -> int | None:
        step = fresh()
        return next((day for day, good in enumerate(history, 1) if decision(step(bool(good)))), None)

    _repeatable(lambda: buy_day_on((1,) * min(rules.game.T, 1000)), "the stepper")
    return by_history(rules, lambda history: buy_day_on(history) is not None)


def stepped(rules: Conventions, fresh: Callable[[], Callable[[], Any]], days: int) -> int:
    step = fresh()
    return next((day + rules.delay for day in range(days) if decision(step())), NEVER)


def total_cost(rules: Conventions, cost_of: Callable[[int], Any]) -> Subject:
    days = rules.examined_days()
    rules.assume(f"the function gives the expected cost of that many good days: {REPEATS} calls agreed")
    _repeatable(lambda: cost_of(days), "total_cost")
    lengths = progress(range(1, days + 1), "seasons", days)
    return Costs([rules.cells.number(cost_of(k), f"the cost of {k} days") / rules.rent for k in lengths])


def _repeatable(run: Callable[[], Any], name: str) -> Any:
    first = run()
    if first == first and any(run() != first for _ in range(REPEATS - 1)):
        raise InputError(f"{name} gave different answers on repeated runs; pass random=True to sample it")
    return first
