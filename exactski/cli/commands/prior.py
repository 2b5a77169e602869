"""exactski prior"""

import exactski
from exactski.cli import text
from exactski.cli.command import CERTIFICATE, DAYS, PRICE, Command, Option, described
from exactski.solutions import framework

COMMAND = Command(
    "the prior-independent ratio, between certified bounds",
    "-T 9 -B 9/2 --eps 1e-12",
    (
        DAYS,
        PRICE,
        Option("--eps", help="the largest gap between the bounds (default: 1e-9)"),
        Option("--delta", help="the least p (default: every p > 0)"),
        Option("--method", help="how to search (default: double-oracle)", among=framework.METHODS),
        CERTIFICATE,
    ),
    described(exactski.prior, text.prior),
)
