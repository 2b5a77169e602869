"""Solutions: the paper's closed forms and the optimal policies."""
