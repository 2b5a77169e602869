"""What each kind of statement says, and what it ranges over, in words."""

from functools import singledispatch

import sympy

from exactski.prover.export.sentences import Sentence, listed, range_of, say
from exactski.prover.rules.algebra import ClosedSum, Plain
from exactski.prover.rules.each_day import AfterEachDay
from exactski.prover.rules.expectation import InExpectation
from exactski.prover.rules.lower_bound import LowerBound
from exactski.prover.rules.proposition import Proposition, hindsight
from exactski.prover.rules.roots import OPENING, Start
from exactski.prover.rules.symbols import k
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
    return listed(parts)


@singledispatch
def said(stated: Proposition) -> Sentence:
    raise NotImplementedError


@said.register
def _plain(stated: Plain) -> Sentence:
    return say("{}", stated.claim)


@said.register
def _sum(stated: ClosedSum) -> Sentence:
    words = "The sum of {} over {} from {} to {} is {}"
    return say(words, stated.term, stated.index, stated.first, stated.last, stated.value)


@said.register
def _upper_bound(stated: UpperBound) -> Sentence:
    words = "Buying on a good day with chance {} costs at most {} on every sequence with {} good days"
    sentence = say(words, stated.policy, stated.ratio * hindsight(k), k >= 1)
    if stated.chosen:
        sentence = say("{} such that {}", sentence, listed(stated.chosen, " and "))
    return _starting(stated.start, sentence)


@said.register
def _lower_bound(stated: LowerBound) -> Sentence:
    kind = "deterministic algorithm" if stated.deterministic else "algorithm"
    sentence = say(f"Every {kind} has a ratio {'above' if stated.strictly else 'of at least'} {{}}", stated.ratio)
    if stated.adversary is None:
        return _starting(stated.start, say("{} on some sequence", sentence))
    words = "{} on average, when {} good days come first with a chance in proportion to {}"
    return _starting(stated.start, say(words, sentence, k, stated.adversary))


@said.register
def _after_each_day(stated: AfterEachDay) -> Sentence:
    who = say("any algorithm") if stated.policy is None else say("buying on a good day with chance {}", stated.policy)
    sentence = say("With {}, {} at the start and after each day", who, stated.claim)
    return sentence if stated.when == sympy.true else say("{}, so long as each day has {}", sentence, stated.when)


@said.register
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
    words = "{}, in the subgame after {} days, {} of them good, with chance {} of still renting and {} spent"
    placed = say(words, sentence, *start[:4])
    return placed if start.today is None else say("{}, once the next day's weather, {}, is seen", placed, start.today)
