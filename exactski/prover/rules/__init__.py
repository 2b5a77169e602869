"""What must be right for `proved`, with solver/ and the case analysis in symbolic/.

Each rule reads one kind of statement, and turns it into obligations by the model's own one-day step.
"""
