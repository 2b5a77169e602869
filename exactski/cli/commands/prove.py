"""exactski prove"""

import os
from typing import Any

import exactski
from exactski.api.prove import LEGEND, details
from exactski.cli.command import Command, Option, Output
from exactski.exact.columns import columns
from exactski.files.plain import to_json
from exactski.prover.runner import chosen, statement


def run(json: bool, list: bool = False, claims: Any = (), **options: Any) -> Output:
    if list:
        listed = [(claim, statement(claim)) for claim in chosen(claims)]
        return Output(
            to_json({"claims": [{"id": id, "statement": said} for id, said in listed]}) if json else columns(listed)
        )
    options.setdefault("jobs", 1 if claims else min(os.cpu_count() or 1, 8))
    result = exactski.prove(claims, **options)
    explained = map(details, result.claims) if claims else [LEGEND]
    return Output(to_json(result) if json else "\n\n".join([str(result), *explained]), bool(result))


COMMAND = Command(
    "certify the paper's claims",
    "lemma-25 theorem-22 --max-T 8",
    (
        Option("claims", nargs="*", metavar="CLAIM", default=(), help="claims to run and explain (default: all)"),
        Option("--max-T", dest="max_T", metavar="N", help="enumerate up to this T, or as far as each claim can"),
        Option("--list", action="store_true", help="list the claims"),
        Option("--jobs", metavar="N", help="processes to use (default for a full run: one a core, up to 8)"),
        Option("--certificates", metavar="FOLDER", help="write each counterexample's certificate there"),
    ),
    run,
)
