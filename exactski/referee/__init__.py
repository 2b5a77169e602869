"""Referee: best responses, worst sequences and subgame values, from the definitions alone."""
