"""exactski table"""

from typing import Any

import exactski
from exactski.cli.command import OUTPUT, RANGES, Command, Option, Output, delivered
from exactski.files.plain import to_json
from exactski.formulas.catalogue import FORMS
from exactski.formulas.tables import FORMATS


def run(json: bool, format: str = "markdown", digits: Any = None, output: str | None = None, **options: Any) -> Output:
    result = exactski.table(**options)
    return delivered(to_json(result) if json else result.render(format, digits), output)


COMMAND = Command(
    "a closed form over ranges of T and B",
    "ratio -T 2..6 -B 3/2..3:1/2 --format booktabs",
    (
        Option("name", metavar="NAME", help="the formula", among=FORMS),
        Option("-T", nargs="+", required=True, help=RANGES),
        Option("-B", nargs="+", required=True, help=RANGES),
        Option("--format", help="the format (default: markdown)", among=FORMATS),
        Option("--digits", metavar="N", help="round to N significant digits (default: exact)"),
        Option("-k", help="a number of good days"),
        Option("-l", help="a number of days rented"),
        Option("-p", help="the chance of a good day"),
        OUTPUT,
    ),
    run,
)
