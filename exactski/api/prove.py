"""The Python call that runs proof scripts."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from exactski import __version__
from exactski.exact import read
from exactski.exact.argument_types import FileName, Number
from exactski.files.certificates import write_certificate
from exactski.files.output import all_or_none, protect_inputs, write_file
from exactski.prover.catalogue import script
from exactski.prover.export.terminal import Proofs
from exactski.prover.results import Claim, Counterexample
from exactski.prover.runner import MAX_ENUMERATED_DAYS, chosen, run_scripts
from exactski.support.errors import InputError, within
lazy from exactski.prover.proof import Proof

type Source = FileName | Callable[["Proof"], object]
MAX_JOBS = 256
_OUR_SMTLIB = re.compile(r"(not-proved|\d+-open|\d+-\d+-(main|algebra|lemma-\d+))\.smt2")
NO_CERTIFICATE = "No certificate was written: a statement's own counterexample has none. --json gives its exact values."


def prove(
    claims: Source | Sequence[Source] = (),
    max_T: Number | None = None,
    jobs: Number = 1,
    certificates: FileName | None = None,
    *,
    latex: FileName | None = None,
    smtlib: FileName | None = None,
    lean: FileName | None = None,
    explain: bool = False,
) -> Proofs:
    """Runs proof scripts: the paper's claims, or your own.

    Args:
        claims: Names of the paper's claims, files that end in .py, or `check` functions. By default, all the paper's.
        max_T: Enumerate up to this T, or as far as each script can.
        jobs: How many processes to use. More than one needs the usual `if __name__ == "__main__":` guard.
        certificates: A folder for a certificate of each result that a script attaches.
        latex: A file for the theorems and their proofs, to `\\input` in an appendix.
        smtlib: A folder for the obligations as SMT-LIB files, in a folder for each claim.
        lean: A folder for each proved claim as a file NAME.lean, which Lean checks alone.
        explain: Whether each proved statement gets its `argument`, the proof in prose.

    Returns:
        The report. It is false if a claim failed, if a script of your own was refuted, or if a Lean file that was
        asked for could not be made.

    Raises:
        InputError: If a claim is unknown, a script cannot run or states nothing, or a file cannot be written.

    Example:
        >>> exactski.prove("dominance").claims[0].verdict
        'proved'
    """
    named = claims if isinstance(claims, Sequence) and not isinstance(claims, str) else [claims]
    sources = chosen(named)
    depth = None if max_T is None else read.integer(max_T, "max-T", 1)
    within(depth or 0, MAX_ENUMERATED_DAYS, "max-T", "the `proved` claims already hold for every T")
    cores = read.integer(jobs, "jobs", 1, MAX_JOBS)
    if cores > 1 and any(map(callable, sources)):
        raise InputError("a function cannot go to another process; put it in a file, or leave out `jobs`")
    inputs = [script(each) if isinstance(each, str) else each for each in sources]
    protect_inputs(inputs, [latex])
    runs = run_scripts(sources, depth, cores, latex is not None, smtlib is not None, explain, lean is not None)
    names = [Path(run.claim.id).stem for run in runs]
    if any(folder is not None for folder in (certificates, smtlib, lean)) and len(set(names)) < len(names):
        raise InputError("two scripts have one name, so their files would clash; run them one at a time")
    reported, stale = [run.claim for run in runs], []
    with all_or_none():
        if certificates is not None:
            folder = _folder(Path(certificates))
            reported = [_certified(claim, folder, name) for claim, name in zip(reported, names, strict=True)]
        for name, run in zip(names, runs, strict=True) if smtlib is not None else ():
            folder = _folder(Path(smtlib or "", name))
            stale += [
                file for file in folder.iterdir() if _OUR_SMTLIB.fullmatch(file.name) and file.name not in run.smtlib
            ]
            for file_name, text in run.smtlib.items():
                write_file(folder / file_name, text)
        for name, run in zip(names, runs, strict=True) if lean is not None else ():
            file = _folder(Path(lean or "")) / f"{name}.lean"
            protect_inputs(inputs, [file])
            if run.lean:
                write_file(file, run.lean)
            elif file.is_file():
                stale.append(file)
        if latex is not None:
            heading = f"% exactski {__version__}. Needs amsmath and amssymb."
            write_file(latex, "\n".join([heading, *(run.latex for run in runs)]))
    for file in stale:
        _remove(file)  # An earlier run's file would be taken for a part of this proof.
    # Only a proof goes to Lean, so a run of the whole paper passes over the claims that hold in another way.
    skipped = [
        run.claim.id
        for run in runs
        if run.why_no_lean and not named and run.claim.held and run.claim.verdict != "proved"
    ]
    missing = {run.claim.id: run.why_no_lean for run in runs if run.why_no_lean and run.claim.id not in skipped}
    return Proofs(tuple(reported), __version__, missing, tuple(skipped))


def _certified(claim: Claim, folder: Path, name: str) -> Claim:
    """Writes the claim's certificates, and notes a counterexample that has none."""
    for number, found in enumerate(claim.counterexamples, 1):
        if isinstance(found, Counterexample):
            claim = replace(claim, notes=(*claim.notes, NO_CERTIFICATE))
        else:
            write_certificate(found, folder / f"{name}-{number}.json")
    return claim


def _remove(file: Path) -> None:
    try:
        file.unlink()
    except OSError as error:
        raise InputError(f"cannot remove the outdated {os.fspath(file)!r}: {error.strerror}; delete it") from None


def _folder(path: Path) -> Path:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {os.fspath(path)!r}: {error.strerror}; choose another") from None
    return path
