"""exactski solve"""

from typing import Any

import exactski
from exactski.cli import text
from exactski.cli.command import CERTIFICATE, DAYS, PRICE, Command, Output
from exactski.files.plain import dumps, plain

MAX_CHECKED_DIGITS = 300_000_000


def run(json: bool, **options: Any) -> Output:
    result = exactski.solve(**options)
    checked = len(result.algorithm) * result.ratio.denominator.bit_length() // 3 <= MAX_CHECKED_DIGITS
    if checked and result.check() != (result.ratio, result.ratio):
        raise ArithmeticError("the referee rejects the equilibrium")
    return Output(dumps(plain(result) | {"checked": checked}) if json else text.solution(result, checked))


COMMAND = Command(
    "the optimal ratio and both players' mixes; -T inf is the classical problem",
    "-T 5 -B 3",
    (DAYS, PRICE, CERTIFICATE),
    run,
)
