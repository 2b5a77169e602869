"""exactski audit"""

from dataclasses import replace
from typing import Any

import exactski
from exactski.cli.command import PRICE, Command, Option, Output
from exactski.files.plain import dumps, plain
from exactski.oracle.audit import OBJECTIVES

MAX_RATIO_DIGITS = 2_000_000


def run(json: bool, **options: Any) -> Output:
    report = exactski.audit(**options)
    if not json:
        return Output(str(report), report.optimal)
    ratios, room = {}, MAX_RATIO_DIGITS
    for length, ratio in report.ratios.items():
        ratios[length] = plain(ratio)
        if (room := room - len(ratios[length])) < 0:
            break
    return Output(dumps(plain(replace(report, ratios={})) | {"ratios": ratios}), report.optimal)


COMMAND = Command(
    "judge the policy in a CSV or JSON file; exit 1 if it is not optimal",
    "rule.csv -B 10",
    (
        Option("file", metavar="FILE", help="rows of day,probability or day,eta; good days count from 1"),
        PRICE,
        Option("-T", help="the number of days (default: the file's, else the classical problem)"),
        Option("--rent", help="a day's rent, in the units of B (default: 1)"),
        Option("--objective", help="what to judge it against (default: worst-case)", among=OBJECTIVES),
        Option("--tolerance", help="relative (default: 0 for fractions, 1e-9 for decimals)"),
    ),
    run,
)
