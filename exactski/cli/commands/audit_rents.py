"""exactski audit-rents"""

from typing import Any

from exactski.api.rents import audit_rents
from exactski.cli.command import AT_MOST, BEST_FILE, PRICE, TOLERANCE, Command, Option, Output
from exactski.cli.shared_output import verdict_output
from exactski.oracle.optima import VARIANT_OBJECTIVES


def run(json: bool, **options: Any) -> Output:
    return verdict_output(audit_rents(**options), json)


COMMAND = Command(
    "judge a rule for a rent that varies, from a CSV or JSON file; exit 1 if it is not optimal",
    "rents.csv -B 10 --at-most 2",
    (
        Option("file", metavar="FILE", help="rows of paid,rent,eta, where eta is the chance of buying"),
        PRICE,
        Option("--rents", nargs="+", metavar="RENT", help="the rents that a day may have (default: the file's)"),
        Option("--trace", metavar="FILE", help="judge only the prefixes of the rents in this file's column `rent`"),
        Option("--objective", help="what to judge it against (default: worst-case)", among=VARIANT_OBJECTIVES),
        AT_MOST,
        Option("--max-paid", metavar="SUM", help="judge only while less than this has been paid"),
        TOLERANCE,
        BEST_FILE,
    ),
    run,
)
