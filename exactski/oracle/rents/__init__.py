"""The oracle for a rent that varies: each day shows one of a list of rents, and the season may end on any day.

Read: `rent_problem` holds the price and the rents, and `questions` asks the user's code.
Measure: `rent_plays` costs one sequence, and `worst_sequence` finds the worst of all, helped by `rent_screen`.
Judge: `best_rules` gives the optima that `oracle.optima` compares the ratio with.
"""
