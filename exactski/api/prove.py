"""Running claims, and the report on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from exactski.exact import read
from exactski.exact.columns import columns
from exactski.exact.errors import InputError
from exactski.exact.kinds import FileName
from exactski.files.certificates import write_certificate
from exactski.prover.runner import NOT_CHECKABLE, Claim, run_claims

LEGEND = f"""\
proved: for all T and B in the scope.  verified: on the finite scope named.  refuted: by an exact counterexample.
grid of B: the multiples of 1/2 up to T + 1, and 1/10 either side of 1, T/2, (T + 1)/2 and T.
Not checkable: {NOT_CHECKABLE}.
`exactski prove CLAIM` shows a claim's statement, obligations and counterexamples."""


@dataclass(frozen=True)
class Proofs:
    """True unless a script failed."""

    claims: tuple[Claim, ...]

    def __bool__(self) -> bool:
        return all(claim.verdict != "failed" for claim in self.claims)

    def __str__(self) -> str:
        rows = [(claim.id, claim.verdict, claim.scope, f"{claim.seconds:.2f} s") for claim in self.claims]
        return columns([("claim", "verdict", "scope", "time"), *rows])


def prove(
    claims: str | Sequence[str] = (), max_T: Any = None, jobs: Any = 1, certificates: FileName | None = None
) -> Proofs:
    """Runs the named claims, or all. Each counterexample's certificate goes into the folder `certificates`."""
    depth = None if max_T is None else read.integer(max_T, "max-T", 1)
    done = run_claims([claims] if isinstance(claims, str) else claims, depth, read.integer(jobs, "jobs", 1, 256))
    if certificates is not None:
        try:
            Path(certificates).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the folder {certificates}: {error.strerror}; choose another") from None
        for claim in done:
            for number, counterexample in enumerate(claim.counterexamples, 1):
                write_certificate(counterexample, Path(certificates, f"{claim.id}-{number}.json"))
    return Proofs(done)


def details(claim: Claim) -> str:
    sections = {"Uses": claim.uses, "Obligations": claim.obligations, "Trusted": claim.trusted}
    lines = [f"{claim.id} ({claim.verdict}): {claim.statement}", *(f"  {note}" for note in claim.notes)]
    for title, items in sections.items():
        lines += [f"  {title}:", *(f"    {item}" for item in items)] if items else []
    return "\n".join(lines + [f"  Exact checks on instances: {claim.checks:,}"] * bool(claim.checks))
