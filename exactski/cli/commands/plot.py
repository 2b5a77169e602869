"""exactski plot"""

from collections.abc import Sequence
from typing import Any

import exactski
from exactski.api.figures import FIGURE_NAMES
from exactski.cli.command import RANGES, Command, Option, Output, policy_option
from exactski.files.json_output import to_json
from exactski.support.errors import InputError


def run(json: bool, rule: Sequence[list[str]] = (), label: Sequence[list[str]] = (), **options: Any) -> Output:
    rules = {name: (consistency, robustness) for name, consistency, robustness in rule}
    labels = dict(label)
    if len(rules) < len(rule) or len(labels) < len(label):
        raise InputError("--rule or --label names one text twice; give each once")
    exactski.plot(**options, rules=rules, labels=labels)
    return Output(to_json({"files": options["output"]}) if json else "")


COMMAND = Command(
    "draw a figure from exact data",
    "4 -o figure.pdf figure.csv",
    (
        Option("figure", metavar="FIGURE", help="the figure, numbered as in the paper", among=FIGURE_NAMES),
        Option(
            "-o", "--output", nargs="+", required=True, metavar="FILE", help=".png, .pdf, .svg, or .csv for the data"
        ),
        Option("-T", nargs="+", help="the number of days; figure 2 takes several (default: the paper's)"),
        Option("-B", nargs="+", help=f"{RANGES} (default: the paper's)"),
        policy_option("the policies to show", nargs="+"),
        Option("--season", metavar="N", help="for frontier: the predicted length (default: the worst prediction)"),
        Option(
            "--rule",
            nargs=3,
            action="append",
            metavar=("LABEL", "CONSISTENCY", "ROBUSTNESS"),
            help="for frontier: mark your rule",
        ),
        Option("--label", nargs=2, action="append", metavar=("OURS", "YOURS"), help="change a text in the picture"),
        Option("--jobs", metavar="N", help="processes for figures 1, 2 and 3 (default: 1)"),
    ),
    run,
)
