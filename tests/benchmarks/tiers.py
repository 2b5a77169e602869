"""`audit_tiers` beside QSopt_ex, which is given the sparse linear programme for the best randomised ratio."""

from itertools import pairwise
from pathlib import Path

from alternatives import qsopt_process
from timing import call, race

import exactski

FIVE = [(0, 16), (30, 8), (120, 4), (400, 1), (1000, 0)]


def sparse_programme(tiers):
    """For whole numbers. p{i}_{k} is the chance of tier i or above on day k, and s{k} is the rent so far."""
    (_, first_rent), (top_price, last_rent) = tiers[0], tiers[-1]
    moves = {i: (new[0] - old[0], old[1] - new[1]) for i, (old, new) in enumerate(pairwise(tiers), 1)}
    days = max(-((price - top_price) // (rent - last_rent)) for price, rent in tiers[:-1])
    rows = ["s0 = 0"]
    for k in range(1, days + 1):
        paid = " + ".join(f"{price} p{i}_{k}" for i, (price, _) in moves.items())
        saved = " + ".join(f"{saving} p{i}_{k}" for i, (_, saving) in moves.items())
        rows.append(f"s{k} - s{k - 1} + {saved} = {first_rent}")
        rows.append(f"s{k} + {paid} - {min(price + rent * k for price, rent in tiers)} c <= 0")
        rows += [f"p{i + 1}_{k} - p{i}_{k} <= 0" for i in moves if i + 1 in moves]
        rows += [f"p{i}_{k - 1} - p{i}_{k} <= 0" for i in moves if k > 1]
    rows += [f"p1_{days} <= 1", f"{saved} + {last_rent} c >= {first_rent}"]
    return "\n".join(["Minimize", "obj: c", "Subject To", *rows, "End", ""])


def optimum(tiers):
    return exactski.audit_tiers(tiers=tiers, waits=range(1, len(tiers))).optimum


def races():
    file = Path("tiers.lp")
    file.write_text(sparse_programme(FIVE))
    job = "Audit five tiers with both optima, top price 1,000"
    race(job, call(optimum, FIVE), "QSopt_ex's `esolver`, one optimum", call(qsopt_process, file))
