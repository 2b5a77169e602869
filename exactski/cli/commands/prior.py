"""exactski prior"""

import exactski
from exactski.cli.command import CERTIFICATE, DAYS, PRICE, Command, Option, described
from exactski.cli.shared_output import shortened
from exactski.exact.write import decimal, fixed, readable, text
from exactski.solutions.iid import framework
from exactski.solutions.iid.prior import PriorSolution
from exactski.support.text_table import columns

_SHOWN_DAYS = 30


def as_text(result: PriorSolution) -> str:
    span = f"[{text(result.delta)}, 1]" if result.delta else "(0, 1]"
    head = [("game", f"T={result.T}, B={text(result.B)}, every p in {span}")]
    if result.lower == result.upper:
        head.append(("ratio", f"exactly {readable(result.lower)}"))
    else:
        head += [("lower", fixed(result.lower)), ("upper", fixed(result.upper))]
        head.append(("gap", f"≈ {decimal(result.upper - result.lower, 2)}"))
    points = ((f"p = {fixed(p)}" if p else "p → 0", fixed(weight)) for p, weight in result.prior.items())
    mix = ((fixed(weight), _thresholds(days)) for days, weight in result.mix.items())
    policy = (
        "policy that achieves the upper bound: it draws one row, with the chance on the left\n"
        "for each day, the row gives how many good days so far make it buy if that day is good; - is never"
    )
    prior = shortened("prior that forces the lower bound", points, len(result.prior))
    return "\n".join([columns(head), prior, shortened(policy, mix, len(result.mix))])


def _thresholds(days: tuple[int, ...]) -> str:
    shown = [str(needed) if needed <= day else "-" for day, needed in enumerate(days[:_SHOWN_DAYS], 1)]
    return " ".join(shown if len(days) <= _SHOWN_DAYS else [*shown, "..."])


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
    described(exactski.prior, as_text),
)
