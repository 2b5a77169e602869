"""The verdict on one proposition: proved if its obligations are, refuted by an exact instance, and otherwise failed."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import sympy

from exactski.prover.diagnosis import evidence, why_open, written
from exactski.prover.export.sentences import Sentence, definitions
from exactski.prover.export.wording import covered, said
from exactski.prover.results import Statement, Verdict
from exactski.prover.rules.lower_bound import LowerBound
from exactski.prover.rules.obligations import Obligation, discharge
from exactski.prover.rules.proposition import Proposition
from exactski.prover.search import points
from exactski.prover.search.geometric import NoHint
from exactski.prover.search.hints import with_hints
from exactski.prover.search.plays import miss_in_any_play
from exactski.prover.search.vacuity import why_vacuous
from exactski.symbolic.decide import Unproved


class Attempt(NamedTuple):
    """`hinted` is the proposition with its hints, if it got that far. With no `obstacle`, everything was shown."""

    hinted: Proposition | None
    shown: tuple[Obligation, ...]
    left_open: Obligation | None = None
    obstacle: NoHint | Unproved | None = None


def attempt(proposition: Proposition) -> Attempt:
    hinted, shown = None, list[Obligation]()
    try:
        for obligation in proposition.preliminaries():
            discharge(obligation.claim, obligation.given)
            shown.append(obligation)
        hinted = with_hints(proposition)
        for obligation in hinted.steps():
            discharge(obligation.claim, obligation.given)
            shown.append(obligation)
    except NoHint as missing:
        return Attempt(None, tuple(shown), None, missing)
    except Unproved as unproved:
        return Attempt(hinted, tuple(shown), obligation, unproved)
    return Attempt(hinted, tuple(shown))


def judge(name: str, proposition: Proposition) -> tuple[Statement, Attempt]:
    test = partial(miss_in_any_play, proposition)
    # Z3 can take a minute to give up on a false lower bound or statement about exp, so plain misses are caught first.
    has_exp = any(node.has(sympy.exp, sympy.log) for node in proposition.nodes())
    may_be_slow = has_exp or isinstance(proposition, LowerBound)
    plainly_false = points.glance(proposition.scope, test) if may_be_slow else None
    hinted, shown, left_open, obstacle = tried = Attempt(None, ()) if plainly_false else attempt(proposition)

    def statement(verdict: Verdict, obligations: Iterable[Obligation]) -> Statement:
        names = tuple(each.text() for each in names_in(proposition, obligations))
        stated = said(proposition).text(), covered(proposition).text()
        return Statement(name, *stated, verdict, tuple(map(written, shown if verdict != "refuted" else ())), names)

    if plainly_false:
        return replace(statement("refuted", ()), counterexample=plainly_false), tried
    if obstacle is None:
        vacuous = why_vacuous(proposition)
        return replace(statement("failed" if vacuous else "proved", shown), reason=vacuous), tried
    hints = points.samples(obstacle.case) if isinstance(obstacle, Unproved) else ()
    searched = points.search(proposition.scope, test, hints)
    if searched.counterexample:
        return replace(statement("refuted", ()), counterexample=searched.counterexample), tried._replace(shown=())
    if not searched.held and (vacuous := why_vacuous(proposition)):
        return replace(statement("failed", shown), reason=vacuous), tried
    if isinstance(obstacle, NoHint) or left_open is None:
        return replace(statement("failed", shown), reason=f"{evidence(searched)} To prove it, give {obstacle}."), tried
    reason = why_open(proposition, left_open, obstacle, hinted is not None, searched)
    return replace(statement("failed", (*shown, left_open)), reason=reason), tried


def names_in(proposition: Proposition, obligations: Iterable[Obligation]) -> list[Sentence]:
    nodes = [node for obligation in obligations for node in (obligation.claim, *obligation.given)]
    return definitions([*said(proposition).nodes(), *nodes])
