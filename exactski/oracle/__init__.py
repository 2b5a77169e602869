"""Oracle: audits of other people's policies."""
