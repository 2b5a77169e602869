"""exactski design"""

import exactski
from exactski.cli.command import CERTIFICATE, PRICE, RENT, Command, Option, described
from exactski.cli.shared_output import listing, showing_season
from exactski.exact.write import readable, text
from exactski.solutions.design.results import Design
from exactski.support.text_table import columns


def as_text(result: Design) -> str:
    among = "deterministic" if result.deterministic else "randomised"
    where = "on the season" if result.season else "in the worst case"
    rows = [
        ("game", f"T={result.T}, B={text(result.B)}"),
        ("ratio", readable(result.ratio)),
        ("optimal", f"no {among} algorithm within the limits does better {where}"),
        ("robustness", readable(result.robustness)),
    ]
    for ratio, chance in result.tails.items():
        rows.append(("tail", f"the chance of a ratio above {text(ratio)} is at most {readable(chance)}"))
    rule = listing("algorithm: l, and the chance of renting on l good days, then buying", result.algorithm)
    return f"{columns(rows)}\n{rule}"


COMMAND = Command(
    "the best rule for a predicted season, within limits on the worst case",
    "-B 10 --season 15 --robustness 2 --tail 2 1/10",
    (
        PRICE,
        Option("-T", help="the number of days (default: inf)"),
        RENT,
        Option("--season", help="a predicted length, or a file of observed ones (default: minimise the worst ratio)"),
        Option("--robustness", help="the most that the expected ratio may be, on any sequence"),
        Option(
            "--tail",
            nargs=2,
            action="append",
            metavar=("RATIO", "CHANCE"),
            help="the realised ratio exceeds RATIO with at most this chance; may be repeated",
        ),
        Option("--deterministic", action="store_true", help="the best single buy day"),
        CERTIFICATE,
    ),
    showing_season(described(exactski.design, as_text)),
)
