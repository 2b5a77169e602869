"""exactski frontier"""

import exactski
from exactski.cli.command import PRICE, RANGES, RENT, Command, Option, described
from exactski.cli.shared_output import showing_season
from exactski.exact.write import decimal, text
from exactski.solutions.design.results import Frontier
from exactski.support.text_table import columns


def as_text(result: Frontier) -> str:
    title = f"T={result.T}, B={text(result.B)}, on the {'season' if result.season else 'worst prediction'}"
    if result.complete:
        title += "; straight between these corners, and level after the last"
    rows = [("robustness ≈", "consistency ≈", "robustness", "consistency")]
    rows += [(decimal(r), decimal(ratio), text(r), text(ratio)) for r, ratio in result.consistency.items()]
    return f"{title}\n{columns(rows)}"


COMMAND = Command(
    "the best consistency at each robustness; `plot frontier` draws it",
    "-B 10 --season 15",
    (
        PRICE,
        Option("-T", help="the number of days (default: inf)"),
        RENT,
        Option("--season", help="a predicted length, or a file of observed ones (default: the worst prediction)"),
        Option("--robustness", nargs="+", help=f"{RANGES} (default: every corner)"),
    ),
    showing_season(described(exactski.frontier, as_text)),
)
