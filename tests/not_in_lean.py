"""The proved claims that do not export to Lean, each with the reason that docs/claims.md gives."""

NOT_IN_LEAN = {}
