"""Numbers: one way in and one way out for exact values. Also polynomials, balls and the exact LP."""
