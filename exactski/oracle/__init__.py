"""Judges other people's code, in three steps.

Read: `shapes` lists the ways to write a rule, and its `readers` ask the code and return an `AuditedRule`.
Measure: that is one of `waiting_rules`, `weather_rules` and `cost_rules`, and gives bounds on its worst ratio.
Judge: one of the `objectives` names the `Limit` to compare the bounds with, and `verdict` writes the `report`.
`predictions` does the same for a rule that is told a prediction, once for each prediction.

`precision`, `limits`, `statistics` and `random_generators` know nothing of days or seasons.
"""
