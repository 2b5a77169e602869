"""exactski audit-rents"""

from typing import Any

from exactski.api.rents import audit_rents
from exactski.cli.command import PRICE, Command, Option, Output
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
        Option("--at-most", metavar="RATIO", help="check this bound on the ratio, in place of the optimum"),
        Option("--max-paid", metavar="SUM", help="judge only while less than this has been paid"),
        Option("--tolerance", help="relative (default: 0 for fractions, 1e-9 for decimals)"),
        Option("--best-file", metavar="FILE", help="write the best rule, as CSV"),
    ),
    run,
)
