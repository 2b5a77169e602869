"""`design` beside QSopt_ex, which is given the sparse form of the same linear programme."""

import random
import re
import subprocess
import tempfile
from fractions import Fraction
from pathlib import Path

from timing import call, race

import exactski

ROBUSTNESS = Fraction(7, 4)


def sparse_programme(B, season):
    """For a whole B. a{k} is the chance of still renting after k good days, and c{k} is their expected cost.

    Past day B only the season's own lengths are worth waiting for, so those alone have a row.
    """
    days = sorted({*range(1, B + 1), *season})
    rows = ["a0 = 1", "c0 = 0"]
    for before, k in zip([0, *days], days, strict=False):
        rent = k - before
        rows.append(f"c{k} - c{before} - {B} a{before} {B - rent:+} a{k} = 0")
        rows.append(f"a{k} - a{before} <= 0")
        if k <= B:
            rows.append(f"{ROBUSTNESS.denominator} c{k} <= {ROBUSTNESS.numerator * k}")
    last = days[-1]  # Whoever still rents then buys on the next day.
    rows.append(
        f"{ROBUSTNESS.denominator} c{last} + {ROBUSTNESS.denominator * B} a{last} <= {ROBUSTNESS.numerator * B}"
    )
    objective = " + ".join(f"{count} c{k}" for k, count in season.items())
    return "\n".join(["Minimize", f"obj: {objective}", "Subject To", *rows, "End", ""])


def qsopt(file, B, season):
    solution = file.with_suffix(".sol")
    subprocess.run(["esolver", "-L", "-O", solution, file], capture_output=True, check=True)
    cost = Fraction(re.search(r"Value = (\S+)", solution.read_text())[1])
    return cost / sum(count * min(k, B) for k, count in season.items())


def designed(B, season):
    return exactski.design(B=B, season=season, robustness=ROBUSTNESS).ratio


def races():
    B, rng = 1000, random.Random(1)
    histogram = {k: rng.randint(1, 20) for k in rng.sample(range(1, 3 * B + 1), 50)}
    with tempfile.TemporaryDirectory() as folder:
        for name, season in [("one predicted length", {3 * B // 2: 1}), ("a histogram of 50 lengths", histogram)]:
            file = Path(folder, "design.lp")
            file.write_text(sparse_programme(B, season))
            job = f"Design for {name}, B={B}, robustness {ROBUSTNESS}"
            race(job, call(designed, B, season), "QSopt_ex's `esolver`", call(qsopt, file, B, season))


if __name__ == "__main__":
    races()
