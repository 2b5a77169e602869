"""Each rule's argument in words: what is inducted on, the invariant, the step, and why that gives the claim.

Every comparison that these sentences assert is one of the rule's obligations.
"""

from collections.abc import Iterator, Sequence
from typing import Protocol

import sympy
from sympy import Basic, Expr

from exactski.model.expressions import ascending, built, compare, substituted
from exactski.prover.export.sentences import Sentence, in_series, say
from exactski.prover.rules.algebra import ClosedSum
from exactski.prover.rules.averages import Average
from exactski.prover.rules.each_day import AfterEachDay
from exactski.prover.rules.expectation import InExpectation
from exactski.prover.rules.lower_bound import LowerBound
from exactski.prover.rules.mixes import mixes_in
from exactski.prover.rules.proposition import Proposition, hindsight
from exactski.prover.rules.roots import OPENING
from exactski.prover.rules.symbols import B, T, alive, day, goods, k, spent
from exactski.prover.rules.upper_bound import UpperBound

type Lines = Iterator[Sentence]


class Names(Protocol):
    """What an argument asks of the text that it is part of."""

    def symbol(self, *wanted: str) -> Expr: ...
    def value(self, node: Expr, *domain: Basic) -> Expr: ...
    def hint(self, wanted: Sequence[str], parameters: Sequence[Expr], body: Expr) -> Expr: ...
    def displayed(self, *hints: Expr) -> list[Sentence]: ...


def argument(stated: Proposition, names: Names, cited: Sentence | None) -> list[Sentence]:
    """`stated` is proved and has its hints. `cited` lists the earlier statements that its last step uses."""
    by = say(", by {}", cited) if cited else say("")
    match stated:
        case UpperBound():
            steps = (_by_schedule if stated.schedule else _by_potential)(stated, names, by)
        case LowerBound(deterministic=True):
            steps = _against_one_day(stated, names, by)
        case LowerBound():
            steps = _against_a_mix(stated, names, by)
        case ClosedSum():
            steps = _sum(stated, names, by)
        case AfterEachDay():
            steps = _each_day(stated, names, by)
        case InExpectation():
            steps = _expectation(stated, names, by)
        case Average():
            return [
                say(
                    "The two sides compare so at every point{}, and a mean has no negative weight.",
                    by,
                )
            ]
        case _:
            steps = iter(
                [say("This follows from {}, by cases and algebra.", cited) if cited else say("By cases and algebra.")]
            )
    return [*_mixes(stated), *steps]


def _mixes(stated: Proposition) -> Lines:
    if any(True for node in stated.nodes() for _ in mixes_in(node, stated.scope)):
        yield say("The weights are not negative, and their sum is positive.")


def _at(call: Expr, *arguments: Expr) -> Expr:
    return built(call.func, *map(sympy.sympify, arguments), *call.args[len(arguments) :])


def _plus(*terms: Expr) -> Expr:
    return built(sympy.Add, *terms)


def _by_schedule(stated: UpperBound, names: Names, by: Sentence) -> Lines:
    assert stated.schedule
    start = stated.start.answered(0)
    domain = ascending(start.goods, goods, stated.start.lengths()[1])
    R, C = (names.hint(n, [goods], names.value(x, *domain)) for n, x in zip(("RP", "CK"), stated.schedule, strict=True))
    q, whole = names.symbol(*"qbr"), stated.start == OPENING
    yield say(
        "The rule ignores bad days. By induction on {},{} after {} good days it still rents with"
        " probability {} and expects to have paid {}, where",
        *(
            goods,
            say("" if whole else " counting from the subgame's root and given that it rents there,"),
            goods,
            R,
            C,
        ),
    )
    yield from names.displayed(R, C)
    before, paid = _at(R, goods - 1), _at(C, goods - 1)
    yield say("At the start, {} and {}.", compare(_at(R, start.goods), "==", 1), compare(_at(C, start.goods), "==", 0))
    yield say(
        "If a renter buys on good day {} with probability {}, then indeed {} and {}.",
        *(goods, q, compare(R, "==", (1 - q) * before), compare(C, "==", paid + (q * B + 1 - q) * before)),
    )
    yield _season(stated, _at(C, k), by)


def _by_potential(stated: UpperBound, names: Names, by: Sentence) -> Lines:
    assert stated.potential is not None
    start, q = stated.start.answered(0), names.symbol(*"qbr")
    domain = *ascending(0, goods, day, T), *ascending(0, k - goods, T - day)
    U = names.hint("UV", [day, goods], names.value(stated.potential, *domain))
    yield say(
        "Fix a sequence with {} good days. We show by induction on {}, from {} down, that if the rule still rents after"
        " {} days, {} of them good, then its expected cost from there on is at most",
        *(k, day, T, day, goods),
    )
    yield from names.displayed(U)
    bad_day, good_day = _at(U, day + 1, goods), _plus(q * B, (1 - q) * (1 + _at(U, day + 1, goods + 1)))
    yield say("After the last day nothing is left to pay, and {}.", compare(_at(U, T, k), ">=", 0))
    yield say("If the next day is bad, the rule pays nothing, and {}.", compare(bad_day, "<=", U))
    yield say(
        "If it is good, the rule buys with some probability {}, and for that {} we have {}.",
        q,
        q,
        compare(good_day, "<=", U),
    )
    yield _season(stated, _at(U, start.day, start.goods), by)


def _season(stated: UpperBound, to_come: Expr, by: Sentence) -> Sentence:
    bound = stated.ratio * hindsight(k)
    if stated.start == OPENING:
        return say("Finally, {}{}.", compare(to_come, "<=", bound), by)
    words = "Finally, add what is spent at the root{} to {} times the probability of still renting there."
    answered = say("" if stated.start.today is None else ", once the day that was seen is answered,")
    return say(words + " That is at most {}{}.", answered, to_come, bound, by)


def _against_one_day(stated: LowerBound, names: Names, by: Sentence) -> Lines:
    start, relation = stated.start, ">" if stated.strictly else ">="
    yield say(
        "Let every day{} be good. The algorithm then first buys on some good day {}, or never.",
        say("" if start == OPENING else " that is left"),
        k,
    )
    if stated.season is None:
        most = start.lengths()[1]
        buying, renting = (start.spent + start.alive * (cost - start.goods) for cost in (k - 1 + B, most))
        bought = compare(buying, relation, stated.ratio * hindsight(k))
        yield say("If it buys, let all later days be bad instead. It pays {}{}.", bought, by)
        yield say("If it never buys, it pays {}.", compare(renting, relation, stated.ratio * hindsight(most)))
        return
    season, least = stated.season, stated.ratio * hindsight(stated.season)
    robust = compare(k - 1 + B, "<=", stated.robustness * hindsight(k))
    never = compare(T, "<=", stated.robustness * hindsight(T))
    yield say("If it buys, the season may end right then, so its robustness requires {}.", robust)
    yield say("If it never buys, its robustness requires {}.", never)
    yield say(
        "Under these conditions, on the season of {} good days it pays {} if {}, and {} otherwise{}.",
        *(season, compare(k - 1 + B, relation, least), compare(k, "<=", season), compare(season, relation, least), by),
    )


def _against_a_mix(stated: LowerBound, names: Names, by: Sentence) -> Lines:
    assert stated.tails and stated.adversary is not None
    (fewest, most), first = stated.start.lengths(), stated.start.answered(0).goods + 1
    seasons = ascending(fewest, k, most)
    w = names.hint("wW", [k], names.value(stated.adversary, *seasons))
    S, L = (names.hint(n, [k], names.value(x, *seasons)) for n, x in zip(("SG", "LM"), stated.tails[1:], strict=True))
    N, j = names.hint("NZ", [], names.value(substituted(stated.tails.chance, {k: fewest}))), names.symbol(*"jin")
    order = "first" if stated.start == OPENING else "in all, with no bad day between the root and the last"
    words = f"For {{}} from {{}} to {{}}, play {{}} good days {order}, with chance {{}}, where"
    yield say(words, k, fewest, most, k, w / N)
    yield from names.displayed(w, S, L, N)
    yield say(
        "By induction on {} from {} down, the terms {} add up to {}, and {} sums the weights {} over {}.",
        *(k, most, compare(w, ">=", 0), compare(N, ">", 0), S, _at(w, j) / hindsight(j), compare(j, ">=", k)),
    )
    yield say(
        "With these weights, an algorithm that still rents pays at least {} from good day {} on, where {}. Indeed,"
        " buying costs {}, renting costs at least {}, and a random choice averages the two.",
        *(L, k, compare(_at(L, most + 1), "==", 0), compare(B * S, ">=", L), compare(S + _at(L, k + 1), ">=", L)),
    )
    relation = ">" if stated.strictly else ">="
    if stated.season is not None:
        there = _at(w, stated.season)
        allowed = _plus(stated.ratio * there, stated.robustness * (N - there))
        yield say(
            "So its ratios, weighted by {}, add up to at least {}. On every season but that of {} days its ratio is at"
            " most {}. The claim follows, since {} and {}{}.",
            *(w, _at(L, 1), stated.season, stated.robustness, compare(there, ">", 0)),
            *(compare(_at(L, 1), relation, allowed), by),
        )
        return
    if stated.start == OPENING:
        yield say(
            "So its mean ratio, and hence its worst, is at least {}{}.",
            compare(_at(L, 1) / N, relation, stated.ratio),
            by,
        )
    else:
        answers = dict.fromkeys(stated.start.answered(buying) for buying in (0, 1))
        means = ((each.spent * _at(S, fewest) + each.alive * _at(L, first)) / N for each in answers)
        bounds = in_series(compare(mean, relation, stated.ratio) for mean in means)
        if len(answers) == 1:
            yield say(
                "With what was spent before the root, its mean ratio, and hence its worst, is at least {}{}.",
                bounds,
                by,
            )
        else:
            yield say(
                "If it rents or buys on the day that was seen, its mean ratio is at least, in turn, {}{}.", bounds, by
            )
            yield say("A random answer averages the two, and the worst ratio is no less than the mean.")


def _sum(stated: ClosedSum, names: Names, by: Sentence) -> Lines:
    assert stated.partial is not None
    index, first, last = stated.index, stated.first, stated.last
    P = names.hint("PQ", [index], names.value(stated.partial, *ascending(first - 1, index, last)))
    yield say("By induction on {}, the sum up to and including {} is", index, index)
    yield from names.displayed(P)
    step = compare(P, "==", _plus(_at(P, index - 1), stated.term))
    yield say("Indeed {}, and {} for {} from {} to {}.", compare(_at(P, first - 1), "==", 0), step, index, first, last)
    yield say("Finally, {}{}.", compare(_at(P, last), "==", stated.value), by)


def _kept(stated: AfterEachDay | InExpectation) -> Sentence:
    return say("the claim") if stated.invariant == stated.claim else say("the invariant {}", stated.invariant)


def _each_day(stated: AfterEachDay, names: Names, by: Sentence) -> Lines:
    q = names.symbol(*"qbr")
    start = in_series(
        [compare(day, "==", 0), compare(goods, "==", 0), compare(alive, "==", 1), compare(spent, "==", 0)]
    )
    yield say("We prove {} by induction on {}. It holds at the start, where {}.", _kept(stated), day, start)
    yield say(
        "A day on which the algorithm buys with probability {} multiplies {} by {}. It adds {} to {}, and a further"
        " {} if the day is good.",
        *(q, alive, 1 - q, alive * q * B, spent, alive * (1 - q)),
    )
    chances = say("every {} from 0 to 1", q) if stated.policy is None else say("the rule's {}", q)
    allowed = say("" if stated.when == sympy.true else " that the statement allows")
    yield say("For {}, each good or bad day{} preserves it.", chances, allowed)
    if stated.invariant != stated.claim:
        yield say("The invariant implies the claim{}.", by)


def _expectation(stated: InExpectation, names: Names, by: Sentence) -> Lines:
    q, p, X, Y = names.symbol(*"qbr"), names.symbol("p", "rho"), names.symbol(*"XV"), names.symbol(*"YW")
    yield say(
        "Let {} now stand for the expected cost to come, for one who still rents after {} days, {} of them good.",
        *(in_series(stated.costs), day, goods),
    )
    yield say("We prove {} by induction on {}, from {} down.", _kept(stated), day, T)
    yield say("It holds after the last day, when nothing is left to pay.")
    yield say(
        "Suppose that the next day is good with probability {}, and that the cost to come after it is {} if it is bad"
        " and {} if it is good. One who buys with probability {} on a good day, and not on a bad one, then pays {}.",
        *(p, X, Y, q, _plus((1 - p) * X, p * _plus(q * B, (1 - q) * (1 + Y)))),
    )
    if stated.policy is None and stated.on_bad_days:
        yield say("One that buys on a bad day pays {} in place of {}.", B, X)
    choice = say("each choice of a deterministic algorithm") if stated.policy is None else say("the rule's {}", q)
    yield say("For {}, what we are proving holds before that day if it holds after both kinds of day.", choice)
    yield say(
        "At the start, where {} and {}, this gives the statement{}.", compare(day, "==", 0), compare(goods, "==", 0), by
    )
