"""exactski tree"""

from typing import Any, get_args

import exactski
from exactski.cli.command import (
    DAYS,
    OUTPUT,
    PRICE,
    Command,
    Option,
    Output,
    delivered,
    format_for,
    policy_option,
    refuse_beside_json,
)
from exactski.figures.trees import TreeFormat
from exactski.referee.subgames import READINGS

_BY_SUFFIX: dict[str, TreeFormat] = {".tex": "tikz", ".dot": "dot", ".json": "json"}


def run(json: bool, format: TreeFormat | None = None, output: str | None = None, **options: Any) -> Output:
    if json and format != "json":
        refuse_beside_json(format=format)
        format = "json"
    format = format_for(output, _BY_SUFFIX, "text") if format is None else format
    return delivered(exactski.tree(**options).render(format), output)


COMMAND = Command(
    "a policy's game tree",
    "-T 4 -B 5/2 --reading conditional --depth 2",
    (
        DAYS,
        PRICE,
        policy_option("the policy (default: subgame)"),
        Option("--format", help="the format (default: by the suffix of -o, else text)", among=get_args(TreeFormat)),
        Option("--depth", metavar="N", help="show only the first N days"),
        Option("--reading", help="add each subgame's value and gap", among=READINGS),
        OUTPUT,
    ),
    run,
)
