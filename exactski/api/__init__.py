"""The public calls: each reads its arguments, calls down, and returns a result."""
