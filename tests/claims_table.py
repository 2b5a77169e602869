"""Rewrites the tables in docs/claims.md, and the details below them, from a run."""

import re
from functools import cache
from pathlib import Path

from not_in_lean import NOT_IN_LEAN

import exactski
from exactski.prover.catalogue import SECTIONS, script
from exactski.prover.export.terminal import marked_verdict

PAGE = Path(__file__).parent.parent / "docs" / "claims.md"


@cache
def claims():
    return {claim.id: claim for claim in exactski.prove().claims}


def in_lean(claim):
    return "checked" if claim.verdict == "proved" and claim.id not in NOT_IN_LEAN else "no"


def current_page():
    lines = []
    for title, names in SECTIONS.items():
        lines += [f"## {title}", "", "| Claim | Verdict | Lean | Scope |", "| --- | --- | --- | --- |"]
        for claim in map(claims().get, names):
            verdict = marked_verdict(claim)
            lines.append(
                f"| [{claim.id}](../proofs/{script(claim.id).name}) | {verdict} | {in_lean(claim)} | {claim.scope} |"
            )
        lines.append("")
        for claim in map(claims().get, names):
            label = f"{claim.id} (refuted)" if claim.verdict == "refuted" else claim.id
            lines.append(f"- **{label}.** {claim.statement}")
            lines += [f"  {note}" for note in claim.notes if not note.startswith("Also enumerated")]
            lines += [f"  Left to the reader: {step}." for step in claim.trusted]
            lines += [f"  Not checked by Lean: {NOT_IN_LEAN[claim.id]}."] if claim.id in NOT_IN_LEAN else []
        lines.append("")
    written = "\n".join(["", "", *lines, ""])
    return re.sub(r"(?s)(?<=-->).*(?=<!--)", lambda _: written, PAGE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
