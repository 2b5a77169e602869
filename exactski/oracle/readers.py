"""One reader for each shape of code. It asks the code for its answers, and returns them as an `AuditedRule`."""

import inspect
from annotationlib import Format
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import repeat
from typing import Any

from gmpy2 import mpq, mpz

from exactski.model.mix import NEVER, Atoms, Length, Mix, mix_of
from exactski.model.policy import CountPolicy, HistoryPolicy, Schedule
from exactski.oracle.chance_tables import hazard_rule, probability_rule, read_probabilities
from exactski.oracle.measurement import AuditedRule, Later
from exactski.oracle.precision import NEAR_ONE, decision, precision_of, scalar
from exactski.oracle.sampled_waits import random_waits, remembering, scale_in_days, scale_in_real_time
from exactski.oracle.setting import Setting
from exactski.oracle.waiting_rules import WaitingRule, known_mix
from exactski.oracle.weather_rules import WeatherRule, weather_rule
from exactski.solutions.named_policies import policy_for
from exactski.support.errors import InputError, quoted, within
from exactski.support.progress import forewarn, progress

MAX_ENTRIES = 1_000_000


def buy_day(setting: Setting, day: Any) -> AuditedRule:
    if callable(day):
        raise InputError("buy_day must be a day; pass a function as sampler, or to audit_predictions")
    setting.origin()
    setting.refuse_days()
    return probability_rule(setting, [setting.wait_before(day)], [1])


def probabilities(setting: Setting, given: Any) -> AuditedRule:
    waits, values = _entries(setting, given, "probabilities")
    if setting.never == "last" and values:
        setting.assume("the last entry is the chance of never buying")
        waits = [*waits[:-1], NEVER]
    return probability_rule(setting, waits, values)


def hazard(setting: Setting, given: Any) -> AuditedRule:
    if callable(given) and not hasattr(given, "__len__"):
        origin = setting.origin()
        return _followed(setting, map(given, range(origin, NEVER)))
    waits, values = _entries(setting, given, "hazard")
    if waits and waits[-1] == NEVER:
        raise InputError("conditional chances have no entry for never; remove it")
    setting.assume("on days that are not listed it rents")
    return hazard_rule(setting, waits, values)


def _entries(setting: Setting, given: Any, name: str) -> tuple[Sequence[int], list[Any]]:
    """Rising waits, and the value given for each."""
    setting.refuse_days()
    if (
        isinstance(given, str | bytes | set | frozenset)
        or not hasattr(given, "__len__")
        or getattr(given, "ndim", 1) == 0
    ):
        raise InputError(f"{name} must be a list, an array or a dict from day to chance, not {quoted(given)}")
    if hasattr(given, "columns"):
        raise InputError(f"{name} must be one column of the data frame, indexed by the day")
    within(len(given), MAX_ENTRIES, f"the length of {name}", "leave out the days of chance 0, in a dict")
    # A pandas Series that was given no labels has 0, 1, 2, ...
    if isinstance(given, Mapping) or (hasattr(given, "items") and list(given.keys()) != list(range(len(given)))):
        return _sorted([(setting.wait_before(day), value) for day, value in given.items()], name)
    setting.assume("the first entry is for the first good day")
    values = given.tolist() if hasattr(given, "tolist") else list(given)
    return range(setting.delay, setting.delay + len(values)), values


def _sorted(pairs: list[tuple[Any, Any]], name: str) -> tuple[list[Any], list[Any]]:
    by_wait = dict(pairs)
    if len(by_wait) < len(pairs):
        raise InputError(f"{name} lists a day twice; give each once")
    waits = sorted(by_wait)
    return waits, [by_wait[wait] for wait in waits]


def _followed(setting: Setting, answers: Iterable[Any]) -> WaitingRule:
    """Takes the chances on good days 1, 2, ... until the rule has surely bought or the range ends."""
    days, asked, alive = setting.followed_days(), 0, 1.0
    waits: list[int] = []
    values: list[Any] = []
    for asked, value in zip(progress(range(1, days + 1), "days", days), answers, strict=False):
        plain = isinstance(value, int | float)
        if not plain:
            value = scalar(value)
        elif not value:
            continue
        if plain and 0 < value < NEAR_ONE:
            alive *= 1 - value
        else:
            name = f"the chance on good day {asked}"
            chance = setting.numbers.conditional_chance(value, name, precision_of(value), len(values) + 1, alive)
            if chance == 1:
                setting.numbers.notice(precision_of(value))
                return hazard_rule(setting, [*waits, asked - 1 + setting.delay], [*values, 1], asked)
            if not chance:
                continue
            alive *= 1 - float(chance)
        waits.append(asked - 1 + setting.delay)
        values.append(value)
    if asked < days:
        raise InputError(f"the rule raised StopIteration on good day {asked + 1}; it must answer until it has bought")
    return hazard_rule(setting, waits, values, asked)


def by_count(setting: Setting, rule: Any) -> AuditedRule:
    shift = setting.origin("days and good days") - 1
    setting.assume(f"the rule is asked on good days only, and a good first day is ({shift + 1}, {shift + 1})")
    if setting.last == NEVER:
        days = range(1 + shift, NEVER)
        return _followed(setting, map(rule, days, days, strict=False))
    read = _chance_reader(setting)
    chance = cache(lambda day, goods: read(rule(day + shift, goods + shift), day, goods))
    return weather_rule(setting, CountPolicy(setting.game, "audited", chance), rule)


def by_history(setting: Setting, rule: Any) -> AuditedRule:
    setting.assume("the rule sees the weather up to and including today, 1 for good and 0 for bad")
    if setting.last == NEVER:
        forewarn(setting.game.ceil**2 / 2e8, "showing the rule each history")
        return _followed(setting, (rule((1,) * day) for day in range(1, NEVER)))
    read = _chance_reader(setting)
    chance = cache(lambda history: read(rule(tuple(map(int, history))), len(history), history.count("1")))
    return weather_rule(setting, HistoryPolicy(setting.game, "audited", chance), rule)


def _chance_reader(setting: Setting) -> Callable[[Any, int, int], mpq]:
    """Reads the answers of a rule that sees the weather."""
    _require_plain_timing(setting)
    numbers = setting.numbers

    def read(value: Any, day: int, goods: int) -> mpq:
        return numbers.answer(value, f"the chance on day {day}", max(goods, 1))

    return read


def _require_plain_timing(setting: Setting) -> None:
    if setting.buys != "before-rent":
        raise InputError("a rule that sees the weather buys before the rent; leave out `buys` and shift the rule")
    setting.price()


def policy(setting: Setting, given: Any) -> AuditedRule:
    player = policy_for(setting.game, given)
    _require_plain_timing(setting)
    if isinstance(player, Schedule) and _knows_its_mix(player):
        setting.refuse_days()
        return known_mix(setting, Mix(player.mix().total, partial(_atoms_of, player)))
    if setting.last == NEVER or isinstance(player, Schedule):
        return _followed(setting, (chance for chance, _ in player.steps(repeat("1"), player.start)))
    setting.refuse_days()
    return WeatherRule(setting, player, 0, player)


def _knows_its_mix(player: Schedule) -> bool:
    """The solvers' schedules override `mix`. The inherited one stops at day T, even where there is no horizon."""
    return type(player).mix is not Schedule.mix


def _atoms_of(player: Schedule) -> Atoms:
    """A solver's mix is streamed by a local function. Going through its policy lets a report pickle."""
    return player.mix().atoms()


def stepper(setting: Setting, fresh: Callable[[], Any]) -> AuditedRule:
    if setting.last == NEVER:
        return _followed(setting, _decisions(fresh))

    def buys_within(history: Iterable[int]) -> bool:
        step = started(fresh)
        return any(decision(step(bool(good))) for good in history)

    return by_history(setting, buys_within)


def started(fresh: Callable[[], Any]) -> Any:
    """The function that a stepper gives for a new season."""
    step = fresh()
    if not callable(step):
        raise InputError(f"stepper must return the function to call each day, not {quoted(step)}")
    return step


def _decisions(fresh: Callable[[], Any]) -> Iterator[bool]:
    step = started(fresh)
    while True:
        answer = step()
        yield answer if answer is False else decision(answer)


def random_stepper(setting: Setting, fresh: Callable[[], Any]) -> AuditedRule:
    if setting.last < NEVER:
        raise InputError("a random stepper cannot be sampled on all weathers; give its chances as by_history")
    days = setting.followed_days()

    def wait(_: object) -> int:
        step = started(fresh)
        for day in range(days):
            if (answer := step()) is not False and decision(answer):
                return day + setting.delay
        return NEVER

    return random_waits(setting, wait, scale_in_days(setting, int, days), guided=False)


def takes_arguments(function: Any, count: int) -> bool:
    try:
        # By default it evaluates the annotations, which may name what only a type checker imports.
        inspect.signature(function, annotation_format=Format.FORWARDREF).bind(*[None] * count)
    except TypeError:
        return False
    except ValueError:
        pass  # Compiled code may have no signature to read.
    return True


def _require_rng(draw: Any) -> None:
    if not takes_arguments(draw, 1):
        raise InputError("a sampler is given a random.Random to draw from; write it as lambda rng: ...")


def sampler(setting: Setting, draw: Any) -> AuditedRule:
    setting.origin()
    _require_rng(draw)
    return random_waits(setting, draw, scale_in_days(setting, remembering(setting.wait_before)), guided=True)


def buy_time(setting: Setting, given: Any) -> AuditedRule:
    if callable(given):
        raise InputError("buy_time must be a time or a dict of chances; pass a function as time_sampler or time_cdf")
    setting.refuse_days()
    pairs = given.items() if hasattr(given, "items") else [(given, 1)]
    timed = sorted(((setting.wait_until(time), chance) for time, chance in pairs), key=lambda pair: pair[0])
    if sum(time == NEVER for time, _ in timed) > 1:
        raise InputError("buy_time lists never twice; give it once")

    def mix() -> Mix[Length]:
        # Two keys, such as 0.5 and "1/2", may be one time. So chances are read by their place, and then added up.
        places = [NEVER if time == NEVER else place for place, (time, _) in enumerate(timed)]
        weights: dict[mpq, mpz] = defaultdict(mpz)
        for place, weight in read_probabilities(setting, places, [chance for _, chance in timed]).atoms():
            weights[mpq(NEVER) if place == NEVER else timed[place][0]] += weight
        return mix_of(weights)

    return WaitingRule(setting, timed, 2, Later(mix))


def time_sampler(setting: Setting, draw: Any) -> AuditedRule:
    _require_rng(draw)
    return random_waits(setting, draw, scale_in_real_time(setting), guided=True)
