"""Runs one script, and computes its verdict and scope from what it stated."""

import inspect
import runpy
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, get_args

from exactski.model.expressions import Given
from exactski.prover import scopes
from exactski.prover.catalogue import CLAIMS, script, summary
from exactski.prover.export import appendix
from exactski.prover.export.passages import Text
from exactski.prover.proof import Entry, Failure, Proof
from exactski.prover.results import Claim, Statement, Verdict
from exactski.support.errors import InputError
lazy from exactski.prover.lean.terms import NotExportable
lazy from exactski.prover.lean.theorems import lean_file

type Script = str | Path | Callable[[Proof], object]
"""One of our claims by name, a file, or a `check` function."""


class Run(NamedTuple):
    """`latex` and `smtlib`, the text of each file by its name, are empty unless they were asked for.

    `games` has each statement's conditions on T and B. `docstring` is the script's own.
    If a Lean file was asked for, `lean` is its text, or else `why_no_lean` says why there is none.
    """

    claim: Claim
    latex: str
    smtlib: dict[str, str]
    games: tuple[Given, ...]
    docstring: str
    lean: str
    why_no_lean: str


def run(source: Script, max_T: int | None, latex: bool, smtlib: bool, explain: bool = False, lean: bool = False) -> Run:
    proof, start, docstring = Proof(max_T), time.perf_counter(), ""
    ours = isinstance(source, str) and source in CLAIMS
    try:
        check, heading = (
            (source, None) if callable(source) else _load(script(source) if isinstance(source, str) else source)
        )
        docstring = inspect.cleandoc(str(heading or (inspect.isroutine(check) and check.__doc__) or ""))
        check(proof)
    except Failure as failure:
        # It is on record already, unless it came from some other Proof.
        if all(entry.statement is not failure.statement for entry in proof.entries):
            proof.entries.append(Entry(failure.statement))
    except (Exception, SystemExit) as error:
        if isinstance(error.__context__, KeyboardInterrupt):
            raise error.__context__ from None  # An extension module turns Ctrl-C into an ImportError as it loads.
        if not ours or not isinstance(error, ArithmeticError | InputError):
            raise InputError(_explained(source, error)) from error
        proof.entries.append(Entry(Statement("the script", "It ran", "no scope", "failed", reason=f"{error}.")))
    if not proof.entries:
        raise InputError(f"{_name(source)} states nothing; call a method such as proof.at_most in check(proof)")
    claim = _concluded(source, proof, ours, time.perf_counter() - start)
    text = Text(proof.entries if latex or explain else [])
    written = appendix.latex(claim, text) if latex else "", appendix.smtlib(proof.entries) if smtlib else {}
    games = tuple(entry.games for entry in proof.entries)
    exported = _lean(claim, docstring, proof.entries) if lean and claim.verdict == "proved" else ("", "")
    return Run(appendix.explained(claim, text) if explain else claim, *written, games, docstring, *exported)


def _lean(claim: Claim, docstring: str, entries: list[Entry]) -> tuple[str, str]:
    """The file's text, or why there is none. The exporter is loaded only here, since most runs do without it."""
    try:
        return lean_file(Path(claim.id).stem, docstring, entries), ""
    except NotExportable as error:
        return "", str(error)


def _load(file: Path) -> tuple[Callable[[Proof], object], str | None]:
    """Its `check` and its docstring. As with `python FILE.py`, it can import the modules beside it."""
    folder = str(file.resolve().parent)
    sys.path.insert(0, folder)
    try:
        names = runpy.run_path(str(file))
    finally:
        sys.path.remove(folder)
    if not callable(check := names.get("check")):
        raise InputError("it defines no function check(proof)")
    return check, names.get("__doc__")


def _name(source: Script) -> str:
    return getattr(source, "__name__", "check") if callable(source) else str(source)


def _explained(source: Script, error: BaseException) -> str:
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == str(source)]
    where = f"{_name(source)}, line {lines[-1]}" if lines else _name(source)
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    if isinstance(error, TypeError) and "truth value of Relational" in cause:
        cause = "a condition cannot go in `and`, `or`, `not`, `if` or a < b < c; write (B > 1) & (T > 2), with | and ~"
    return f"{where}: {' '.join(cause.split())}"


def _concluded(source: Script, proof: Proof, ours: bool, seconds: float) -> Claim:
    statements = tuple(entry.statement for entry in proof.entries)
    verdict: Verdict = min((statement.verdict for statement in statements), key=get_args(Verdict).index)
    deciding = [entry for entry in proof.entries if entry.statement.verdict == verdict]
    surprises = [entry for entry in deciding if verdict == "refuted" and not entry.expected]
    found = [entry.statement.counterexample for entry in surprises]
    claim = Claim(
        id=_name(source),
        verdict=verdict,
        scope=_scope(deciding, in_brief=ours),
        statement=summary(str(source)) if ours else " ".join(f"{statement.text}." for statement in statements),
        held=verdict in ("proved", "verified") or (ours and verdict == "refuted" and not surprises),
        seconds=seconds,
        checks=proof.checks,
        statements=statements,
        uses=tuple(dict.fromkeys(proof.used)),
        trusted=tuple(proof.trusted),
        notes=tuple(proof.notes),
        counterexamples=(*found, *proof.attached),
    )
    # A false step in one of our scripts is our mistake, and refutes nothing in the paper.
    return replace(claim, verdict="failed") if ours and surprises else claim


def _scope(entries: list[Entry], in_brief: bool) -> str:
    if found := [each for entry in entries if entry.expected and (each := entry.statement.counterexample)]:
        return "; ".join(
            dict.fromkeys(", ".join(f"{name}={value}" for name, value in each.values.items()) for each in found)
        )
    propositions = [entry.proposition for entry in entries if entry.proposition]
    if len(propositions) < len(entries):
        return "; ".join(dict.fromkeys(entry.statement.scope for entry in entries))
    return scopes.summary(propositions, in_brief)
