"""Model: the game, its weather, policies and their costs."""
