"""exactski subgame"""

import exactski
from exactski.cli import text
from exactski.cli.command import CERTIFICATE, DAYS, PRICE, Command, Option, described
from exactski.referee.subgames import READINGS
from exactski.solutions.policies import POLICIES

COMMAND = Command(
    "a subgame's value, and a policy's gap in it",
    "-T 4 -B 5/2 --history 1",
    (
        DAYS,
        PRICE,
        Option("--history", help="the weather so far (default: none, the whole game)"),
        Option("--policy", help="the policy (default: subgame)", among=POLICIES),
        Option("--reading", help="what a subgame is (default: conditional)", among=READINGS),
        CERTIFICATE,
    ),
    described(exactski.subgame, text.subgame),
)
