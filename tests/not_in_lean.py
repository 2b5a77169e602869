"""The proved claims that Lean does not check, each with the reason that docs/claims.md gives."""

NOT_IN_LEAN = {"lemma-25-impossible": "its file is written, but Lean had used 19 GB of memory without finishing"}
