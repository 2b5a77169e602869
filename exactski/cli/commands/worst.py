"""exactski worst"""

import exactski
from exactski.api.game import BENCHMARKS
from exactski.cli import text
from exactski.cli.command import DAYS, PRICE, Command, Option, described
from exactski.referee.worst import METHODS
from exactski.solutions.policies import POLICIES

COMMAND = Command(
    "a policy's worst sequence",
    "-T 5 -B 3 --against subgame",
    (
        DAYS,
        PRICE,
        Option("--policy", help="the policy (default: worst-case)", among=POLICIES),
        Option("--against", help="the benchmark (default: hindsight)", among=BENCHMARKS),
        Option("--method", help="how to search (default: auto)", among=METHODS),
    ),
    described(exactski.worst, text.worst),
)
