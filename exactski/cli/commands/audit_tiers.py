"""exactski audit-tiers"""

import re
from typing import Any

from exactski.api.tiers import audit_tiers
from exactski.cli.command import AT_MOST, BEST_FILE, TOLERANCE, Command, Option, Output
from exactski.cli.shared_output import verdict_output
from exactski.files.output import write_file
from exactski.files.tier_files import tiers_in_file, waits_in_file, waits_text
from exactski.oracle.optima import VARIANT_OBJECTIVES


def run(json: bool, tiers: list[str], waits: list[str], best_file: str | None = None, **options: Any) -> Output:
    report = audit_tiers(
        tiers=tiers_in_file(tiers[0]) if _is_a_file(tiers) else [tier.split(":") for tier in tiers],
        waits=waits_in_file(waits[0]) if _is_a_file(waits) else waits,
        **options,
    )
    if best_file is not None:
        write_file(best_file, waits_text(report.best))
    return verdict_output(report, json)


def _is_a_file(values: list[str]) -> bool:
    return len(values) == 1 and not re.fullmatch(r"(?i)[-+\d.,/:e ]+|inf|infinity|never", values[0])


COMMAND = Command(
    "judge a rule for several tiers of price and rent; exit 1 if it is not optimal",
    "--tiers 0:3 4:1 10:0 --waits 1 5 --at-most 2",
    (
        Option("--tiers", nargs="+", required=True, metavar="PRICE:RENT", help="each tier, or a file of price,rent"),
        Option(
            "--waits",
            nargs="+",
            required=True,
            metavar="WAIT",
            help="the days from the start until each move, or inf; or a file of wait_1,wait_2,...,probability",
        ),
        Option("--real-time", action="store_true", help="waits and seasons may have any length"),
        Option("--objective", help="what to judge it against (default: worst-case)", among=VARIANT_OBJECTIVES),
        AT_MOST,
        TOLERANCE,
        BEST_FILE,
    ),
    run,
)
