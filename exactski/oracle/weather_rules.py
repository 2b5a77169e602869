"""Measures a policy that sees bad days too, on the worst of all 2^T weather sequences."""

import math
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from gmpy2 import mpq

from exactski.exact.write import fraction
from exactski.model.all_sequences import require_listable
from exactski.model.mix import Length
from exactski.model.policy import ZERO, CountPolicy, HistoryPolicy, MixPolicy, Policy
from exactski.oracle.clocks import best_cost
from exactski.oracle.limits import Ratio, RatioBounds
from exactski.oracle.measurement import AuditedRule, Measurement, Mistake, RatioCurve, repeats_for
from exactski.oracle.precision import UNLISTED, precision_of_all, rounded_entries
from exactski.oracle.setting import Setting
from exactski.referee import dynamic_programme, enumeration
from exactski.referee.worst import Position, answered, worst_completion
from exactski.solutions.equilibrium import WorstCase
from exactski.solutions.hedge import Hedge
from exactski.solutions.named_policies import Resolving, lemma_25


@dataclass(frozen=True)
class ChanceTable:
    """A `by_count` or `by_history` as data. Its keys are the function's arguments, and what it leaves out is 0."""

    chances: Mapping[tuple[Any, ...], Any]

    def __call__(self, *arguments: Any) -> Any:
        return self.chances.get(arguments, ZERO)


@dataclass(frozen=True, eq=False)
class WeatherRule(AuditedRule):
    """`table` holds the chances as a file gave them, which may have been rounded."""

    player: Policy
    table: Mapping[Any, Any] = field(default_factory=dict)

    def measurements(self) -> Iterator[Measurement]:
        player, start = self.player, Position(self.setting.game.T)
        yield buys_for_nothing(player) or measured_on_weather(player, start, *worst_completion(player, "", start))

    def policy(self) -> Policy:
        return self.player

    def unrounded(self) -> Iterator[AuditedRule]:
        game, entries = self.setting.game, rounded_entries(list(self.table.values()))
        if entries is None:
            return
        given = dict(zip(self.table, entries, strict=True))
        ours = WorstCase(game), lemma_25(game)
        candidates: list[tuple[Policy, Iterator[tuple[Any, mpq]]]]
        if isinstance(self.player, CountPolicy):
            candidates = [(each, _by_count(each)) for each in ours]
        else:
            candidates = [(each, _by_history(each, (), each.start)) for each in (*ours, Resolving(game))]
        for candidate, chances in candidates:
            beside = ((given.get(key, UNLISTED), chance) for key, chance in chances)
            if all(abs(entry.value - chance) <= entry.radius for entry, chance in beside):
                yield WeatherRule(self.setting, candidate, 0, candidate)


def recorded(policy: Policy) -> Policy:
    """The same policy as plain data, which pickles and runs none of the user's code."""
    if isinstance(policy, MixPolicy):
        return policy
    if isinstance(policy, CountPolicy):
        return CountPolicy(policy.game, "audited", ChanceTable(dict(_by_count(policy))))
    chances = {("".join(map(str, history)),): chance for (history,), chance in _by_history(policy, (), policy.start)}
    return HistoryPolicy(policy.game, "audited", ChanceTable(chances))


def weather_rule(setting: Setting, player: Policy, rule: object) -> WeatherRule:
    """For a policy that asks the user's `rule`. It is asked now about all that it can meet, in any weather."""
    setting.refuse_days()
    if isinstance(rule, ChanceTable):
        setting.numbers.notice(precision_of_all(list(rule.chances.values())))
        return WeatherRule(setting, rule.chances, 0, player, rule.chances)
    chances: Iterator[tuple[object, mpq]]
    if isinstance(player, CountPolicy):
        dynamic_programme.require_programmable(setting.last)
        chances = _by_count(player)
    else:
        require_listable(setting.last)
        chances = _by_history(player, (), player.start)
    answers = [chance for _, chance in chances]
    return WeatherRule(setting, answers, repeats_for(len(answers), answers), player)


def _by_count(policy: CountPolicy) -> Iterator[tuple[tuple[int, int], mpq]]:
    """Its chance at each (day, good days) where it may still be renting."""
    most_goods = 1
    for day in range(1, policy.game.T + 1):
        yield from (((day, goods), policy.rule(day, goods)) for goods in range(1, most_goods + 1))
        if policy.rule(day, most_goods) != 1:
            most_goods += 1


def _by_history(policy: Policy, past: tuple[int, ...], state: Hashable) -> Iterator[tuple[tuple[tuple[int, ...]], mpq]]:
    """Its chance after each history where it may still be renting."""
    for today in (0, 1):
        history, (chance, later) = (*past, today), policy.step(state, bool(today))
        yield (history,), chance
        if chance != 1 and len(history) < policy.game.T:
            yield from _by_history(policy, history, later)


def measured_on_weather(policy: Policy, position: Position, ratio: Ratio, witness: str) -> Measurement:
    """`witness` is the worst sequence from this position on."""
    T = policy.game.T
    return Measurement(
        ratio=ratio,
        bounds=RatioBounds(ratio, ratio),
        witness=witness,
        worst_input=f"weather {witness}",
        scope=f"all sequences of {T} days",
        curve=_WeatherCurve(policy, position, witness),
    )


def buys_for_nothing(policy: Policy) -> Measurement | None:
    """The measurement of a policy that may buy though no day is good. Hindsight then pays 0, so it has no bound."""
    if isinstance(policy, CountPolicy):
        return None
    T = policy.game.T
    require_listable(T)
    if not any(chance for chance, _ in policy.steps("0" * T, policy.start)):
        return None
    return replace(
        measured_on_weather(policy, Position(T), math.inf, "0" * T),
        scope="the sequence with no good day, where hindsight pays nothing",
    )


class _WeatherCurve(RatioCurve):
    """The worst ratio by the number of good days. `witness` is the worst sequence from `position` on."""

    def __init__(self, policy: Policy, position: Position, witness: str) -> None:
        self.policy, self.position, self.witness = policy, position, witness
        self.longest, self.listed = policy.game.T, range(1, policy.game.T + 1)

    def __getstate__(self) -> dict[str, object]:
        """The policy may hold the user's code, so only the figures are pickled."""
        return {"longest": self.longest, "listed": self.listed, "_ratios": self._ratios}

    @cached_property
    def _ratios(self) -> list[mpq]:
        policy, T = self.policy, self.policy.game.T
        if isinstance(policy, CountPolicy):
            dearest = dynamic_programme.extremes(policy, policy.start, T, T)
        else:
            dearest = enumeration.extremes(policy, policy.start, T)
        return [dearest[k][0] / best_cost(policy.game, k) for k in self.listed]

    def at(self, length: Length) -> mpq:
        return self._ratios[int(length) - 1]

    def first_mistake(self, allowed: mpq) -> Mistake | None:
        game, position, witness = self.policy.game, self.position, self.witness
        steps = list(self.policy.steps(witness, self.policy.start))
        for day in range(game.T - position.left, game.T):
            seen, chance = position._replace(today=witness[day]), steps[day][0]
            position = answered(game, seen, chance)
            # With no good day to come, hindsight pays nothing, and so any purchase is a mistake.
            lost = Hedge(game, position).value > allowed if "1" in witness else chance > 0
            if lost:
                better = next(Hedge(game, seen).chances()) if seen.today == "1" else ZERO
                return Mistake(day + 1, witness[: day + 1], fraction(chance), fraction(better))
        return None
