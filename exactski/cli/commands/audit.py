"""exactski audit"""

from dataclasses import replace
from typing import Any

from exactski.api.audit import audit
from exactski.cli.command import AT_MOST, PRICE, RENT, TOLERANCE, Command, Option, Output
from exactski.cli.shared_output import showing_season
from exactski.files.json_output import dumps, plain
from exactski.oracle.objectives import OBJECTIVES
from exactski.oracle.report import Report

MAX_RATIO_DIGITS = 2_000_000


def run(json: bool, **options: Any) -> Output:
    report = audit(**options)
    return Output(_as_json(report) if json else str(report), report.passed)


def _as_json(report: Report) -> str:
    ratios, room = {}, MAX_RATIO_DIGITS
    for length, ratio in report.ratios.items():
        ratios[length] = plain(ratio)
        room -= len(ratios[length])
        if room < 0:
            break
    computed = {
        "optimum": report.optimum,
        "gap": report.gap,
        "first_mistake": report.first_mistake,
        "hint": report.hint,
    }
    return dumps(plain(replace(report, ratios={})) | plain(computed) | {"ratios": ratios})


COMMAND = Command(
    "judge the policy in a CSV or JSON file; exit 1 if it is not optimal",
    "rule.csv -B 10",
    (
        Option("file", metavar="FILE", help="rows of day,probability or day,eta; good days count from 1"),
        PRICE,
        Option("-T", help="the number of days (default: the file's, else inf)"),
        RENT,
        Option("--objective", help="what to judge it against (default: worst-case)", among=OBJECTIVES),
        AT_MOST,
        Option("--season", help="a length, or a file of lengths; adds the expected ratio on it"),
        Option("--tail", metavar="RATIO", help="adds the worst chance that the realised ratio exceeds this"),
        TOLERANCE,
    ),
    showing_season(run),
)
