"""The two kinds of step that the checker in library/checker.lean knows: citing a law, and a clash of signs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import NamedTuple

from flint import fmpq

from exactski.prover.lean import laws
from exactski.prover.lean.laws import Law, Literal
from exactski.prover.lean.terms import ZERO, NotExportable, Term, constant

SUPPOSED = 1
"""The bit of `needs` for a literal that is supposed in order to be refuted. The splits of the cases take the others."""


class Lemma(NamedTuple):
    """These literals cannot all hold. With a `law`, `terms` are its arguments.

    Without one, the first two are equal and yet differ in sign. The rest are equations that help to show them equal.
    """

    literals: tuple[Literal, ...]
    law: Law | None
    terms: tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class Deduction:
    """`literal` follows from the premises by `lemma`, or since its opposite leads through `refutation` to nothing.

    With neither, it is assumed. With no literal, the premises contradict each other. `needs` has a bit for each
    assumption that it rests on.
    """

    literal: Literal | None
    needs: int
    premises: tuple[Deduction, ...] = ()
    lemma: Lemma | None = None
    refutation: tuple[Lemma, ...] = ()

    @property
    def term(self) -> Term:
        assert self.literal
        return self.literal[0]

    @property
    def truth(self) -> bool:
        assert self.literal
        return self.literal[1]


type Support = dict[Deduction, bool]
"""What Lean needs in order to work out a term and its sign. The equations to rewrite it by are marked True."""


class Signed(NamedTuple):
    """A term whose sign Lean can see, from that of its parts. A comparison stands for its right side less its left."""

    term: Term
    support: Support

    def plus(self, other: Signed) -> Signed:
        return Signed(self.term + other.term, joined(self.support, other.support))

    def times(self, other: Signed) -> Signed:
        return Signed(self.term * other.term, joined(self.support, other.support))

    def over(self, other: Signed) -> Signed:
        return Signed(self.term / other.term, joined(self.support, other.support))

    def scaled(self, factor: fmpq | int) -> Signed:
        return self if factor == 1 else Signed(constant(factor) * self.term, self.support)

    def raised(self, exponent: int) -> Signed:
        """By squares, whose sign is known even if its own is not."""
        pairs, odd = divmod(exponent, 2)
        return reduce(Signed.times, [self.times(self)] * pairs + [self] * odd)


def joined(*supports: Support) -> Support:
    return {each: any(support.get(each) for support in supports) for support in supports for each in support}


def signed(deduction: Deduction, *more: Support) -> Signed:
    return Signed(deduction.term, joined({deduction: False}, *more))


def opposite(literal: Literal) -> Literal:
    return literal[0], not literal[1]


def _deduced(literal: Literal | None, premises: Iterable[Deduction], lemma: Lemma) -> Deduction:
    premises = tuple(premises)
    return Deduction(literal, reduce(or_, (premise.needs for premise in premises), 0), premises, lemma)


def by_law(law: Law, arguments: Iterable[Term], *premises: Deduction) -> Deduction:
    """The law's one literal that is not among the premises is false."""
    arguments = tuple(arguments)
    literals = tuple(law.literals(*arguments))
    known = {premise.literal for premise in premises}
    if len(missing := [literal for literal in literals if literal not in known]) > 1:
        raise NotExportable("a law was cited without its premises")
    return _deduced(opposite(missing[0]) if missing else None, premises, Lemma(literals, law, arguments))


def by_sign(goal: Literal | None, equal: Signed, *more: Support) -> Deduction:
    """The goal's term equals one of known sign. With no goal, that one is 0 and yet is not."""
    support = joined(equal.support, *more)
    if goal and (already := next((each for each in support if each.literal == goal), None)):
        return already
    literals = dict.fromkeys([*([opposite(goal)] if goal else []), *((each.term, each.truth) for each in support)])
    equations = dict.fromkeys(each.term for each, is_rewrite in support.items() if is_rewrite)
    return _deduced(goal, support, Lemma(tuple(literals), None, (goal[0] if goal else ZERO, equal.term, *equations)))


def by_identity(left: Term, right: Term, *support: Support) -> Deduction:
    return by_sign((left.equals(right), True), Signed(ZERO, {}), *support)


def by_refutation(goal: Literal, contradiction: Deduction) -> Deduction:
    """The contradiction may rest on the goal's opposite, as SUPPOSED."""
    steps = in_order(contradiction)
    inside = [step for step in steps if step.needs & SUPPOSED] or [contradiction]
    outside = dict.fromkeys(premise for step in inside for premise in step.premises if not premise.needs & SUPPOSED)
    lemmas = tuple(step.lemma for step in inside if step.lemma)
    if len(lemmas) == 1:
        return Deduction(goal, contradiction.needs & ~SUPPOSED, tuple(outside), lemmas[0])
    return Deduction(goal, contradiction.needs & ~SUPPOSED, tuple(outside), None, lemmas)


def in_order(last: Deduction) -> list[Deduction]:
    """All that it rests on, each after its own premises."""
    found: dict[Deduction, None] = {}

    def visit(step: Deduction) -> None:
        if step not in found:
            for premise in step.premises:
                visit(premise)
            found[step] = None

    visit(last)
    return list(found)


def of_a_formula(formula: Term, atoms: Atoms) -> Deduction | None:
    """Whether it is true or false, if what is known of its comparisons settles that."""
    if formula.op in laws.CONSTANTS:
        return by_law(laws.CONSTANTS[formula.op], ())
    if formula.op == "not":
        inside = of_a_formula(formula.parts[0], atoms)
        return inside and by_law(laws.NOT[inside.truth], formula.parts, inside)
    if formula.op not in laws.CONNECTIVES:
        return atoms(formula)
    found = []
    for part, settling, law in zip(
        formula.parts, laws.SETTLED_BY[formula.op], laws.CONNECTIVES[formula.op], strict=False
    ):
        if (known := of_a_formula(part, atoms)) and known.truth == settling:
            return by_law(law, formula.parts, known)
        found.append(known)
    left, right = found
    return by_law(laws.CONNECTIVES[formula.op][2], formula.parts, left, right) if left and right else None


type Atoms = Callable[[Term], Deduction | None]


def consequences(law: Law, arguments: Iterable[Term], *premises: Deduction) -> dict[Term, Deduction]:
    """What a law that is one formula gives, with these premises."""
    known = {premise.term: premise for premise in premises}

    def take_apart(true: Deduction) -> None:
        op, parts = true.term.op, true.term.parts
        if op == "and":
            for side in laws.CONNECTIVES[op][:2]:
                take_apart(by_law(side, parts, true))
        elif op != "imp":
            known.setdefault(true.term, true)
        elif (condition := of_a_formula(parts[0], known.get)) and condition.truth:
            take_apart(by_law(laws.CONNECTIVES[op][2], parts, true, condition))

    take_apart(by_law(law, arguments))
    return known
