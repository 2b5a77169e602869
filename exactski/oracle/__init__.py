"""Judges other people's code.

One of the `readers` turns the code into a Subject. Measuring a Subject gives Findings: bounds on its ratio.
An entry of `objectives` says what to measure and names the Limit to compare with, and `judge` compares.
"""
