"""exactski cost"""

import exactski
from exactski.cli.command import DAYS, PRICE, Command, Option, described, policy_option
from exactski.exact.write import readable
from exactski.solutions.refereed_results import Cost
from exactski.support.text_table import columns


def as_text(result: Cost) -> str:
    ratio = "none, as no day is good" if result.ratio is None else readable(result.ratio)
    return columns([("cost", readable(result.cost)), ("hindsight", readable(result.hindsight)), ("ratio", ratio)])


COMMAND = Command(
    "a policy's expected cost on one sequence",
    "-T 5 -B 3 --policy subgame --weather 01111",
    (
        DAYS,
        PRICE,
        policy_option("the policy (default: worst-case)"),
        Option("--weather", required=True, help="1 for each good day and 0 for each bad one"),
    ),
    described(exactski.cost, as_text),
)
