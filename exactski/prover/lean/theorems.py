"""A claim as one Lean file: a theorem for each statement, and a last one that joins them."""

import re
from collections.abc import Sequence
from itertools import groupby

import sympy

from exactski.prover.lean.hypotheses import always_true, assumption
from exactski.prover.lean.rules import conclusion
from exactski.prover.lean.setting import Setting
from exactski.prover.lean.source import Source, comment
from exactski.prover.lean.terms import NotExportable, read
from exactski.prover.proof import Entry
from exactski.prover.rules.algebra import Plain
from exactski.prover.rules.algorithms import quantities_in
from exactski.prover.rules.averages import Average
from exactski.prover.rules.expectation import InExpectation
from exactski.prover.rules.proposition import Proposition
from exactski.prover.rules.symbols import T, k

HOW_TO_READ = """Check it with `lean FILE`, in Lean 4.33; it needs no library. Lean should print only the axioms
that the last theorem uses, all among propext, Classical.choice and Quot.sound.
Read down to "The proof", and then that theorem."""


def lean_file(claim: str, docstring: str, entries: Sequence[Entry]) -> str:
    """For the proved statements among the entries. Raises NotExportable."""
    source, done, parts = Source(), dict[int, tuple[str, Setting]](), []
    for number, entry in enumerate(entries, 1):
        if entry.statement.verdict == "proved":
            assert entry.proposition and entry.hinted
            name = f"statement_{number}"
            try:
                at, said, proof = _theorem(source, entry, done)
            except NotExportable as error:
                raise NotExportable(f"statement {number} ({entry.statement.name}): {error}") from error
            done[id(entry.proposition)] = name, at
            source.proofs.append(f"theorem {name} :\n  {said} := by\n  {proof}")
            parts.append((comment(f"{number}. {entry.statement.name}"), said, name))
    theorem = source.name("the claim", re.sub(r"[-_ ]+(.)", lambda gap: gap[1].upper(), claim))
    if len(parts) == 1:
        whole = f"theorem {theorem} :\n  {parts[0][1]} :=\n  {parts[0][2]}"
    else:
        joined = " ∧\n".join(f"  {title}\n  ({said})" for title, said, _ in parts)
        whole = f"theorem {theorem} :\n{joined} :=\n  ⟨{', '.join(name for *_, name in parts)}⟩"
    return source.text("\n\n".join(filter(None, [claim, docstring, HOW_TO_READ])), whole, theorem)


def _theorem(source: Source, entry: Entry, done: dict[int, tuple[str, Setting]]) -> tuple[Setting, str, str]:
    stated = entry.proposition
    assert stated and entry.hinted
    if isinstance(stated, Average):
        return _average(stated, *done[id(stated.each)])
    at = Setting(source, stated, _plays_a_sequence(stated, entry, done))
    if at.plays_a_sequence and isinstance(stated, Plain):
        at.values[k] = "(goodDays days : R)"
    at.hypotheses = [*always_true(at), *(assumption(each, *done[id(each.proved)], at) for each in entry.used)]
    concluded, tactics = conclusion(entry.hinted, at)
    names = [*(name for name, _ in at.binders), *(name for _, name in at.premises)]
    opening = [f"intro {' '.join(names)}"] if names else []
    return (
        at,
        _for_all(at.binders, [text for text, _ in at.premises], concluded),
        "\n  ".join([*opening, *at.opening, tactics]),
    )


def _plays_a_sequence(stated: Proposition, entry: Entry, done: dict[int, tuple[str, Setting]]) -> bool:
    """It does not if it speaks of expected costs alone."""
    limited = any(each.when != sympy.true or each.days != T for each in stated.algorithms)
    in_a_row = any(quantity.odds is None for quantity in quantities_in(stated.nodes()))
    counted = bool(stated.algorithms) and isinstance(stated, Plain) and any(node.has(k) for node in stated.nodes())
    inherited = (
        not isinstance(each.proved, InExpectation)
        if each.algorithm
        else each.odds is None and done[id(each.proved)][1].plays_a_sequence
        for each in entry.used
    )
    return limited or in_a_row or counted or any(inherited)


def _for_all(binders: Sequence[tuple[str, str]], premises: Sequence[str], concluded: str) -> str:
    groups = [
        f"({' '.join(name for name, _ in group)} : {kind})"
        for kind, group in groupby(binders, lambda binder: binder[1])
    ]
    start = f"∀ {' '.join(groups)}, " if groups else ""
    return f"{start}{''.join(f'{premise} → ' for premise in premises)}".rstrip() + f"\n    {concluded}"


def _average(stated: Average, name: str, at: Setting) -> tuple[Setting, str, str]:
    """The premises that speak of what is drawn become conditions on each outcome of the distribution."""
    at.source.parts.add("expectation")
    drawn, kind = ("days", "List Bool") if stated.over is None else (at.text(stated.over), "R")
    if any(each.days != T for each in stated.each.algorithms):
        raise NotExportable("an average is exported only for algorithms that play all T days")
    inside = [premise for premise in at.premises if re.search(rf"(?<![\w']){re.escape(drawn)}(?![\w'])", premise[0])]
    outside, binders = (
        [each for each in at.premises if each not in inside],
        [each for each in at.binders if each[0] != drawn],
    )
    allowed = " ∧ ".join([*(f"({text})" for text, _ in inside), "True"])
    claim = read(stated.each.claim)
    left, right = (
        f"average (fun {drawn} => {at.said(side, 0)}) weights"
        for side in (claim.parts[::-1] if claim.op == "ge" else claim.parts)
    )
    concluded = (
        f"∀ weights : List (R × {kind}), (∀ weight {drawn}, (weight, {drawn}) ∈ weights → weight ≥ 0 ∧ {allowed}) →"
    )
    concluded += f"\n    {left} {'=' if claim.op == 'eq' else '≤'} {right}"
    each = " ".join([name, *(binder for binder, _ in at.binders), *(proof for _, proof in at.premises)])
    unpacked = ", ".join([*(proof for _, proof in inside), "_"])
    lemma, pattern = "average_eq" if claim.op == "eq" else "average_le", f"⟨{unpacked}⟩" if inside else "_"
    proof = f"exact {lemma} (allowed := fun {drawn} => {allowed}) fun {drawn} {pattern} => {each}"
    names = [*(binder for binder, _ in binders), *(proof for _, proof in outside)]
    return (
        at,
        _for_all(binders, [text for text, _ in outside], concluded),
        "\n  ".join([*([f"intro {' '.join(names)}"] if names else []), proof]),
    )
