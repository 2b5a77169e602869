"""Earlier theorems as the hypotheses of a later one."""

import sympy
from sympy import Expr

from exactski.model.expressions import every, substituted
from exactski.prover.lean.setting import Assumption, Setting
from exactski.prover.lean.terms import ONE, ZERO, NotExportable, Term, implication, read, substitute, symbols_in, term
from exactski.prover.rules.algebra import Plain
from exactski.prover.rules.algorithms import Algorithm, Quantity, quantities_in
from exactski.prover.rules.each_day import AfterEachDay
from exactski.prover.rules.expectation import InExpectation
from exactski.prover.rules.hypotheses import Hypothesis
from exactski.prover.rules.symbols import B, T, alive, day, goods, k, spent
from exactski.prover.rules.upper_bound import UpperBound


def always_true(at: Setting) -> list[Assumption]:
    """The ranges of each algorithm's chance of still renting, and of its good days."""
    found = []
    for each in at.stated.algorithms if at.plays_a_sequence else ():
        at.source.parts.add("each_day")
        if each.alive in at.values:
            proof = f"(renting_range chances_{at.tag(each)} {at.length_of(each)} {at.fits(each)})"
            found.append(Assumption((ZERO <= read(each.alive)) & (read(each.alive) <= ONE), proof))
        if each.goods in at.values:
            seen = read(each.goods)
            found.append(
                Assumption((ZERO <= seen) & (seen <= read(sympy.S(each.days))), f"(goods_range {at.length_of(each)})")
            )
    return found


def assumption(used: Hypothesis, name: str, earlier: Setting, at: Setting) -> Assumption:
    """The theorem `name`, applied to the chosen values and to this statement's sequence and algorithms."""
    values = {symbol: read(value) for symbol, value in used.values.items()}
    premises = [substitute(each.condition, values) for each in earlier.scope]
    given = " ".join(each.proof + "'" for each in earlier.scope)
    # What it says of its own algorithms has the same names here.
    symbols = [at.text(values.get(symbol, read(symbol))) for symbol in used.proved.scope.symbols]
    binders = [binder for binder, _ in earlier.binders[len(symbols) :]]
    known = [proof for _, proof in earlier.premises[len(earlier.scope) :] if not proof.startswith("chosen_")]
    applied = " ".join([name, "(R := R)", *symbols, *binders, given, *known])
    if used.algorithm:
        more, proof = _of_an_algorithm(used, used.algorithm, f"({applied})", values, at)
    elif used.odds is not None:
        more, proof = _on_average(used, applied, at)
    else:
        assert isinstance(used.proved, Plain)
        more, proof = [*map(read, used.proved.chosen), substitute(read(used.proved.claim), values)], applied
    condition = implication(*premises, *more)
    return Assumption(condition, f"(show {at.text(condition, 0)} from {f'fun {given} => ' if given else ''}{proof})")


def _of_an_algorithm(
    used: Hypothesis, player: Algorithm, applied: str, values: dict[Expr, Term], at: Setting
) -> tuple[list[Term], str]:
    proved = used.proved
    if isinstance(proved, InExpectation):
        means = {
            cost: read(player.expected(substituted(p, used.values)))
            for cost, p in zip(proved.costs, proved.odds, strict=True)
        }
        return [substitute(read(proved.claim), values | means | {day: ZERO, goods: ZERO})], f"{applied}.2"
    if isinstance(proved, UpperBound):
        bound = read(player.cost) <= substitute(read(proved.ratio), values) * term("min", read(k), read(B))
        chosen = [substitute(read(every(*proved.chosen)), values)] if proved.chosen else []
        return [ONE <= read(k), *chosen, bound], f"{applied}.2 days _ all_days rfl"
    assert isinstance(proved, AfterEachDay)
    state = {day: player.days, goods: player.goods, alive: player.alive, spent: player.cost}
    tag = at.tag(player)
    theorem = f"{applied}.2" if proved.policy is not None else f"{applied} {at.players[player]} chances_{tag}"
    limited = "" if proved.when == sympy.true else f" when_{tag}"
    proof = f"{theorem} {at.days_of(player)} _ _ {at.length_of(player)} rfl {at.fits(player)}{limited}"
    return [substitute(read(proved.claim), values | {symbol: read(value) for symbol, value in state.items()})], proof


def _on_average(used: Hypothesis, applied: str, at: Setting) -> tuple[list[Term], str]:
    assert isinstance(used.proved, Plain)
    at.source.parts.add("expectation")
    claim, p = read(used.proved.claim), read(used.odds)
    where = f"T {at.text(p)}"

    def varies(part: Term) -> bool:
        return any(isinstance(symbol, Quantity) for symbol in symbols_in(part))

    def mean(part: Term) -> str:
        if not varies(part):
            return f"(Mean.const {where} {at.text(part)})"
        if part.op == "var":
            return f"(Mean.cost {where} B {at.players[part.detail.algorithm]})"
        if part.op == "mul":
            one, other = part.parts
            return (
                f"(Mean.mul_right {mean(one)} {at.text(other)})"
                if varies(one)
                else f"(Mean.mul_left {at.text(one)} {mean(other)})"
            )
        if part.op not in ("add", "sub", "neg"):
            raise NotExportable("a cost that is averaged must not be divided; multiply the other side")
        return f"(Mean.{part.op} {' '.join(map(mean, part.parts))})"

    sides = " ".join(map(mean, reversed(claim.parts) if claim.op == "ge" else claim.parts))
    game = f"{at.whole_T} {at.proof_of(T >= 1)}"
    lemma = "Mean.eq" if claim.op == "eq" else "Mean.le"
    proof = f"fun low high => {lemma} {sides} {game} low high fun days all_days => {applied}"
    means = {cost: read(cost.algorithm.expected(used.odds)) for cost in quantities_in([used.proved.claim])}
    return [ZERO <= p, p <= ONE, substitute(claim, means)], proof
