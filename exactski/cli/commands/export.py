"""exactski export"""

from typing import Any

import exactski
from exactski.api.files import KINDS
from exactski.cli.command import OUTPUT, Command, Option, Output, policy_option
from exactski.files.json_output import to_json
from exactski.support.errors import InputError


def run(json: bool, **options: Any) -> Output:
    if json and (options["kind"] not in ("policy", "vectors") or options.get("format") == "csv"):
        raise InputError("only policy and vectors come as JSON; leave out --json")
    if options["kind"] != "vectors":
        for name in {"T", "B"} & set(options):
            options[name], *more = options[name]
            if more:
                raise InputError(f"only vectors take several values of {name}; give one")
    content = exactski.export(**options)
    if "output" not in options:
        return Output(content)
    return Output(to_json({"files": [options["output"]]}) if json else "")


COMMAND = Command(
    "the game for other tools, a policy, or test vectors",
    "nfg -T 5 -B 3 -o game.nfg",
    (
        Option("kind", metavar="KIND", help="what to export", among=KINDS),
        Option("-T", nargs="+", help="the number of days; vectors take ranges"),
        Option("-B", nargs="+", help="the price; vectors take ranges"),
        policy_option("for policy and smt (default: worst-case)"),
        Option("--format", help="for policy: json or csv (default: by the file's suffix, else json)"),
        OUTPUT,
    ),
    run,
)
