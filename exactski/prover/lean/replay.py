"""Follows the cases of one obligation, and keeps only the splits and the steps that Lean needs."""

from collections.abc import Iterator
from typing import NamedTuple

from sympy.logic.boolalg import Boolean

from exactski.model.expressions import parts_of
from exactski.prover.lean import laws
from exactski.prover.lean.deductions import Deduction, Lemma, by_law, in_order, of_a_formula, opposite
from exactski.prover.lean.inequalities import Inequality
from exactski.prover.lean.laws import Literal
from exactski.prover.lean.linear import Linear
from exactski.prover.lean.nonlinear import Nonlinear
from exactski.prover.lean.products import certified_empty
from exactski.prover.lean.reasons import Reasons, literal_of
from exactski.prover.lean.terms import NotExportable, Term, node_of, term_of
from exactski.symbolic.decide import EmptinessTest, Step, decide
from exactski.symbolic.regions import Fact


class Tree(NamedTuple):
    """After its lemmas a case is closed, or else splits on a literal."""

    lemmas: tuple[Lemma, ...]
    split: tuple[Literal, Tree, Tree] | None = None


class _Closed(NamedTuple):
    """A closed case. Each of `pending` goes to the highest case that has all its assumptions."""

    pending: list[Deduction]
    needs: int
    split: tuple[Literal, Tree, Tree] | None = None


def cases_of(obligation: Term, shown_empty: EmptinessTest | None = certified_empty) -> tuple[Step, ...]:
    """For an unfolded implication."""
    given: list[Boolean] = []
    while obligation.op == "imp":
        premise, obligation = obligation.parts
        given += parts_of(node_of(premise))
    return decide(node_of(obligation), tuple(given), shown_empty)


def refutation(obligation: Term, steps: tuple[Step, ...]) -> Tree:
    """Of the obligation's being false."""
    whole_symbols, false = {}, Deduction((obligation, False), 0)
    while false.term.op == "imp":
        premise, false = (by_law(law, false.term.parts, false) for law in laws.CONNECTIVES["imp"][:2])
        if premise.term.op == "whole":
            whole_symbols[premise.term.parts[0]] = premise
    top = steps[0].case
    linear = Linear(tuple(map(term_of, top.variables)), top.region, whole_symbols)
    closed = _close(obligation, iter(steps), linear, {}, None, 1)
    return _tree(closed.pending, closed.split)


def _close(
    obligation: Term,
    steps: Iterator[Step],
    linear: Linear,
    assumed: dict[Term, Deduction],
    parent: Reasons | None,
    depth: int,
) -> _Closed:
    case, emptiness, on = next(steps)
    reasons = Reasons(case, linear, assumed, parent)
    if on is None:
        return _closed_by(_why_closed(obligation, reasons, emptiness))
    bit, halves = 1 << depth, list[_Closed]()
    first = (linear.comparison(on), True) if isinstance(on, Fact) else literal_of(on, False)
    for literal in (first, opposite(first)):
        assumption, inside, more = Deduction(literal, bit), linear, assumed
        if isinstance(on, Fact):
            fact = on if literal == first else on.negated()
            if (region := case.region.assuming(fact)) is None:
                halves.append(_closed_by(linear.assuming(fact, assumption, ()).contradiction()))
                continue
        if halves and not halves[0].needs & bit:
            _skip(steps)  # The first half did without the split, so its steps close this one too.
            break
        if isinstance(on, Fact) and region:
            inside = linear.assuming(fact, assumption, region.equations)
        else:
            more = assumed | {literal[0]: assumption}
        halves.append(_close(obligation, steps, inside, more, reasons, depth + 1))
    if alone := next((half for half in halves if not half.needs & bit), None):
        return alone
    yes, no = (_tree([step for step in half.pending if step.needs & bit], half.split) for half in halves)
    higher = dict.fromkeys(step for half in halves for step in half.pending if not step.needs & bit)
    return _Closed(list(higher), (halves[0].needs | halves[1].needs) & ~bit, (first, yes, no))


def _skip(steps: Iterator[Step]) -> None:
    case, _, on = next(steps)
    for _half in case.halves(on) if on is not None else ():
        _skip(steps)


def _closed_by(last: Deduction) -> _Closed:
    return _Closed([step for step in in_order(last) if step.lemma or step.refutation], last.needs)


def _why_closed(obligation: Term, reasons: Reasons, emptiness: object) -> Deduction:
    """The obligation holds there, or a certificate shows the case empty, or a variable lacks its meaning."""
    if isinstance(emptiness, Inequality):
        return Nonlinear(reasons).contradiction(emptiness)
    if (holds := of_a_formula(obligation, reasons.decided)) and holds.truth:
        return holds
    for variable in map(term_of, reversed(reasons.case.met)):
        for law in laws.MEANINGS[variable.op]:
            literals = law.literals(*variable.parts)
            if literals[-1][0] in reasons.first_met or literals[-1][0] in reasons.assumed:
                known = [reasons.decided(atom) or reasons.compared(atom) for atom, _ in reversed(literals)]
                if [each and each.literal for each in known] == literals[::-1]:
                    return by_law(law, variable.parts, *filter(None, known))
    raise NotExportable("a case could not be closed again")


def _tree(steps: list[Deduction], split: tuple[Literal, Tree, Tree] | None) -> Tree:
    """A step that refutes its opposite becomes a split, one half of which is closed at once."""
    distinct: dict[Literal | None, Deduction] = {}
    for step in steps:
        distinct.setdefault(step.literal, step)
    lemmas: list[Lemma] = []
    for step in reversed(distinct.values()):
        if step.lemma:
            lemmas.append(step.lemma)
        else:
            assert step.literal
            lemmas, split = [], (step.literal, Tree(tuple(reversed(lemmas)), split), Tree(step.refutation))
    return Tree(tuple(reversed(lemmas)), split)
