"""Expressions under assumptions: deciding a condition, simplifying, and printing."""
