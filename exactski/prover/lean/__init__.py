"""Writes a proved claim as a file that Lean checks. Nothing here is trusted: Lean rejects a wrong certificate."""
