"""I.i.d. weather: the Bayesian optimum, ratios over p, and the prior-independent game by Theorem 5's framework."""
