"""exactski worst"""

import exactski
from exactski.api.game import BENCHMARKS
from exactski.cli.command import DAYS, PRICE, Command, Option, described, policy_option
from exactski.exact.write import readable
from exactski.referee.worst import METHODS
from exactski.solutions.refereed_results import Worst
from exactski.support.text_table import columns


def as_text(result: Worst) -> str:
    return columns([("ratio", readable(result.ratio)), ("against", result.against), ("witness", result.witness)])


COMMAND = Command(
    "a policy's worst sequence",
    "-T 5 -B 3 --against subgame",
    (
        DAYS,
        PRICE,
        policy_option("the policy (default: worst-case)"),
        policy_option("the benchmark (default: hindsight)", "--against", BENCHMARKS),
        Option("--method", help="how to search (default: auto)", among=METHODS),
    ),
    described(exactski.worst, as_text),
)
