"""Each kind of statement in Lean: what it says, and its proof by the library's lemma for that rule."""

from dataclasses import replace
from functools import singledispatch

import sympy
from sympy import Expr

from exactski.model.expressions import every
from exactski.prover.lean import laws
from exactski.prover.lean.setting import NO_SCOPE, USES_HYPOTHESES, Assumption, Setting
from exactski.prover.lean.terms import ONE, ZERO, read, substitute
from exactski.prover.rules.algebra import ClosedSum, Plain
from exactski.prover.rules.each_day import AfterEachDay
from exactski.prover.rules.expectation import InExpectation, later_costs
from exactski.prover.rules.lower_bound import LowerBound
from exactski.prover.rules.obligations import Obligation
from exactski.prover.rules.proposition import Proposition
from exactski.prover.rules.roots import OPENING, Start
from exactski.prover.rules.symbols import B, T, alive, chance, day, good, goods, k, spent
from exactski.prover.rules.upper_bound import UpperBound

_BARE = {"scope": NO_SCOPE, "algorithms": (), "hypotheses": (USES_HYPOTHESES,)}


@singledispatch
def conclusion(stated: Proposition, at: Setting) -> tuple[str, str]:
    """What the theorem concludes, and the tactics that prove it."""
    raise NotImplementedError


@conclusion.register
def _plain(stated: Plain, at: Setting) -> tuple[str, str]:
    chosen = [
        Assumption(read(each), at.assume(at.said(each, 26), f"chosen_{place}"))
        for place, each in enumerate(stated.chosen)
    ]
    return at.said(
        stated.claim, 25
    ), f"exact {at.exactly('as stated', [], [], read(stated.claim), [*chosen, *at.hypotheses])}"


@conclusion.register
def _sum(stated: ClosedSum, at: Setting) -> tuple[str, str]:
    at.source.parts.add("sums")
    index = stated.index
    parts = {
        name: at.opaque(name, [index] * (name == "term"), getattr(stated, name))
        for name in ("term", "first", "last", "value")
    }
    bare = replace(stated, **_BARE, **parts)  # type: ignore[arg-type]
    limits, none, more, all_terms = bare.steps()
    so_far = at.function([index], bare.define("sum", [index], bare.partial)(index))
    named = " ".join(f"({name} := {at.text(parts[name])})" for name in ("first", "last", "value"))
    steps = at.step([], limits) + at.step([], none) + at.step([index], more) + at.step([], all_terms)
    terms = at.function([index], stated.term, trusted=True)
    said = f"sum {terms} {at.said(stated.first)} {at.said(stated.last)} = ({at.said(stated.value, 0)} : R)"
    return said, f"exact by_partial_sums (R := R) {named} {at.function([index], parts['term'])} {so_far}{steps}"


class _Opaque(Start):
    def widened(self, obligation: Obligation) -> Obligation:
        return obligation


def _root(start: Start, at: Setting) -> tuple[Start, str]:
    """With a name for each part, and those names as arguments of a lemma."""
    parts = [
        None if part is None else at.opaque(f"root{name.title()}", [], part) for name, part in start._asdict().items()
    ]
    named = (
        f"({name} := {at.text(part)})"
        for name, part in zip(("d", "g", "alive", "spent", "t"), parts, strict=True)
        if part is not None
    )
    return _Opaque(*parts), " ".join(named)


def _subgame(start: Start, at: Setting) -> tuple[str, str, str, str]:
    """How the theorem brings in a root's history, then its days, its good days, and the cost of the days `later`."""
    over, seen, total = (
        read(start.day),
        read(start.goods),
        f"{at.said(start.spent, 65)} + {at.said(start.alive, 70)} * cost B {{}} past",
    )
    history = f"length past = ({at.said(over, 0)} : R) → goodDays past = ({at.said(seen, 0)} : R) → "
    if start.today is None:
        return history, at.said(over), at.said(seen), f"{total} later"
    history += f"good today = ({at.said(start.today, 0)} : R) → "
    return history, at.said(over + ONE), at.said(seen + read(start.today)), f"{total} (today :: later)"


@conclusion.register
def _upper_bound(stated: UpperBound, at: Setting) -> tuple[str, str]:
    at.source.parts.add("upper_bound")
    start, root = _root(stated.start, at)
    ratio, chosen = at.opaque("ratio", [k], stated.ratio), at.opaque("chosen", [k], every(*stated.chosen))
    bare = replace(stated, **_BARE, start=start, ratio=ratio, chosen=(chosen,))  # type: ignore[arg-type]
    q, after = bare.define("q", [day, goods], bare.policy), start.answered(0)
    rule, same = at.policy("rule", stated.policy, q)
    *steps, seasons = bare.steps()
    shifted = (
        (read(start.day), read(start.goods))
        if start.today is None
        else (read(start.day) + ONE, read(start.goods) + read(start.today))
    )
    named = f"(T := T) (B := B) (q := {at.function([day, goods], q(day, goods))}) (d := {at.text(shifted[0])}) (g := {at.text(shifted[1])})"
    if bare.schedule:
        closed = (
            at.function([goods], bare.define(name, [goods], part)(goods))
            for name, part in zip(("renting", "cost"), bare.schedule, strict=True)
        )
        bound = f"by_schedule {named} {' '.join(closed)} (fun _ _ => rfl){at.step([], steps[0])}{at.step([goods], steps[1])}"
    else:
        potential = at.function([day, goods, k], bare.define("U", [day, goods], bare.potential)(day, goods))
        each_day = at.step([day, goods, k], steps[0]) + at.step([day, goods, k], steps[1])
        bound = f"by_potential {named} {potential} chances{each_day}{at.step([k], steps[2])}"
    limits = f"k ≥ 1 → {f'{at.said(every(*stated.chosen), 26)} → ' if stated.chosen else ''}"
    most = f"{at.said(stated.ratio, 70)} * hindsight B k"
    if stated.start == OPENING:
        said = f"∀ days (k : R), length days = T → goodDays days = k → {limits}cost B {rule} [] days ≤ {most}"
        lemma, before, arguments = "competitive", "⟨rfl, rfl, rfl, rfl⟩", 5
    else:
        history, over, seen, total = _subgame(stated.start, at)
        today = "" if start.today is None else "today "
        said = f"∀ past {today}later (k : R), {history}{over} + length later = T → {seen} + goodDays later = k → {limits}{total.format(rule)} ≤ {most}"
        nonneg = at.exactly("the root", [], [], ZERO <= read(start.alive), at.hypotheses)
        lemma, before, arguments = (
            ("competitive_today", f"chances {nonneg}", 10) if today else ("competitive_after", nonneg, 8)
        )
    applied = f"{lemma} {root} (ratio := {at.function([k], ratio)}) (chosen := {at.function([k], chosen)}) bound {before}{at.step([k], seasons)}"
    names = " ".join(f"x_{number}" for number in range(arguments))
    proof = "bounded" if stated.chosen else f"fun {names} => bounded {names} trivial"
    tactics = (
        f"rw [{same}]",
        f"have chances := {at.chances(q)}",
        f"have bound := {bound}",
        f"have bounded := {applied}",
        f"exact ⟨chances, {proof}⟩",
    )
    return f"GivesChances T {rule} ∧\n    {said}", "\n  ".join(tactics)


@conclusion.register
def _lower_bound(stated: LowerBound, at: Setting) -> tuple[str, str]:
    at.source.parts.add("lower_bound")
    start, root = _root(stated.start, at)
    parts = {
        name: None if (part := getattr(stated, name)) is None else at.opaque(name, [k] * (name == "adversary"), part)
        for name in ("ratio", "season", "robustness", "adversary")
    }
    bare = replace(stated, **_BARE, **parts, start=start)  # type: ignore[arg-type]
    steps, strictly = list(bare.steps()), str(stated.strictly).lower()
    common = f"(T := T) (B := B) (A := A) (strictly := {strictly}) (ratio := {at.text(parts['ratio'])})"
    game = f"{at.whole_T} {at.proof_of(B > 0)}"
    over, seen = (
        (read(start.day), read(start.goods))
        if start.today is None
        else (read(start.day) + ONE, read(start.goods) + read(start.today))
    )
    tails = ""
    if bare.tails:
        sums = (
            f"({name} := {at.function([k], bare.define(name, [k], tail)(k))})"
            for name, tail in zip("NSL", bare.tails, strict=True)
        )
        named = f"(T := T) (B := B) (d := {at.text(over)}) (g := {at.text(seen)}) (chance := {at.function([k], parts['adversary'])}) {' '.join(sums)}"
        tails = f"(Tails.mk {named}{at.step([k], steps[0])}{at.step([], steps[1])}{at.step([k], steps[2])})"
    anyone = f"∀ A : Algorithm R, {'Deterministic A' if stated.deterministic else 'GivesChances T A'} →\n    "
    least = f"{at.said(stated.ratio, 70)} * hindsight B {{}} {'<' if stated.strictly else '≤'}"

    if stated.season is not None:
        y, season = read(parts["season"]), at.said(stated.season)
        robust = f"(∀ days (k : R), length days = T → goodDays days = k → k ≥ 1 → cost B A [] days ≤ {at.said(stated.robustness, 70)} * hindsight B k)"
        fits = at.exactly("the season", [], [], y.equals(laws.floor(y)) & ((ONE <= y) & (y <= read(T))))
        common += f" (y := {at.text(y)}) (r := {at.text(parts['robustness'])}) {game}"
        if stated.deterministic:
            lemma = f"deterministic_trade_off {common} {fits}{at.step([k], steps[0])}{at.step([k], steps[1])}{at.step([], steps[2])}"
        else:
            lemma = f"trade_off {common} {tails} ⟨rfl, rfl⟩ {fits}{at.step([], steps[3])}"
        return (
            f"{anyone}{robust} →\n    {least.format(season)} cost B A [] (season {season} T)",
            f"intro A allowed\n  exact {lemma} allowed",
        )

    fits = at.exactly("the root", [], [], (ZERO <= read(start.alive)) & (over <= read(T)), at.hypotheses)
    is_whole_game, today = stated.start == OPENING, "" if start.today is None else " today"
    known = "(past := []) allowed rfl rfl" if is_whole_game else f"allowed past_days past_goods{today and ' weather'}"
    if stated.deterministic:
        proof = f"(deterministic_attains {common} {root} {game} {fits}{at.step([k], steps[0])}{at.step([], steps[1])} {known})"
    else:
        proof = f"(forces{today and '_today'} {common} {root} {game} {tails} {fits}{at.step([], steps[3])} {known})"
    assert isinstance(at.stated, LowerBound)
    adversary = at.stated.adversary
    if adversary is None and not stated.deterministic:
        wholes = (
            ["whole_zero"] * 2
            if is_whole_game
            else ["(past_days ▸ whole_length past)", "(past_goods ▸ whole_goodDays past)"]
        )
        if today:
            wholes = [f"(Whole.succ {wholes[0]})", f"(Whole.add {wholes[1]} (weather ▸ whole_good today))"]
        proof = f"(ForcesOnAverage.attains {proof} {game} {' '.join(wholes)})"
    if is_whole_game:
        if adversary is None:
            said = (
                f"∃ days, ∃ k : R, length days = T ∧ goodDays days = k ∧ k ≥ 1 ∧ {least.format('k')} cost B A [] days"
            )
        else:
            said = f"ForcesOnAverage {strictly} T B 0 0 {at.said(stated.ratio)} {at.function([k], adversary, True)} (cost B A [])"
        return (
            anyone + said,
            f"intro A allowed\n  have shown := {proof}\n  exact {'Attains' if adversary is None else 'ForcesOnAverage'}.opening (A := A) shown",
        )
    history, days, count, total = _subgame(stated.start, at)
    if adversary is None:
        said = f"∃ later, ∃ k : R, {days} + length later = T ∧ {count} + goodDays later = k ∧ k ≥ 1 ∧ {least.format('k')} {total.format('A')}"
    else:
        said = f"ForcesOnAverage {strictly} T B {days} {count} {at.said(stated.ratio)} {at.function([k], adversary, True)} fun later => {total.format('A')}"
    introduced = f"intro A allowed past{today} past_days past_goods{today and ' weather'}"
    return f"{anyone}∀ past{today}, {history}\n    {said}", f"{introduced}\n  have shown := {proof}\n  exact shown"


@conclusion.register
def _after_each_day(stated: AfterEachDay, at: Setting) -> tuple[str, str]:
    at.source.parts.add("each_day")
    state, daily = [day, goods, alive, spent], [day, goods, good, chance]
    kept, claim, when = (
        at.opaque("kept", state, stated.invariant),
        at.opaque("claimed", state, stated.claim),
        at.opaque("when", daily, stated.when),
    )
    bare = replace(stated, **_BARE, invariant=kept, claim=claim, when=when)  # type: ignore[arg-type]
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
    said = f"{who}\n    ∀ days (day goods : R), length days = day → goodDays days = goods → day ≤ T → {limited}\n    {claimed}"
    proof = (
        "shown"
        if limited
        else "fun days day goods x_1 x_2 x_3 => shown days day goods x_1 x_2 x_3 (each_day_true _ _ _)"
    )
    return said, f"{opening}\n  {lemma}\n  exact {proof}"


@conclusion.register
def _in_expectation(stated: InExpectation, at: Setting) -> tuple[str, str]:
    at.source.parts.add("expectation")
    state = [day, goods, *stated.costs]
    kept, claim = at.opaque("kept", state, stated.invariant), at.opaque("claimed", state, stated.claim)
    odds = tuple(at.opaque("odds", [], p) for p in stated.odds)
    bare = replace(stated, **_BARE, invariant=kept, claim=claim, odds=odds)  # type: ignore[arg-type]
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
    return (
        f"{who}\n    {claimed}",
        f"{opening}\n  {lemma}\n  exact {last} {' '.join(costs_as(f'expectedCost T B {played}', stated.costs).values())} shown",
    )
