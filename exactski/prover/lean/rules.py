"""Each kind of statement in Lean: what it says, and its proof by the library's lemma for that rule."""

from dataclasses import replace
from functools import singledispatch

import sympy
from sympy import Expr

from exactski.prover.lean.bounds import lower_bound, upper_bound
from exactski.prover.lean.setting import BARE, USES_HYPOTHESES, Assumption, Conclusion, Setting, named
from exactski.prover.lean.terms import ZERO, read, substitute
from exactski.prover.rules.algebra import ClosedSum, Plain
from exactski.prover.rules.each_day import AfterEachDay
from exactski.prover.rules.expectation import InExpectation, later_costs
from exactski.prover.rules.proposition import Proposition
from exactski.prover.rules.symbols import T, alive, chance, day, good, goods, spent


@singledispatch
def conclusion(stated: Proposition, at: Setting) -> Conclusion:
    raise NotImplementedError


@conclusion.register
def _plain(stated: Plain, at: Setting) -> Conclusion:
    chosen = [
        Assumption(read(each), at.assume(at.said(each, 26), f"chosen_{place}"))
        for place, each in enumerate(stated.chosen)
    ]
    proof = at.exactly("as stated", [], [], read(stated.claim), [*chosen, *at.hypotheses])
    return Conclusion(at.said(stated.claim, 25), f"exact {proof}")


@conclusion.register
def _sum(stated: ClosedSum, at: Setting) -> Conclusion:
    at.source.parts.add("sums")
    index = stated.index
    parts = {
        name: at.opaque(name, [index] * (name == "term"), getattr(stated, name))
        for name in ("term", "first", "last", "value")
    }
    bare = replace(stated, **BARE, **parts)  # type: ignore[arg-type]
    limits, none, more, all_terms = bare.steps()
    so_far = at.function([index], bare.define("sum", [index], bare.partial)(index))
    ends = named(R="R", **{name: at.text(parts[name]) for name in ("first", "last", "value")})
    steps = at.step([], limits) + at.step([], none) + at.step([index], more) + at.step([], all_terms)
    terms = at.function([index], stated.term, trusted=True)
    said = f"sum {terms} {at.said(stated.first)} {at.said(stated.last)} = ({at.said(stated.value, 0)} : R)"
    return Conclusion(said, f"exact by_partial_sums {ends} {at.function([index], parts['term'])} {so_far}{steps}")


conclusion.register(upper_bound)
conclusion.register(lower_bound)


@conclusion.register
def _after_each_day(stated: AfterEachDay, at: Setting) -> Conclusion:
    at.source.parts.add("each_day")
    state, daily = [day, goods, alive, spent], [day, goods, good, chance]
    kept, claim, when = (
        at.opaque("kept", state, stated.invariant),
        at.opaque("claimed", state, stated.claim),
        at.opaque("when", daily, stated.when),
    )
    bare = replace(stated, **BARE, invariant=kept, claim=claim, when=when)  # type: ignore[arg-type]
    *_, start, bad_day, good_day, follows = bare.steps()
    if stated.policy is None:
        player, who, plays = "A", "∀ A : Algorithm R, GivesChances T A →", "(fun _ _ _ _ => True)"
        opening, known, played = "intro A chances", "(fun _ _ => trivial)", "A"
    else:
        q = bare.define("q", [day, goods], bare.policy)
        (player, same), closed = at.policy("rule", stated.policy, q), at.function([day, goods], q(day, goods))
        who, plays = (
            f"GivesChances T {player} ∧",
            at.function(daily, read(chance).equals(read(good) * read(q(day, goods)))),
        )
        opening, known, played = (
            f"rw [{same}]\n  have chances := {at.chances(q)}\n  refine ⟨chances, ?_⟩",
            f"(policy_plays {closed})",
            f"(policy {closed})",
        )
    steps = (
        at.step([], start)
        + at.step([*state, chance], bad_day)
        + at.step([*state, chance], good_day)
        + at.step(state, follows)
    )
    functions = " ".join([at.function(state, kept), at.function(state, claim), at.function(daily, when), plays])
    lemma = (
        f"have shown := by_invariant (T := T) (B := B) (A := {played}) {functions} {at.whole_T} chances {known}{steps}"
    )
    limited = "" if stated.when == sympy.true else f"EachDay {at.when(stated.when)} {player} [] days → "
    ending = {alive: f"(renting {player} [] days)", spent: f"(cost B {player} [] days)"}
    claimed = at.source.written(read(stated.claim), at.values | ending, 25, trusted=True)
    so_far = "∀ days (day goods : R), length days = day → goodDays days = goods → day ≤ T →"
    said = f"{who}\n    {so_far} {limited}\n    {claimed}"
    proof = (
        "shown"
        if limited
        else "fun days day goods x_1 x_2 x_3 => shown days day goods x_1 x_2 x_3 (each_day_true _ _ _)"
    )
    return Conclusion(said, f"{opening}\n  {lemma}\n  exact {proof}")


@conclusion.register
def _in_expectation(stated: InExpectation, at: Setting) -> Conclusion:
    at.source.parts.add("expectation")
    state = [day, goods, *stated.costs]
    kept, claim = at.opaque("kept", state, stated.invariant), at.opaque("claimed", state, stated.claim)
    odds = tuple(at.opaque("odds", [], p) for p in stated.odds)
    bare = replace(stated, **BARE, invariant=kept, claim=claim, odds=odds)  # type: ignore[arg-type]
    _, *steps, follows = bare.steps()
    if stated.policy is None:
        last_day, *choices = steps
        player = played = "A"
        who, opening = "∀ A : Algorithm R, Deterministic A →", "intro A sure"
        plays, known = (
            "(fun _ _ bad fine => (bad = 0 ∨ bad = 1) ∧ (fine = 0 ∨ fine = 1))",
            "(fun past => ⟨sure past false, sure past true⟩)",
        )
        if not stated.on_bad_days:
            who, opening = f"{who} (∀ past, A past false = 0) →", f"{opening} waits"
            plays, known = (
                "(fun _ _ bad fine => bad = 0 ∧ (fine = 0 ∨ fine = 1))",
                "(fun past => ⟨waits past, sure past true⟩)",
            )
    else:
        _, last_day, *choices = steps
        q = bare.define("q", [day, goods], bare.policy)
        player, same = at.policy("rule", stated.policy, q)
        played, who = f"(policy {at.function([day, goods], q(day, goods))})", f"GivesChances T {player} ∧"
        opening = f"rw [{same}]\n  refine ⟨{at.chances(q)}, ?_⟩"
        plays, known = (
            f"(fun day goods bad fine => bad = 0 ∧ fine = {at.text(q(day + 1, goods + 1))})",
            "(fun _ => ⟨rfl, rfl⟩)",
        )

    def costs_as(function: str, symbols: tuple[Expr, ...] | list[Expr]) -> dict[Expr, str]:
        return {symbol: f"({function} {at.text(p)})" for symbol, p in zip(symbols, odds, strict=True)}

    after_bad, after_good = (later_costs(stated.costs, weather) for weather in (0, 1))
    values = costs_as("X", after_bad) | costs_as("Y", after_good)
    a_day = at.step([day, goods, *values], *choices, intro="day goods bad fine X Y", values=values)
    invariant = f"(fun day goods X => {at.source.written(read(kept), at.values | costs_as('X', stated.costs))})"
    arguments = f"{invariant} {plays} {at.whole_T} {at.proof_of(T >= 1)} {known}{at.step([goods], last_day)}{a_day}"
    # The claim is about any costs for which the invariant holds.
    last = at.exactly(
        follows.name,
        stated.costs,
        [read(each) for each in follows.given if each != USES_HYPOTHESES],
        read(follows.claim),
        at.hypotheses,
    )
    means = {
        symbol: f"(expectedCost T B {player} {at.said(p)})" for symbol, p in zip(stated.costs, stated.odds, strict=True)
    }
    claimed = at.source.written(
        substitute(read(stated.claim), {day: ZERO, goods: ZERO}), at.values | means, 36, trusted=True
    )
    lemma = f"have shown := by_expectation (T := T) (B := B) (A := {played}) {arguments}"
    costs = " ".join(costs_as(f"expectedCost T B {played}", stated.costs).values())
    return Conclusion(f"{who}\n    {claimed}", f"{opening}\n  {lemma}\n  exact {last} {costs} shown")
