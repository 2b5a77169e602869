"""Rewrites the table in docs/claims.md from a run."""

import re
from pathlib import Path

import exactski

PAGE = Path(__file__).parent.parent / "docs" / "claims.md"


def current_page():
    rows = ["| Claim | Statement | Verdict | Scope |", "| --- | --- | --- | --- |"]
    for claim in exactski.prove().claims:
        link = f"[{claim.id}](../proofs/{claim.id.replace('-', '_')}.py)"
        rows.append(f"| {link} | {'<br>'.join([claim.statement, *claim.notes])} | {claim.verdict} | {claim.scope} |")
    table = "\n".join(["", "", *rows, "", ""])
    return re.sub(r"(?s)(?<=-->).*(?=<!--)", lambda _: table, PAGE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
