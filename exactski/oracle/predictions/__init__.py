"""Judges a rule that is told a prediction: reads, measures and judges one rule for each prediction.

`meaning` says what a prediction stands for, `claim_checks` does the work, and `tradeoff` is the report.
`best_consistency` and `deterministic_frontier` give the best that any rule can do on the same predictions.
"""
