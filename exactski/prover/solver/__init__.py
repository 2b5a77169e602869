"""Z3, for the cases that the sign rules leave open."""
