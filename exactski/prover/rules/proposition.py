"""What all rules share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, fields, replace

import sympy
from sympy import Expr

from exactski.model import game
from exactski.model.expressions import Given
from exactski.model.symbolic_game import symbolic_game
from exactski.prover.rules.algorithms import Algorithm, can_play, parts_of_algorithm
from exactski.prover.rules.inputs import Scope, define, forbid, functions_in
from exactski.prover.rules.mixes import mix_obligations
from exactski.prover.rules.obligations import Obligation
from exactski.prover.rules.symbols import B, alive, chance, good, spent


@dataclass(frozen=True)
class Proposition(ABC):
    """A statement as a rule has read it, with any hints. Its obligations, together, imply it throughout its scope.

    A hint, such as a potential, appears only in the obligations. So a wrong one can only make them fail.
    """

    scope: Scope
    _: KW_ONLY
    algorithms: tuple[Algorithm, ...] = ()
    hypotheses: Given = ()
    """What earlier statements say here. The last obligation may assume them."""

    def preliminaries(self) -> Iterator[Obligation]:
        """The obligations that need no hint, such as that the policy gives chances."""
        played = [part for algorithm in self.algorithms for part in parts_of_algorithm(algorithm)]
        yield from mix_obligations([*replace(self, hypotheses=()).nodes(), *played], self.scope)
        for algorithm in self.algorithms:
            yield from can_play(algorithm, self.scope)

    @abstractmethod
    def steps(self) -> Iterator[Obligation]:
        """The other obligations."""

    def nodes(self) -> list[sympy.Basic]:
        return list(_nodes_in(tuple(getattr(self, field.name) for field in fields(self))))

    def define(self, name: str, parameters: Iterable[Expr], body: Expr) -> Callable[..., Expr]:
        """A function of the rule's own. Its name takes a prime if the statement uses that name."""
        taken = {function.__name__ for function in functions_in(self.nodes())}
        while name in taken:
            name += "'"
        return define(name, parameters, body)


def _nodes_in(value: object) -> Iterator[sympy.Basic]:
    if isinstance(value, sympy.Basic):
        yield value
    elif isinstance(value, tuple):
        for part in value:
            yield from _nodes_in(part)


def one_day(buying: Expr, weather: int) -> tuple[Expr, Expr]:
    """For one who rents at dawn: the chance of still renting at dusk, and the day's expected cost."""
    return game.advance(B, sympy.S.One, sympy.S.Zero, buying, weather)


def hindsight(good_days: Expr) -> Expr:
    return game.hindsight(symbolic_game(), good_days)


def forbid_the_state(scope: Scope) -> None:
    """Only `after_each_day` follows these from day to day. Any other rule would take them as constants."""
    forbid([alive, spent, good, chance], scope.symbols, "this kind of statement")
