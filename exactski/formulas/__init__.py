"""Symbolic formulas and tables for papers."""
