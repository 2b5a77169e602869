"""Numbers: one way in and one way out for exact values. Imports nothing else of exactski."""
