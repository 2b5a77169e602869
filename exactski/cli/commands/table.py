"""exactski table"""

from typing import Any, get_args

import exactski
from exactski.api.formulas import TableName
from exactski.cli.command import (
    OUTPUT,
    RANGES,
    Command,
    Option,
    Output,
    delivered,
    format_for,
    policy_option,
    refuse_beside_json,
)
from exactski.files.json_output import to_json
from exactski.formulas.tables import TableFormat

_BY_SUFFIX: dict[str, TableFormat] = {".tex": "booktabs", ".csv": "csv"}


def run(
    json: bool, format: TableFormat | None = None, digits: str | None = None, output: str | None = None, **options: Any
) -> Output:
    if json:
        refuse_beside_json(format=format, digits=digits)
        return delivered(to_json(exactski.table(**options)), output)
    format = format_for(output, _BY_SUFFIX, "markdown") if format is None else format
    return delivered(exactski.table(**options).render(format, digits), output)


COMMAND = Command(
    "a closed form or a ratio over ranges of T and B",
    "ratio -T 2..6 -B 3/2..3:1/2 --format booktabs",
    (
        Option("name", metavar="NAME", help="the quantity", among=get_args(TableName)),
        Option("-T", nargs="+", required=True, help=RANGES),
        Option("-B", nargs="+", required=True, help=RANGES),
        Option(
            "--format", help="the format (default: by the suffix of -o, else markdown)", among=get_args(TableFormat)
        ),
        Option("--digits", metavar="N", help="round, so that the largest cell has N digits (default: exact)"),
        policy_option("for ratio: list this policy's worst ratio"),
        Option("-k", help="a number of good days"),
        Option("-l", help="a number of days rented; for subgame-value, of bad days so far"),
        Option("-p", help="the chance of a good day"),
        OUTPUT,
    ),
    run,
)
