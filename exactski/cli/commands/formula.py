"""exactski formula"""

from typing import Any

import exactski
from exactski.cli.command import OUTPUT, Command, Option, Output, delivered
from exactski.files.plain import to_json
from exactski.formulas.formula import FORMATS, NAMES
from exactski.solutions.policies import POLICIES


def run(json: bool, format: str = "latex", output: str | None = None, **options: Any) -> Output:
    result = exactski.formula(**options)
    if json:
        return delivered(
            to_json({"name": result.name} | {name: result.render(name).rstrip() for name in FORMATS}), output
        )
    return delivered(result.render(format), output)


COMMAND = Command(
    "a closed form to paste",
    "eta --format latex",
    (
        Option("name", metavar="NAME", help="the formula", among=NAMES),
        Option("-T", help="the number of days (default: a symbol)"),
        Option("-B", help="the price (default: a symbol)"),
        Option("--format", help="the format (default: latex)", among=FORMATS),
        Option("--policy", help="for cost and iid-cost (default: subgame)", among=POLICIES),
        Option("--weather", help="for cost: the sequence"),
        Option("-k", help="a number of good days"),
        Option("-l", help="a number of days rented"),
        Option("-p", help="the chance of a good day"),
        OUTPUT,
    ),
    run,
)
