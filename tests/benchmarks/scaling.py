"""Features at a usual size and at ten times it, each through Python and through the command line."""

import math
from functools import partial
from pathlib import Path

from timing import call, command, heading, in_a_new_process, show, timed

import exactski

KARLIN = """\
from sympy import Eq, Rational, floor
from exactski.prover import B, goods, mix

def check(proof):
    karlin = mix((1 - 1 / B) ** (B - goods), last=B)
    for ratio in {ratios}:
        proof.competitive(karlin, Rational(ratio), Eq(B, floor(B)) & (B >= 2))
"""


def written(name, header, rows):
    Path(name).write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return name


def policy_file(size):
    T, B = 47 * size, f"{173 * size}/10"
    exactski.export("policy", T, B, "subgame", output="policy.csv")
    return f"worst({T}, '{B}', 'policy.csv')", f"worst -T {T} -B {B} --policy policy.csv"


def formula(size):
    return f"formula('ratio', T={19 * size})", f"formula ratio -T {19 * size}"


def script(ratios, output=None):
    Path("karlin.py").write_text(KARLIN.format(ratios=ratios))
    keyword, flag = (f", {output[0]}='{output[1]}'", f" --{output[0]} {output[1]}") if output else ("", "")
    return f"prove('karlin.py'{keyword})", f"prove karlin.py{flag}"


def statements(size, output=None):
    return script([f"{160 + 3 * number}/100" for number in range(size)], output)


def counterexample(size):
    return script(["1.58" if size == 1 else "1.5818"])


def rents(size):
    B = 997 * size

    def eta(paid, rent):
        return 1 if paid + rent >= B else 1 - math.expm1((paid + rent) / B - 1) / math.expm1(paid / B - 1)

    rows = ((paid, rent, eta(paid, rent)) for paid in range(B) for rent in (2, 3, 7, 19, 45))
    file = written("rents.csv", "paid,rent,eta", rows)
    return f"audit_rents('{file}', B={B})", f"audit-rents {file} -B {B}"


def tiers(size):
    table = [(price * size, rent) for price, rent in [(0, 23), (41, 13), (170, 6), (433, 2), (991, 0)]]
    waits = [wait * size for wait in (4, 18, 66, 279)]
    options = f"--tiers {' '.join(f'{price}:{rent}' for price, rent in table)} --waits {' '.join(map(str, waits))}"
    return f"audit_tiers(tiers={table}, waits={waits})", f"audit-tiers {options}"


def intervals(size):
    rows = ((f"p{low}", f"{low}..{low + 30}", 50 if low >= 97 else 190, 1) for low in range(1, 100 * size + 1))
    file = written("predictions.csv", "prediction,means,day,probability", rows)
    return f"audit_predictions('{file}', B=97)", f"audit-predictions {file} -B 97"


FEATURES = {
    "The worst sequence of a policy file; T=47, 470": policy_file,
    "The formula for the ratio; T=19, 190": formula,
    "Prove bounds for Karlin's rule; 1, 10 statements": statements,
    "The same, with `--latex`": partial(statements, output=("latex", "proof.tex")),
    "The same, with `--lean`": partial(statements, output=("lean", "lean")),
    "Refute a bound for it; first false at B of about 230, 2,600": counterexample,
    "A random rule for five rents, from a file; B=997, 9,970": rents,
    "Five tiers; top price 991, 9,910": tiers,
    "Predictions that are intervals, from a file; 100, 1,000 of them": intervals,
}


def table():
    heading("Feature; usual size, ten times it", "Python", "Command", "Python, 10x", "Command, 10x")
    for name, feature in FEATURES.items():
        times = []
        for size in (1, 10):
            python, line = feature(size)
            # Status 1 is an answer too: the rule is not optimal, or the claim is false.
            times += in_a_new_process(python), timed(call(command, line, statuses=(0, 1)), most=1)[1]
        show(name, *times)
