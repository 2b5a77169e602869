"""exactski plot"""

from typing import Any

import exactski
from exactski.cli.command import RANGES, Command, Option, Output
from exactski.files.plain import to_json
from exactski.solutions.policies import POLICIES


def run(json: bool, **options: Any) -> Output:
    exactski.plot(**options)
    return Output(to_json({"files": options["output"]}) if json else "")


COMMAND = Command(
    "draw a figure from exact data",
    "4 -o figure.pdf figure.csv",
    (
        Option("figure", metavar="FIGURE", help="1 to 5 of the paper, ratio (over p) or heatmap"),
        Option(
            "-o", "--output", nargs="+", required=True, metavar="FILE", help=".png, .pdf, .svg, or .csv for the data"
        ),
        Option("-T", nargs="+", help="the number of days; figure 2 takes several (default: the paper's)"),
        Option("-B", nargs="+", help=f"{RANGES} (default: the paper's)"),
        Option("--policy", nargs="+", help="the policies to show", among=POLICIES),
        Option("--jobs", metavar="N", help="processes for a sweep over prices (default: 1)"),
    ),
    run,
)
