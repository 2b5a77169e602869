"""The list of claims, and running them."""

import ast
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from exactski.exact.errors import InputError, one_of, within
from exactski.exact.parallel import run_all
from exactski.prover.proof import Failure, Proof, Verdict, load, script

CLAIMS = (
    *("payoff-matrix", "dominance", "lemma-21", "theorem-22", "ratios", "classical-limit", "corollary-23"),
    *("side-conditions", "lemma-24", "lemma-25", "lemma-25-impossible", "lemma-25-extremes"),
    *("lemma-25-reordered", "lemma-25-committed", "lemma-25-worst-case", "resolving", "never-worse"),
    *("theorem-26", "theorem-26-bound", "lemma-6", "lemma-7", "lemma-8", "theorem-10", "lemma-12"),
    *("theorem-13", "lemma-14", "lemma-15", "lemma-16", "theorem-17"),
    *("section-5-order", "section-5-worst-p", "section-5-patterns"),
)
NOT_CHECKABLE = "the running times in Lemma 4, Theorem 5, Theorem 13, Lemma 14 and Theorem 18"
MAX_T = 20


@dataclass(frozen=True)
class Claim:
    """`verdict` is proved (all T and B in the scope), verified (a finite scope), refuted or failed."""

    id: str
    verdict: str
    scope: str
    statement: str
    seconds: float = field(compare=False)
    checks: int = field(repr=False)
    obligations: tuple[str, ...] = field(repr=False)
    uses: tuple[str, ...] = field(repr=False)
    trusted: tuple[str, ...] = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)
    counterexamples: tuple[Any, ...] = field(repr=False)


def statement(claim: str) -> str:
    """The first paragraph of the script."""
    text = ast.get_docstring(ast.parse(script(claim).read_text(encoding="utf-8"))) or ""
    return " ".join(text.split("\n\n")[0].split())


def run_claim(claim: str, max_T: int | None = None) -> Claim:
    proof, start = Proof(max_T), time.perf_counter()
    try:
        verdict = load(claim)(proof)
    except (Failure, ArithmeticError, InputError) as reason:
        verdict = Verdict("failed", str(reason))
    obligations = tuple(f"{name} [regions: {len(done.leaves)}]" for name, done in proof.obligations)
    details = map(tuple, (proof.used, proof.trusted, proof.notes, proof.counterexamples))
    return Claim(claim, *verdict, statement(claim), time.perf_counter() - start, proof.checks, obligations, *details)


def chosen(claims: Sequence[str]) -> list[str]:
    for claim in claims:
        one_of(claim, CLAIMS, "claim")
    return list(dict.fromkeys(claims or CLAIMS))


def run_claims(claims: Sequence[str], max_T: int | None, jobs: int) -> tuple[Claim, ...]:
    within(max_T or 0, MAX_T, "max-T", "the `proved` claims already hold for every T")
    return tuple(run_all(partial(run_claim, max_T=max_T), chosen(claims), jobs, "claims"))
