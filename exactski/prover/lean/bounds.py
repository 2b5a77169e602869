"""Upper and lower bounds on the ratio in Lean, for the whole game or from a root."""

from dataclasses import replace
from typing import NamedTuple

from exactski.model.expressions import every
from exactski.prover.lean import laws
from exactski.prover.lean.setting import BARE, Conclusion, Setting, named
from exactski.prover.lean.terms import ONE, ZERO, Term, read
from exactski.prover.rules.lower_bound import LowerBound
from exactski.prover.rules.obligations import Obligation
from exactski.prover.rules.roots import OPENING, Start
from exactski.prover.rules.symbols import B, T, day, goods, k
from exactski.prover.rules.upper_bound import UpperBound


class _Opaque(Start):
    def widened(self, obligation: Obligation) -> Obligation:
        return obligation


def _root(start: Start, at: Setting) -> tuple[Start, str]:
    """With a name for each part, and those names as arguments of a lemma."""
    parts = [
        None if part is None else at.opaque(f"root{name.title()}", [], part) for name, part in start._asdict().items()
    ]
    arguments = zip(("d", "g", "alive", "spent", "t"), parts, strict=True)
    return _Opaque(*parts), named(**{name: at.text(part) for name, part in arguments if part is not None})


def _counts(start: Start) -> tuple[Term, Term]:
    """The days and the good days whose weather is known."""
    if start.today is None:
        return read(start.day), read(start.goods)
    return read(start.day) + ONE, read(start.goods) + read(start.today)


class _Subgame(NamedTuple):
    """How a theorem speaks of a root: its history as premises, its counts, and the whole cost with the days `later`."""

    history: str
    days: str
    goods: str
    total: str

    @property
    def length(self) -> str:
        return f"{self.days} + length later = T"

    @property
    def season(self) -> str:
        return f"{self.goods} + goodDays later = k"


def _subgame(start: Start, player: str, at: Setting) -> _Subgame:
    known = {"length past": start.day, "goodDays past": start.goods, "good today": start.today}
    history = "".join(f"{what} = ({at.said(part, 0)} : R) → " for what, part in known.items() if part is not None)
    days = "later" if start.today is None else "(today :: later)"
    total = f"{at.said(start.spent, 65)} + {at.said(start.alive, 70)} * cost B {player} past {days}"
    over, seen = _counts(start)
    return _Subgame(history, at.said(over), at.said(seen), total)


_EVERY_SEQUENCE = "∀ days (k : R), length days = T → goodDays days = k → k ≥ 1 → "


def upper_bound(stated: UpperBound, at: Setting) -> Conclusion:
    at.source.parts.add("upper_bound")
    start, root = _root(stated.start, at)
    ratio, chosen = at.opaque("ratio", [k], stated.ratio), at.opaque("chosen", [k], every(*stated.chosen))
    bare = replace(stated, **BARE, start=start, ratio=ratio, chosen=(chosen,))  # type: ignore[arg-type]
    q = bare.define("q", [day, goods], bare.policy)
    rule, same = at.policy("rule", stated.policy, q)
    *steps, seasons = bare.steps()
    over, seen = _counts(start)
    game = named(T="T", B="B", q=at.function([day, goods], q(day, goods)), d=at.text(over), g=at.text(seen))
    bound = _cost_to_come(bare, game, steps, at)

    limits = f"{at.said(every(*stated.chosen), 26)} → " if stated.chosen else ""
    most = f"{at.said(stated.ratio, 70)} * hindsight B k"
    if stated.start == OPENING:
        said = f"{_EVERY_SEQUENCE}{limits}cost B {rule} [] days ≤ {most}"
        lemma, before, arguments = "competitive", "⟨rfl, rfl, rfl, rfl⟩", 5
    else:
        subgame, today = _subgame(stated.start, rule, at), "" if start.today is None else "today "
        said = f"∀ past {today}later (k : R), {subgame.history}{subgame.length} → {subgame.season} → "
        said += f"k ≥ 1 → {limits}{subgame.total} ≤ {most}"
        nonneg = at.exactly("the root", [], [], ZERO <= read(start.alive), at.hypotheses)
        lemma, before, arguments = (
            ("competitive_today", f"chances {nonneg}", 10) if today else ("competitive_after", nonneg, 8)
        )
    claimed = named(ratio=at.function([k], ratio), chosen=at.function([k], chosen))
    applied = f"{lemma} {root} {claimed} bound {before}{at.step([k], seasons)}"
    names = " ".join(f"x_{number}" for number in range(arguments))
    proof = "bounded" if stated.chosen else f"fun {names} => bounded {names} trivial"
    tactics = (
        f"rw [{same}]",
        f"have chances := {at.chances(q)}",
        f"have bound := {bound}",
        f"have bounded := {applied}",
        f"exact ⟨chances, {proof}⟩",
    )
    return Conclusion(f"GivesChances T {rule} ∧\n    {said}", "\n  ".join(tactics))


def _cost_to_come(bare: UpperBound, game: str, steps: list[Obligation], at: Setting) -> str:
    """A proof of a bound on it, from the policy's closed form or else from its potential."""
    if bare.schedule:
        closed = (
            at.function([goods], bare.define(name, [goods], part)(goods))
            for name, part in zip(("renting", "cost"), bare.schedule, strict=True)
        )
        lemma = f"by_schedule {game} {' '.join(closed)} (fun _ _ => rfl)"
        return lemma + at.step([], steps[0]) + at.step([goods], steps[1])
    potential = at.function([day, goods, k], bare.define("U", [day, goods], bare.potential)(day, goods))
    each_day = at.step([day, goods, k], steps[0]) + at.step([day, goods, k], steps[1])
    return f"by_potential {game} {potential} chances{each_day}{at.step([k], steps[2])}"


class _Lower(NamedTuple):
    """`bare` is the statement with its parts under names. `common` and `game` are arguments that every lemma takes."""

    stated: LowerBound
    bare: LowerBound
    steps: list[Obligation]
    common: str
    game: str
    tails: str


def lower_bound(stated: LowerBound, at: Setting) -> Conclusion:
    at.source.parts.add("lower_bound")
    start, root = _root(stated.start, at)
    parts = {
        name: None if (part := getattr(stated, name)) is None else at.opaque(name, [k] * (name == "adversary"), part)
        for name in ("ratio", "season", "robustness", "adversary")
    }
    bare = replace(stated, **BARE, **parts, start=start)  # type: ignore[arg-type]
    steps = list(bare.steps())
    common = named(T="T", B="B", A="A", strictly=str(stated.strictly).lower(), ratio=at.text(bare.ratio))
    lower = _Lower(stated, bare, steps, common, f"{at.whole_T} {at.proof_of(B > 0)}", _tails(bare, steps, at))
    said, tactics = _forced(lower, root, at) if stated.season is None else _trade_off(lower, at)
    anyone = "Deterministic A" if stated.deterministic else "GivesChances T A"
    return Conclusion(f"∀ A : Algorithm R, {anyone} →\n    {said}", tactics)


def _tails(bare: LowerBound, steps: list[Obligation], at: Setting) -> str:
    """A proof that the adversary's tail sums are as the prover has them."""
    if not bare.tails:
        return ""
    sums = {
        name: at.function([k], bare.define(name, [k], tail)(k)) for name, tail in zip("NSL", bare.tails, strict=True)
    }
    over, seen = _counts(bare.start)
    arguments = named(T="T", B="B", d=at.text(over), g=at.text(seen), chance=at.function([k], bare.adversary), **sums)
    return f"(Tails.mk {arguments}{at.step([k], steps[0])}{at.step([], steps[1])}{at.step([k], steps[2])})"


def _is_below(stated: LowerBound, season: str, at: Setting) -> str:
    return f"{at.said(stated.ratio, 70)} * hindsight B {season} {'<' if stated.strictly else '≤'}"


def _trade_off(lower: _Lower, at: Setting) -> Conclusion:
    stated, bare, steps, common, game, tails = lower
    y, season = read(bare.season), at.said(stated.season)
    robust = f"({_EVERY_SEQUENCE}cost B A [] days ≤ {at.said(stated.robustness, 70)} * hindsight B k)"
    fits = at.exactly("the season", [], [], y.equals(laws.floor(y)) & ((ONE <= y) & (y <= read(T))))
    common += f" {named(y=at.text(y), r=at.text(bare.robustness))} {game}"
    if stated.deterministic:
        cases = at.step([k], steps[0]) + at.step([k], steps[1]) + at.step([], steps[2])
        lemma = f"deterministic_trade_off {common} {fits}{cases}"
    else:
        lemma = f"trade_off {common} {tails} ⟨rfl, rfl⟩ {fits}{at.step([], steps[3])}"
    said = f"{robust} →\n    {_is_below(stated, season, at)} cost B A [] (season {season} T)"
    return Conclusion(said, f"intro A allowed\n  exact {lemma} allowed")


def _forced(lower: _Lower, root: str, at: Setting) -> Conclusion:
    """On average over the adversary that the script names or, if it names none, on some sequence."""
    assert isinstance(at.stated, LowerBound)
    stated, adversary = lower.stated, at.stated.adversary
    shown = f"have shown := {_forcing(lower, root, adversary is None, at)}"

    def on_average(days: str, seen: str, total: str) -> str:
        seasons = f"{at.said(stated.ratio)} {at.function([k], adversary, trusted=True)}"
        return f"ForcesOnAverage {str(stated.strictly).lower()} T B {days} {seen} {seasons} {total}"

    if stated.start == OPENING:
        if adversary is None:
            said = "∃ days, ∃ k : R, length days = T ∧ goodDays days = k ∧ k ≥ 1 ∧ "
            said, form = f"{said}{_is_below(stated, 'k', at)} cost B A [] days", "Attains"
        else:
            said, form = on_average("0", "0", "(cost B A [])"), "ForcesOnAverage"
        return Conclusion(said, f"intro A allowed\n  {shown}\n  exact {form}.opening (A := A) shown")
    subgame, today = _subgame(stated.start, "A", at), "" if stated.start.today is None else " today"
    if adversary is None:
        said = f"∃ later, ∃ k : R, {subgame.length} ∧ {subgame.season} ∧ k ≥ 1 ∧ "
        said += f"{_is_below(stated, 'k', at)} {subgame.total}"
    else:
        said = on_average(subgame.days, subgame.goods, f"fun later => {subgame.total}")
    introduced = f"intro A allowed past{today} past_days past_goods{today and ' weather'}"
    return Conclusion(f"∀ past{today}, {subgame.history}\n    {said}", f"{introduced}\n  {shown}\n  exact shown")


def _forcing(lower: _Lower, root: str, on_one_sequence: bool, at: Setting) -> str:
    stated, bare, steps, common, game, tails = lower
    is_whole_game, knows_today = stated.start == OPENING, bare.start.today is not None
    in_range = (ZERO <= read(bare.start.alive)) & (_counts(bare.start)[0] <= read(T))
    fits = at.exactly("the root", [], [], in_range, at.hypotheses)
    known = (
        "(past := []) allowed rfl rfl" if is_whole_game else "allowed past_days past_goods" + " weather" * knows_today
    )
    if stated.deterministic:
        cases = at.step([k], steps[0]) + at.step([], steps[1])
        return f"(deterministic_attains {common} {root} {game} {fits}{cases} {known})"
    proof = f"(forces{'_today' * knows_today} {common} {root} {game} {tails} {fits}{at.step([], steps[3])} {known})"
    if not on_one_sequence:
        return proof
    days, seen = "(past_days ▸ whole_length past)", "(past_goods ▸ whole_goodDays past)"
    if is_whole_game:
        days = seen = "whole_zero"
    elif knows_today:
        days, seen = f"(Whole.succ {days})", f"(Whole.add {seen} (weather ▸ whole_good today))"
    return f"(ForcesOnAverage.attains {proof} {game} {days} {seen})"
