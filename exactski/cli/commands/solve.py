"""exactski solve"""

from typing import Any

import exactski
from exactski.cli.command import CERTIFICATE, DAYS, PRICE, Command, Output
from exactski.cli.shared_output import listing
from exactski.exact.write import readable, text
from exactski.files.json_output import dumps, plain
from exactski.solutions.equilibrium import Solution
from exactski.support.text_table import columns

MAX_CHECKED_DIGITS = 300_000_000


def as_text(result: Solution, checked: bool) -> str:
    head = [("game", f"T={result.T}, B={text(result.B)}"), ("ratio", readable(result.ratio))]
    if not checked:
        return columns([*head, ("checked", "not at this size; see `exactski prove theorem-22`")])
    parts = [
        columns([*head, ("checked", "no A^l and no F^k gains by deviating")]),
        listing("algorithm: l, and the chance of renting on l good days, then buying", result.algorithm),
        listing("adversary: k, and the chance of k good days in a row", result.adversary),
        listing("eta: k, and the chance of buying on good day k, having rented so far", result.eta),
    ]
    return "\n".join(parts)


def run(json: bool, **options: Any) -> Output:
    result = exactski.solve(**options)
    # Each chance in a mix is about as long as the ratio, and a digit is about 3 bits.
    digits = len(result.algorithm) * result.ratio.denominator.bit_length() // 3
    checked = digits <= MAX_CHECKED_DIGITS
    if checked and result.check() != (result.ratio, result.ratio):
        raise ArithmeticError("the referee rejects the equilibrium")
    return Output(dumps(plain(result) | {"checked": checked}) if json else as_text(result, checked))


COMMAND = Command(
    "the optimal ratio and both players' mixes; -T inf is the classical problem",
    "-T 5 -B 3",
    (DAYS, PRICE, CERTIFICATE),
    run,
)
