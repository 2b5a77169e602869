"""exactski formula"""

from typing import Any, get_args

import exactski
from exactski.cli.command import OUTPUT, Command, Option, Output, delivered, policy_option, refuse_beside_json
from exactski.files.json_output import to_json
from exactski.formulas.catalogue import FormulaFormat, FormulaName

FORMATS = get_args(FormulaFormat)


def run(
    json: bool,
    format: FormulaFormat | None = None,
    digits: str | None = None,
    output: str | None = None,
    **options: Any,
) -> Output:
    if json:
        refuse_beside_json(format=format)
    result = exactski.formula(**options)
    if not json:
        return delivered(result.render("latex" if format is None else format, digits), output)
    written = {name: result.render(name, digits if name == "latex" else None).rstrip() for name in FORMATS}
    return delivered(to_json({"name": result.name} | written), output)


COMMAND = Command(
    "a closed form to paste",
    "algorithm --assume short whole",
    (
        Option("name", metavar="NAME", help="the formula", among=get_args(FormulaName)),
        Option("-T", help="the number of days, or inf for the limit (default: a symbol)"),
        Option("-B", help="the price (default: a symbol)"),
        Option(
            "--assume",
            nargs="+",
            action="extend",
            metavar="CONDITION",
            help='keep only what applies: "1 < B < T", or short, long (the cases of Theorem 22) or whole (B)',
        ),
        Option("--format", help="the format (default: latex)", among=FORMATS),
        Option("--digits", metavar="N", help="in LaTeX, round long coefficients to N digits (default: exact)"),
        policy_option("for cost and iid-cost (default: subgame)"),
        Option("--weather", help="for cost: the sequence"),
        Option("-k", help="a number of good days"),
        Option("-l", help="a number of days rented; for subgame-value, of bad days so far"),
        Option("-p", help="the chance of a good day"),
        OUTPUT,
    ),
    run,
)
