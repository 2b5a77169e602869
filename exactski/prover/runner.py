"""Runs several scripts, and the claims that they use, each once."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import get_args

from exactski.prover.catalogue import CLAIMS, script
from exactski.prover.results import Claim, Verdict
from exactski.support.errors import InputError, quoted
from exactski.support.processes import run_all
lazy from exactski.prover.export.appendix import not_proved, section
lazy from exactski.prover.scopes import within
lazy from exactski.prover.scripts import Run, Script, run

MAX_ENUMERATED_DAYS = 20


def chosen(sources: Iterable[object]) -> list[Script]:
    """All our claims if none is named."""
    return list(dict.fromkeys(map(_script, sources))) or list(CLAIMS)


def _script(source: object) -> Script:
    if callable(source) or (isinstance(source, str) and source in CLAIMS):
        return source
    if not isinstance(source, os.PathLike) and not (isinstance(source, str) and source.endswith(".py")):
        raise InputError(f"unknown claim {quoted(source)}; give a file FILE.py, or a name from `exactski prove --list`")
    file = Path(source)
    if not os.path.isfile(file):
        raise InputError(f"there is no file {os.fspath(source)!r}; check the path")
    # Only the very file that we ship is our claim. A copy of it is the user's own script.
    return next((claim for claim in CLAIMS if file.samefile(script(claim))), file)


def run_scripts(
    sources: list[Script], max_T: int | None, jobs: int, latex: bool, smtlib: bool, explain: bool, lean: bool
) -> list[Run]:
    work = partial(_run, max_T=max_T, latex=latex, smtlib=smtlib, explain=explain, lean=lean)
    done: dict[Script, Run] = {}
    # The longest of our claims come late, and should not be left for one core to finish.
    waiting = sources if jobs == 1 else sources[::-1]
    while waiting:
        done.update(zip(waiting, run_all(work, waiting, jobs, "claims", even=False), strict=True))
        waiting = list(dict.fromkeys(used for run in done.values() for used in run.claim.uses if used not in done))
        work = partial(work, latex=False, explain=False, lean=False)  # A claim that is only used is not shown.

    def settled(source: Script) -> Claim:
        claim = done[source].claim
        for used in claim.uses:
            claim = _resting_on(claim, settled(used), _covers(done[used], done[source]))
        return claim

    runs = [done[source]._replace(claim=settled(source)) for source in sources]
    if latex:
        runs = [run._replace(latex=section(run.claim, run.docstring, run.latex)) for run in runs]
    if smtlib:
        runs = [run._replace(smtlib=run.smtlib | not_proved(run.claim)) for run in runs]
    if lean:
        runs = [run if run.claim.verdict == "proved" else _without_lean(run) for run in runs]
    return runs


def _without_lean(run: Run) -> Run:
    """Its own statements may all be proved, and the claim still fall with one that it uses."""
    return run._replace(lean="", why_no_lean=f"its verdict is {run.claim.verdict}, and only a proved claim is exported")


def _run(source: Script, max_T: int | None, latex: bool, smtlib: bool, explain: bool, lean: bool) -> Run:
    """sympy is loaded here, so not by a process that only hands out the work."""
    return run(source, max_T, latex, smtlib, explain, lean)


def _covers(used: Run, user: Run) -> bool:
    """Whether what all the used claim's statements assume holds wherever the user's statements range."""
    ranges = [games for games in used.games if games]
    shared = tuple(each for each in (ranges[0] if ranges else ()) if all(each in games for games in ranges))
    return all(within(games, shared) for games in user.games)


def _resting_on(claim: Claim, used: Claim, covered: bool) -> Claim:
    """What rests on a false claim, or on one about fewer games, is not itself false, but is not shown."""
    if used.trusted:
        claim = replace(claim, trusted=(*claim.trusted, f"the step that {used.id} leaves open"))
    verdict: Verdict = "failed" if used.verdict == "refuted" or not covered else used.verdict
    strength = get_args(Verdict).index
    if claim.verdict in ("failed", "refuted") or verdict == "proved" or strength(verdict) > strength(claim.verdict):
        return claim
    if not covered:
        advice = f"It ranges over games that {used.id} does not cover. Add that claim's conditions to `given`."
        claim = replace(claim, notes=(*claim.notes, advice))
    scope = f"{claim.scope}; rests on {used.id}, {used.verdict} for {used.scope}"
    return replace(claim, verdict=verdict, scope=scope, held=verdict != "failed")
