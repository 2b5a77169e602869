"""Times exactski beside the alternatives, and prints the tables of docs/benchmarks.md.

Needs the test and plot extras, and Debian's qsopt-ex. Each race also checks the other side's answer.
"""

import os
import sys
import tempfile
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate
from pathlib import Path

import alternatives
import design
import scaling
import tiers
from timing import call, command, heading, peak_megabytes, race, show, timed

import exactski
from exactski.testing import assert_optimal, assert_ratio_at_most, assert_tradeoff

SCRIPT = """\
from sympy import Piecewise
from exactski.prover import B, goods

def check(proof):
    proof.competitive(Piecewise((1, goods >= B), (0, True)), ratio=2, given=B > 1)
"""
RENTS = [1, 2, 5, 10, 25]
TWO_POINTS = {"0.3": "1/2", "0.8": "1/2"}


def checked(T, B, full=False):
    solution = exactski.solve(T, B)
    assert solution.check(full) == (solution.ratio, solution.ratio)
    return solution.ratio


def worst(T, B, method):
    return exactski.worst(T, B, "subgame", method=method).ratio


def karlin(B):
    return [((B - 1) / B) ** (B - day) / (B * (1 - (1 - 1 / B) ** B)) for day in range(1, B + 1)]


def races():
    heading("Job", "exactski", "Alternative", "Its time", "Speed-up")
    lp, smt, vector = Path("game.lp"), exactski.export("smt", 12, "15/2"), karlin(10_000)
    exactski.export("lp", 400, "481/2", output=lp)
    race(
        "Solve and check, T=400, B=481/2",
        call(checked, 400, "481/2"),
        "QSopt_ex, the solver call alone",
        partial(alternatives.qsopt_in_process, lp),
        lambda ratio, optimal: optimal,
    )
    race(
        "The same as a whole process",
        call(command, "solve -T 400 -B 481/2"),
        "QSopt_ex's `esolver`",
        call(alternatives.qsopt_process, lp),
        lambda out, ratio: str(ratio) in out.decode(),
    )
    race(
        "Solve and check, T=4000, B=5001/2",
        call(checked, 4000, "5001/2"),
        "`mpq` loop, one player only",
        call(alternatives.mpq_equilibrium, 4000, Fraction(5001, 2)),
    )
    race(
        "Certify the full game, T=12, B=15/2",
        call(checked, 12, "15/2", full=True),
        "Z3",
        partial(alternatives.z3_decides, smt),
        lambda ratio, unsatisfiable: unsatisfiable,
    )
    race(
        "List 2^20 sequences, B=25/2",
        call(worst, 20, "25/2", "listing"),
        "`mpq` recursion",
        call(alternatives.mpq_listing, 20, Fraction(25, 2)),
    )
    race(
        "Dynamic programme, T=200, B=241/2",
        call(worst, 200, "241/2", "programme"),
        "`mpq` loops",
        call(alternatives.mpq_programme, 200, Fraction(241, 2)),
    )
    race(
        "Prior-independent with certificate, T=100, B=30",
        call(exactski.prior, 100, 30, certificate="prior.json"),
        "HiGHS on 1,000 values of p, uncertified",
        partial(alternatives.highs_grid_lp, 100, 30),
        lambda result, value: abs(result.lower - value) < 1e-5,
    )
    race(
        "Audit a vector of 10,000 floats",
        call(exactski.audit, B=10_000, probabilities=vector),
        "`mpq` loop, the ratio only",
        call(alternatives.mpq_audit, 10_000, vector),
        lambda report, ratio: report.ratio == ratio,
    )
    race(
        "Worst sequence, T=500, B=150",
        call(worst, 500, 150, "programme"),
        "numpy floats, uncertified",
        call(alternatives.numpy_programme, 500, 150),
        lambda ratio, value: abs(ratio - value) < 1e-9,
    )
    design.races()
    tiers.races()


def calls():
    heading("Python call", "Time")
    B, vector, exported = 1000, karlin(10_000), Path("subgame.csv")
    hazards = [chance / left for chance, left in zip(vector, list(accumulate(vector[::-1]))[::-1], strict=True)]
    cumulative = list(accumulate(karlin(B)))
    exactski.export("policy", 500, 150, "subgame", output=exported)
    for job, run in {
        "Audit 10,000 conditional chances in floats": call(exactski.audit, B=10_000, hazard=hazards),
        "Assert a fixed day, B=500,000": call(assert_ratio_at_most, 2, B=500_000, buy_day=500_000, first_day=1),
        "Audit `by_count` in floats, T=500, B=150": call(
            exactski.audit, T=500, B=150, by_count=partial(alternatives.float_chance, 500, 150), first_day=1
        ),
        "Audit our own export of `subgame` there": call(exactski.audit, exported, T=500, B=150),
        "Assert that a sampler is optimal, B=1000": call(
            assert_optimal, B=B, sampler=lambda rng: rng.choices(range(B), cum_weights=cumulative)[0], first_day=0
        ),
        "Predictions, the deterministic rule, B=1000": call(
            best_consistency, B=B, buy_day=lambda y: B // 2 if y >= B else 2 * B, first_day=1
        ),
        "Predictions, the randomised rule, B=1000": call(best_consistency, B=B, probabilities=partial(trusting, B)),
        "Assert a cost bound for the deterministic rule, B=10,000": call(
            assert_tradeoff,
            B=10_000,
            buy_day=lambda y: 5000 if y >= 10_000 else 20_000,
            first_day=1,
            cost=lambda best, error: min(3 * best, 1.5 * best + 2 * error),
        ),
        "Predictions, `by_count` with two distinct rules, T=200, B=30": call(
            exactski.audit_predictions,
            T=200,
            B=30,
            by_count=lambda y, day, goods: goods >= (15 if y >= 30 else 60),
            first_day=1,
        ),
        "Five rents, the deterministic rule, B=1000": call(
            exactski.audit_rents, B=B, rents=RENTS, should_buy=lambda paid, rent: paid + rent >= B
        ),
        "Five rents, our own best random rule, B=1000": lambda: partial(
            exactski.audit_rents, B=B, rents=RENTS, should_buy=best_for_rents(B)
        ),
        "`worst_p` of `prior-independent`, T=2000, B=600": call(exactski.worst_p, 2000, 600, "prior-independent"),
        "`worst_p` of a policy of (day, good days), T=300, B=90": call(exactski.worst_p, 300, 90, eager),
        "`worst_p` of `subgame` there": call(exactski.worst_p, 300, 90, "subgame"),
    }.items():
        show(job, timed(run)[1])


def best_for_rents(B):
    return exactski.audit_rents(B=B, rents=RENTS, should_buy=lambda paid, rent: True).best


def best_consistency(**rule):
    return exactski.audit_predictions(**rule).best_consistency


def trusting(B, prediction):
    """The randomised rule of Purohit, Svitkina and Kumar, for λ = 1/2."""
    days = B // 2 if prediction >= B else 2 * B
    weights = [(1 - 1 / B) ** (days - day) for day in range(1, days + 1)]
    total = sum(weights)
    return [weight / total for weight in weights]


def eager(T, B):
    return exactski.policy(T, B, by_count=lambda day, goods: Fraction(goods, 20 * day))


def commands():
    heading("Command", "Time", "Peak memory")
    Path("mine.py").write_text(SCRIPT)
    for line in (
        "prove",
        "prove --max-T 10",
        "prove mine.py",
        "solve -T 1e9 -B 7/2",
        "worst -T 20 -B 25/2 --policy subgame --method listing",
        "worst -T 500 -B 150 --policy subgame",
        "worst -T 500 -B 150 --against subgame",
        "subgame -T 500 -B 150 --history 1",
        "cost -T 200 -B 77.7 --policy resolving --weather " + "1101" * 50,
        "tree -T 14 -B 13/2 --policy resolving",
        "design -B 10000 --season 15000 --robustness 7/4",
        "design -B 2000 --tail 2 1/10",
        "frontier -B 999",
        "frontier -B 10000 --robustness 1.6..3:0.01",
        "formula eta",
        "formula ratio -T 200",
        "prior -T 400 -B 100 --certificate 400.json",
        "verify 400.json",
        "prior -T 1000 -B 300 --certificate 1000.json",
        "verify 1000.json",
        "prior -T 2000 -B 3",
        "prior -T 2000 -B 17.3",
        "prior -T 2000 -B 600",
        "prior -T 20 -B 15/2 --eps 1e-30",
        "plot 3 -o figure.pdf",
        "plot 3 -T 80 -o figure.pdf",
        "plot ratio -T 300 -B 90 -o figure.pdf",
    ):
        show(f"`{line[:57]}{'…' * (len(line) > 57)}`", timed(call(command, line))[1], f"{peak_megabytes(line)} MB")


def growth():
    horizons = (25, 50, 100, 200, 400)
    heading("B = T/4", *(f"T={T}" for T in horizons))
    for job, run in {
        "Best response to a prior (Theorem 13)": partial(exactski.prior_response, prior=TWO_POINTS),
        "I.i.d. cost of the Bayesian policy (Lemma 14)": iid_cost,
        "Multiplicative weights, ε = 0.01 (Theorems 5, 18)": partial(exactski.prior, eps="0.01", method="weights"),
        "Double oracle, ε = 1e-9": exactski.prior,
    }.items():
        show(job, *(timed(call(run, T, Fraction(T, 4)))[1] for T in horizons))
    targets = ("0.03", "0.01", "0.003", "0.001")
    heading("T=25, B=25/4", *(f"ε = {eps}" for eps in targets))
    runs = (call(exactski.prior, 25, "25/4", eps, method="weights") for eps in targets)
    show("Multiplicative weights (Lemma 4)", *(timed(run)[1] for run in runs))


def iid_cost(T, B):
    return exactski.iid(T, B, informed_policy(T, B), "1/2")


@cache
def informed_policy(T, B):
    """Cached, so that the best of the runs times the cost alone."""
    return exactski.prior_response(T, B, {"1/2": 1}).policy


TABLES = {"races": races, "calls": calls, "commands": commands, "scaling": scaling.table, "growth": growth}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for table in sys.argv[1:] or TABLES:
            TABLES[table]()
