"""exactski subgame"""

import exactski
from exactski.cli.command import CERTIFICATE, DAYS, PRICE, Command, Option, described, policy_option
from exactski.cli.shared_output import listing
from exactski.exact.write import readable, text
from exactski.referee.subgames import READINGS
from exactski.solutions.subgame import Subgame
from exactski.support.text_table import columns


def as_text(result: Subgame) -> str:
    head = [
        ("subgame", f"T={result.T}, B={text(result.B)}, history '{result.history}', {result.reading} reading"),
        ("value", f"{readable(result.value)}, forced by the adversary and guaranteed by the algorithm below"),
        ("policy", f"{result.policy} has ratio {readable(result.policy_ratio)} on {result.witness}"),
        ("gap", readable(result.gap) + (", so it is not optimal here" if result.gap else ", so it is optimal here")),
    ]
    algorithm = listing("algorithm: i, and the chance of buying on the i-th good day from the root", result.algorithm)
    return "\n".join([columns(head), algorithm, listing("adversary: a sequence, and its chance", result.adversary)])


COMMAND = Command(
    "a subgame's value, and a policy's gap in it",
    "-T 4 -B 5/2 --history 1",
    (
        DAYS,
        PRICE,
        Option("--history", help="the weather so far (default: none, the whole game)"),
        policy_option("the policy (default: subgame)"),
        Option("--reading", help="what a subgame is (default: conditional)", among=READINGS),
        CERTIFICATE,
    ),
    described(exactski.subgame, as_text),
)
