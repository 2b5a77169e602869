"""Exact arithmetic: reading and writing numbers, polynomials, balls and the exact LP."""
