"""The best rule for a predicted season, under limits on its robustness and its risk."""
