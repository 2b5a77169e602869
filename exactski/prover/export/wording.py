"""What each kind of statement says, and what it ranges over, in words."""

from dataclasses import replace
from functools import singledispatch

import sympy
from sympy import Expr

from exactski.model.expressions import MixHazard
from exactski.prover.export.sentences import Sentence, in_series, listed, range_of, say
from exactski.prover.rules.algebra import ClosedSum, Plain
from exactski.prover.rules.algorithms import Algorithm, Quantity, quantities_in
from exactski.prover.rules.averages import Average
from exactski.prover.rules.each_day import AfterEachDay
from exactski.prover.rules.expectation import InExpectation
from exactski.prover.rules.lower_bound import LowerBound
from exactski.prover.rules.proposition import Proposition, hindsight
from exactski.prover.rules.roots import OPENING, Start
from exactski.prover.rules.symbols import T, goods, k
from exactski.prover.rules.upper_bound import UpperBound


def covered(stated: Proposition) -> Sentence:
    """Its scope, with every condition that limits the plays."""
    parts = [range_of(stated.scope)]
    if isinstance(stated, UpperBound | LowerBound) and stated.start != OPENING:
        parts.append(say("in the subgame stated"))
    if isinstance(stated, UpperBound) and stated.chosen:
        parts.append(say("on sequences of {} good days such that {}", k, listed(stated.chosen, " and ")))
    if isinstance(stated, AfterEachDay) and stated.when != sympy.true:
        parts.append(say("so long as each day has {}", stated.when))
    if isinstance(stated, Average):
        return covered(stated.each)
    if isinstance(stated, Plain) and stated.chosen:
        parts.append(say("on sequences such that {}", listed(stated.chosen, " and ")))
    parts += [
        say("so long as each of {}'s days has {}", _name(each), each.when)
        for each in stated.algorithms
        if each.when != sympy.true
    ]
    return listed(parts)


def theorem(stated: Proposition) -> tuple[Sentence | None, Sentence]:
    """What it ranges over, if anything, and what it says. Between them they give each condition once."""
    shown, sentence = stated.each if isinstance(stated, Average) else stated, said(stated)
    if isinstance(stated, AfterEachDay) and not stated.algorithms:
        sentence = _of_each_day(stated)
    if not (ranges := list(range_of(shown.scope).parts)):
        return None, sentence
    limits = ranges.pop() if ranges[-1].words.startswith("with") else None
    scope = in_series(ranges) if ranges else say("the constants")
    if limits:
        scope = say("{} with {}", scope, in_series(limits.parts[0].parts))
    if isinstance(shown, Plain) and shown.chosen:
        scope = say("{}, on sequences such that {}", scope, in_series(shown.chosen))
    return scope, say("we have {}", sentence) if isinstance(stated, Plain | InExpectation) else sentence


def _of_each_day(stated: AfterEachDay) -> Sentence:
    who = (
        say("Every algorithm")
        if stated.policy is None
        else say("The rule that buys on a good day with chance {}", stated.policy)
    )
    sentence = say("{} has {} at the start and after each day", who, stated.claim)
    return sentence if stated.when == sympy.true else say("{}, so long as each day has {}", sentence, stated.when)


def _days(count: Expr) -> Sentence:
    return say("{} day" if count == 1 else "{} days", count)


def said(stated: Proposition) -> Sentence:
    """An algorithm with a `when` limits the sequences, so it is described even if its costs are not mentioned."""
    shown = stated.each if isinstance(stated, Average) else stated
    quantities = quantities_in(replace(shown, hypotheses=()).nodes())
    sentence = say("{}. Here {}", _said(stated), _explained(shown, quantities)) if quantities else _said(stated)
    named = {quantity.algorithm for quantity in quantities}
    others = [
        _who(each) if each.days == T else say("{} (it plays {})", _who(each), _days(each.days))
        for each in shown.algorithms
        if each not in named and each.when != sympy.true
    ]
    return say("{}. On the same sequence, {}", sentence, listed(others, "; ")) if others else sentence


def _explained(shown: Proposition, quantities: list[Quantity]) -> Sentence:
    meanings = [_meaning(quantity) for quantity in quantities]
    players = [_who(each) for each in shown.algorithms if any(quantity.algorithm == each for quantity in quantities)]
    if any(quantity.odds is None for quantity in quantities):
        meanings.insert(
            0,
            say("one sequence is played, any at all, with {} good days", k)
            if isinstance(shown, Plain)
            else say("one sequence is played, any at all"),
        )
    return listed([*meanings, *players], "; ")


def _name(algorithm: Algorithm) -> Expr:
    return sympy.Symbol(algorithm.name)


def _meaning(quantity: Quantity) -> Sentence:
    name, days = _name(quantity.algorithm), quantity.algorithm.days
    if quantity.odds is not None:
        return say("{} is the expected cost of {} when days are good with chance {}", quantity, name, quantity.odds)
    words = {
        "cost": "the expected cost of",
        "alive": "the chance of still renting for",
        "goods": "the count of good days for",
    }
    sentence = say(f"{{}} is {words[quantity.measures]} {{}}", quantity, name)
    return sentence if days == T else say("{} after {}", sentence, _days(days))


def _who(algorithm: Algorithm) -> Sentence:
    name = _name(algorithm)
    who = (
        say("{} is any algorithm", name)
        if algorithm.policy is None
        else say("{} buys on a good day with chance {}", name, algorithm.policy)
    )
    return who if algorithm.when == sympy.true else say("{}, and each of its days has {}", who, algorithm.when)


@singledispatch
def _said(stated: Proposition) -> Sentence:
    raise NotImplementedError


@_said.register
def _average(stated: Average) -> Sentence:
    claim, over = stated.each.claim, say("the sequences") if stated.over is None else stated.over
    relation = {"<=": "at most", ">=": "at least", "==": "equal to"}[claim.rel_op]
    words = f"For every distribution over {{}} within the scope, the mean of {{}} is {relation} the mean of {{}}"
    return say(words, over, claim.lhs, claim.rhs)


@_said.register
def _plain(stated: Plain) -> Sentence:
    return say("{}", stated.claim)


@_said.register
def _sum(stated: ClosedSum) -> Sentence:
    words = "The sum of {} over {} from {} to {} is {}"
    return say(words, stated.term, stated.index, stated.first, stated.last, stated.value)


@_said.register
def _upper_bound(stated: UpperBound) -> Sentence:
    words = "Buying on a good day with chance {} costs at most {} on every sequence with {} good days"
    sentence = say(words, stated.policy, stated.ratio * hindsight(k), k >= 1)
    if isinstance(mix := stated.policy, MixHazard) and mix.args[0] == goods:
        words = "Buying on good day {} with a chance in proportion to {}, up to good day {}, costs at most {}"
        words += " on every sequence with {} good days"
        i = goods if "i" in map(str, stated.scope.symbols) else sympy.Symbol("i", integer=True)
        sentence = say(words, i, mix.on_day(mix.weight, i), mix.on_day(mix.last, i), *sentence.parts[1:])
    if stated.chosen:
        sentence = say("{} such that {}", sentence, listed(stated.chosen, " and "))
    return _starting(stated.start, sentence)


@_said.register
def _lower_bound(stated: LowerBound) -> Sentence:
    kind = "deterministic algorithm" if stated.deterministic else "algorithm"
    sentence = say(f"Every {kind} has a ratio {'above' if stated.strictly else 'of at least'} {{}}", stated.ratio)
    if stated.season is not None:
        bound = "above" if stated.strictly else "of at least"
        words = f"Every {kind} whose ratio is at most {{}} on every sequence has a ratio {bound} {{}}"
        words += " when just the first {} days are good"
        return say(words, stated.robustness, stated.ratio, stated.season)
    if stated.adversary is None:
        return _starting(stated.start, say("{} on some sequence", sentence))
    words = "{} on average, when {} good days come first with a chance in proportion to {}"
    return _starting(stated.start, say(words, sentence, k, stated.adversary))


@_said.register
def _after_each_day(stated: AfterEachDay) -> Sentence:
    who = say("any algorithm") if stated.policy is None else say("buying on a good day with chance {}", stated.policy)
    sentence = say("With {}, {} at the start and after each day", who, stated.claim)
    return sentence if stated.when == sympy.true else say("{}, so long as each day has {}", sentence, stated.when)


@_said.register
def _in_expectation(stated: InExpectation) -> Sentence:
    if stated.policy is not None:
        who = say("buying on a good day with chance {}", stated.policy)
    else:
        who = say("any deterministic algorithm" + ("" if stated.on_bad_days else " that buys on good days only"))
    pairs = zip(stated.costs, stated.odds, strict=True)
    meanings = listed((say("{} when days are good with chance {}", cost, p) for cost, p in pairs), ", and ")
    return say("{}, where {} has expected cost {}", stated.conclusion, who, meanings)


def _starting(start: Start, sentence: Sentence) -> Sentence:
    if start == OPENING:
        return sentence
    words = "{}, in the subgame after {}, {} of them good, with chance {} of still renting and {} spent"
    placed = say(words, sentence, _days(start.day), *start[1:4])
    return placed if start.today is None else say("{}, once the next day's weather, {}, is seen", placed, start.today)
