"""What only searches: for hints, for counterexamples, and for signs that a statement is about nothing.

A mistake here can make a proof fail, or refute a true statement. It cannot prove a false one.
"""
