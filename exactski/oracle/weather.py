"""Measures a policy that sees the weather."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from gmpy2 import mpq

from exactski.exact.write import fraction
from exactski.model.all_sequences import require_listable
from exactski.model.policy import ZERO, CountPolicy, Policy
from exactski.oracle.cells import precision_of_all
from exactski.oracle.clocks import Length
from exactski.oracle.finding import Finding, Later, Mistake, Subject, best_cost, repeats_for
from exactski.oracle.limits import Bounds, Ratio
from exactski.oracle.rounding import UNLISTED, rounded_cells
from exactski.oracle.setting import Setting
from exactski.referee import dynamic_programme, enumeration
from exactski.referee.worst import Position, answered, worst_completion
from exactski.solutions.equilibrium import WorstCase
from exactski.solutions.hedge import Hedge
from exactski.solutions.named_policies import Resolving, lemma_25


@dataclass(frozen=True)
class Table:
    """A `by_count` or `by_history` from a file. Its keys are the function's arguments, and what it leaves out is 0."""

    chances: Mapping[tuple[Any, ...], Any]

    def __call__(self, *arguments: Any) -> Any:
        return self.chances.get(arguments, 0)


@dataclass(frozen=True)
class Watcher(Subject):
    """`table` holds a file's chances. `asked` holds a function's answers, to compare between runs."""

    player: Policy
    table: Mapping[Any, Any] = field(default_factory=dict, compare=False)
    asked: Sequence[mpq] = ()

    def repeats(self) -> int:
        return repeats_for(len(self.asked), self.asked)

    def answers(self) -> object:
        return self.asked

    def findings(self) -> Iterator[Finding]:
        start = Position(self.setting.game.T)
        yield wasteful(self.player) or found(self.player, start, *worst_completion(self.player, "", start))

    def policy(self) -> Policy:
        return self.player

    def unrounded(self) -> Iterator[Subject]:
        game, cells = self.setting.game, rounded_cells(list(self.table.values()))
        if cells is None:
            return
        given = dict(zip(self.table, cells, strict=True))
        ours = WorstCase(game), lemma_25(game)
        candidates: list[tuple[Policy, Iterator[tuple[Any, mpq]]]]
        if isinstance(self.player, CountPolicy):
            candidates = [(each, _by_count(each)) for each in ours]
        else:
            candidates = [(each, _by_history(each, (), each.start)) for each in (*ours, Resolving(game))]
        for candidate, chances in candidates:
            beside = ((given.get(key, UNLISTED), chance) for key, chance in chances)
            if all(abs(cell.value - chance) <= cell.radius for cell, chance in beside):
                yield Watcher(self.setting, candidate)


def watching(setting: Setting, player: Policy, rule: object) -> Watcher:
    """For a policy that asks the user's `rule`. It is asked now about all that it can meet, in any weather."""
    setting.refuse_days()
    if isinstance(rule, Table):
        setting.cells.notice(precision_of_all(list(rule.chances.values())))
        return Watcher(setting, player, rule.chances)
    chances: Iterator[tuple[object, mpq]]
    if isinstance(player, CountPolicy):
        dynamic_programme.require_programmable(setting.last)
        chances = _by_count(player)
    else:
        require_listable(setting.last)
        chances = _by_history(player, (), player.start)
    return Watcher(setting, player, asked=[chance for _, chance in chances])


def _by_count(policy: CountPolicy) -> Iterator[tuple[tuple[int, int], mpq]]:
    """Its chance at each (day, good days) where it may still be renting."""
    most_goods = 1
    for day in range(1, policy.game.T + 1):
        yield from (((day, goods), policy.rule(day, goods)) for goods in range(1, most_goods + 1))
        if policy.rule(day, most_goods) != 1:
            most_goods += 1


def _by_history(policy: Policy, past: tuple[int, ...], state: Hashable) -> Iterator[tuple[object, mpq]]:
    """Its chance after each history where it may still be renting."""
    for today in (0, 1):
        history, (chance, later) = (*past, today), policy.step(state, bool(today))
        yield (history,), chance
        if chance != 1 and len(history) < policy.game.T:
            yield from _by_history(policy, history, later)


def found(policy: Policy, position: Position, ratio: Ratio, witness: str) -> Finding:
    """`witness` is the worst sequence from this position on."""
    T = policy.game.T
    return Finding(
        ratio=ratio,
        bounds=Bounds(ratio, ratio),
        witness=witness,
        worst_input=f"weather {witness}",
        scope=f"all sequences of {T} days",
        ratio_at=partial(_ratio_at, Later(partial(_ratios_by_count, policy))),
        longest=T,
        lengths=range(1, T + 1),
        mistake=partial(_first_mistake, policy, position, witness),
    )


def wasteful(policy: Policy) -> Finding | None:
    """The game leaves out the all-bad sequence as 0/0, but a positive cost there has no bound."""
    if isinstance(policy, CountPolicy):
        return None
    T = policy.game.T
    require_listable(T)
    steps = enumerate(policy.steps("0" * T, policy.start), 1)
    day, chance = next(((day, chance) for day, (chance, _) in steps if chance), (0, ZERO))
    if not chance:
        return None
    return replace(
        found(policy, Position(T), math.inf, "0" * T),
        scope="the sequence with no good day, where hindsight pays nothing",
        mistake=lambda _: Mistake(day, "0" * day, fraction(chance), fraction(ZERO)),
    )


def _first_mistake(policy: Policy, position: Position, witness: str, allowed: mpq) -> Mistake | None:
    game, steps = policy.game, list(policy.steps(witness, policy.start))
    for day in range(game.T - position.left, game.T):
        seen, chance = position._replace(today=witness[day]), steps[day][0]
        position = answered(game, seen, chance)
        if Hedge(game, position).value > allowed:
            better = next(Hedge(game, seen).chances()) if seen.today == "1" else ZERO
            return Mistake(day + 1, witness[: day + 1], fraction(chance), fraction(better))
    return None


def _ratios_by_count(policy: Policy) -> list[mpq]:
    """The worst ratio with 1, 2, ... good days."""
    T = policy.game.T
    if isinstance(policy, CountPolicy):
        dearest = dynamic_programme.extremes(policy, policy.start, T, T)
    else:
        dearest = enumeration.extremes(policy, policy.start, T)
    return [dearest[k][0] / best_cost(policy.game, k) for k in range(1, T + 1)]


def _ratio_at(ratios: Later[list[mpq]], goods: Length) -> mpq:
    return ratios.value[int(goods) - 1]
