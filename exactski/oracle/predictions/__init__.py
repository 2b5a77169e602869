"""Judges a rule that is told a prediction: reads, measures and judges one rule for each prediction."""
