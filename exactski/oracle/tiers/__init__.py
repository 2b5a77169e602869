"""Rental in tiers, also called multi-slope ski rental: each tier has a higher price and a lower rent than the last.

`tier_costs` states the problem, and holds the two checks that every answer in days must pass: a rule's worst season,
and the best response to random seasons. The three `best_` files find the optima, and `tier_audit` reads and judges.
"""
