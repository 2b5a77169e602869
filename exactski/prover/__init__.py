"""Proving: obligations, verdicts and the runner of the scripts in proofs/."""
