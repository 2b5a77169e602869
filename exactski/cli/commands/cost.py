"""exactski cost"""

import exactski
from exactski.cli import text
from exactski.cli.command import DAYS, PRICE, Command, Option, described
from exactski.solutions.policies import POLICIES

COMMAND = Command(
    "a policy's expected cost on one sequence",
    "-T 5 -B 3 --policy subgame --weather 01111",
    (
        DAYS,
        PRICE,
        Option("--policy", help="the policy (default: worst-case)", among=POLICIES),
        Option("--weather", required=True, help="1 for each good day and 0 for each bad one"),
    ),
    described(exactski.cost, text.cost),
)
