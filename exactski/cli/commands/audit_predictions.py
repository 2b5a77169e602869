"""exactski audit-predictions"""

from argparse import SUPPRESS
from typing import Any

from exactski.api.predictions import audit_predictions
from exactski.cli.command import PRICE, RENT, TOLERANCE, Command, Option, Output
from exactski.files.json_output import dumps, plain
from exactski.oracle.predictions.claim_checks import FRONTIERS
from exactski.support.errors import InputError


def run(json: bool, **options: Any) -> Output:
    try:
        report = audit_predictions(**options)
    except InputError as error:  # A note names the prediction, and only a traceback would show it.
        raise InputError(". ".join([str(error), *getattr(error, "__notes__", ())])) from None
    if not json:
        return Output(str(report), report.passed)
    computed = {name: getattr(report, name) for name in ("passed", "best_consistency", "on_frontier")}
    witnesses = {name: getattr(report, name)._asdict() for name in ("consistency_witness", "robustness_witness")}
    return Output(dumps(plain(report) | plain(computed | witnesses)), report.passed)


COMMAND = Command(
    "judge a rule for each prediction, from a CSV or JSON file; exit 1 if a claim is not shown",
    "predictions.csv -B 10 --consistency 1.5 --robustness 3",
    (
        Option("file", metavar="FILE", help="rows of prediction,day,probability, and optionally means"),
        PRICE,
        Option("-T", help="the number of days (default: inf)"),
        RENT,
        Option("--consistency", metavar="RATIO", help="claim this bound on the ratio when the prediction is right"),
        Option("--robustness", metavar="RATIO", help="claim this bound on the ratio, whatever the prediction"),
        Option("--objective", help="whose frontier to judge it against (default: worst-case)", among=FRONTIERS),
        TOLERANCE,
        Option("--at-most", help=SUPPRESS),  # The call's refusal names the options to use.
    ),
    run,
)
