"""exactski prove"""

import os
from collections.abc import Sequence
from typing import Any

import exactski
from exactski.cli.command import Command, Option, Output
from exactski.files.json_output import to_json
from exactski.prover.catalogue import CLAIMS, summary
from exactski.prover.export.terminal import LEGEND, details
from exactski.support.errors import InputError, one_of
from exactski.support.text_table import columns

MOST_JOBS_BY_DEFAULT = 8


def run(json: bool, list: bool = False, claims: Sequence[str] = (), **options: Any) -> Output:
    if list and options:
        raise InputError("--list runs nothing, so it takes claims and --json only")
    if list:
        return _listed(claims or CLAIMS, json)
    options.setdefault("jobs", 1 if claims else min(os.cpu_count() or 1, MOST_JOBS_BY_DEFAULT))
    result = exactski.prove(claims, explain=bool(claims), **options)
    if json:
        return Output(to_json(result), bool(result))
    if claims:
        explained = [details(claim) for claim in result.claims]
    else:
        explained = [*(details(claim, brief=True) for claim in result.claims if not claim.held), LEGEND]
    return Output("\n\n".join([result.table(), *explained, result.totals()]), bool(result))


def _listed(claims: Sequence[str], json: bool) -> Output:
    for claim in claims:
        one_of(claim, CLAIMS, "claim")
    if json:
        return Output(to_json({"claims": [{"id": claim, "statement": summary(claim)} for claim in claims]}))
    return Output(columns([(claim, summary(claim)) for claim in claims]))


COMMAND = Command(
    "certify the paper's claims, or prove your own",
    "lemma-25 theorem-22 --latex appendix.tex",
    (
        Option("claims", nargs="*", metavar="CLAIM", default=(), help="claims or FILE.py scripts (default: the paper)"),
        Option("--max-T", dest="max_T", metavar="N", help="enumerate up to this T, or as far as each claim can"),
        Option("--list", action="store_true", help="list the claims"),
        Option("--jobs", metavar="N", help="processes to use (default for a full run: one a core, up to 8)"),
        Option("--certificates", metavar="FOLDER", help="write a certificate of each result that a script attaches"),
        Option("--latex", metavar="FILE", help="write the theorems and their proofs for an appendix"),
        Option("--smtlib", metavar="FOLDER", help="write the obligations as SMT-LIB files"),
        Option("--lean", metavar="FOLDER", help="write each proved claim as a file that Lean checks"),
    ),
    run,
)
