"""exactski verify"""

import exactski
from exactski.cli.command import Command, Option, Output
from exactski.files.json_output import to_json


def run(json: bool, file: str, no_limit: bool = False) -> Output:
    result = exactski.verify(file, no_limit)
    said = f"Verified. {result.statement}" if result else f"Rejected: {result.statement}"
    return Output(to_json(result) if json else said, result.valid)


COMMAND = Command(
    "check a certificate; exit 1 if it does not hold",
    "certificate.json",
    (
        Option("file", metavar="FILE", help="written by --certificate or --certificates"),
        Option("--no-limit", action="store_true", help="take as long as the file needs"),
    ),
    run,
)
