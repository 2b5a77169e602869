"""A proved statement, used as a hypothesis of a later one: at chosen values, of a named algorithm, or on average."""

from dataclasses import replace
from typing import NamedTuple

import sympy
from sympy import Basic, Expr
from sympy.logic.boolalg import Boolean

from exactski.model.expressions import (
    Given,
    ascending,
    built,
    compare,
    every,
    is_whole,
    substituted,
    whole_numbers,
)
from exactski.prover.rules.algebra import ClosedSum, Plain
from exactski.prover.rules.algorithms import DAILY, Algorithm, Quantity, always_true, parts_of_algorithm, quantities_in
from exactski.prover.rules.averages import require_a_comparison
from exactski.prover.rules.each_day import AfterEachDay
from exactski.prover.rules.expectation import InExpectation
from exactski.prover.rules.inputs import Inputs, Scope, forbid
from exactski.prover.rules.lower_bound import LowerBound
from exactski.prover.rules.proposition import Proposition, hindsight
from exactski.prover.rules.roots import OPENING
from exactski.prover.rules.symbols import B, T, alive, day, goods, k, spent
from exactski.prover.rules.upper_bound import UpperBound
from exactski.support.errors import InputError


class Hypothesis(NamedTuple):
    """`proved`, with `values` for some of its symbols. It is said of `algorithm`, or averaged at the chance `odds`."""

    proved: Proposition
    values: dict[Expr, Expr]
    algorithm: Algorithm | None = None
    odds: Expr | None = None

    def condition(self) -> Boolean:
        """If the values are within its scope, then what it says."""
        if not set(self.values) <= set(self.proved.scope.symbols):
            raise InputError("`at` takes values for the symbols that the statement ranges over")
        if self.values and (self.proved.algorithms or (self.algorithm and {T, B} & set(self.values))):
            raise InputError("`at` cannot change the game, or the values in a statement that names an Algorithm")
        if self.algorithm:
            # It was proved for each fixed value, and these change from day to day.
            forbid(DAILY, self.values.values(), "a value in a statement about plays")
        wholes = whole_numbers(*(value for symbol, value in self.values.items() if is_whole(symbol)))
        premises, claim = self._about_an_algorithm(self.algorithm) if self.algorithm else self._plain()
        premises = (*wholes, *map(self._at, self.proved.scope.given), *premises)
        return built(sympy.Or, built(sympy.Not, every(*premises)), claim)

    def _at(self, node: Basic, more: dict[Expr, Expr] | None = None) -> Basic:
        return substituted(node, self.values | (more or {}))

    def _plain(self) -> tuple[Given, Boolean]:
        if not isinstance(self.proved, Plain):
            raise InputError("say which Algorithm a statement about plays is used for, as in statement.of(algorithm)")
        if self.odds is None:
            return self.proved.chosen, self._at(self.proved.claim)
        # An expectation is a weighted sum over the sequences, so it passes through whatever is linear in the costs.
        claim = require_a_comparison(self.proved).claim
        unlimited = all(each.when == sympy.true and each.days == T for each in self.proved.algorithms)
        if self.proved.chosen or not unlimited or not all(map(_is_linear_in_costs, claim.args)):
            raise InputError("to be averaged, a statement must hold on every sequence, and be linear in the costs")
        means = {cost: cost.algorithm.expected(self.odds) for cost in quantities_in([claim])}
        return ascending(0, self.odds, 1), self._at(claim, means)

    def _about_an_algorithm(self, player: Algorithm) -> tuple[Given, Boolean]:
        proved = self.proved
        if self.odds is not None or not isinstance(proved, AfterEachDay | UpperBound | InExpectation):
            raise InputError("`of` takes a statement made by `competitive`, `after_each_day` or `in_expectation`")
        about_anyone = isinstance(proved, AfterEachDay) and proved.policy is None
        if proved.algorithms or not (
            about_anyone or (proved.policy is not None and self._at(proved.policy) == player.policy)
        ):
            raise InputError(f"that statement is not about the policy of {player.name}")
        if isinstance(proved, AfterEachDay):
            if proved.when != sympy.true and self._at(proved.when) != player.when:
                raise InputError(f"that statement has a `when` that {player.name} does not")
            state = {day: player.days, goods: player.goods, alive: player.alive, spent: player.cost}
            return (), self._at(proved.claim, state)
        if isinstance(proved, InExpectation):
            means = {cost: player.expected(self._at(p)) for cost, p in zip(proved.costs, proved.odds, strict=True)}
            return (), self._at(proved.conclusion, means)
        if proved.start != OPENING or player.days != T:
            raise InputError(
                f"a bound on the ratio can be used for the whole game only, and {player.name} must play it"
            )
        bound = built(sympy.Mul, self._at(proved.ratio), hindsight(k))
        return (compare(1, "<=", k), *map(self._at, proved.chosen)), compare(player.cost, "<=", bound)


def _is_linear_in_costs(node: Expr) -> bool:
    """With coefficients that are the same on every sequence."""
    varying = [part for part in node.args if part.has(k) or quantities_in([part])]
    if not node.args:
        return bool(node.measures == "cost" if isinstance(node, Quantity) else node != k)
    return not varying or (
        (node.is_Add or (node.is_Mul and len(varying) == 1)) and all(map(_is_linear_in_costs, varying))
    )


def with_hypotheses(stated: Proposition, used: list[Hypothesis]) -> Proposition:
    """Also sets the algorithms' quantities apart from the symbols that the statement ranges over."""
    conditions = [hypothesis.condition() for hypothesis in used]
    quantities = quantities_in([*stated.nodes(), *conditions])
    if not used and not quantities:
        return stated
    # What was proved of some algorithms may rest on the `when` of one whose costs it does not mention.
    inherited = (each for hypothesis in used for each in (*hypothesis.proved.algorithms, hypothesis.algorithm) if each)
    algorithms = tuple(dict.fromkeys([*(quantity.algorithm for quantity in quantities), *inherited]))
    if len({algorithm.name for algorithm in algorithms}) < len(algorithms):
        raise InputError("two different algorithms have one name; rename one")
    odds = [quantity.odds for quantity in quantities if quantity.odds is not None]
    forbid([*DAILY, k], odds, "the chance of a good day")
    if quantities_in(parts := [*odds, *(part for each in algorithms for part in parts_of_algorithm(each))]):
        raise InputError("an Algorithm cannot depend on the costs of another")
    inputs = Inputs([*stated.nodes(), *conditions, *parts])  # It refuses two things that share a name.
    if inputs.renames:
        raise InputError("a statement and those that it uses must declare their symbols alike")
    if algorithms:
        stated = _on_one_sequence(stated, parts, quantities)
    allowed = {*stated.scope.symbols, *quantities, *_last_symbols(stated), *([k] if algorithms else [])}
    if loose := {symbol for condition in conditions for symbol in condition.free_symbols} - allowed:
        name = min(map(str, loose))
        raise InputError(f"a statement in `using` ranges over {name}; choose its value with .at({{{name}: ...}})")
    if isinstance(stated, AfterEachDay | InExpectation) and stated.invariant == stated.claim:
        raise InputError("`using` helps to get from the invariant to the claim, so give an `invariant`")
    known = [fact for algorithm in algorithms for fact in always_true(algorithm, quantities)]
    of_plays = (
        condition for each, condition in zip(used, conditions, strict=True) if each.algorithm or each.proved.algorithms
    )
    if not isinstance(stated, Plain) and any(condition.has(k) for condition in of_plays):
        raise InputError("only `holds` and its kin can use what is known of a whole sequence")
    return replace(stated, algorithms=algorithms, hypotheses=(*known, *conditions))


def _on_one_sequence(stated: Proposition, parts: list[Basic], quantities: list[Quantity]) -> Proposition:
    """The algorithms' symbols join the scope. In a plain statement, k is then the sequence's number of good days."""
    of_the_play = {k, *quantities}
    theirs = {symbol for part in parts for symbol in part.free_symbols} - DAILY
    if theirs & _last_symbols(stated) or DAILY & set(stated.scope.symbols):
        raise InputError("this statement and its algorithms use one symbol in two senses; rename it")
    symbols = {T, B, *stated.scope.symbols, *theirs} - of_the_play
    chosen = tuple(each for each in stated.scope.conditions if each.free_symbols & of_the_play)
    ordered = sorted(symbols, key=lambda symbol: (symbol != T, symbol != B, symbol.name))
    declared = Inputs(theirs).declared
    scope = Scope(
        tuple(ordered),
        tuple(dict.fromkeys(each for each in (*declared, *stated.scope.conditions) if each not in chosen)),
    )
    if isinstance(stated, Plain):
        return replace(stated, scope=scope, chosen=chosen)
    outside_the_root = replace(stated, start=OPENING) if isinstance(stated, UpperBound | LowerBound) else stated
    on_a_sequence = [
        each for each in quantities_in(replace(outside_the_root, scope=scope).nodes()) if each.odds is None
    ]
    if chosen or on_a_sequence or k in stated.scope.symbols:
        raise InputError("in this kind of statement, an Algorithm's `alive` and `cost` can only be a root's")
    if any(quantity.measures != "expected" and quantity.algorithm.days == T for quantity in quantities):
        raise InputError("give that Algorithm its `days`: only `holds` and its kin speak of a whole sequence")
    return replace(stated, scope=scope)


def _last_symbols(stated: Proposition) -> set[Expr]:
    """The rule's own symbols in its last obligation. A hypothesis holds for any values of them."""
    if isinstance(stated, AfterEachDay):
        return {day, goods, alive, spent}
    if isinstance(stated, InExpectation):
        return set(stated.costs)
    if isinstance(stated, ClosedSum):
        return {stated.index}
    return {k} if isinstance(stated, UpperBound) else set()
